package dev.sinter.discover;

import dev.sinter.ir.program.Program;

/**
 * What plugins are matched against, beside a program's history.
 *
 * @param target {@code wasm32} or {@code wasm64}
 * @param isFinished whether the program is a finished module, which no object can join
 */
public record Occasion(String target, char level, boolean isFinished, Purpose purpose) {
    public enum Purpose {
        /** A module, with its level's passes. */
        MODULE,
        MACHINE_CODE,
        /** Only passes of the user's choice, or none: no plugin runs unasked. */
        CHOSEN_PASSES
    }

    public static Occasion of(Program program, char level, Purpose purpose) {
        boolean is64 =
                !program.memories().isEmpty() && program.memoryType(0).limits().is64();
        return new Occasion(target(is64), level, program.isLaidOut(), purpose);
    }

    public static String target(boolean is64) {
        return is64 ? "wasm64" : "wasm32";
    }
}
