package dev.sinter.cli;

import java.nio.file.Path;
import java.util.List;

/** The inputs of a WASI command, and what it must print. */
record KnownCommand(String name, List<?> inputs, String output) implements Campaign.Subject {
    @Override
    public Engine.Host host() {
        return Engine.Host.COMMAND;
    }

    @Override
    public String expected(Engine engine, Path folder) {
        return output;
    }

    @Override
    public Outcome build(String level, List<String> skippedPasses, Path folder, Path module) {
        return Toolchain.linkCommand(inputs, level, skippedPasses, module);
    }
}
