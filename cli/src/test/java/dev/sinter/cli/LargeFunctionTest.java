package dev.sinter.cli;

import static dev.sinter.wasm.code.Opcode.BLOCK;
import static dev.sinter.wasm.code.Opcode.BR;
import static dev.sinter.wasm.code.Opcode.BR_IF;
import static dev.sinter.wasm.code.Opcode.BR_TABLE;
import static dev.sinter.wasm.code.Opcode.ELSE;
import static dev.sinter.wasm.code.Opcode.END;
import static dev.sinter.wasm.code.Opcode.I32_ADD;
import static dev.sinter.wasm.code.Opcode.I32_CONST;
import static dev.sinter.wasm.code.Opcode.I32_EQ;
import static dev.sinter.wasm.code.Opcode.I32_GT_U;
import static dev.sinter.wasm.code.Opcode.I32_LT_U;
import static dev.sinter.wasm.code.Opcode.I32_MUL;
import static dev.sinter.wasm.code.Opcode.I32_SUB;
import static dev.sinter.wasm.code.Opcode.IF;
import static dev.sinter.wasm.code.Opcode.LOCAL_GET;
import static dev.sinter.wasm.code.Opcode.LOCAL_SET;
import static dev.sinter.wasm.code.Opcode.LOCAL_TEE;
import static dev.sinter.wasm.code.Opcode.LOOP;
import static dev.sinter.wasm.code.Opcode.SELECT;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.VOID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Fate;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Statistics;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Shapes of function on which optimisers have overflowed their stacks, or taken quadratic or exponential time. */
class LargeFunctionTest {
    private static final int SIZE = 30_000;
    private static final int X = 0;
    private static final int Y = 1;

    private final ByteWriter code = new ByteWriter();
    private Program program = new Program();

    @Test
    void aSwitchInsideNestedBlocks() {
        repeat(SIZE + 1, _ -> op(BLOCK, VOID));
        op(LOCAL_GET, X).op(BR_TABLE, SIZE - 1);
        repeat(SIZE, code::u32);
        repeat(SIZE, i -> op(END).constant(3 * i).op(LOCAL_SET, Y).op(BR, SIZE - 1 - i));
        op(END);
        assertOptimised(12_345, 3 * 12_345);
    }

    @Test
    void aChainOfFlags() {
        repeat(SIZE / 3, i -> {
            op(LOCAL_GET, X).constant(i).op(I32_GT_U).op(IF, I32);
            addToY(1).constant(1).op(ELSE).constant(0).op(END);
            op(IF, VOID).addToY(2).op(END);
        });
        assertOptimised(5_000, 15_000);
    }

    @Test
    void equalLoopsThatLeadToOnePlace() {
        op(BLOCK, VOID);
        repeat(SIZE / 6, i -> {
            op(LOCAL_GET, X).constant(i).op(I32_EQ).op(IF, VOID).op(LOOP, VOID);
            addToY(i).op(LOCAL_GET, X).constant(-1).op(I32_ADD).op(LOCAL_TEE, X).op(BR_IF, 0);
            op(END).op(BR, 1).op(END);
        });
        op(END);
        assertOptimised(300, 90_000);
    }

    @Test
    void nestedIfs() {
        repeat(SIZE, i -> op(LOCAL_GET, X).constant(i).op(I32_GT_U).op(IF, VOID));
        repeat(SIZE, _ -> addToY(2).op(END));
        assertOptimised(20_000, 40_000);
    }

    @Test
    void nestedLoops() {
        repeat(SIZE, _ -> op(LOOP, VOID).addToY(1));
        repeat(
                SIZE,
                _ -> op(LOCAL_GET, Y).op(LOCAL_GET, X).op(I32_LT_U).op(BR_IF, 0).op(END));
        assertOptimised(SIZE + 7, SIZE + 7);
    }

    @Test
    void manyExitsToOneLabel() {
        op(BLOCK, VOID);
        repeat(
                SIZE,
                i -> constant(i % 5)
                        .op(LOCAL_SET, Y)
                        .op(LOCAL_GET, X)
                        .constant(i)
                        .op(I32_EQ)
                        .op(BR_IF, 0));
        op(END);
        assertOptimised(20_003, 3);
    }

    @Test
    void aDeepExpression() {
        repeat(SIZE, i -> op(LOCAL_GET, X).constant(i).op(I32_MUL));
        repeat(SIZE - 1, _ -> op(I32_SUB));
        op(LOCAL_SET, Y);
        assertOptimised(7, -7 * SIZE / 2);
    }

    @Test
    void chainedSelects() {
        repeat(
                SIZE,
                i -> op(LOCAL_GET, Y)
                        .constant(3)
                        .op(I32_ADD)
                        .op(LOCAL_GET, Y)
                        .op(LOCAL_GET, X)
                        .constant(i)
                        .op(I32_GT_U)
                        .op(SELECT)
                        .op(LOCAL_SET, Y));
        assertOptimised(1_000, 3_000);
    }

