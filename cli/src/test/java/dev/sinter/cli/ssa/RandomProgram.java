package dev.sinter.cli.ssa;

import static dev.sinter.wasm.type.ValueType.F32;
import static dev.sinter.wasm.type.ValueType.F64;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.V128;
import static dev.sinter.wasm.type.ValueType.VOID;

import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.text.Printer;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a program whose last function has a random body, on the plan of a {@link RandomGraph}. */
final class RandomProgram {
    /** The function's parameters include each of these types, and the program has a mutable global of each. */
    private static final List<Integer> TYPES = List.of(I32, I64, F32, F64, V128);

    private static final String SURROUNDINGS = """
            memory @memory: min=1 max=2
            table @table: funcref min=3
            global @i: mut i32 = (i32.const 3)
            global @l: mut i64 = (i64.const -5)
            global @f: mut f32 = (f32.const 1.5)
            global @d: mut f64 = (f64.const -0.0)
            global @v: mut v128 = (v128.const 0x000102030405060708090a0b0c0d0e0f)
            symbol @first section=".data" size=32
            symbol @second section=".data" size=32
            elem @0 in @table at (i32.const 0) = [@observe, @disturb, @several]
            data @0 in @memory at (i32.const 0) = "\\01\\00\\00\\00\\fe\\ff\\ff\\ff\\80 Some bytes that differ from each other."
            func @observe(i32) -> i32 import "host" "observe"
            func @notice(i32, i64) import "host" "notice"
            func @several(i32, i64) -> (i32, i64, i32) import "host" "several"
            func @disturb(%x: i32) -> i32 {
              %old = global.get @i
              global.set @i, %x
              %zero = i32.const 0
              %word = i32.load %zero offset=4
              i32.store %zero, %old offset=4
              return %word
            }
            """;
    private static final int OBSERVE = 0;
    private static final int SEVERAL = 2;
    private static final int DISTURB = 3;
    private static final int FUNCTION = 4;

    private static final Map<Integer, List<Opcode>> LOADS = accesses(Traits.LOADS);
    private static final List<Opcode> STORES = accesses(Traits.STORES).get(VOID);

    private final SplittableRandom random;
    private final RandomValues values;
    private final RandomGraph graph;
    private final Program program;
    private final Body body;

    /** For each block, the values that are usable at its end so far, and its counter. */
    private final IntArrayList[] available;

    private final int[] counters;
    private final BitSet used = new BitSet();
    private int block;

    // Each program has its own temper: how much a block does, and how far back operands come from.
    private final int mostStatements;
    private final int mostParameters;
    private final int deepestExpression;
    private final int nearShare;

    /** Whether many operations trap, so that their order shows. */
    private final boolean isReckless;

    private RandomProgram(long seed, Program program) {
        random = new SplittableRandom(seed);
        values = new RandomValues(random);
        graph = new RandomGraph(random, size(random.nextInt(4) == 0 ? 30 : 10));
        this.program = program;
        body = new Body(program.functionType(FUNCTION), 0);
        available = new IntArrayList[graph.blockCount()];
        counters = new int[graph.blockCount()];
        mostStatements = size(6);
        mostParameters = size(5);
        deepestExpression = random.nextInt(4);
        isReckless = random.nextInt(5) == 0;
        nearShare = random.nextInt(3, 11);
    }

    /** Now and then far more than usual, to pass the budgets that bound the compiler's searches. */
    private int size(int usual) {
        return 1 + random.nextInt(random.nextInt(25) == 0 ? 10 * usual : usual);
    }

    static String generate(long seed) {
        String results = List.of("i32", "i32", "i64", "f64", "()", "(i32, i64, i32)")
                .get(new SplittableRandom(~seed).nextInt(6));
        String declaration = "func @random(i32, i32, i64, f32, f64, v128) -> " + results;
        ParsedProgram parsed = Parser.parse("surroundings", SURROUNDINGS + declaration);
        Body body = new RandomProgram(seed, parsed.program()).build();
        return new Printer(parsed.program()).program(index -> index == FUNCTION ? body : parsed.body(index));
    }

