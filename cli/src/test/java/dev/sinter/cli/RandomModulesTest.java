package dev.sinter.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated modules do the same under V8 before and after each level. */
class RandomModulesTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.modules", 2000);

    @Test
    void modulesKeepTheirBehaviour(@TempDir Path scratch) throws Exception {
        List<GeneratedModule> modules = IntStream.range(FIRST, FIRST + COUNT)
                .mapToObj(GeneratedModule::new)
                .toList();
        Campaign.assertNoFailures(modules, module -> Campaign.levelsOf(module.seed()), scratch);
    }
}
