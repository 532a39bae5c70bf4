package dev.sinter.safety;

import dev.sinter.api.Level;
import dev.sinter.plugin.Assumption;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.PluginException;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Puts a check before each access that might be wrong. It runs before the standard passes, which would otherwise remove
 * some wrong accesses, and blur functions and allocators by inlining them.
 */
public final class MemorySafety implements Plugin {
    /** Guards get at least this many times the stack that the program has, or the limit if that is less. */
    private static final int STACK_SLACK = 4;

    private static final long MAX_STACK_SLACK = 1 << 26;

    /** Sinter makes the one instance. */
    public MemorySafety() {}

    @Override
    public Program run(Program program, Level level, List<String> passesRun, Context context) {
        Settings settings = Settings.of(context);
        refuseUnfit(program, settings);
        if (program.isLink() && level != Level.O0) {
            program.runPasses("split-early");
        }
        List<Function> functions = program.functions();
        List<Data> globals = program.data();
        Allocators allocators = new Allocators(program, settings.allocators());
        Survey survey = new Survey(program, allocators.pushing());
        warnOfGaps(program, survey, allocators, context);

        Support support = new Support(program, settings, functions);
        Boundary boundary = new Boundary(support, functions, survey);
        Unchecked unchecked = new Unchecked(program, survey, allocators.families());
        Map<Function, Instrumenter.Result> results = new ConcurrentHashMap<>();
        Set<Function> own = new HashSet<>(functions);
        program.forEachFunction(function -> {
            if (own.contains(function) && !unchecked.contains(function)) {
                Instrumenter.run(function, support, survey, boundary)
                        .ifPresent(result -> results.put(function, result));
            }
        });
        unchecked.rewrite(support);
        allocators.wrap(support, unchecked);
        boundary.wrapExports();

        long stackSize = support.guardsStack() ? program.stackSize() : 0;
        if (support.guardsStack()) {
            program.setStackSize(stackSize + stackForGuards(program, results.values()));
        }
        Tables tables = new Tables(support, functions, results, allocators.pushing(), globals);
        new StartUp(support).write(tables, stackSize);
        if (settings.sharesMemory()) {
            new OneMemory(support).merge();
        }
        withdrawAssumptions(program, settings);
        context.note(summary(results.values()));
        return program;
    }

    /** Enough for the frame that grows most to fill the stack, unless that might not fit the memory. */
    private static long stackForGuards(Program program, Collection<Instrumenter.Result> results) {
        long worst = results.stream()
                .flatMap(result -> result.frame().stream())
                .mapToLong(FrameLayout::growth)
                .reduce(STACK_SLACK, Math::max);
        return Math.min((program.hasMemoryLimit() ? STACK_SLACK : worst) * program.stackSize(), MAX_STACK_SLACK);
    }

    private static void refuseUnfit(Program program, Settings settings) {
        if (program.memories().isEmpty()) {
            throw new PluginException("the program has no memory to check", "leave the plugin out");
        }
        Memory memory = program.memories().getFirst();
        if (memory.isShared() && memory.isImported()) {
            throw new PluginException(
                    "the program imports a shared memory, and threads would not see each other's shadow",
                    "check a build for one thread");
        }
        if (settings.sharesMemory() && (memory.addressType() != Type.I32 || memory.isImported() || memory.isShared())) {
            throw new PluginException(
                    "one-memory needs a 32-bit memory that is neither imported nor shared", "leave that option out");
        }
    }

    private static void warnOfGaps(Program program, Survey survey, Allocators allocators, Context context) {
        if (!program.isLink() && allocators.findsNone()) {
            throw new PluginException(
                    "only the heap of a finished module can be checked, and neither its names nor its exports have malloc",
                    "give the plugin to the link, or name an allocator with the option allocator");
        }
        if (!program.isLink()) {
            context.warn("a finished module does not show its globals and frames, so only its heap is checked");
        } else if (program.usesExceptions()) {
            context.warn("an exception would leave guards on the stack, so frames are not checked");
        }
        List<Function> opaque = survey.opaque();
        if (!opaque.isEmpty()) {
            context.warn(opaque.getFirst().displayName()
                    + (opaque.size() == 1 ? " is" : " and " + (opaque.size() - 1) + " other functions are")
                    + " too large, and cannot be checked");
        }
    }

    /** Frames are no longer as compilers make them, and the search for leaks reads variables that the program never does. */
    private static void withdrawAssumptions(Program program, Settings settings) {
        program.withdraw(Assumption.PRIVATE_STACK_FRAME);
        if (settings.findsLeaks() || settings.sharesMemory()) {
            program.withdraw(Assumption.DISTINCT_OBJECTS);
        }
    }

    private static String summary(Collection<Instrumenter.Result> results) {
        Tally total = new Tally();
        results.forEach(result -> total.add(result.tally()));
        return total.toString();
    }
}