    private static Map<Integer, List<Opcode>> accesses(int traits) {
        return Stream.of(Opcode.values())
                .filter(opcode -> opcode.immediate() == Immediate.ACCESS && opcode.traits() == traits)
                .collect(Collectors.groupingBy(
                        opcode -> Typing.resultType(opcode.signature().results())));
    }

    private Body build() {
        while (body.blockCount() < graph.blockCount()) {
            body.addBlock();
        }
        for (int source = 0; source < graph.blockCount(); source++) {
            for (int target : graph.targets(source)) {
                body.addEdge(source, target);
            }
        }
        ControlFlow flow = body.flow();
        for (int target : flow.order()) {
            addParameters(target, flow.predecessorCount(target));
        }
        for (int next : flow.dominators().preorder()) {
            block = next;
            fill(flow.dominators().parent(block));
        }
        return body;
    }

    /** A join's first parameter is the counter. */
    private void addParameters(int target, int predecessorCount) {
        if (predecessorCount > 1) {
            body.addParameter(target, I32);
        }
        boolean takesMore = predecessorCount > 1 || (predecessorCount == 1 && random.nextInt(5) == 0);
        for (int count = takesMore ? random.nextInt(mostParameters + 1) : 0; count > 0; count--) {
            body.addParameter(target, values.type());
        }
    }

    private boolean isJoin(int target) {
        return body.flow().predecessorCount(target) > 1;
    }

    private void fill(int dominator) {
        available[block] = block == Body.ENTRY ? new IntArrayList() : available[dominator].clone();
        for (int i = 0; i < body.parameterCount(block); i++) {
            available[block].add(body.parameter(block, i));
        }
        if (block == Body.ENTRY) {
            counters[block] = emit(Opcode.I32_AND, 0, 0, body.parameter(block, 0), integer(15));
        } else {
            counters[block] = isJoin(block) ? body.parameter(block, 0) : counters[dominator];
        }
        for (int count = random.nextInt(3) == 0 ? 0 : random.nextInt(mostStatements + 1); count > 0; count--) {
            statement();
        }
        if (body.successorCount(block) == 0) {
            leave();
        } else {
            transfer();
        }
    }

    private void leave() {
        int[] results = body.signature().results();
        int callee = random.nextInt(FUNCTION);
        if (random.nextInt(4) == 0
                && Arrays.equals(results, program.functionType(callee).results())) {
            append(
                    Opcode.RETURN_CALL,
                    VOID,
                    callee,
                    0,
                    operands(program.functionType(callee).parameters(), 1));
        } else if (block < graph.blockCount() - 1 && random.nextInt(6) == 0) {
            append(Opcode.UNREACHABLE, VOID, 0, 0);
        } else {
            append(Opcode.RETURN, VOID, 0, 0, operands(results, 2));
        }
    }

    private void transfer() {
        if (graph.countsDown(block)) {
            counters[block] = emit(Opcode.I32_SUB, 0, 0, counters[block], integer(1));
        }
        int count = body.successorCount(block);
        boolean selectsFirst = count > 1 && random.nextBoolean();
        int selector = selectsFirst ? operand(I32, 2) : Body.NONE;
        for (int i = 0; i < count; i++) {
            passArguments(body.edge(block, i));
        }
        if (count == 1) {
            append(Opcode.JUMP, VOID, 0, 0);
        } else if (count == 2 && random.nextInt(10) != 0) {
            branch(selectsFirst ? selector : operand(I32, 2));
        } else {
            choose(selectsFirst ? selector : operand(I32, 2), count);
        }
    }

    private void passArguments(int edge) {
        int target = body.target(edge);
        for (int i = 0; i < body.parameterCount(target); i++) {
            int type = body.type(body.parameter(target, i));
            int sibling = body.parameter(target, random.nextInt(body.parameterCount(target)));
            if (i == 0 && isJoin(target)) {
                body.addArgument(edge, counters[block]);
            } else if (body.type(sibling) == type && available[block].contains(sibling) && random.nextBoolean()) {
                body.addArgument(edge, sibling);
            } else {
                body.addArgument(edge, operand(type, 1));
            }
        }
    }

