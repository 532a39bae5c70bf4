package dev.sinter.bitcode.memory;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies and fills blocks of memory: a short one by loads and stores, and others in bulk or through the C library. */
public final class Blocks {
    /** As many as LLVM takes. The optimiser can also see through them. */
    private static final int MAX_PIECES = 8;

    private static final int MAX_PIECES_FOR_SIZE = 4;
    private static final long EVERY_BYTE = 0x0101_0101_0101_0101L;
    private static final Type BYTES = Type.vector(16, Type.I8);

    private final Emitter emit;
    private final Operations operations;
    private final Accesses accesses;
    private final int maxPieces;

    public Blocks(Operations operations, Accesses accesses, boolean favoursSize) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.accesses = accesses;
        this.maxPieces = favoursSize ? MAX_PIECES_FOR_SIZE : MAX_PIECES;
    }

    /** How a block is to be done. */
    public enum Manner {
        PLAIN,
        /** The source and the destination may overlap. */
        MOVING,
        /** No function may be called, as in the C library's own {@code memcpy}. */
        INLINE
    }

    /** The alignment, a binary logarithm, holds for both addresses. */
    public void copy(Address to, Address from, Term length, int alignment, Manner manner) {
        List<Type> pieces = pieces(length, manner);
        if (pieces == null) {
            inBulk(Opcode.MEMORY_COPY, manner == Manner.MOVING ? "memmove" : "memcpy", to, pointer(from), length);
            return;
        }
        List<Term> loaded = new ArrayList<>();
        for (int i = 0, offset = 0; i < pieces.size(); offset += pieces.get(i++).storedBytes()) {
            loaded.add(accesses.load(pieces.get(i), from.plus(offset), Accesses.alignmentAt(alignment, offset)));
            if (manner != Manner.MOVING) {
                accesses.store(loaded.getLast(), to.plus(offset), Accesses.alignmentAt(alignment, offset));
            }
        }
        for (int i = 0, offset = 0;
                manner == Manner.MOVING && i < pieces.size();
                offset += pieces.get(i++).storedBytes()) {
            accesses.store(loaded.get(i), to.plus(offset), Accesses.alignmentAt(alignment, offset));
        }
    }

    public void fill(Address to, Term value, Term length, int alignment, Manner manner) {
        List<Type> pieces = pieces(length, manner);
        if (pieces == null) {
            inBulk(Opcode.MEMORY_FILL, "memset", to, value.as(Type.I32), length);
            return;
        }
        for (int i = 0, offset = 0; i < pieces.size(); offset += pieces.get(i++).storedBytes()) {
            accesses.store(repeated(value, pieces.get(i)), to.plus(offset), Accesses.alignmentAt(alignment, offset));
        }
    }

    private Term repeated(Term value, Type piece) {
        long known = operations.knownValue(value);
        if (piece.isVector()) {
            return operations.lanes().splat(piece, value);
        }
        if (known >= 0) {
            return operations.constant(piece, known * EVERY_BYTE);
        }
        return piece.bits() == Byte.SIZE
                ? value
                : operations.binary(Op.MUL, operations.resize(value, piece, false), EVERY_BYTE);
    }

    /** The types of the accesses that cover a block, or null if it takes too many. */
    private @Nullable List<Type> pieces(Term length, Manner manner) {
        long left = operations.knownValue(length);
        int limit = manner == Manner.INLINE ? Short.MAX_VALUE : maxPieces;
        List<Type> pieces = new ArrayList<>();
        while (left > 0 && pieces.size() < limit) {
            boolean takesVector = left >= BYTES.storedBytes() && emit.target().isPacked(BYTES);
            pieces.add(
                    takesVector
                            ? BYTES
                            : Type.integer((int) Math.min(Long.highestOneBit(left), Long.BYTES) * Byte.SIZE));
            left -= pieces.getLast().storedBytes();
        }
        if (left != 0 && manner == Manner.INLINE && !emit.target().copiesMemory()) {
            throw Refusal.unsupported("an inline copy or fill of a long or varying length, without -mbulk-memory,");
        }
        return left == 0 ? pieces : null;
    }

    private Term pointer(Address address) {
        return new Term(emit.target().pointer(), emit.value(address));
    }

    /** The instructions trap on an address outside memory even if the length is zero, and LLVM allows one then. */
    private void inBulk(Opcode opcode, String function, Address to, Term source, Term length) {
        Term destination = pointer(to);
        Term size = operations.resize(length, destination.type(), false);
        if (!emit.target().copiesMemory()) {
            emit.callLibrary(function, destination.type(), destination, source, size);
        } else if (operations.knownValue(size) > 0) {
            emit.effect(opcode, destination.value(), source.value(), size.value());
        } else {
            Emitter.Exit done = new Emitter.Exit(emit.body().addBlock());
            emit.exitIf(emit.op(Word.EQZ, size.value()), done);
            emit.effect(opcode, destination.value(), source.value(), size.value());
            emit.jump(done);
            emit.moveTo(done.block());
        }
    }
}
