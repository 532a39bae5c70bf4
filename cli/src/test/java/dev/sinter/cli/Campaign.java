package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Checks that many programs behave after Sinter as they should under V8, and finds the passes to blame where one does
 * not. Each thread keeps one engine, and Sinter runs in this process.
 */
final class Campaign {
    /** Whether to make the further runs that are too slow for every change. */
    static final boolean TAKES_ALL = Boolean.getBoolean("sinter.all");

    /** The optimising levels, as flags. */
    static final List<String> LEVELS = List.of("-O1", "-O2", "-O3", "-Os", "-Oz");

    /** A fault is usually shown by many programs, and each takes a while to explain. */
    private static final int MOST_FAILURES = Integer.getInteger("sinter.failures", 3);

    private static final int PATIENCE_IN_MINUTES = 5;
    private static final Path KEPT = Workspace.ROOT.resolve("cli/target/failures");

    /** A program, and how Sinter builds it. */
    interface Subject {
        String name();

        Engine.Host host();

        /** What the engine must show. The subject may keep files in the folder, for {@link #build}. */
        String expected(Engine engine, Path folder) throws IOException;

        Outcome build(String level, List<String> skippedPasses, Path folder, Path output) throws IOException;

        /** What the output shows when it runs. */
        default String actual(Engine engine, Path output, String level, List<String> skippedPasses) throws IOException {
            return engine.observe(host(), output);
        }

        /** A smaller subject that still fails, if there is a way to find one. */
        default Subject reduced(Predicate<Subject> fails) {
            return this;
        }
    }

    private final class Bench {
        private final Engine engine = new Engine();
        private final Path folder = scratch.resolve(Thread.currentThread().getName());

        /** What goes wrong at this level, or nothing. */
        Optional<String> fault(Subject subject, String level, List<String> skipped, Path place) {
            try {
                Files.createDirectories(place);
                String expected = subject.expected(engine, place);
                Path output = place.resolve("output.wasm");
                Outcome built = subject.build(level, skipped, place, output);
                return built.status() != Main.SUCCESS
                        ? Optional.of(built.errors().lines().limit(25).collect(Collectors.joining("\n")))
                        : difference(expected, subject.actual(engine, output, level, skipped));
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }

        Optional<String> check(Subject subject, String level) {
            return fault(subject, level, List.of(), folder).map(_ -> explain(subject, level));
        }

        private String explain(Subject whole, String level) {
            Subject subject = whole.reduced(
                    smaller -> fault(smaller, level, List.of(), folder).isPresent());
            List<String> skipped = new ArrayList<>();
            List<String> needed = new ArrayList<>();
            for (String pass : new LinkedHashSet<>(Optimizer.passNames())) {
                skipped.add(pass);
                if (fault(subject, level, skipped, folder).isEmpty()) {
                    needed.add(skipped.removeLast());
                }
            }
            Path place = KEPT.resolve(subject.name() + level);
            return "%s at %s needs the passes %s to fail; its files are in %s%n%s"
                    .formatted(
                            subject.name(),
                            level,
                            needed,
                            place.normalize(),
                            fault(subject, level, List.of(), place).orElse("it did not fail again"));
        }
    }

    private final Path scratch;
    private final List<Bench> benches = Collections.synchronizedList(new ArrayList<>());
    private final ThreadLocal<Bench> bench = ThreadLocal.withInitial(() -> {
        Bench own = new Bench();
        benches.add(own);
        return own;
    });

    private Campaign(Path scratch) {
        this.scratch = scratch;
    }

    /** The levels for one seed: by default they take turns, and {@code -Dsinter.levels=-O2,-Oz} asks for each of those. */
    static List<String> levelsOf(int seed) {
        return levelsOf(seed, LEVELS);
    }

    static List<String> levelsOf(int seed, List<String> levels) {
        String asked = System.getProperty("sinter.levels");
        return asked == null ? List.of(levels.get(seed % levels.size())) : List.of(asked.split(","));
    }

    static <S extends Subject> void assertNoFailures(List<S> subjects, Function<S, List<String>> levels, Path scratch)
            throws InterruptedException, ExecutionException {
        List<String> failures = failures(subjects, levels, scratch);
        assertThat(failures)
                .withFailMessage(() -> String.join("\n\n", failures))
                .isEmpty();
    }

    /** Checks each subject at its levels, and describes the first few failures. */
    static <S extends Subject> List<String> failures(List<S> subjects, Function<S, List<String>> levels, Path scratch)
            throws InterruptedException, ExecutionException {
        return new Campaign(scratch).run(subjects, levels);
    }

    private <S extends Subject> List<String> run(List<S> subjects, Function<S, List<String>> levels)
            throws InterruptedException, ExecutionException {
        // Daemons, since a pass that never ends cannot be stopped.
        ExecutorService threads = Executors.newFixedThreadPool(
                Integer.getInteger("sinter.jobs", Runtime.getRuntime().availableProcessors()),
                Thread.ofPlatform().name("bench-", 0).daemon().factory());
        List<Future<Optional<String>>> checks = subjects.stream()
                .map(subject -> threads.submit(() -> check(subject, levels.apply(subject))))
                .toList();
        List<String> failures = new ArrayList<>();
        try {
            for (int index = 0; index < checks.size() && failures.size() < MOST_FAILURES; index++) {
                try {
                    checks.get(index).get(PATIENCE_IN_MINUTES, TimeUnit.MINUTES).ifPresent(failures::add);
                } catch (TimeoutException _) {
                    S stuck = subjects.get(index);
                    failures.add(stuck.name() + " at " + levels.apply(stuck) + " does not end");
                    return failures;
                }
            }
            return failures;
        } finally {
            checks.forEach(check -> check.cancel(false));
            threads.shutdown();
            threads.awaitTermination(PATIENCE_IN_MINUTES, TimeUnit.MINUTES);
            benches.forEach(each -> each.engine.close());
        }
    }

    private Optional<String> check(Subject subject, List<String> levels) {
        return levels.stream()
                .flatMap(level -> bench.get().check(subject, level).stream())
                .findFirst();
    }

    private static Optional<String> difference(String expected, String actual) {
        if (expected.equals(actual)) {
            return Optional.empty();
        }
        String[] wanted = (expected + "\nthe end").split("\n");
        String[] seen = (actual + "\nthe end").split("\n");
        int line = Math.min(Arrays.mismatch(wanted, seen), Math.min(wanted.length, seen.length) - 1);
        return Optional.of(
                "line %d of the run is%n  %s%nbut should be%n  %s".formatted(line + 1, seen[line], wanted[line]));
    }
}