    private void branch(int selector) {
        int condition = selector;
        if (graph.countsDown(block)) {
            boolean isNegated = random.nextBoolean();
            condition = emit(isNegated ? Opcode.I32_LE_S : Opcode.I32_GT_S, 0, 0, counters[block], integer(0));
            if (isNegated) {
                body.swapEdges(block);
            } else if (random.nextInt(3) == 0) {
                condition = emit(Opcode.I32_AND, 0, 0, condition, selector);
            }
        }
        append(Opcode.BRANCH, VOID, 0, 0, condition);
    }

    private void choose(int selector, int edgeCount) {
        int[] cases = new int[edgeCount + random.nextInt(4)];
        Arrays.setAll(cases, i -> i < edgeCount - 1 ? i : random.nextInt(edgeCount));
        cases[cases.length - 1] = edgeCount - 1;
        int index = random.nextInt(4) == 0 ? selector : emit(Opcode.I32_REM_U, 0, 0, selector, integer(cases.length));
        if (graph.countsDown(block)) {
            int goesOn = emit(Opcode.I32_GT_S, 0, 0, counters[block], integer(0));
            index = append(Opcode.SELECT, I32, 0, 0, index, integer(-1), goesOn);
        }
        body.append(block, body.createSwitch(index, cases));
    }

    private void statement() {
        int type = values.type();
        switch (random.nextInt(10)) {
            case 0, 1 -> {
                Opcode store = STORES.get(random.nextInt(STORES.size()));
                access(store, address(), operand(store.signature().parameters()[1], 2));
            }
            case 2, 3 -> emit(Opcode.GLOBAL_SET, TYPES.indexOf(type), 0, operand(type, 3));
            case 4, 5 -> call(random.nextInt(FUNCTION));
            case 6 -> rareStatement();
            default -> expression(type, 3);
        }
    }

    private void rareStatement() {
        switch (random.nextInt(9)) {
            case 0 -> emit(Opcode.MEMORY_FILL, 0, 0, address(), operand(I32, 1), masked(7));
            case 1 -> emit(Opcode.MEMORY_COPY, 0, 0, address(), address(), masked(7));
            case 2 -> emit(Opcode.MEMORY_GROW, 0, 0, masked(1));
            case 3 -> emit(Opcode.MEMORY_SIZE, 0, 0);
            case 4 -> access(Opcode.I32_ATOMIC_RMW_ADD, masked(12), operand(I32, 1));
            case 5 -> {
                int type = program.functionTypeIndex(SEVERAL);
                pickResults(emit(Opcode.CALL_INDIRECT, type, 0, operand(I32, 1), operand(I64, 1), integer(2)), SEVERAL);
            }
            case 6 -> {
                int[] references = {
                    emit(Opcode.TABLE_GET, 0, 0, masked(1)), emit(Opcode.REF_FUNC, DISTURB, 0), operand(I32, 1)
                };
                emit(Opcode.TABLE_SET, 0, 0, masked(1), append(Opcode.SELECT, ValueType.FUNCREF, 0, 0, references));
            }
            default -> emit(Opcode.CALL_INDIRECT, program.functionTypeIndex(OBSERVE), 0, operand(I32, 1), masked(1));
        }
    }

    private int call(int callee) {
        int call = emit(
                Opcode.CALL, callee, 0, operands(program.functionType(callee).parameters(), 1));
        pickResults(call, callee);
        return call;
    }

    private void pickResults(int call, int callee) {
        int[] results = program.functionType(callee).results();
        for (int i = 0; results.length > 1 && i < results.length; i++) {
            if (random.nextInt(4) != 0) {
                append(Opcode.RESULT, results[i], i, 0, call);
            }
        }
    }

    private int[] operands(int[] types, int depth) {
        return Arrays.stream(types).map(type -> operand(type, depth)).toArray();
    }

    private int operand(int type, int depth) {
        int value = random.nextInt(15) < nearShare ? latestUnused(type) : Body.NONE;
        value = value == Body.NONE ? anyOperand(type, depth) : value;
        used.set(value);
        return value;
    }

    /** A value with one use, far from its definition, is what lowering works hardest to keep on the stack. */
    private int latestUnused(int type) {
        return available[block]
                .intStream()
                .filter(value -> body.block(value) == block && body.type(value) == type && !used.get(value))
                .filter(_ -> random.nextInt(3) != 0)
                .reduce(Body.NONE, (_, later) -> later);
    }

