package dev.sinter.api;

import static java.util.Objects.requireNonNull;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One link, step by step: take inputs, merge them, optimise, compile. Each step gives the bytes that {@code sinter link}
 * and {@code sinter compile} give, on any number of threads.
 *
 * <p>The inputs are merged when a step first needs the program, and again after any change. So after a failed merge the
 * caller may add what was missing and try again. Optimising or compiling <em>seals</em> the session, which then takes no
 * more inputs or symbols. Compiling does not use the program up: it can be saved, optimised and compiled again.
 *
 * <p>A session prints nothing, writes no files, and shares no state with another. Calls from several threads take turns.
 */
public final class LinkSession implements AutoCloseable {
    private enum State {
        OPEN(""),
        SEALED("its program has been optimised or compiled"),
        BROKEN("optimising failed, and left its program half done"),
        CLOSED("it is closed");

        final String reason;

        State(String reason) {
            this.reason = reason;
        }
    }

    private final LinkOptions.Optimisation settings;
    private final RuleBook rules;
    private final Log log = new Log();
    private State state = State.OPEN;

    /** Null once the session is closed. */
    private @Nullable Request request;

    /** Null until the inputs have been merged as they now are. */
    private @Nullable MergedProgram program;

    private LinkSession(Request request) {
        this.request = request;
        this.settings = request.optimisation();
        this.rules = Job.rules(settings);
        // A job refuses unknown passes as it is made.
        newJob();
    }

    /**
     * Starts a session.
     *
     * @param flags those of {@code sinter link}, except the ones that write files. Files and libraries among them join
     *     the link after the session's own inputs.
     * @throws IllegalArgumentException if a flag is unknown, has a bad value, or names a file of flags or of rules
     *     that cannot be used
     */
    public static LinkSession create(String... flags) {
        try {
            return new LinkSession(new Request(List.of(flags)));
        } catch (InputException fault) {
            throw new IllegalArgumentException(fault.getMessage(), fault);
        }
    }

    /**
     * Takes over the input that comes first in the link, whenever it is set. It joins as a whole, and an object chooses
     * between wasm32 and wasm64. The base may be a saved program; as that is merged already, it must be the only input.
     *
     * @throws IllegalStateException if there is a base already, or the input belongs to a session
     */
    public synchronized void setBase(LinkInput input) {
        change("take the base " + input.name(), request -> request.setBase(input));
    }

    /**
     * Takes over another input, which comes after those before it.
     *
     * @throws IllegalStateException if the input belongs to a session, or the base is a saved program
     */
    public synchronized void add(LinkInput input) {
        change("add " + input.name(), request -> request.add(input));
    }

    /**
     * Keeps a symbol and lets the host see it, as {@code --export} does. If no input defines it, merging fails.
     *
     * @throws IllegalStateException if the base is a saved program
     */
    public synchronized void preserve(String symbol) {
        change("preserve " + requireNonNull(symbol), request -> request.preserve(symbol));
    }

    /** Runs the passes of a level, which replaces any among the flags. */
    public synchronized void optimise(Level level) {
        optimiseWith(level.flag(), List.of());
    }

    /**
     * Runs just these passes, in this order, as {@code sinter opt --passes} does. The level gives them their costs.
     *
     * @throws IllegalArgumentException if there is no pass, or an unknown one
     */
    public synchronized void optimise(Level level, List<String> passes) {
        List<String> names = List.copyOf(passes);
        if (names.isEmpty()) {
            throw new IllegalArgumentException("no passes were chosen");
        }
        try {
            Job.checkPasses("passes", names);
        } catch (InputException fault) {
            throw new IllegalArgumentException(fault.getMessage(), fault);
        }
        optimiseWith(level.flag(), names);
    }

    /** The merged program as it is now, in the format of {@code sinter link --emit=program}. */
    public synchronized byte[] saveProgram() {
        return step("save its program", job -> ProgramFile.write(merged(job)));
    }

    /**
     * The WebAssembly module. A program that has not been optimised first gets the passes that {@code sinter link} would
     * run with the same flags and inputs.
     */
    public synchronized byte[] compileModule() {
        return step("compile", this::module);
    }

    /** That module as x86-64 code for Linux. Any machine can make it. */
    public synchronized CompiledObjects compileObjects(ObjectOptions options) {
        requireNonNull(options);
        return step("compile", job -> new CompiledObjects(options.compile(job, module(job))));
    }

    /** All that has arisen since the latest merge began, in order. It can be read even after a failure or closing. */
    public synchronized List<Diagnostic> diagnostics() {
        return List.copyOf(log.diagnostics);
    }

    /** Lets go of the inputs and the program. Results that it has returned stay valid. Closing again does nothing. */
    @Override
    public synchronized void close() {
        state = State.CLOSED;
        request = null;
        program = null;
    }

    private void change(String action, Consumer<Request> edit) {
        require(state == State.OPEN, action);
        edit.accept(requireNonNull(request));
        program = null;
    }

    private <T> T step(String action, Function<Job, T> work) {
        require(state == State.OPEN || state == State.SEALED, action);
        Job job = newJob();
        try {
            T result = work.apply(job);
            job.report("");
            return result;
        } catch (InputException fault) {
            LinkFailedException failure = new LinkFailedException(fault);
            log.diagnostics.addAll(failure.errors());
            throw failure;
        }
    }

    private void require(boolean isAllowed, String action) {
        if (!isAllowed) {
            throw new IllegalStateException("the session cannot " + action + ": " + state.reason);
        }
    }

    private Job newJob() {
        return new Job(settings, rules, log);
    }

    private MergedProgram merged(Job job) {
        if (program == null) {
            log.diagnostics.clear();
            program = job.merge(job.linker(requireNonNull(request).options()));
        }
        return program;
    }

    private void optimiseWith(char level, List<String> passes) {
        step("optimise", job -> edit(job, merged -> job.optimise(merged, level, passes)));
    }

    /** Passes change the program in place, so it is good only if they end well. */
    private MergedProgram edit(Job job, UnaryOperator<MergedProgram> passes) {
        MergedProgram before = merged(job);
        state = State.BROKEN;
        program = passes.apply(before);
        state = State.SEALED;
        return program;
    }

    /** Layout uses a program up, so it gets a copy. */
    private byte[] module(Job job) {
        MergedProgram ready = edit(job, merged -> job.catchUp(merged, Stages.NONE));
        MergedProgram copy = ProgramFile.read(Source.generated(ProgramFile.write(ready)));
        return Linker.finish(
                job.complete(copy, Stages.NONE), LinkOptions.Output.DEFAULT_PATH.toString(), job::endPhase);
    }
}
