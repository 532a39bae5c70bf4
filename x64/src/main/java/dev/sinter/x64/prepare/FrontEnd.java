package dev.sinter.x64.prepare;

import dev.sinter.ir.program.Program;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Origins;
import java.util.Map;

/** Optimises a program for a processor. */
public final class FrontEnd {
    private FrontEnd() {}

    /** Runs the passes on the whole program that the level calls for, and adds their times. */
    public static FrontEnd optimise(Program program, Settings settings, Map<String, Long> nanoseconds) {
        throw new UnsupportedOperationException();
    }

    public Preparer newPreparer() {
        throw new UnsupportedOperationException();
    }

    public Origins origins() {
        throw new UnsupportedOperationException();
    }
}
