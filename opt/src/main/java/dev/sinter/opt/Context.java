package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.opt.memory.Effects;
import dev.sinter.opt.objects.Heap;
import dev.sinter.opt.rulebook.RuleBook;
import java.util.Set;

/**
 * What a pass over one function may consult. Nothing in it changes while functions are being optimised.
 *
 * @param skipped the names of the passes, and of the parts of passes, to leave out
 */
public record Context(Program program, Goal goal, RuleBook rules, Effects effects, Heap heap, Set<String> skipped) {}
