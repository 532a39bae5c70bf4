package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes vectors apart and puts them together, whether or not they are {@linkplain Target#isPacked packed}. */
public final class Lanes {
    public static final int UNDEFINED = -1;

    private static final int VECTOR_BYTES = Target.VECTOR_BITS / Byte.SIZE;

    private final Emitter emit;
    private final Body body;
    private final Extensions extensions;
    private final Shuffles shuffles;

    Lanes(Emitter emit, Extensions extensions, Shuffles shuffles) {
        this.emit = emit;
        this.body = emit.body();
        this.extensions = extensions;
        this.shuffles = shuffles;
    }

    /** How the names of WebAssembly's operations on a packed vector start, as in "i32x4.". */
    public static String shape(Type vector) {
        return shape(vector.scalar().isFloat(), Target.laneBits(vector));
    }

    static String shape(boolean isFloat, int laneBits) {
        return (isFloat ? "f" : "i") + laneBits + "x" + Target.VECTOR_BITS / laneBits + ".";
    }

    private static int perPart(Type vector) {
        return Target.VECTOR_BITS / Target.laneBits(vector);
    }

    private boolean isPacked(Type type) {
        return emit.target().isPacked(type);
    }

    public Term extract(Term vector, int lane) {
        Type type = vector.type();
        if (!isPacked(type)) {
            int each = vector.parts().length / type.lanes();
            return new Term(type.scalar(), Arrays.copyOfRange(vector.parts(), lane * each, (lane + 1) * each));
        }
        int bits = Target.laneBits(type);
        Opcode opcode = Opcodes.named(shape(type) + (bits < Integer.SIZE ? "extract_lane_u" : "extract_lane"));
        int value = emit.onLane(opcode, lane % perPart(type), vector.parts()[lane / perPart(type)]);
        if (vector.bits() == 1) {
            value = emit.withConstant(Word.NE, value, 0);
        } else if (bits < Integer.SIZE) {
            extensions.note(value, bits, false);
        }
        return new Term(type.scalar(), value);
    }

    public Term insert(Term vector, int lane, Term scalar) {
        Type type = vector.type();
        int[] parts = vector.parts().clone();
        if (isPacked(type)) {
            int part = lane / perPart(type);
            parts[part] = emit.onLane(
                    Opcodes.named(shape(type) + "replace_lane"),
                    lane % perPart(type),
                    parts[part],
                    laneValue(type, scalar));
        } else {
            System.arraycopy(scalar.parts(), 0, parts, lane * scalar.parts().length, scalar.parts().length);
        }
        return new Term(type, parts);
    }

    private int laneValue(Type vector, Term scalar) {
        if (scalar.bits() > 1) {
            return scalar.value();
        }
        int mask = emit.op(Word.SUB, emit.i32(0), scalar.value());
        return Target.laneBits(vector) == Long.SIZE ? emit.op(Opcode.I64_EXTEND_I32_S, mask) : mask;
    }

    public Term splat(Type type, Term scalar) {
        Term[] lanes = new Term[type.lanes()];
        Arrays.fill(lanes, scalar);
        return build(type, lanes);
    }

    public Term build(Type type, Term[] lanes) {
        if (!isPacked(type)) {
            return Term.join(type, lanes);
        }
        int[] parts = new int[emit.target().parts(type).length];
        for (int part = 0; part < parts.length; part++) {
            int first = part * perPart(type);
            parts[part] =
                    buildPart(type, Arrays.copyOfRange(lanes, first, Math.min(first + perPart(type), lanes.length)));
        }
        return new Term(type, parts);
    }

    /** Starts from a constant if the first lane is one, and otherwise from that lane in all. */
    private int buildPart(Type type, Term[] lanes) {
        boolean isFixed = isLiteral(lanes[0].value());
        int part = isFixed
                ? literals(type, lanes)
                : emit.op(Opcodes.named(shape(type) + "splat"), laneValue(type, lanes[0]));
        for (int i = 1; i < lanes.length; i++) {
            if (isFixed ? !isLiteral(lanes[i].value()) : lanes[i].value() != lanes[0].value()) {
                part = emit.onLane(Opcodes.named(shape(type) + "replace_lane"), i, part, laneValue(type, lanes[i]));
            }
        }
        return part;
    }

    private boolean isLiteral(int value) {
        return body.opcode(value) == Constants.opcode(body.type(value));
    }

    /** Lanes that are spare or not constant repeat the first, so that a uniform vector can be seen to be. */
    private int literals(Type type, Term[] lanes) {
        int bits = Target.laneBits(type);
        long[] halves = new long[2];
        for (int i = 0; i < perPart(type); i++) {
            long lane = body.immediate(lanes[i < lanes.length && isLiteral(lanes[i].value()) ? i : 0].value());
            halves[i * bits / Long.SIZE] |=
                    Extensions.extend(type.scalar().bits() == 1 ? -lane : lane, bits, false) << (i * bits);
        }
        return emit.emit(Opcode.V128_CONST, ValueType.V128, halves[0], halves[1]);
    }

    /** The value that is in every lane of a vector of integers wider than a bit, if one can be seen to be. */
    public @Nullable Term uniform(Term vector) {
        int first = vector.value();
        for (int part : vector.parts()) {
            if (!Constants.areSame(body, part, first) || !isPacked(vector.type()) || vector.bits() == 1) {
                return null;
            }
        }
        Type scalar = vector.type().scalar();
        if (body.opcode(first) == Opcode.named(shape(vector.type()) + "splat")) {
            return new Term(scalar, body.operand(first, 0));
        }
        long low = body.immediate(first);
        return body.opcode(first) == Opcode.V128_CONST
                        && low == body.extra(first)
                        && low == Long.rotateLeft(low, vector.bits())
                ? new Term(
                        scalar,
                        emit.constant(emit.target().parts(scalar)[0], Extensions.extend(low, vector.bits(), false)))
                : null;
    }

    /** Applies an operation to each lane by itself. An operand that is a scalar is the same for all. */
    public Term map(Type result, Function<Term[], Term> operation, Term... operands) {
        Term[] lanes = new Term[result.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            Term[] scalars = operands.clone();
            for (int i = 0; i < scalars.length; i++) {
                scalars[i] = operands[i].type().isVector() ? extract(operands[i], lane) : operands[i];
            }
            lanes[lane] = operation.apply(scalars);
        }
        return build(result, lanes);
    }

    /** So many lanes, from the first on in steps. */
    public Term run(Term vector, int first, int step, int count) {
        int[] indices = new int[count];
        Arrays.setAll(indices, i -> first + i * step);
        return shuffle(Type.vector(count, vector.type().scalar()), vector, vector, indices);
    }

    /** Picks from the lanes of both vectors, counted through. */
    public Term shuffle(Type result, Term first, Term second, int[] indices) {
        Type source = first.type();
        int count = source.lanes();
        if (!isPacked(source) || !isPacked(result)) {
            Term[] lanes = new Term[indices.length];
            Arrays.setAll(lanes, i -> extract(indices[i] < count ? first : second, Math.max(indices[i], 0) % count));
            return build(result, lanes);
        }
        Term same = Arrays.stream(indices).allMatch(index -> index < count) ? uniform(first) : null;
        if (same != null) {
            return splat(result, same);
        }
        int size = Target.laneBits(source) / Byte.SIZE;
        int[] bytes = new int[indices.length * size];
        for (int i = 0; i < bytes.length; i++) {
            int index = indices[i / size];
            int start = index < count ? index * size : first.parts().length * VECTOR_BYTES + (index - count) * size;
            bytes[i] = index == UNDEFINED ? UNDEFINED : start + i % size;
        }
        int[] parts = shuffles.gather(Term.join(source, first, second).parts(), bytes);
        return new Term(
                result, shuffles.resize(parts, indices.length, Target.laneBits(source), Target.laneBits(result), true));
    }
}
