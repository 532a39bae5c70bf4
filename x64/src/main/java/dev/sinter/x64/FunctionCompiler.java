package dev.sinter.x64;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.opt.Options;
import dev.sinter.opt.PassFailure;
import dev.sinter.wasm.io.InputException;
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
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/** One thread's driver: takes a function from WebAssembly to machine code. */
final class FunctionCompiler {
    private static final List<String> PHASES =
            List.of("prepare", "bounds", "expand", "select", "allocate", "instrument", "emit");
    static final List<String> PRINTABLE = PHASES.subList(0, PHASES.size() - 1);

    private final Program program;
    private final Options options;
    private final ModulePlan plan;
    private final Preparer preparer;
    private final BoundsChecks bounds;
    private final Expander expander;
    private final Selector selector;
    private final Allocator allocator;
    private final Emitter emitter;

    private final long[] nanoseconds = new long[PHASES.size()];
    private final StringBuilder dump = new StringBuilder();
    private int symbol;
    private int phase;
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

    /** Takes a symbol through some of the phases. Returns what was asked to be printed on the way. */
    String take(int symbol, ObjIntConsumer<FunctionCompiler> phases) {
        this.symbol = symbol;
        dump.setLength(0);
        phaseStart = System.nanoTime();
        try {
            phases.accept(this, symbol);
            return dump.toString();
        } catch (InputException | PassFailure e) {
            throw e;
        } catch (RuntimeException e) {
            throw new PassFailure(PHASES.get(phase), "function " + plan.name(symbol), e);
        }
    }

    AllocatedFunction allocate(int symbol) {
        Body expanded = plan.isSynthetic(symbol) ? synthesise() : expand();
        endPhase(expanded);
        MachineFunction selected = selector.select(expanded);
        endPhase(selected);
        AllocatedFunction allocated = allocator.allocate(selected, options.verify());
        endPhase(allocated);
        return allocated;
    }

    AllocatedFunction weave(Instrumentation added, Workpiece function) {
        phase = PHASES.indexOf("instrument");
        AllocatedFunction woven = added.close(function);
        endPhase(woven);
        return woven;
    }

    FunctionCode emit(AllocatedFunction function) {
        phase = PHASES.indexOf("emit");
        FunctionCode code = emitter.emit(function);
        endPhase();
        return code;
    }

    private Body expand() {
        phase = 0;
        Body body = preparer.prepare(symbol, dump);
        endPhase(body);
        bounds.insert(body);
        endPhase(body);
        expander.expand(body);
        return body;
    }

    private Body synthesise() {
        phase = PHASES.indexOf("expand");
        return expander.synthesise(symbol);
    }

    private void endPhase(Body body) {
        boolean isExpanded = PHASES.get(phase).equals("expand");
        if (startsDump()) {
            Printer printer = new Printer(program);
            dump.append(isExpanded ? printer.expanded(symbol, body, plan::name) : printer.function(symbol, body));
        }
        if (options.verify() && isExpanded) {
            Verifier.verifyExpanded(body);
        } else if (options.verify()) {
            Verifier.verify(body, program);
        }
        endPhase();
    }

    private void endPhase(MachineFunction code) {
        if (startsDump()) {
            dump.append(MachinePrinter.print(code));
        }
        endPhase();
    }

    private void endPhase(AllocatedFunction function) {
        if (startsDump()) {
            dump.append(MachinePrinter.print(function));
        }
        endPhase();
    }

    private boolean startsDump() {
        boolean isWanted = options.printAfter().contains(PHASES.get(phase));
        if (isWanted) {
            dump.append("; ")
                    .append(plan.name(symbol))
                    .append(" after ")
                    .append(PHASES.get(phase))
                    .append('\n');
        }
        return isWanted;
    }

    private void endPhase() {
        long now = System.nanoTime();
        nanoseconds[phase++] += now - phaseStart;
        phaseStart = now;
    }

    void addTimesTo(Map<String, Long> times) {
        preparer.addTimesTo(times);
        for (int i = PHASES.indexOf("bounds"); i < PHASES.size(); i++) {
            if (nanoseconds[i] > 0) {
                times.merge(PHASES.get(i), nanoseconds[i], Long::sum);
            }
        }
    }
}
