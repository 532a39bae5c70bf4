import java.util.function.ToLongFunction;

/** Everyday Java, for a garbage-collected module. It takes a scale, and prints a checksum for each of its parts. */
public final class Workload {
    private Workload() {}

    public static void main(String[] arguments) {
        int scale = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1;
        report("formulas", scale, Formulas::run);
        report("orders", scale, Orders::run);
        report("routes", scale, Routes::run);
        report("rays", scale, Rays::run);
    }

    static long mix(long sum, long value) {
        return (sum ^ value) * 0x100000001b3L;
    }

    private static void report(String name, int scale, ToLongFunction<Dice> part) {
        Dice dice = new Dice();
        long sum = 0;
        for (int round = 0; round < scale; round++) {
            sum = mix(sum, part.applyAsLong(dice));
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    /** The same numbers everywhere, which TeaVM's {@code Random} does not promise. */
    static final class Dice {
        private long state = 0x9e3779b97f4a7c15L;

        int below(int limit) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            return (int) (state >>> 33) % limit;
        }
    }
}
