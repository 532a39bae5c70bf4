package dev.sinter.cli.ssa;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Replaces the body of a {@link RandomProgram} by a choice among copies of it, each with a few small changes. */
final class Twins {
    /** A pattern, and what may take its place without making the program invalid. */
    private record Change(String pattern, String replacement) {
        void applyOnce(List<String> lines, SplittableRandom random) {
            int start = random.nextInt(lines.size());
            for (int step = 0; step < lines.size(); step++) {
                int index = (start + step) % lines.size();
                String changed = lines.get(index).replaceFirst(pattern, replacement);
                if (!lines.set(index, changed).equals(changed)) {
                    return;
                }
            }
        }
    }

    private static final List<Change> CHANGES = List.of(
            new Change("(i(32|64).const) -?\\d{2,}$", "$1 21"),
            new Change("(i(32|64))\\.(xor|or|mul) ", "$1.add "),
            new Change("(i(32|64))\\.lt_(.) ", "$1.ge_$3 "),
            new Change("(i(32|64))\\.gt_(.) ", "$1.le_$3 "),
            new Change("(i(32|64))\\.eq ", "$1.ne "),
            new Change("(i(32|64)\\.(xor|or|mul|shl|lt_s|eq)) (%\\w+), (%\\w+)$", "$1 $5, $4"),
            new Change("(select) (%\\w+), (%\\w+)", "$1 $3, $2"),
            new Change("offset=\\d$", "offset=12"),
            new Change("%1\\b", "%0"));

    private static final int COPIES = 3;
    private static final int PARAMETERS = 6;

    private Twins() {}

    static String of(String program, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int start = program.indexOf('\n', program.indexOf("func @random")) + 1;
        List<String> lines =
                program.substring(start, program.lastIndexOf('}')).lines().toList();
        StringBuilder text = new StringBuilder(program.substring(0, start)).append("""
                  %mask = i32.const 3
                  %pick = i32.and %0, %mask
                  switch %pick, 0 => copy0, 1 => copy1, default => copy2
                """);
        for (int copy = 0; copy < COPIES; copy++) {
            text.append("copy").append(copy).append(":\n");
            List<String> changed = new ArrayList<>(lines);
            for (int count = random.nextInt(4); count > 0; count--) {
                CHANGES.get(random.nextInt(CHANGES.size())).applyOnce(changed, random);
            }
            for (String line : changed) {
                text.append(renamed(line, copy)).append('\n');
            }
        }
        return text.append("}\n").toString();
    }

    /** Gives blocks, and all values but the function's parameters, names of the copy's own. */
    private static String renamed(String line, int copy) {
        return line.replaceAll("%([" + PARAMETERS + "-9]|\\d{2,})\\b", "%c" + copy + "v$1")
                .replaceAll("\\bb(\\d+)\\b", "c" + copy + "b$1");
    }
}
