package dev.sinter.cli;

import dev.sinter.cli.RandomObjectsTest.GeneratedObject;
import dev.sinter.opt.Optimizer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated programs do the same after any passes in any order, where they meet code that no level shows them. */
class RandomPassesTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.passes", 100);
    private static final int MOST_PASSES = 40;

    /** An even seed makes an object, whose program is saved and taken up again; an odd one, a finished module. */
    private record Shuffled(Generated program) implements Campaign.Subject {
        @Override
        public String name() {
            return "passes-" + program.name();
        }

        @Override
        public Engine.Host host() {
            return program.host();
        }

        @Override
        public String expected(Engine engine, Path folder) throws IOException {
            return program.expected(engine, folder);
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) {
            List<String> names = Optimizer.choosableNames();
            Random random = new Random(program.seed());
            String passes = random.ints(MOST_PASSES, 0, names.size())
                    .mapToObj(names::get)
                    .filter(name -> !skippedPasses.contains(name))
                    .collect(Collectors.joining(",", "--passes=", ",prune"));
            List<String> opt = List.of("opt", level, "--threads=1", "--verify-ir", passes);
            if (program instanceof FinishedModule module) {
                List<String> world = module.isClosedWorld() ? List.of("--closed-world") : List.of();
                return Workspace.sinter(opt, world, folder.resolve(FinishedModule.INPUT), "-o", output);
            }
            Path saved = folder.resolve("saved.program");
            Workspace.sinter(
                            "link",
                            RandomObjectsTest.FLAGS,
                            folder.resolve(GeneratedObject.INPUT),
                            "--emit=program",
                            "-o",
                            saved)
                    .succeeded();
            Outcome optimised = Workspace.sinter(opt, saved, "-o", saved);
            return optimised.status() == Main.SUCCESS ? Workspace.sinter("link", saved, "-o", output) : optimised;
        }

        @Override
        public Campaign.Subject reduced(Predicate<Campaign.Subject> fails) {
            return new Shuffled(program.reduced(smaller -> fails.test(new Shuffled((Generated) smaller))));
        }
    }

    @Test
    void programsKeepTheirBehaviour(@TempDir Path scratch) throws Exception {
        List<Shuffled> subjects = IntStream.range(FIRST, FIRST + COUNT)
                .mapToObj(seed -> new Shuffled(seed % 2 == 0 ? new GeneratedObject(seed) : new GeneratedModule(seed)))
                .toList();
        Campaign.assertNoFailures(
                subjects, subject -> Campaign.levelsOf(subject.program().seed()), scratch);
    }
}
