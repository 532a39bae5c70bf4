package dev.sinter.cli;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated modules do the same under V8 before and after each level, and as native code. */
class RandomModulesTest {
    private static final int FIRST = Integer.getInteger("sinter.seed", 0);
    private static final int COUNT = Integer.getInteger("sinter.modules", 1000);
    private static final int NATIVE_COUNT = Integer.getInteger("sinter.modules", 300);

    @Test
    void modulesKeepTheirBehaviour(@TempDir Path scratch) throws Exception {
        List<GeneratedModule> modules = IntStream.range(FIRST, FIRST + COUNT)
                .mapToObj(GeneratedModule::new)
                .toList();
        Campaign.assertNoFailures(modules, module -> Campaign.levelsOf(module.seed()), scratch);
    }

    @Test
    void nativeCodeDoesWhatV8Does(@TempDir Path scratch) throws Exception {
        List<NativeSubject> modules = IntStream.range(FIRST, FIRST + NATIVE_COUNT)
                .mapToObj(seed -> new NativeSubject(new GeneratedModule(seed, true, new BitSet()), seed))
                .toList();
        Campaign.assertNoFailures(modules, NativeSubject::levels, scratch);
    }
}
