package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.llvm.RandomLlvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated bitcode, linked with an object that LLVM compiled, prints what the same program prints when LLVM compiles all
 * of it and wasm-ld links it.
 */
class RandomBitcodeTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.programs", 18);
    private static final List<String> FEATURES =
            List.of("", "+sign-ext,+simd128", "+sign-ext,+simd128,+nontrapping-fptoint,+bulk-memory,+atomics");
    private static final List<String> LEVELS = List.of("-O0", "-O2", "-O1", "-O3", "-Oz");

    private record Program(int seed, Path driver) implements Campaign.Subject {
        @Override
        public String name() {
            return "bitcode-" + seed;
        }

        @Override
        public Engine.Host host() {
            return Engine.Host.COMMAND;
        }

        /** The reference uses no features: LLVM's plainest code is the least likely to be wrong. */
        @Override
        public String expected(Engine engine, Path folder) throws IOException {
            Workspace here = new Workspace(folder.resolve(name()));
            if (!Files.exists(here.file("reference.wasm"))) {
                RandomLlvm program = new RandomLlvm(seed);
                String features = FEATURES.get(seed % FEATURES.size());
                compile(here, "plain0", program.half(0, ""));
                compile(here, "plain1", program.half(1, ""));
                compile(here, "object", program.half(1, features));
                here.run(Toolchain.llvm("llvm-as"), here.write("bitcode.ll", program.half(0, features)))
                        .succeeded();
                here.run(
                                Toolchain.wasmLd("19"),
                                driver,
                                "plain0.o",
                                "plain1.o",
                                Toolchain.runtime("command"),
                                "-o",
                                "reference.wasm")
                        .succeeded();
            }
            String expected = engine.observe(host(), here.file("reference.wasm"));
            assertThat(expected.lines()).hasSizeGreaterThan(100);
            return expected;
        }

        private static void compile(Workspace here, String stem, String text) throws IOException {
            here.run(Toolchain.llvm("llc"), "-O1", "-filetype=obj", here.write(stem + ".ll", text))
                    .succeeded();
        }

        @Override
        public Outcome build(String level, List<String> skippedPasses, Path folder, Path output) {
            Path own = folder.resolve(name());
            return Toolchain.linkCommand(
                    List.of(driver, own.resolve("bitcode.bc"), own.resolve("object.o"), "--no-check-features"),
                    level,
                    skippedPasses,
                    output);
        }
    }

    @Test
    void programsPrintWhatLlvmsCodePrints(@TempDir Path scratch) throws Exception {
        Path driver = new Workspace(scratch).compile("driver.c", RandomLlvm.DRIVER);
        List<Program> programs = IntStream.range(FIRST, FIRST + COUNT)
                .mapToObj(seed -> new Program(seed, driver))
                .toList();
        Campaign.assertNoFailures(programs, program -> Campaign.levelsOf(program.seed, LEVELS), scratch);
    }
}
