package dev.sinter.ir.text;

import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/** Converts a constant expression between its bytes and operations whose words are as {@link Immediates} has them. */
public final class ConstantExpression {
    /** An operation that takes its operands, if it has any, from the steps before it. */
    public record Step(Opcode opcode, long immediate, long extra) {}

    private ConstantExpression() {}

    /** Whether {@link #encode} takes the operation. */
    static boolean allows(Opcode opcode) {
        return switch (opcode) {
            case STRUCT_NEW,
                    STRUCT_NEW_DEFAULT,
                    ARRAY_NEW,
                    ARRAY_NEW_DEFAULT,
                    ARRAY_NEW_FIXED,
                    REF_I31,
                    ANY_CONVERT_EXTERN,
                    EXTERN_CONVERT_ANY -> true;
            case GLOBAL_GET, I32_ADD, I32_SUB, I32_MUL, I64_ADD, I64_SUB, I64_MUL -> true;
            default -> opcode.has(Traits.CONSTANT) && opcode.isEncodable();
        };
    }

    public static List<Step> decode(Code code) {
        List<Step> steps = new ArrayList<>();
        InstructionReader in = new InstructionReader(code);
        for (Opcode opcode = in.next(); opcode != Opcode.END; opcode = in.next()) {
            boolean isPlain = in.relocation() == InstructionReader.ABSENT;
            steps.add(isPlain ? step(opcode, in) : address(code.relocations(), in.relocation()));
        }
        return steps;
    }

    private static Step step(Opcode opcode, InstructionReader in) {
        return switch (opcode.immediate()) {
            case NONE -> new Step(opcode, 0, 0);
            case I32_BITS, I64_BITS, F32_BITS, F64_BITS -> new Step(opcode, in.bits(), 0);
            case V128_BITS -> new Step(opcode, in.bits(), in.highBits());
            case HEAP_TYPE -> new Step(opcode, in.type(), 0);
            case TYPE_AND_COUNT -> new Step(opcode, in.index(), in.secondIndex());
            default -> new Step(opcode, in.index(), 0);
        };
    }

    private static Step address(Relocations relocations, int relocation) {
        RelocationType type = relocations.type(relocation);
        return new Step(
                type.value() == Value.DATA_ADDRESS ? Opcode.DATA_ADDRESS : Opcode.FUNC_ADDRESS,
                relocations.addend(relocation),
                Immediates.symbol(relocations.target(relocation), type.base()));
    }

    static Code encode(List<Step> steps) {
        ByteWriter out = new ByteWriter();
        for (Step step : steps) {
            Opcode opcode = step.opcode();
            opcode.write(out);
            switch (opcode.immediate()) {
                case I32_BITS, I64_BITS, HEAP_TYPE -> out.signed(step.immediate());
                case GLOBAL, FUNCTION, TYPE -> out.u64(step.immediate());
                case TYPE_AND_COUNT -> {
                    out.u64(step.immediate());
                    out.u64(step.extra());
                }
                case F32_BITS -> out.fixed32((int) step.immediate());
                case F64_BITS -> out.fixed64(step.immediate());
                case V128_BITS -> {
                    out.fixed64(step.immediate());
                    out.fixed64(step.extra());
                }
                default -> {}
            }
        }
        out.u8(Opcode.END.code());
        return Code.of(out.toSlice());
    }
}
