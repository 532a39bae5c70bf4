package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated modules do the same under V8 before and after each level. */
class RandomModulesTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.modules", 2000);

    @Test
    void modulesKeepTheirBehaviour(@TempDir Path scratch) throws Exception {
        List<String> failures = Campaign.failures(
                COUNT,
                index -> new GeneratedSubject(FIRST + index, GeneratedSubject.Sabotage.NONE),
                index -> Campaign.levelsOf(FIRST + index),
                scratch);
        assertThat(failures)
                .withFailMessage(() -> String.join("\n\n", failures))
                .isEmpty();
    }
}
