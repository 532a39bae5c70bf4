package dev.sinter.bitcode.llvm;

import dev.sinter.bitcode.stream.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What a constant integer or pointer comes to once the link has given out addresses.
 *
 * @param base the global whose address is added, if any
 * @param origin the global whose address is subtracted, if any
 */
public record Location(@Nullable Global base, @Nullable Global origin, long offset) {
    private static final Location ZERO = new Location(null, null, 0);

    /** Refuses an expression that no relocation could compute. */
    public static Location of(Value value) {
        if (value instanceof Global global) {
            return new Location(global, null, 0);
        }
        if (!(value instanceof Instruction expression)) {
            return value instanceof Constant.Bits bits ? ZERO.plus(bits.signed()) : ZERO;
        }
        Location first = of(expression.operands[0]);
        Location result = switch (expression.type.isInteger() ? expression.op : Op.UNREACHABLE) {
            case BITCAST, TRUNC -> first;
            case ZEXT ->
                first.isNumber() && expression.operands[0] instanceof Constant.Bits bits
                        ? ZERO.plus(bits.unsigned())
                        : first;
            case GETELEMENTPTR -> first.plus(offsetOf(expression));
            case ADD, SUB -> first.combine(of(expression.operands[1]), expression.op == Op.ADD);
            default -> null;
        };
        if (result == null) {
            throw Refusal.unsupported("a constant " + expression.op + " of addresses in data");
        }
        return result;
    }

    public boolean isNumber() {
        return base == null && origin == null;
    }

    public Location plus(long bytes) {
        return new Location(base, origin, offset + bytes);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Location combine(Location other, boolean adds) {
        if (other.isNumber()) {
            return plus(adds ? other.offset : -other.offset);
        }
        if (adds) {
            return isNumber() ? other.plus(offset) : null;
        }
        if (origin != null || other.origin != null || base == null) {
            return null;
        }
        return base == other.base
                ? ZERO.plus(offset - other.offset)
                : new Location(base, other.base, offset - other.offset);
    }

    private static long offsetOf(Instruction pointer) {
        long offset = 0;
        Type indexed = Type.array(0, pointer.subject);
        for (int i = 1; i < pointer.operands.length; i++) {
            Location index = of(pointer.operands[i]);
            if (!index.isNumber()) {
                throw Refusal.unsupported("an address as a constant index in data");
            }
            offset += indexed.offset(index.offset);
            indexed = indexed.member(index.offset);
        }
        return offset;
    }
}
