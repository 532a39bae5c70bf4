package dev.sinter.ir.text;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A program read from text, with the bodies of its functions by index. The functions have no code. */
public record ParsedProgram(Program program, Map<Integer, Body> bodies) {
    /** The body of a function, or null if the text only declares it. */
    public @Nullable Body body(int function) {
        return bodies.get(function);
    }
}
