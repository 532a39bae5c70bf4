package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** LLVM's casts, on scalars and vectors. */
final class Conversions {
    private final Operations operations;
    private final Emitter emit;
    private final WideIntegers wide;
    private final Floats floats;

    Conversions(Operations operations, WideIntegers wide, Floats floats) {
        this.operations = operations;
        this.emit = operations.emitter();
        this.wide = wide;
        this.floats = floats;
    }

    Term convert(Op op, Term term, Type to) {
        if (op == Op.BITCAST) {
            return bitcast(term, to);
        }
        if (to.isVector()) {
            Term whole =
                    emit.target().isPacked(to) && emit.target().isPacked(term.type()) ? onPacked(op, term, to) : null;
            return whole != null ? whole : operations.lanes().map(to, lane -> convert(op, lane[0], to.scalar()), term);
        }
        return switch (op) {
            case SITOFP, UITOFP -> floats.fromInteger(term, to, op == Op.SITOFP);
            case FPTOSI, FPTOUI -> floats.toInteger(term, to, op == Op.FPTOSI);
            case FPEXT, FPTRUNC -> floats.resize(term, to);
            default -> new Term(to, wide.resize(term, to.bits(), op == Op.SEXT));
        };
    }

    private @Nullable Term onPacked(Op op, Term vector, Type to) {
        Type words = to.withScalar(Type.I32);
        if (op == Op.TRUNC && to.scalar().bits() == 1) {
            return operations.compare(Comparison.NE, operations.binary(Op.AND, vector, 1), 0);
        }
        if (op == Op.ZEXT && vector.bits() == 1) {
            return operations.binary(Op.AND, convert(Op.SEXT, vector, to), 1);
        }
        if ((op == Op.SITOFP || op == Op.UITOFP) && vector.bits() < Integer.SIZE) {
            return convert(Op.SITOFP, operations.resize(vector, words, op == Op.SITOFP), to);
        }
        if ((op == Op.FPTOSI || op == Op.FPTOUI) && to.scalar().bits() < Integer.SIZE) {
            return convert(Op.TRUNC, convert(Op.FPTOSI, vector, words), to);
        }
        return operations.vectors().convert(op, vector, to);
    }

    Term bitcast(Term term, Type to) {
        Type from = term.type();
        if (from.matches(to) || (holdsPlainBytes(from) && holdsPlainBytes(to))) {
            return term.as(to);
        }
        if (from.lanes() == to.lanes()) {
            return to.isVector()
                    ? operations.lanes().map(to, lane -> floats.reinterpret(lane[0], to.scalar()), term)
                    : floats.reinterpret(term, to);
        }
        Term integer = from.isVector() ? joinLanes(term) : operations.bitsOf(term);
        return to.isVector() ? splitIntoLanes(integer, to) : floats.reinterpret(integer, to);
    }

    private boolean holdsPlainBytes(Type type) {
        return emit.target().isPacked(type) && type.scalar().bits() > 1;
    }

    /** The vector that a packed one's bytes also make, whose lanes are the parts of an integer. */
    private static Type asLimbs(Type vector) {
        return vector.bits() <= Integer.SIZE
                ? Type.vector(1, Type.I32)
                : Type.vector(Math.ceilDiv(vector.bits(), Long.SIZE), Type.I64);
    }

    private Term joinLanes(Term vector) {
        Type type = vector.type();
        Type whole = Type.integer(type.bits());
        if (holdsPlainBytes(type)) {
            Term limbs = vector.as(asLimbs(type));
            int[] parts = new int[limbs.type().lanes()];
            Arrays.setAll(parts, i -> operations.lanes().extract(limbs, i).value());
            return new Term(whole, parts);
        }
        if (emit.target().isPacked(type)) {
            int bits = emit.op(Opcodes.named(Lanes.shape(type) + "bitmask"), vector.value());
            return new Term(whole, operations.extensions().note(bits, type.lanes(), false));
        }
        Term result = operations.constant(whole, 0);
        for (int i = 0; i < type.lanes(); i++) {
            Term lane = operations.resize(operations.bitsOf(operations.lanes().extract(vector, i)), whole, false);
            result = operations.binary(Op.OR, operations.binary(Op.SHL, lane, (long) i * vector.bits()), result);
        }
        return result;
    }

    private Term splitIntoLanes(Term integer, Type to) {
        if (holdsPlainBytes(to)) {
            Type limbs = asLimbs(to);
            Term[] lanes = new Term[limbs.lanes()];
            Arrays.setAll(lanes, i -> new Term(limbs.scalar(), integer.parts()[i]));
            return operations.lanes().build(limbs, lanes).as(to);
        }
        Type piece = Type.integer(to.scalar().bits());
        Term[] lanes = new Term[to.lanes()];
        for (int i = 0; i < lanes.length; i++) {
            Term shifted = operations.binary(Op.LSHR, integer, (long) i * piece.bits());
            lanes[i] = floats.reinterpret(operations.resize(shifted, piece, false), to.scalar());
        }
        return operations.lanes().build(to, lanes);
    }
}