    @Test
    void tooManyLocalsAcrossTooManyBlocksAreLeftAloneAndCounted() {
        int locals = 8_000;
        repeat(
                locals,
                i -> op(LOCAL_GET, X)
                        .op(IF, VOID)
                        .constant(i)
                        .op(LOCAL_SET, 2 + i)
                        .op(END));
        repeat(locals, i -> op(LOCAL_GET, Y).op(LOCAL_GET, 2 + i).op(I32_ADD).op(LOCAL_SET, Y));
        Code input = define(locals);
        assertThat(optimise(input, Level.O3).count(Fate.TOO_LARGE)).isEqualTo(1);
        assertThat(program.functions().getFirst().code().bytes().toArray())
                .isEqualTo(input.bytes().toArray());
    }

    @Test
    void nestedConstantIfsDoNotEachRebuildTheExpressionInside() {
        repeat(SIZE / 4, _ -> constant(1).op(IF, VOID));
        op(LOCAL_GET, X);
        repeat(SIZE / 4, _ -> op(LOCAL_GET, X).op(I32_MUL));
        op(LOCAL_SET, Y);
        repeat(SIZE / 4, _ -> op(END));
        assertOptimised(-1, -1);
    }

    /** One case's values take over the locals, which leaves a copy of each constant for every other case's edge. */
    @Test
    void aBodyThatWouldGrowManyTimesOverIsKeptEvenAtO3() {
        int count = 100;
        repeat(count, i -> op(LOCAL_GET, X).constant(i).op(I32_GT_U).op(LOCAL_SET, 2 + count + i));
        repeat(count, i -> constant(i + 1).op(LOCAL_SET, 2 + i).op(BLOCK, VOID));
        op(LOCAL_GET, X).op(BR_TABLE, count - 1);
        repeat(count, code::u32);
        op(END);
        repeat(count, i -> op(LOCAL_GET, 2 + count + i).op(LOCAL_SET, 2 + i));
        repeat(count - 1, _ -> addToY(1).op(END));
        repeat(count, i -> op(LOCAL_GET, Y).op(LOCAL_GET, 2 + i).op(I32_ADD).op(LOCAL_SET, Y));
        assertThat(optimise(define(2 * count), Level.O3).count(Fate.KEPT)).isEqualTo(1);
    }

    private void assertOptimised(int argument, int expected) {
        Code input = define(0);
        for (Level level :
                Campaign.TAKES_ALL ? EnumSet.range(Level.O1, Level.OZ) : EnumSet.of(Level.O1, Level.O3, Level.OZ)) {
            Statistics statistics = optimise(input, level);
            assertThat(statistics.count(Fate.TOO_LARGE)).as("%s", level).isZero();
            // At -O3 a body may grow a little, so these shapes do not hide behind their input.
            assertThat(level != Level.O3 || statistics.count(Fate.OPTIMISED) == 1)
                    .as("%s", level)
                    .isTrue();
            assertThat(run(argument)).as("%s", level).containsExactly(Vector.scalar(expected));
        }
    }

    private List<Vector> run(int argument) {
        WasmCodec codec = new WasmCodec(program);
        Interpreter interpreter = new Interpreter(100L * SIZE);
        Instance instance = interpreter.instantiate(
                program,
                index -> codec.lift(
                        program.functionType(index),
                        program.functions().get(index).code()),
                Host.EMPTY);
        return interpreter.call(
                instance.function(program.exports().getFirst().index()), List.of(Vector.scalar(argument)));
    }

    /** Makes the code so far the body of a function of X that returns Y. */
    private Code define(int moreLocals) {
        op(LOCAL_GET, Y).op(END);
        ByteWriter body = new ByteWriter();
        body.u32(1);
        body.u32(1 + moreLocals);
        body.u8(I32);
        body.bytes(code.toSlice());
        return Code.of(body.toSlice());
    }

    /** Starts afresh, with a program that exports one function. */
    private Statistics optimise(Code input, Level level) {
        program = new Program();
        program.types().add(DefinedType.plain(new FunctionType(new int[] {I32}, new int[] {I32}), 0));
        program.functions().add(new Function("large", 0, null));
        program.functions().getFirst().setCode(input);
        program.exports().add(new Export("large", ExternalType.Kind.FUNCTION, 0));
        Options options = new Options(level, 1, RuleBook.standard(), Set.of(), Set.of(), true, _ -> {});
        return Optimizer.run(program, () -> new WasmCodec(program), options);
    }

    private static void repeat(int count, IntConsumer step) {
        IntStream.range(0, count).forEach(step);
    }

    private LargeFunctionTest addToY(int amount) {
        return op(LOCAL_GET, Y).constant(amount).op(I32_ADD).op(LOCAL_SET, Y);
    }

    private LargeFunctionTest constant(int value) {
        op(I32_CONST);
        code.signed(value);
        return this;
    }

    private LargeFunctionTest op(Opcode opcode, int... immediates) {
        code.u8(opcode.code());
        Arrays.stream(immediates).forEach(code::u32);
        return this;
    }
}
