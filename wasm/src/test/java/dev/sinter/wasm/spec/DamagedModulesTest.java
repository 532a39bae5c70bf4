package dev.sinter.wasm.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages the suite's valid modules. Each must then be refused with an {@link InputException}, or be valid to V8. */
class DamagedModulesTest {
    private static final int PREAMBLE_SIZE = 8;
    private static final int LARGEST_SEED = 2_000;

    /** V8 refuses valid memories and tables that it could not allocate. */
    private static final String SIZE_LIMIT = "larger than implementation limit";

    /**
     * Raise it with {@code -Dsinter.mutants=N} for a longer search. That also finds where V8 is laxer than the
     * specification: branches on references in unreachable code.
     */
    private static final int MUTANTS = Integer.getInteger("sinter.mutants", 20_000);

    /** Prints, for each module in a file of Base64 lines, V8's complaint or "valid". */
    private static final String JUDGE = """
            const lines = require('fs').readFileSync(process.argv[1], 'ascii').trimEnd().split('\\n');
            console.log(lines.map(line => {
              const bytes = Buffer.from(line, 'base64');
              if (WebAssembly.validate(bytes)) return 'valid';
              try { new WebAssembly.Module(bytes); } catch (error) { return JSON.stringify(error.message); }
            }).join('\\n'));
            """;

    /** The small valid modules, script by script, so that scripts with many of them do not crowd out the others. */
    private static List<List<byte[]>> seeds() {
        return SpecSuite.scripts().stream()
                .map(script -> script.modules().stream()
                        .filter(SpecScript.ModuleFile::isValid)
                        .map(file -> file.source().bytes())
                        .filter(bytes -> bytes.length > PREAMBLE_SIZE && bytes.length <= LARGEST_SEED)
                        .toList())
                .filter(modules -> !modules.isEmpty())
                .toList();
    }

    private static String verdict(byte[] bytes) {
        Source source = new Source("damaged.wasm", bytes);
        try {
            ModuleValidator.validate(ModuleReader.read(source), source);
            return "valid";
        } catch (InputException refusal) {
            return refusal.getMessage();
        }
    }

    @Test
    void aModuleCutInsideASectionIsRefused() {
        for (List<byte[]> modules : seeds()) {
            byte[] whole = modules.getFirst();
            Set<Integer> boundaries = new HashSet<>(Set.of(PREAMBLE_SIZE));
            Sections.split(Source.generated(whole))
                    .all()
                    .forEach(section -> boundaries.add(section.payload().end()));
            for (int length = 0; length < whole.length; length += length < 100 ? 1 : 17) {
                String verdict = verdict(Arrays.copyOf(whole, length));
                if (!boundaries.contains(length)) {
                    assertThat(verdict).startsWith("damaged.wasm: at offset");
                }
            }
        }
    }

    @Test
    void mutantsAreJudgedAsV8JudgesThem(@TempDir Path folder) throws IOException {
        List<List<byte[]>> seeds = seeds();
        Random random = new Random(1);
        List<byte[]> mutants = Stream.generate(() -> mutate(pick(pick(seeds, random), random), random))
                .limit(MUTANTS)
                .toList();
        List<String> ours = mutants.stream().map(DamagedModulesTest::verdict).toList();
        List<String> lines =
                mutants.stream().map(Base64.getEncoder()::encodeToString).toList();
        Path file = Files.write(folder.resolve("mutants"), lines);

        List<String> theirs = Tools.run(Tools.peer("node"), "-e", JUDGE, file.toString())
                .lines()
                .toList();

        assertThat(theirs).hasSameSizeAs(ours);
        assertThat(Collections.frequency(ours, "valid")).isBetween(MUTANTS / 20, MUTANTS / 2);
        assertThat(IntStream.range(0, MUTANTS)
                        .filter(i -> !theirs.get(i).contains(SIZE_LIMIT))
                        .filter(i ->
                                ours.get(i).equals("valid") != theirs.get(i).equals("valid"))
                        .mapToObj(i -> "\nSinter: " + ours.get(i) + "\nV8: " + theirs.get(i) + "\n" + lines.get(i)))
                .isEmpty();
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Changes a byte or two: to a near value or to one from elsewhere in the module, which often makes sense. */
    private static byte[] mutate(byte[] seed, Random random) {
        byte[] bytes = seed.clone();
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            int position = random.nextInt(PREAMBLE_SIZE, bytes.length);
            bytes[position] = switch (random.nextInt(3)) {
                case 0 -> (byte) (bytes[position] + random.nextInt(-3, 4));
                case 1 -> bytes[random.nextInt(bytes.length)];
                default -> (byte) random.nextInt();
            };
        }
        return bytes;
    }
}
