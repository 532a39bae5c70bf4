package dev.sinter.ir.text;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.type.HeapType;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Spells an operation with its immediates and operands, as {@link OperationParser} reads it. */
final class OperationPrinter {
    private final Names names;

    /** The names of the symbols in an expanded body; null for any other. */
    private final @Nullable IntFunction<String> symbols;

    OperationPrinter(Names names, @Nullable IntFunction<String> symbols) {
        this.names = names;
        this.symbols = symbols;
    }

    String print(Opcode opcode, long immediate, long extra, List<String> operands) {
        String rest = switch (opcode) {
            case CALL, RETURN_CALL, TRY_CALL -> function(immediate) + parenthesized(operands) + flags(extra);
            case CALL_ADDRESS, RETURN_CALL_ADDRESS -> String.join(", ", operands) + flags(extra);
            case CODE_ADDRESS -> function(immediate);
            case STACK_SLOT -> "size=" + immediate + " align=" + (1L << extra);
            case INSTANCE_GET, INSTANCE_SET, INSTANCE_CONSTANT -> attributed(operands, "offset=" + immediate);
            case TRAP_IF, UNREACHABLE ->
                attributed(
                        operands, immediate == 0 ? "" : "kind=" + Literals.word(Trap.Kind.values()[(int) immediate]));
            case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT ->
                names.of(IndexSpace.TABLE, extra) + indirectCall(immediate, operands);
            case CALL_REF, RETURN_CALL_REF, TRY_CALL_REF -> indirectCall(immediate, operands);
            case CATCH, CATCH_ALL ->
                (general(opcode, immediate, extra, operands) + (extra == Handlers.LEGACY ? " legacy" : "")).strip();
            case DATA_ADDRESS -> address(IndexSpace.SYMBOL, immediate, extra);
            case FUNC_ADDRESS -> address(IndexSpace.FUNCTION, immediate, extra);
            case V128_CONST -> Literals.printVector(immediate, extra);
            case I32_CONST, I64_CONST, F32_CONST, F64_CONST ->
                Literals.print(Objects.requireNonNull(opcode.signature()).results()[0], immediate);
            case REF_NULL -> HeapType.text((int) immediate);
            default -> general(opcode, immediate, extra, operands) + attributes(opcode, immediate, extra);
        };
        return rest.isEmpty() ? opcode.text() : opcode.text() + " " + rest;
    }

    static String parenthesized(List<String> items) {
        return "(" + String.join(", ", items) + ")";
    }

    private String function(long index) {
        return symbols == null ? names.of(IndexSpace.FUNCTION, index) : Names.label(symbols.apply((int) index));
    }

    private static String flags(long extra) {
        return extra == 0 ? "" : " changes_instance";
    }

    private static String attributed(List<String> operands, String attribute) {
        return (String.join(", ", operands) + " " + attribute).strip();
    }

    private String indirectCall(long type, List<String> operands) {
        int slot = Math.max(0, operands.size() - 1);
        return "[" + String.join("", operands.subList(slot, operands.size())) + "]"
                + parenthesized(operands.subList(0, slot))
                + " type=" + names.of(IndexSpace.TYPE, type);
    }

    private String address(IndexSpace space, long addend, long extra) {
        Base base = Immediates.base(extra);
        return names.of(space, Immediates.symbol(extra))
                + (addend == 0 ? "" : addend > 0 ? "+" + addend : Long.toString(addend))
                + (base == Base.ZERO ? "" : " base=" + Literals.word(base));
    }

    private String general(Opcode opcode, long immediate, long extra, List<String> operands) {
        StringJoiner text = new StringJoiner(", ");
        List<IndexSpace> spaces = IndexSpace.of(opcode.immediate());
        for (int i = 0; i < spaces.size(); i++) {
            text.add(names.of(spaces.get(i), i == 0 ? immediate : extra));
        }
        operands.forEach(text::add);
        return text.toString();
    }

    private String attributes(Opcode opcode, long immediate, long extra) {
        return switch (opcode.immediate()) {
            case ACCESS -> access(opcode, immediate, extra);
            case LANE_ACCESS -> access(opcode, immediate, extra) + " lane=" + Immediates.lane(extra);
            case LANE -> " lane=" + immediate;
            case V128_BITS -> " lanes=" + shuffleLanes(immediate, extra);
            case TYPE_AND_COUNT -> " count=" + extra;
            case TYPE_AND_FIELD -> " field=" + extra;
            case HEAP_TYPE -> " to=" + HeapType.text((int) immediate);
            default -> "";
        };
    }

    private String access(Opcode opcode, long offset, long extra) {
        StringBuilder text = new StringBuilder();
        if (Immediates.symbol(extra) != Immediates.NO_SYMBOL) {
            text.append(" offset=").append(address(IndexSpace.SYMBOL, offset, extra));
        } else if (offset != 0) {
            text.append(" offset=").append(symbols == null ? Long.toUnsignedString(offset) : Long.toString(offset));
        }
        if (1 << Immediates.alignment(extra) != opcode.width()) {
            text.append(" align=").append(1 << Immediates.alignment(extra));
        }
        if (Immediates.memory(extra) != 0) {
            text.append(
                    symbols == null ? " memory=" + names.of(IndexSpace.MEMORY, Immediates.memory(extra)) : " absolute");
        }
        return text.toString();
    }

    private static String shuffleLanes(long low, long high) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int lane = 0; lane < 2 * Long.BYTES; lane++) {
            text.add(Long.toString((lane < Long.BYTES ? low : high) >>> (lane % Long.BYTES * Byte.SIZE) & 0xff));
        }
        return text.toString();
    }
}
