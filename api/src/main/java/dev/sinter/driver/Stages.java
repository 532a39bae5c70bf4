package dev.sinter.driver;

import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import java.util.function.Supplier;

/** Takes what a job makes on the way to its result, each as soon as it exists. */
public interface Stages {
    Stages NONE = (_, _) -> {};

    /** The name ends in the extension that suits the content, which is made only if it is wanted. */
    void keep(String name, Supplier<byte[]> content);

    default void keep(String stage, MergedProgram program) {
        keep(stage + ".program", () -> ProgramFile.write(program));
    }
}
