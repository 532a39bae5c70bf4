package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operand stack during lifting, and the translation of the instructions that only compute with it. */
final class Operations {
    private final Declarations declarations;
    private final Body body;
    private final InstructionReader in;
    private final Relocations relocations;
    private final @Nullable Rewriter rewriter;
    private int[] stack = new int[16];
    private int height;

    Operations(
            Declarations declarations,
            Body body,
            InstructionReader in,
            Relocations relocations,
            @Nullable Rewriter rewriter) {
        this.declarations = declarations;
        this.body = body;
        this.in = in;
        this.relocations = relocations;
        this.rewriter = rewriter;
    }

    int height() {
        return height;
    }

    void truncate(int newHeight) {
        height = newHeight;
    }

    /** The value at this distance below the top. */
    int peek(int distance) {
        return stack[height - 1 - distance];
    }

    /** The topmost values, lowest first. */
    int[] top(int count) {
        return count == 0 ? IntArrays.EMPTY_ARRAY : Arrays.copyOfRange(stack, height - count, height);
    }

    int pop() {
        return stack[--height];
    }

    void push(int value) {
        if (height == stack.length) {
            stack = Arrays.copyOf(stack, 2 * height);
        }
        stack[height++] = value;
    }

    /** Appends an instruction that takes its operands from the stack, and pushes its result if it has just one. */
    int append(int block, Opcode opcode, int type, int operandCount, long immediate, long extra) {
        height -= operandCount;
        int instruction = body.create(opcode, type, operandCount, immediate, extra);
        body.setOperands(instruction, stack, height);
        body.append(block, instruction);
        if (type != ValueType.VOID && type != ValueType.TUPLE) {
            push(instruction);
        }
        return instruction;
    }

    /** As {@link #append}, for an operation that the rewriter may replace. */
    void compute(int block, Opcode opcode, int type, int operandCount, long immediate, long extra) {
        int instruction = append(block, opcode, type, operandCount, immediate, extra);
        if (rewriter != null) {
            stack[height - 1] = rewriter.rewrite(instruction);
        }
    }

    /** Translates the instruction that the reader is at. Returns false if its types are beyond the SSA form. */
    boolean translate(int block, Opcode opcode) {
        long immediate = 0;
        long extra = 0;
        switch (opcode.immediate()) {
            case ACCESS -> {
                immediate = in.bits();
                extra = Immediates.access(in.index(), in.alignment(), 0);
            }
            case NONE, ZERO_BYTE -> {}
            case I32_BITS, I64_BITS, F32_BITS, F64_BITS -> immediate = in.bits();
            case V128_BITS -> {
                immediate = in.bits();
                extra = in.highBits();
            }
            case LANE_ACCESS -> {
                immediate = in.bits();
                extra = Immediates.access(in.index(), in.alignment(), in.lane());
            }
            case LANE -> immediate = in.lane();
            case HEAP_TYPE -> immediate = in.type();
            case TYPE_AND_TABLE, ELEMENT_AND_TABLE, DATA_AND_MEMORY, TWO_TABLES, TWO_MEMORIES -> {
                immediate = in.index();
                extra = in.secondIndex();
            }
            default -> immediate = in.index();
        }
        return in.relocation() == InstructionReader.ABSENT
                ? appendTyped(block, opcode, immediate, extra)
                : appendSymbolic(block, opcode, extra);
    }

    private boolean appendSymbolic(int block, Opcode opcode, long access) {
        RelocationType site = relocations.type(in.relocation());
        long addend = relocations.addend(in.relocation());
        long symbol = Immediates.symbol(relocations.target(in.relocation()), site.base());
        if (!opcode.has(Traits.CONSTANT)) {
            return appendTyped(block, opcode, addend, access | symbol);
        }
        Opcode address = site.value() == Value.DATA_ADDRESS ? Opcode.DATA_ADDRESS : Opcode.FUNC_ADDRESS;
        append(block, address, opcode == Opcode.I32_CONST ? ValueType.I32 : ValueType.I64, 0, addend, symbol);
        return true;
    }

    private boolean appendTyped(int block, Opcode opcode, long immediate, long extra) {
        FunctionType type = opcode.signature();
        if (type == null || opcode.immediate() == Immediate.MEMORY) {
            type = Objects.requireNonNull(Typing.of(opcode, immediate, extra, declarations));
            if (!Coverage.includes(type)) {
                return false;
            }
        }
        int[] results = type.results();
        int resultType = opcode.has(Traits.TERMINATES) ? ValueType.VOID : Typing.resultType(results);
        int operandCount = type.parameters().length;
        if (operandCount > 0 && results.length == 1 && (opcode.isPure() || opcode.traits() == Traits.TRAPS)) {
            compute(block, opcode, resultType, operandCount, immediate, extra);
            return true;
        }
        int instruction = append(block, opcode, resultType, operandCount, immediate, extra);
        for (int i = 0; resultType == ValueType.TUPLE && i < results.length; i++) {
            push(instruction);
            append(block, Opcode.RESULT, results[i], 1, i, 0);
        }
        return true;
    }
}
