package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.generator.RandomModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated object files do the same under V8 after a link at each level as after one that does not optimise. */
class RandomObjectsTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.objects", 800);
    static final List<String> FLAGS = List.of("--no-entry", "-z", "stack-size=1048576");

    record GeneratedObject(int seed, BitSet omitted) implements Generated {
        static final String INPUT = "input.o";

        GeneratedObject(int seed) {
            this(seed, new BitSet());
        }

        @Override
        public String name() {
            return "object-" + seed;
        }

        @Override
        public Engine.Host host() {
            return Engine.Host.LINKED;
        }

        @Override
        public RandomModule.Result generate() {
            return RandomModule.object(seed, omitted);
        }

        @Override
        public Generated omitting(BitSet pieces) {
            return new GeneratedObject(seed, pieces);
        }

        @Override
        public String expected(Engine engine, Path folder) throws IOException {
            Files.write(folder.resolve(INPUT), generate().bytes());
            Path plain = folder.resolve("unoptimised.wasm");
            build("-O0", List.of(), folder, plain).succeeded();
            String run = engine.observe(host(), plain);
            assertThat(run)
                    .as("the run of %s at -O0", name())
                    .startsWith("valid\n")
                    .doesNotContain("memory access");
            return run;
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) {
            String layout = seed % 2 == 0 ? "--stack-first" : "--no-stack-first";
            return Toolchain.link(List.of(FLAGS, List.of(layout, folder.resolve(INPUT))), level, skippedPasses, output);
        }
    }

    @Test
    void objectsKeepTheirBehaviour(@TempDir Path scratch) throws Exception {
        List<GeneratedObject> objects = IntStream.range(FIRST, FIRST + COUNT)
                .mapToObj(GeneratedObject::new)
                .toList();
        Campaign.assertNoFailures(objects, object -> Campaign.levelsOf(object.seed()), scratch);
    }

    /** The reference is Sinter's own link, so a sample of it is held against wasm-ld's. */
    @Test
    void theReferenceAgreesWithWasmLd(@TempDir Path scratch) throws IOException {
        try (Engine engine = new Engine()) {
            for (int seed = 0; seed < 20; seed++) {
                GeneratedObject object = new GeneratedObject(seed);
                String ours = object.expected(engine, scratch);
                new Workspace(scratch)
                        .run(Toolchain.wasmLd("19"), FLAGS, GeneratedObject.INPUT, "-o", "theirs.wasm")
                        .succeeded();
                assertThat(ours)
                        .as(object.name())
                        .isEqualTo(engine.observe(object.host(), scratch.resolve("theirs.wasm")));
            }
        }
    }
}
