package dev.sinter.cli;

import dev.sinter.cli.generator.RandomModule;
import java.util.BitSet;

/** A generated finished module. */
record GeneratedModule(int seed, boolean isForNativeCode, BitSet omitted) implements Generated, FinishedModule {
    GeneratedModule(int seed) {
        this(seed, false, new BitSet());
    }

    @Override
    public String name() {
        return "module-" + seed;
    }

    @Override
    public RandomModule.Result generate() {
        return isForNativeCode ? RandomModule.forNativeCode(seed, omitted) : RandomModule.finished(seed, omitted);
    }

    @Override
    public byte[] bytes() {
        return generate().bytes();
    }

    @Override
    public boolean isClosedWorld() {
        return seed % 4 < 2;
    }

    @Override
    public Generated omitting(BitSet pieces) {
        return new GeneratedModule(seed, isForNativeCode, pieces);
    }
}
