package dev.sinter.cli;

import dev.sinter.driver.Stages;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** {@code --save-temps}: each stage goes in a file whose name is the output's and then its own. */
record Temporaries(Path output, Console console) implements Stages {
    static Stages beside(Path output, boolean isWanted, Console console) {
        if (isWanted && Output.isStream(output)) {
            throw new InputException("--save-temps cannot put files beside " + output, "name a file with -o");
        }
        return isWanted ? new Temporaries(output, console) : NONE;
    }

    @Override
    public void keep(String name, Supplier<byte[]> content) {
        Output.write(Path.of(output + "." + name), content.get(), console);
    }
}
