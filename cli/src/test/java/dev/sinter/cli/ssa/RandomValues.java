package dev.sinter.cli.ssa;

import static dev.sinter.wasm.type.ValueType.F32;
import static dev.sinter.wasm.type.ValueType.F64;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.V128;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random types, bits and value operations, weighted towards those that compilers meet most and get wrong most. */
final class RandomValues {
    private static final int[] TYPES = {I32, I32, I32, I32, I32, I32, I32, I32, I64, I64, I64, F32, F64, V128};
    private static final long[] EDGES = {
        0,
        0,
        1,
        1,
        -1,
        2,
        8,
        16,
        24,
        31,
        32,
        63,
        64,
        255,
        0xffff,
        0xffff_ffffL,
        Integer.MIN_VALUE,
        Integer.MAX_VALUE,
        Long.MIN_VALUE,
        Long.MAX_VALUE
    };
    private static final double[] FLOATS = {0, -0.0, 1, -1, 2, 0.5, 3, 1e10, Double.POSITIVE_INFINITY, Double.NaN};
    private static final Map<Integer, List<Opcode>> OPERATIONS = Stream.of(Opcode.values())
            .filter(opcode -> Evaluator.defines(opcode) && opcode.isEncodable() && opcode.signature() != null)
            .filter(opcode -> opcode.immediate() == Immediate.NONE || opcode.immediate() == Immediate.LANE)
            .collect(Collectors.groupingBy(opcode -> opcode.signature().results()[0]));

    private final SplittableRandom random;

    /** With one type alone, more values compete for the same locals. */
    private final int variety;

    RandomValues(SplittableRandom random) {
        this.random = random;
        variety = random.nextInt(3) == 0 ? 1 : TYPES.length;
    }

    int type() {
        return TYPES[random.nextInt(variety)];
    }

    Vector value(int type) {
        boolean isArbitrary = random.nextInt(6) == 0;
        double number = FLOATS[random.nextInt(FLOATS.length)];
        long integer = isArbitrary
                ? random.nextLong()
                : random.nextBoolean() ? random.nextInt(-2, 9) : EDGES[random.nextInt(EDGES.length)];
        int narrow = type == F32 && !isArbitrary ? Float.floatToRawIntBits((float) number) : (int) integer;
        return switch (type) {
            case I32, F32 -> Vector.scalar(narrow);
            case F64 -> Vector.scalar(isArbitrary ? integer : Double.doubleToRawLongBits(number));
            case V128 -> new Vector(integer, random.nextLong());
            default -> Vector.scalar(integer);
        };
    }

    /** An operation with a result of this type; most take integers and cannot trap. */
    Opcode operation(int type) {
        List<Opcode> choices = OPERATIONS.get(type);
        Opcode opcode = choices.get(random.nextInt(choices.size()));
        for (int retries = 2;
                retries > 0 && (opcode.has(Traits.TRAPS) || opcode.signature().parameters()[0] < I64);
                retries--) {
            opcode = choices.get(random.nextInt(choices.size()));
        }
        return opcode;
    }
}
