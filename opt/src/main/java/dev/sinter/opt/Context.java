package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.opt.memory.Effects;

/** What a pass over one function may consult. Nothing in it changes while functions are being optimised. */
public record Context(Program program, Goal goal, Effects effects) {}
