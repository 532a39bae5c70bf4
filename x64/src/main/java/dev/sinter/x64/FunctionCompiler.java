package dev.sinter.x64;

import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.Options;
import dev.sinter.x64.allocate.Allocator;
import dev.sinter.x64.bounds.BoundsChecks;
import dev.sinter.x64.emit.Emitter;
import dev.sinter.x64.emit.FunctionCode;
import dev.sinter.x64.expand.Expander;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.instrument.Instrumentation;
import dev.sinter.x64.instrument.Workpiece;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.prepare.FrontEnd;
import dev.sinter.x64.prepare.Preparer;
import dev.sinter.x64.select.Selector;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/** One thread's driver: takes a function from WebAssembly to machine code. */
final class FunctionCompiler {
    private enum Phase {
        PREPARE,
        BOUNDS,
        EXPAND,
        SELECT,
        ALLOCATE,
        INSTRUMENT,
        EMIT;

        private final String text = name().toLowerCase(Locale.ROOT);
    }

    private final Program program;
    private final Options options;
    private final ModulePlan plan;
    private final Preparer preparer;
    private final BoundsChecks bounds;
    private final Expander expander;
    private final Selector selector;
    private final Allocator allocator;
    private final Emitter emitter;

    private final long[] nanoseconds = new long[Phase.values().length];
    private final StringBuilder dump = new StringBuilder();
    private int symbol;
    private Phase phase = Phase.PREPARE;
    private long phaseStart;

    FunctionCompiler(Program program, Settings settings, FrontEnd front, ModulePlan plan) {
        this.program = program;
        this.options = settings.options();
        this.plan = plan;
        this.preparer = front.newPreparer();
        this.bounds = new BoundsChecks(program, settings);
        this.expander = new Expander(plan);
        this.selector = new Selector(options.level());
        this.allocator = new Allocator(options.level());
        this.emitter = new Emitter(options.level());
    }

    /** The phases whose results have a text form. */
    static List<String> printableNames() {
        List<String> names = new ArrayList<>();
        for (Phase printable : EnumSet.range(Phase.PREPARE, Phase.INSTRUMENT)) {
            names.add(printable.text);
        }
        return names;
    }

    /** Takes a symbol through some of the phases below. Returns what was asked to be printed on the way. */
    String take(int symbol, ObjIntConsumer<FunctionCompiler> phases) {
        this.symbol = symbol;
        dump.setLength(0);
        try {
            phases.accept(this, symbol);
            return dump.toString();
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw Blame.on(phase.text, "function " + plan.name(symbol), fault);
        }
    }

    AllocatedFunction allocate() {
        Body expanded = plan.isSynthetic(symbol) ? synthesise() : expand();

        start(Phase.SELECT);
        MachineFunction selected = selector.select(expanded);
        end(selected);

        start(Phase.ALLOCATE);
        AllocatedFunction allocated = allocator.allocate(selected, options.verify());
        end(allocated);
        return allocated;
    }

    /** Allocates, and makes the result ready for insertions. */
    Workpiece open(Instrumentation added) {
        AllocatedFunction allocated = allocate();
        start(Phase.INSTRUMENT);
        Workpiece function = added.open(symbol, allocated);
        end();
        return function;
    }

    AllocatedFunction weave(Instrumentation added, Workpiece function) {
        start(Phase.INSTRUMENT);
        AllocatedFunction woven = added.close(function);
        end(woven);
        return woven;
    }

    FunctionCode emit(AllocatedFunction function) {
        start(Phase.EMIT);
        FunctionCode code = emitter.emit(function);
        end();
        return code;
    }

    private Body expand() {
        start(Phase.PREPARE);
        Body body = preparer.prepare(symbol, dump);
        end(body);

        start(Phase.BOUNDS);
        bounds.insert(body);
        end(body);

        start(Phase.EXPAND);
        expander.expand(body);
        endExpanded(body);
        return body;
    }

    private Body synthesise() {
        start(Phase.EXPAND);
        Body body = expander.synthesise(symbol);
        endExpanded(body);
        return body;
    }

    // What every phase gets: its time, a dump, and a check of its result.

    private void start(Phase next) {
        phase = next;
        phaseStart = System.nanoTime();
    }

    private void end(Body body) {
        if (startsDump()) {
            dump.append(new Printer(program).function(symbol, body));
        }
        if (options.verify()) {
            Verifier.verify(body, program);
        }
        end();
    }

    private void endExpanded(Body body) {
        if (startsDump()) {
            dump.append(new Printer(program).expanded(symbol, body, plan::name));
        }
        if (options.verify()) {
            Verifier.verifyExpanded(body);
        }
        end();
    }

    private void end(MachineFunction code) {
        if (startsDump()) {
            dump.append(MachinePrinter.print(code));
        }
        end();
    }

    private void end(AllocatedFunction function) {
        if (startsDump()) {
            dump.append(MachinePrinter.print(function));
        }
        end();
    }

    private boolean startsDump() {
        boolean isWanted = options.printAfter().contains(phase.text);
        if (isWanted) {
            dump.append("; " + plan.name(symbol) + " after " + phase.text + "\n");
        }
        return isWanted;
    }

    private void end() {
        nanoseconds[phase.ordinal()] += System.nanoTime() - phaseStart;
    }

    /** The passes of {@code prepare} have times of their own. */
    void addTimesTo(Map<String, Long> times) {
        preparer.addTimesTo(times);
        for (Phase timed : EnumSet.range(Phase.BOUNDS, Phase.EMIT)) {
            if (nanoseconds[timed.ordinal()] > 0) {
                times.merge(timed.text, nanoseconds[timed.ordinal()], Long::sum);
            }
        }
    }
}