    private int anyOperand(int type, int depth) {
        int choice = random.nextInt(10);
        if (choice < 4 && depth > 0) {
            return expression(type, Math.min(depth - 1, deepestExpression));
        }
        if (choice >= 8) {
            return constant(type, values.value(type));
        }
        boolean takesConstants = random.nextInt(4) == 0;
        int[] candidates = available[block]
                .intStream()
                .filter(value -> body.type(value) == type
                        && (takesConstants || !body.opcode(value).has(Traits.CONSTANT)))
                .toArray();
        int reach = random.nextInt(10) >= nearShare ? candidates.length : Math.min(3, candidates.length);
        return candidates[candidates.length - 1 - random.nextInt(reach)];
    }

    private int expression(int type, int depth) {
        if (isReckless && type == I32 && random.nextInt(3) == 0) {
            return random.nextBoolean()
                    ? emit(Opcode.I32_DIV_S, 0, 0, operand(I32, depth), masked(1))
                    : access(Opcode.I32_LOAD, emit(Opcode.I32_SHL, 0, 0, masked(1), integer(20)));
        }
        return switch (random.nextInt(12)) {
            case 0, 1 ->
                access(LOADS.get(type).get(random.nextInt(LOADS.get(type).size())), address());
            case 2 -> emit(Opcode.GLOBAL_GET, TYPES.indexOf(type), 0);
            case 3 -> append(Opcode.SELECT, type, 0, 0, operands(new int[] {type, type, I32}, depth));
            case 4 -> type == I32 ? call(random.nextBoolean() ? OBSERVE : DISTURB) : operand(type, depth);
            default -> {
                Opcode opcode = values.operation(type);
                int lane = opcode.immediate() == Immediate.LANE ? random.nextInt(16 / opcode.width()) : 0;
                yield emit(opcode, lane, 0, operands(opcode.signature().parameters(), depth));
            }
        };
    }

    /** Mostly within a few words, so that accesses overlap. */
    private int address() {
        int choice = random.nextInt(40);
        if (choice >= 30) {
            int start = append(Opcode.DATA_ADDRESS, I32, 4L * random.nextInt(2), symbol());
            return choice < 34 ? start : emit(Opcode.I32_ADD, 0, 0, start, choice < 37 ? integer(4) : masked(7));
        }
        return choice == 0 ? operand(I32, 0) : choice < 18 ? integer(4 * random.nextInt(3)) : masked(15);
    }

    private long symbol() {
        return Immediates.symbol(random.nextInt(program.dataSymbols().size()), RelocationType.Base.ZERO);
    }

    private int masked(int mask) {
        return emit(Opcode.I32_AND, 0, 0, operand(I32, 0), integer(mask));
    }

    private int access(Opcode opcode, int... operands) {
        long access = Immediates.access(0, Integer.numberOfTrailingZeros(opcode.width()), 0);
        return emit(opcode, 4L * random.nextInt(2), random.nextInt(8) == 0 ? access | symbol() : access, operands);
    }

    private int integer(int number) {
        return constant(I32, Vector.scalar(number));
    }

    private int constant(int type, Vector bits) {
        List<Opcode> opcodes =
                List.of(Opcode.I32_CONST, Opcode.I64_CONST, Opcode.F32_CONST, Opcode.F64_CONST, Opcode.V128_CONST);
        return emit(opcodes.get(TYPES.indexOf(type)), bits.low(), bits.high());
    }

    private int emit(Opcode opcode, long immediate, long extra, int... operands) {
        int type =
                Typing.resultType(Typing.of(opcode, immediate, extra, program).results());
        return append(opcode, type, immediate, extra, operands);
    }

    private int append(Opcode opcode, int type, long immediate, long extra, int... operands) {
        int value = body.create(opcode, type, operands.length, immediate, extra);
        for (int i = 0; i < operands.length; i++) {
            body.setOperand(value, i, operands[i]);
            used.set(operands[i]);
        }
        body.append(block, value);
        available[block].add(value);
        return value;
    }
}
