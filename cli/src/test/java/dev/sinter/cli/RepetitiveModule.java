package dev.sinter.cli;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * The text of a random module that says the same things many times over: a few passages, each repeated with other
 * locals, labels and constants, in functions that are themselves repeated with small changes.
 *
 * <p>A passage is its seed: it is written again by the same choices. What varies comes from other dice.
 */
final class RepetitiveModule {
    private static final int PASSAGES = 5;
    private static final int SHAPES = 6;
    private static final int LOCALS = 7;
    private static final int ROLES = 4;
    private static final List<String> OPERATIONS = List.of("add", "sub", "xor", "mul", "rotl", "or");

    private final long firstPassage;

    /** For what differs between the copies of a function, between the uses of a passage, and within a passage. */
    private final SplittableRandom change;

    private SplittableRandom context;
    private SplittableRandom passage;

    /** The local for each role in the current passage, and its outer label. */
    private int[] cast = {};

    private String outerLabel = "";

    private RepetitiveModule(long seed) {
        change = new SplittableRandom(seed);
        firstPassage = change.nextLong();
        context = change.split();
        passage = change.split();
    }

    static String generate(long seed) {
        RepetitiveModule module = new RepetitiveModule(seed);
        StringBuilder text = new StringBuilder("""
                (module
                  (import "host" "log32" (func $log32 (param i32)))
                  (import "host" "log64" (func $log64 (param i64)))
                  (memory (export "memory") 1)
                  (global $fuel (mut i32) (i32.const 0))
                  (func (export "reset") (global.set $fuel (i32.const 9)))
                  (func $again (result i32)
                    (global.set $fuel (i32.sub (global.get $fuel) (i32.const 1)))
                    (i32.gt_s (global.get $fuel) (i32.const 0)))
                  (func $callee0 (param i32) (result i32) (i32.popcnt (local.get 0)))
                  (func $callee1 (param i32) (result i32) (call $log32 (local.get 0)) (i32.const 1))
                """);
        for (int shape = 0; shape < SHAPES; shape++) {
            long shapeSeed = module.change.nextLong();
            for (int copy = module.change.nextInt(3); copy >= 0; copy--) {
                text.append(module.function("f" + shape + "_" + copy, shapeSeed));
            }
        }
        return text + ")";
    }

    /** Half the functions are hidden behind a caller, so that they need no thunk. */
    private String function(String name, long seed) {
        context = new SplittableRandom(seed);
        String signature = "(param i32 i32) (result i32)";
        String export = "(export \"" + name + "\") ";
        boolean isHidden = change.nextBoolean();
        return "(func $%s %s%s (local %s) (local %s)\n%s(block $near (block $far %s) %s) %s (local.get 0))\n%s"
                .formatted(
                        name,
                        isHidden ? "" : export,
                        signature,
                        "i32 ".repeat(LOCALS - 2),
                        "i64 ".repeat(LOCALS),
                        "(local.set 2 (i32.const 77)) (local.set 8 (i64.extend_i32_s (local.get 1)))",
                        "(loop $back " + uses("$far", "$near") + uses("$back") + "(br_if $back (call $again)))",
                        uses("$near"),
                        observations(),
                        isHidden
                                ? "(func " + export + signature + " (call $" + name + " (local.get 0) (local.get 1)))\n"
                                : "");
    }

    private String uses(String... labels) {
        StringBuilder text = new StringBuilder();
        for (int count = context.nextInt(1, 3); count > 0; count--) {
            passage = new SplittableRandom(firstPassage + context.nextInt(PASSAGES));
            cast = context.ints(0, LOCALS).distinct().limit(ROLES).toArray();
            if (context.nextInt(4) == 0) {
                cast[context.nextInt(ROLES)] = context.nextInt(LOCALS);
            }
            outerLabel = labels[context.nextInt(labels.length)];
            text.append(statements(5, 2))
                    .append(context.nextBoolean() ? observations() : "")
                    .append('\n');
        }
        return text.toString();
    }

    /** Only some locals are looked at, so that the others are dead. */
    private String observations() {
        return context.ints(context.nextInt(4), 0, 2 * LOCALS)
                .mapToObj(local -> "(call $log" + (local < LOCALS ? 32 : 64) + " (local.get " + local + "))")
                .collect(Collectors.joining());
    }

    private String statements(int most, int depth) {
        StringBuilder text = new StringBuilder();
        for (int count = passage.nextInt(most / 2, most) + 1; count > 0; count--) {
            text.append(statement(depth));
        }
        return text.toString();
    }

    private String statement(int depth) {
        String type = passage.nextInt(4) == 0 ? "i64" : "i32";
        return switch (passage.nextInt(depth > 0 ? 12 : 7)) {
            case 0, 1, 2, 3 -> "(local.set " + local(type) + " " + value(type, 2) + ")";
            case 4 -> "(" + type + ".store " + place() + value(type, 1) + ")";
            case 5 -> "(br_if " + outerLabel + condition() + ")";
            case 6 -> passage.nextBoolean() ? "(drop " + value(type, 2) + ")" : "(call $log32 " + value("i32", 1) + ")";
            case 7 ->
                "(if " + condition() + "(then " + statements(2, depth - 1)
                        + (passage.nextBoolean() ? "(br " + outerLabel + ")))" : "))");
            case 8 ->
                "(if " + condition() + "(then " + statements(2, depth - 1) + ") (else " + statements(2, depth - 1)
                        + "))";
            case 9 ->
                "(block " + statement(depth - 1) + "(br_if 0 " + condition() + ")" + statements(2, depth - 1) + ")";
            case 10 -> "(block (block (br_table 0 1 0 " + value("i32", 1) + "))" + statements(2, depth - 1) + ")";
            default -> "(loop " + statements(3, depth - 1) + "(br_if 0 (i32.and (call $again) " + condition() + ")))";
        };
    }

    /** A branch back must use up fuel, and any other does too so as to look the same. */
    private String condition() {
        return " (i32.and (call $again) (i32.popcnt " + value("i32", 1) + "))";
    }

    private String value(String type, int depth) {
        return switch (passage.nextInt(depth > 0 ? 11 : 3)) {
            case 0, 1 -> "(local.get " + local(type) + ")";
            case 2 -> "(" + type + ".const " + varied(passage.nextInt(300)) + ")";
            case 3 -> "(local.tee " + local(type) + " " + value(type, depth - 1) + ")";
            case 4 -> "(" + type + ".load " + place() + ")";
            case 5 -> "(select " + value(type, depth - 1) + value(type, depth - 1) + value("i32", 0) + ")";
            case 6 ->
                type.equals("i32")
                        ? "(call $callee" + varied(0) % 2 + " " + value(type, depth - 1) + ")"
                        : "(i64.div_u " + value(type, 0) + "(i64.extend_i32_s " + value("i32", depth - 1) + "))";
            case 7 ->
                "(if (result " + type + ")" + value("i32", 0) + "(then " + value(type, depth - 1) + ") (else "
                        + value(type, depth - 1) + "))";
            default ->
                "(" + type + "." + OPERATIONS.get(passage.nextInt(OPERATIONS.size())) + value(type, depth - 1)
                        + value(type, depth - 1) + ")";
        };
    }

    private String place() {
        return "offset=" + varied(passage.nextInt(64)) + " (i32.and (i32.const 31) " + value("i32", 0) + ")";
    }

    private int varied(int usual) {
        return change.nextInt(40) == 0 ? change.nextInt(200) : usual;
    }

    private int local(String type) {
        return cast[passage.nextInt(ROLES)] + (type.equals("i32") ? 0 : LOCALS);
    }
}
