package dev.sinter.driver;

import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes what a job makes on the way to its result, each as soon as it exists. */
public final class Stages {
    public static final Stages NONE = new Stages(null);

    private final @Nullable BiConsumer<String, byte[]> keeper;

    /** The keeper gets a name, which ends in the extension that suits the content; null keeps nothing. */
    public Stages(@Nullable BiConsumer<String, byte[]> keeper) {
        this.keeper = keeper;
    }

    public void keep(String name, byte[] content) {
        if (keeper != null) {
            keeper.accept(name, content);
        }
    }

    public void keep(String stage, MergedProgram program) {
        if (keeper != null) {
            keeper.accept(stage + ".program", ProgramFile.write(program));
        }
    }
}
