package dev.sinter.prover.processor;

import dev.sinter.prover.meaning.Integers;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Formula;
import dev.sinter.rules.typed.Target.Signature;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the integer instructions of x86-64 compute, by the names of the back end's rows. Rows that differ only in where
 * an operand comes from, such as {@code ADD}, {@code ADD_IMMEDIATE} and {@code ADD_TO}, have one meaning.
 *
 * <p>The model may know less than the processor, and never anything else: a test runs each row natively, and requires
 * that what it leaves is among the outcomes here.
 */
public final class Processor {
    private static final Pattern VARIANT = Pattern.compile("^LOCK_|_(IMMEDIATE|TO|MEMORY|STORE)");
    private static final Set<String> BYTE_IMMEDIATES = Set.of("RORX", "SHL", "SHR", "SAR", "BT");
    private static final int GREATEST_SHIFT = 3;

    private Processor() {}

    /** The bytes that a row reaches, if it has a memory operand. */
    public static int reach(String row, int size) {
        return switch (row) {
            case "LEA" -> 0;
            case "MOVZX_BYTE", "MOVSX_BYTE" -> Byte.BYTES;
            case "MOVZX_WORD", "MOVSX_WORD" -> Short.BYTES;
            case "MOVSXD" -> Integer.BYTES;
            default -> size;
        };
    }

    /** Whether an instruction writes to its memory operand, if it has one. */
    public static boolean stores(Signature signature, Outcome outcome) {
        return signature.memoryOperand() == Signature.RESULT || outcome.exchanged() != null;
    }

    /** The sum that a memory operand stands for. All are 64 bits wide, though an encoding has room for less. */
    public static Bits address(Bits base, Bits index, Bits shift, Bits displacement) {
        Bits scaled = base.formula().variable(Long.SIZE);
        for (int distance = 0; distance <= GREATEST_SHIFT; distance++) {
            scaled = shift.is(distance).choose(index.apply("bvshl", index.literal(distance)), scaled);
        }
        return base.add(scaled).add(displacement.slice(0, Integer.SIZE).resize(Long.SIZE, true));
    }

    /** The operand that an immediate stands for, once the row's encoding has cut it short. */
    public static Bits immediate(String row, Bits immediate) {
        if (row.equals("MOVE_IMMEDIATE")) {
            return immediate;
        }
        return immediate
                .slice(0, BYTE_IMMEDIATES.contains(operation(row)) ? Byte.SIZE : Integer.SIZE)
                .resize(Long.SIZE, true);
    }

    /**
     * Runs an instruction, or gives null if the model lacks it.
     *
     * @param size in bytes, or 0 if the row has no choice
     * @param operands 64 bits each, with any {@link #immediate} last. Memory is the eight bytes at its address, except
     *     that {@code LEA} takes the {@link #address}
     * @param flag the condition that the row tests, or the carry that it reads
     */
    public static @Nullable Outcome run(String row, int size, List<Bits> operands, Condition flag) {
        int width = size == 0 ? Long.SIZE : Byte.SIZE * size;
        if (row.equals("SET")) {
            return Outcome.of(flag.toBits(width));
        }
        if (operands.isEmpty()) {
            return null;
        }
        Bits a = operands.getFirst().slice(0, width);
        Bits b = operands.getLast().slice(0, width);
        Condition never = a.formula().truth(false);
        return switch (operation(row)) {
            case "MOVE", "MOV", "LEA" -> Outcome.of(b);
            case "MOVZX_BYTE", "MOVZX_WORD" -> Outcome.of(extended(row, a, false));
            case "MOVSX_BYTE", "MOVSX_WORD", "MOVSXD" -> Outcome.of(extended(row, a, true));
            case "MOVBE" -> Outcome.of(Integers.swapBytes(b));
            case "BSWAP" -> Outcome.of(width < Integer.SIZE ? a.formula().variable(width) : Integers.swapBytes(a));
            case "CMOV" -> Outcome.of(flag.choose(b, a));
            case "XCHG" -> Outcome.of(a).exchangedFor(b);
            case "XADD" -> sum(a, b, never).exchangedFor(b);
            case "ADD" -> sum(a, b, never);
            case "ADC" -> sum(a, b, flag);
            case "SUB", "CMP" -> difference(a, b, never);
            case "SBB" -> difference(a, b, flag);
            case "NEG" -> difference(a.literal(0), a, never);
            case "IMUL" -> Outcome.of(a.multiply(b));
            case "AND", "TEST" -> logical(a.and(b));
            case "OR" -> logical(a.or(b));
            case "XOR" -> logical(a.xor(b));
            case "NOT" -> Outcome.of(a.not());
            case "SHL", "SHLX" -> Outcome.of(a.apply("bvshl", count(b)));
            case "SHR", "SHRX" -> Outcome.of(a.apply("bvlshr", count(b)));
            case "SAR", "SARX" -> Outcome.of(a.apply("bvashr", count(b)));
            case "ROL" -> Outcome.of(Integers.rotate(a, b, true));
            case "ROR", "RORX" -> Outcome.of(Integers.rotate(a, b, false));
            default -> manipulation(operation(row), a, b);
        };
    }

