package dev.sinter.codec.lift;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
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
    int compute(int block, Opcode opcode, int type, int operandCount, long immediate, long extra) {
        int instruction = append(block, opcode, type, operandCount, immediate, extra);
        if (rewriter != null) {
            stack[height - 1] = rewriter.rewrite(instruction);
        }
        return instruction;
    }

    /** Translates the instruction that the reader is at, and returns it as it was made. */
    int translate(int block, Opcode opcode) {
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
            case TYPE_AND_TABLE,
                    TYPE_AND_FIELD,
                    TYPE_AND_COUNT,
                    TYPE_AND_DATA,
                    TYPE_AND_ELEMENT,
                    ELEMENT_AND_TABLE,
                    DATA_AND_MEMORY,
                    TWO_TYPES,
                    TWO_TABLES,
                    TWO_MEMORIES -> {
                immediate = in.index();
                extra = in.secondIndex();
            }
            default -> immediate = in.index();
        }
        return in.relocation() == InstructionReader.ABSENT
                ? appendTyped(block, opcode, immediate, extra)
                : appendSymbolic(block, opcode, extra);
    }

    private int appendSymbolic(int block, Opcode opcode, long access) {
        RelocationType site = relocations.type(in.relocation());
        long addend = relocations.addend(in.relocation());
        long symbol = Immediates.symbol(relocations.target(in.relocation()), site.base());
        if (!opcode.has(Traits.CONSTANT)) {
            return appendTyped(block, opcode, addend, access | symbol);
        }
        Opcode address = site.value() == Value.DATA_ADDRESS ? Opcode.DATA_ADDRESS : Opcode.FUNC_ADDRESS;
        return append(block, address, opcode == Opcode.I32_CONST ? ValueType.I32 : ValueType.I64, 0, addend, symbol);
    }

    private int appendTyped(int block, Opcode opcode, long immediate, long extra) {
        FunctionType type = opcode.signature();
        if (type == null || opcode.immediate() == Immediate.MEMORY) {
            type = Objects.requireNonNull(Typing.of(opcode, immediate, extra, declarations));
        }
        int[] results = type.results();
        int resultType =
                opcode.has(Traits.TERMINATES) ? Typing.resultType(opcode, results) : Typing.resultType(results);
        int operandCount = type.parameters().length;
        if (operandCount > 0 && results.length == 1 && (opcode.isPure() || opcode.traits() == Traits.TRAPS)) {
            return compute(block, opcode, resultType, operandCount, immediate, extra);
        }
        int instruction = append(block, opcode, resultType, operandCount, immediate, extra);
        if (resultType == ValueType.TUPLE && !opcode.isTryCall()) {
            pickResults(block, instruction);
        }
        return instruction;
    }

    /** Pushes the results of a call or a catch. */
    void pickResults(int block, int tuple) {
        for (int result : Handlers.pickResults(
                body, block, tuple, Typing.of(body, declarations, tuple).results())) {
            push(result);
        }
    }
}
