package dev.sinter.bitcode.memory;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;

/** Loads and stores values of any type. An alignment here is a binary logarithm. */
public final class Accesses {
    private static final int VECTOR_BYTES = Target.VECTOR_BITS / Byte.SIZE;

    // By the logarithm of the bytes.
    private static final Opcode[] I32_LOADS = {Opcode.I32_LOAD8_U, Opcode.I32_LOAD16_U, Opcode.I32_LOAD};
    private static final Opcode[] I32_SIGNED_LOADS = {Opcode.I32_LOAD8_S, Opcode.I32_LOAD16_S, Opcode.I32_LOAD};
    private static final Opcode[] I64_LOADS = {
        Opcode.I64_LOAD8_U, Opcode.I64_LOAD16_U, Opcode.I64_LOAD32_U, Opcode.I64_LOAD
    };
    private static final Opcode[] I64_SIGNED_LOADS = {
        Opcode.I64_LOAD8_S, Opcode.I64_LOAD16_S, Opcode.I64_LOAD32_S, Opcode.I64_LOAD
    };
    private static final Opcode[] I32_STORES = {Opcode.I32_STORE8, Opcode.I32_STORE16, Opcode.I32_STORE};
    private static final Opcode[] I64_STORES = {
        Opcode.I64_STORE8, Opcode.I64_STORE16, Opcode.I64_STORE32, Opcode.I64_STORE
    };

    private final Emitter emit;
    private final Operations operations;

    public Accesses(Operations operations) {
        this.emit = operations.emitter();
        this.operations = operations;
    }

    /** What an address so many bytes further on is still aligned to. */
    static int alignmentAt(int alignment, long offset) {
        return Math.min(alignment, Long.numberOfTrailingZeros(offset));
    }

    /** Whether one instruction loads an integer of this type, and can extend it. */
    public static boolean isExtensible(Type type) {
        return type.isInteger()
                && (type.bits() == Byte.SIZE || type.bits() == Short.SIZE || type.bits() == Integer.SIZE);
    }

    /** Loads an {@linkplain #isExtensible extensible} integer as one of the type {@code to}, which may be the same. */
    public Term loadExtended(Type type, Type to, boolean isSigned, Address address, int alignment) {
        Opcode[] loads = to.bits() <= Integer.SIZE
                ? isSigned ? I32_SIGNED_LOADS : I32_LOADS
                : isSigned ? I64_SIGNED_LOADS : I64_LOADS;
        int value = emit.access(loads[type.logAlignment()], address, alignment, 0);
        return new Term(to, operations.extensions().note(value, type.bits(), isSigned));
    }

    public Term load(Type type, Address address, int alignment) {
        int[] parts = emit.target().parts(type).clone();
        if (isTakenApart(type)) {
            Term[] members = new Term[(int) type.count()];
            Arrays.setAll(
                    members,
                    i -> load(type.member(i), address.plus(type.offset(i)), alignmentAt(alignment, type.offset(i))));
            return Term.join(type, members);
        }
        if (type.isSqueezed()) {
            return operations.bitcast(load(Type.integer(type.bits()), address, alignment), type);
        }
        for (int i = 0, offset = 0; i < parts.length; i++) {
            int bytes = Math.min(type.storedBytes() - offset, sizeOf(parts[i]));
            parts[i] = loadPart(parts[i], bytes, address.plus(offset), alignmentAt(alignment, offset));
            offset += bytes;
        }
        return type.matches(Type.BOOLEAN)
                ? operations.resize(new Term(Type.I8, parts), type, false)
                : new Term(type, parts);
    }