    /** The instructions that find, count and clear bits. */
    private static @Nullable Outcome manipulation(String operation, Bits a, Bits b) {
        Formula formula = a.formula();
        Bits less = a.add(a.literal(-1));
        return switch (operation) {
            case "ANDN" -> manipulated(a.not().and(b), formula.truth(false));
            case "BLSR" -> manipulated(a.and(less), a.is(0));
            case "BLSMSK" -> manipulated(a.xor(less), a.is(0));
            case "BLSI" -> manipulated(a.and(a.negate()), a.is(0).not());
            case "BZHI" -> {
                Bits kept = b.slice(0, Byte.SIZE).resize(a.width(), false);
                yield manipulated(
                        a.and(a.literal(-1).apply("bvshl", kept).not()), kept.test("bvuge", a.literal(a.width())));
            }
            case "POPCNT" -> counted(Integers.countOnes(a), formula.truth(false));
            case "LZCNT" -> counted(Integers.countZeros(a, true), a.is(0));
            case "TZCNT" -> counted(Integers.countZeros(a, false), a.is(0));
            case "BT" -> {
                Condition isSet = a.apply("bvlshr", Integers.distance(a, b)).isSet(0);
                yield new Outcome(a, Flags.ofCarryAndZero(isSet, Flags.any(formula)));
            }
            default -> null;
        };
    }

    private static String operation(String row) {
        return VARIANT.matcher(row).replaceAll("");
    }

    private static Bits extended(String row, Bits a, boolean signed) {
        return a.resize(Byte.SIZE * reach(row, 0), false).resize(a.width(), signed);
    }

    /** A shift reads five bits of its count even if its operand is narrow, and six if that has 64 bits. */
    private static Bits count(Bits b) {
        return Integers.distance(b.resize(Math.max(b.width(), Integer.SIZE), false), b)
                .slice(0, b.width());
    }

    private static Outcome sum(Bits a, Bits b, Condition carry) {
        Bits sum = a.add(b).add(carry.toBits(a.width()));
        Condition wraps = sum.test("bvult", a).or(carry.and(sum.is(a)));
        return new Outcome(sum, Flags.of(sum, wraps, a.xor(sum).and(b.xor(sum)).isNegative()));
    }

    private static Outcome difference(Bits a, Bits b, Condition borrow) {
        Bits difference = a.apply("bvsub", b).apply("bvsub", borrow.toBits(a.width()));
        Condition wraps = a.test("bvult", b).or(borrow.and(a.is(b)));
        Condition overflows = a.xor(b).and(a.xor(difference)).isNegative();
        return new Outcome(difference, Flags.of(difference, wraps, overflows));
    }

    private static Outcome logical(Bits result) {
        Condition never = result.formula().truth(false);
        return new Outcome(result, Flags.of(result, never, never));
    }

    private static Outcome manipulated(Bits result, Condition carry) {
        return new Outcome(result, Flags.withoutParity(result, carry));
    }

    private static Outcome counted(Bits count, Condition carry) {
        return new Outcome(count, Flags.ofCarryAndZero(carry, count.is(0)));
    }
}
