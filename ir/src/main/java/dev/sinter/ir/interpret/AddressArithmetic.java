package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operations on addresses whose results are the same wherever layout puts things. */
final class AddressArithmetic {
    private final SymbolicMemory memory;

    AddressArithmetic(SymbolicMemory memory) {
        this.memory = memory;
    }

    /** The result of an operation on two values, of which at least one is not a plain number. */
    Bytes apply(Opcode opcode, Bytes left, Bytes right) {
        if (opcode.has(Traits.COMMUTES) && isNumber(left)) {
            return apply(opcode, right, left);
        }
        SymbolicMemory.Base base = memory.baseOf(left);
        Bytes result = null;
        if (base != null && isNumber(right)) {
            result = withNumber(opcode, base, left, right.scalar());
        } else if (base != null && memory.baseOf(right) != null) {
            result = withAddress(opcode, base, left, right);
        }
        if (result == null) {
            throw new Unknowable(opcode + " of an address");
        }
        return result;
    }

    /** Whether a value is not zero. */
    boolean isTrue(Bytes value) {
        if (isNumber(value)) {
            return value.scalar() != 0;
        }
        if (!isWithin(value, 1)) {
            throw new Unknowable("whether an address outside its object is null");
        }
        return true;
    }

    static boolean isNumber(Bytes value) {
        return value.isNumber(0, value.bits.length);
    }

    private @Nullable Bytes withNumber(Opcode opcode, SymbolicMemory.Base base, Bytes address, long number) {
        long offset = address.scalar();
        long knownBits = memory.alignment(base) - 1;
        return switch (opcode) {
            case I32_ADD, I64_ADD -> memory.address(base, offset + number);
            case I32_SUB, I64_SUB -> memory.address(base, offset - number);
            case I32_OR, I64_OR -> (number & ~knownBits) == 0 ? memory.address(base, offset | number) : null;
            case I32_AND, I64_AND -> {
                if ((number & ~knownBits) == 0) {
                    yield Bytes.of(offset & number, memory.width(), Bytes.NUMBER);
                }
                yield (number | knownBits) == -1 ? memory.address(base, offset & number) : null;
            }
            case I32_EQ, I64_EQ -> number == 0 ? truth(!isTrue(address)) : null;
            case I32_NE, I64_NE -> number == 0 ? truth(isTrue(address)) : null;
            default -> null;
        };
    }

    private @Nullable Bytes withAddress(Opcode opcode, SymbolicMemory.Base base, Bytes left, Bytes right) {
        SymbolicMemory.Base other = Objects.requireNonNull(memory.baseOf(right));
        boolean isSame = base.equals(other);
        boolean areApart = (base.space() == IndexSpace.FUNCTION && other.space() == IndexSpace.FUNCTION)
                || (isWithin(left, 0) && isWithin(right, 0) && (memory.isUnique(base) || memory.isUnique(other)));
        return switch (opcode) {
            case I32_SUB, I64_SUB ->
                isSame ? Bytes.of(left.scalar() - right.scalar(), memory.width(), Bytes.NUMBER) : null;
            case I32_EQ, I64_EQ ->
                isSame ? truth(left.scalar() == right.scalar()) : areApart && isWithin(left, 1) ? truth(false) : null;
            case I32_NE, I64_NE ->
                isSame ? truth(left.scalar() != right.scalar()) : areApart && isWithin(left, 1) ? truth(true) : null;
            case I32_LT_U, I32_LE_U, I32_GT_U, I32_GE_U, I64_LT_U, I64_LE_U, I64_GT_U, I64_GE_U ->
                isSame && isWithin(left, 1) && isWithin(right, 1)
                        ? truth(Evaluator.scalar(opcode, left.scalar(), right.scalar()) != 0)
                        : null;
            default -> null;
        };
    }

    /** Whether an address is a function's, or lies in its object or in the {@code slack} bytes after it. */
    private boolean isWithin(Bytes address, int slack) {
        SymbolicMemory.Base base = memory.baseOf(address);
        return base != null
                && base.space() != IndexSpace.SYMBOL
                && address.scalar() >= 0
                && address.scalar() < memory.size(base) + slack;
    }

    static Bytes truth(boolean holds) {
        return Bytes.of(holds ? 1 : 0, Integer.BYTES, Bytes.NUMBER);
    }
}
