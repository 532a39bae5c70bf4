package dev.sinter.cli;

import dev.sinter.driver.Stages;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;

/** {@code --save-temps}: each stage goes in a file whose name is the output's and then its own. */
final class Temporaries {
    private Temporaries() {}

    static Stages beside(Path output, boolean isWanted, Console console) {
        if (!isWanted) {
            return Stages.NONE;
        }
        if (Output.isStream(output)) {
            throw new InputException("--save-temps cannot put files beside " + output, "name a file with -o");
        }
        return new Stages((name, content) -> Output.write(Path.of(output + "." + name), content, console));
    }
}