    public void store(Term term, Address address, int alignment) {
        Type type = term.type();
        if (isTakenApart(type)) {
            Term[] members = term.members(emit.target());
            for (int i = 0; i < members.length; i++) {
                store(members[i], address.plus(type.offset(i)), alignmentAt(alignment, type.offset(i)));
            }
        } else if (type.isSqueezed()) {
            store(operations.bitcast(term, Type.integer(type.bits())), address, alignment);
        } else if (type.isInteger() && type.bits() % Byte.SIZE != 0) {
            store(operations.resize(term, Type.integer(type.storedBytes() * Byte.SIZE), false), address, alignment);
        } else {
            for (int i = 0, offset = 0; i < term.parts().length; i++) {
                int bytes = Math.min(type.storedBytes() - offset, sizeOf(emit.type(term.parts()[i])));
                storePart(term.parts()[i], bytes, address.plus(offset), alignmentAt(alignment, offset));
                offset += bytes;
            }
        }
    }

    private boolean isTakenApart(Type type) {
        return type.isAggregate()
                || (type.isVector() && !type.isSqueezed() && !emit.target().isPacked(type));
    }

    private static int sizeOf(int part) {
        return part == ValueType.V128
                ? VECTOR_BYTES
                : part == ValueType.I32 || part == ValueType.F32 ? Integer.BYTES : Long.BYTES;
    }

    /** An odd number of bytes is taken in pieces, the largest first. */
    private int loadPart(int type, int bytes, Address address, int alignment) {
        if (type == ValueType.F32 || type == ValueType.F64 || bytes == VECTOR_BYTES) {
            Opcode whole = type == ValueType.V128
                    ? Opcode.V128_LOAD
                    : type == ValueType.F32 ? Opcode.F32_LOAD : Opcode.F64_LOAD;
            return emit.access(whole, address, alignment, 0);
        }
        int value = Body.NONE;
        for (int done = 0, size; done < bytes; done += size) {
            size = Integer.highestOneBit(bytes - done);
            Address at = address.plus(done);
            int aligned = alignmentAt(alignment, done);
            String load = "v128.load" + size * Byte.SIZE;
            if (type != ValueType.V128) {
                Opcode[] loads = type == ValueType.I32 ? I32_LOADS : I64_LOADS;
                int piece = emit.access(loads[Integer.numberOfTrailingZeros(size)], at, aligned, 0);
                value = done == 0
                        ? piece
                        : emit.op(Word.OR, value, emit.withConstant(Word.SHL, piece, (long) done * Byte.SIZE));
            } else if (done == 0) {
                value = emit.access(Opcodes.named(load + (size < Integer.BYTES ? "_splat" : "_zero")), at, aligned, 0);
            } else {
                value = emit.access(Opcodes.named(load + "_lane"), at, aligned, done / size, value);
            }
        }
        return value;
    }

    private void storePart(int value, int bytes, Address address, int alignment) {
        int type = emit.type(value);
        if (type == ValueType.F32 || type == ValueType.F64 || bytes == VECTOR_BYTES) {
            Opcode whole = type == ValueType.V128
                    ? Opcode.V128_STORE
                    : type == ValueType.F32 ? Opcode.F32_STORE : Opcode.F64_STORE;
            emit.access(whole, address, alignment, 0, value);
            return;
        }
        for (int done = 0, size; done < bytes; done += size) {
            size = Integer.highestOneBit(bytes - done);
            Address at = address.plus(done);
            int aligned = alignmentAt(alignment, done);
            if (type == ValueType.V128) {
                emit.access(Opcodes.named("v128.store" + size * Byte.SIZE + "_lane"), at, aligned, done / size, value);
            } else {
                int piece = shortened(emit.withConstant(Word.SHR_U, value, (long) done * Byte.SIZE), size);
                Opcode[] stores = emit.type(piece) == ValueType.I32 ? I32_STORES : I64_STORES;
                emit.access(stores[Integer.numberOfTrailingZeros(size)], at, aligned, 0, piece);
            }
        }
    }

    /** A value with the same low bytes that is no longer to write: a store can do the truncating. */
    private int shortened(int value, int bytes) {
        if (emit.body().opcode(value) == Opcode.I32_WRAP_I64) {
            return emit.body().operand(value, 0);
        }
        return emit.isConstant(value) ? operations.extensions().extend(value, bytes * Byte.SIZE, true) : value;
    }
}
