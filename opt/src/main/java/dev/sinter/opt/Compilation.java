package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.BodyCodec;
import java.util.function.Supplier;

/**
 * What a pass over the whole program works with. All of the program's code is valid.
 *
 * @param codecs makes a codec for one thread
 */
public record Compilation(Program program, Goal goal, int threads, Supplier<BodyCodec> codecs) {}
