package dev.sinter.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.prover.Verdict.Kind;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProofCacheTest {
    private static final String RIGHT = "(rule planted i32 (add x 0) => x)";
    private static final String WRONG = "(rule planted i32 (add x 1) => x)";

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("new folder/proofs");
    }

    private Kind verdict(String rule, String solver) {
        return Prover.decide(Planted.claims(rule).getFirst(), ProofCache.open(file(), solver))
                .kind();
    }

    @Test
    void knowsAProofByItsFormulaAndSolver() {
        assertThat(verdict(RIGHT, "1")).isEqualTo(Kind.PROVEN);
        assertThat(verdict(RIGHT, "1")).isEqualTo(Kind.CACHED);
        assertThat(verdict("(rule renamed i32 (add y 0) => y)", "1")).isEqualTo(Kind.CACHED);
        assertThat(verdict(RIGHT, "2")).isEqualTo(Kind.PROVEN);
        assertThat(verdict(WRONG, "1")).isEqualTo(Kind.WRONG);
        assertThat(verdict(WRONG, "1")).isEqualTo(Kind.WRONG);
    }

    @Test
    void provesAgainWhatDamageHasLost() throws IOException {
        verdict(RIGHT, "1");
        byte[] bytes = Files.readAllBytes(file());
        bytes[bytes.length / 2] = (byte) 0xff;
        Files.write(file(), Arrays.copyOf(bytes, bytes.length - 3));

        assertThat(verdict(RIGHT, "1")).isEqualTo(Kind.PROVEN);
        assertThat(verdict(RIGHT, "1")).isEqualTo(Kind.CACHED);
    }

    @Test
    void losesNothingToRunsThatShareIt() {
        List<String> claims =
                IntStream.range(0, 200).mapToObj(n -> "claim " + n).toList();

        claims.parallelStream().forEach(claim -> ProofCache.open(file(), "1").add(claim));

        assertThat(claims).allMatch(ProofCache.open(file(), "1")::contains);
    }

    @Test
    void saysSoIfItCannotBeWritten() {
        assertThatThrownBy(() -> ProofCache.open(folder, "1"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("cannot keep proofs in " + folder);
    }
}
