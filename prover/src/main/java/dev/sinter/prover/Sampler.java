package dev.sinter.prover;

import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Solver;
import dev.sinter.prover.smt.Solver.Answer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The test that stands in for a proof that the solver cannot finish: it tries the claim on seeded values, most of them
 * at the edges where wrong rules fail. Guards are seldom met by chance, so the solver chooses the variables whose drawn
 * values would break the premise.
 */
public final class Sampler {
    public static final int SAMPLES = 100;

    private static final int STEPS = 1_000_000;

    private Sampler() {}

    /** If it does, the solver is left holding the values. */
    static boolean findsCounterexample(Claim claim, Solver solver) {
        Random random = new Random(claim.name().hashCode());
        List<Bits> variables = new ArrayList<>(claim.formula().variables());
        for (int sample = 0; sample < SAMPLES; sample++) {
            Collections.shuffle(variables, random);
            List<String> conditions = new ArrayList<>(List.of(claim.premise().text()));
            for (Bits variable : variables) {
                conditions.add(variable.pin(draw(variable.width(), random)));
            }
            while (solver.check(conditions, STEPS) != Answer.SATISFIABLE && !conditions.isEmpty()) {
                conditions.removeLast();
            }
            if (!conditions.isEmpty() && !solver.holds(claim.goal())) {
                return true;
            }
        }
        return false;
    }

    /** Bits that mean something at an edge, whether they are read as integers, as floats or as lanes of either. */
    public static BigInteger draw(int width, Random random) {
        if (width > Long.SIZE || (width > Byte.SIZE && random.nextInt(8) == 0)) {
            return draw(width / 2, random).shiftLeft(width / 2).or(draw(width / 2, random));
        }
        long near = random.nextInt(4) == 0 ? random.nextInt(-1, 2) : 0;
        long bits = near
                + switch (random.nextInt(7)) {
                    case 0 -> random.nextInt(-2, 3);
                    case 1 -> random.nextInt(Long.SIZE + 2);
                    case 2 -> 1L << random.nextInt(width);
                    case 3 -> 1L << (width - 1);
                    case 4 -> random.nextLong() >> random.nextInt(Long.SIZE);
                    default -> floatEdge(width, random);
                };
        return BigInteger.valueOf(bits).mod(BigInteger.ONE.shiftLeft(width));
    }

    private static long floatEdge(int width, Random random) {
        double[] edges = {0, 0.5, 1, 1.5, 2.5, 0x1p31, 0x1p32, 0x1p63, 0x1p64, Double.POSITIVE_INFINITY, Double.NaN};
        double edge = edges[random.nextInt(edges.length)];
        long bits = width == Long.SIZE ? Double.doubleToLongBits(edge) : Float.floatToIntBits((float) edge);
        return random.nextBoolean() ? bits : bits ^ 1L << (width - 1);
    }
}
