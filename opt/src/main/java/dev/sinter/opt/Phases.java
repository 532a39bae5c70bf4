package dev.sinter.opt;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.PassFailure;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.wasm.validate.Subtyping;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows one thread's functions through a row of phases: times each, and checks and prints what it leaves. */
final class Phases {
    private final Program program;
    private final Subtyping subtyping;
    private final Options options;
    private final List<String> names;
    private final long[] nanoseconds;
    private final StringBuilder dump = new StringBuilder();
    private @Nullable Printer printer;
    private int function;
    private int phase;
    private long phaseStart;

    Phases(Program program, Options options, List<String> names) {
        this.program = program;
        this.subtyping = new Subtyping(program.types());
        this.options = options;
        this.names = names;
        this.nanoseconds = new long[names.size()];
    }

    void start(int nextFunction) {
        function = nextFunction;
        dump.setLength(0);
        phase = 0;
        phaseStart = System.nanoTime();
    }

    private String current() {
        return names.get(phase);
    }

    /** Blames the current phase and function. */
    PassFailure failure(Throwable cause) {
        return new PassFailure(current(), CodeWalk.describe(program, function), cause);
    }

    /** Gives up all phases but the last. */
    void skipToLast() {
        end();
        phase = names.size() - 1;
    }

    /** Runs steps, each of which is a phase. */
    void run(List<Pipeline.Step> steps, Body body, Context context) {
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i).pass().run(body, context);
            end(body);
        }
    }

    void end(Body body) {
        if (options.verify()) {
            Verifier.verify(body, program, subtyping);
        }
        if (options.printAfter().contains(current())) {
            dump.append("; after ").append(current()).append('\n');
            printer = printer == null ? new Printer(program) : printer;
            dump.append(printer.function(function, body));
        }
        end();
    }

    /** Ends a phase that leaves no body. */
    void end() {
        long now = System.nanoTime();
        nanoseconds[phase++] += now - phaseStart;
        phaseStart = now;
    }

    /** What was asked to be printed on the last function's way. */
    String dump() {
        return dump.toString();
    }

    void addTimesTo(Map<String, Long> times) {
        for (int i = 0; i < names.size(); i++) {
            times.put(names.get(i), times.getOrDefault(names.get(i), 0L) + nanoseconds[i]);
        }
    }
}
