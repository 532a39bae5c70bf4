package dev.sinter.opt;

import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.Survey;
import dev.sinter.opt.exceptions.HandlerTypes;
import dev.sinter.opt.prune.BareIndices;
import dev.sinter.wasm.code.Code;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Takes a program through the {@link Pipeline}. The result does not depend on the number of threads. */
public final class Optimizer {
    /** A finished module with more code spends the time of a second round on outlining, which gains far more. */
    private static final int LARGE_MODULE = 1 << 22;

    private final Compilation compilation;
    private final Program program;
    private final Options options;
    private final HandlerTypes handlerTypes = new HandlerTypes();
    private final Map<String, Long> nanoseconds = new LinkedHashMap<>();

    private Optimizer(Program program, Supplier<BodyCodec> codecs, Options options, Target target) {
        Goal goal = Goal.of(program, options.level(), target);
        this.compilation = new Compilation(program, goal, options.threads(), codecs, options.progress());
        this.program = program;
        this.options = options;
    }

    /** The names that {@link Options#skipped} takes, in the order of the tables. */
    public static List<String> passNames() {
        Set<String> names = new LinkedHashSet<>();
        for (List<? extends Pipeline.Row> table :
                List.of(Pipeline.BEFORE, Pipeline.PLAN, Pipeline.STEPS, Pipeline.AFTER, Pipeline.NATIVE)) {
            for (Pipeline.Row row : table) {
                names.add(row.name());
            }
        }
        names.addAll(Pipeline.PARTS);
        names.remove(Pipeline.RELOCATE);
        names.remove(Pipeline.PLAIN_FRAMES);
        return List.copyOf(names);
    }

    /** The names that {@link Options#printAfter} takes: the steps through which a function is in SSA form. */
    public static List<String> printableNames() {
        Set<String> names = new LinkedHashSet<>(List.of(FunctionOptimizer.LIFT, FunctionOptimizer.TAILOR));
        for (List<Pipeline.Step> table : List.of(Pipeline.STEPS, Pipeline.NATIVE)) {
            for (Pipeline.Step step : table) {
                names.add(step.name());
            }
        }
        return List.copyOf(names);
    }

    /** The names that {@link #runOnly} takes. */
    public static List<String> choosableNames() {
        return List.copyOf(Round.choosable().keySet());
    }

    /** Runs just these passes, in this order. The level gives their costs, and must be {@code -O2} or a later one. */
    public static Statistics runOnly(
            List<String> passes, Program program, Supplier<BodyCodec> codecs, Options options) {
        List<String> wanted = new ArrayList<>(passes);
        wanted.removeAll(options.skipped());
        return new Optimizer(program, codecs, options, Target.WASM).runOnly(Round.chosen(wanted));
    }

    /** Edits the program. {@code codecs} makes a codec for each thread. */
    public static Statistics run(Program program, Supplier<BodyCodec> codecs, Options options) {
        return run(program, codecs, options, Target.WASM);
    }

    /** For a native target, every function must have a name. */
    public static Statistics run(Program program, Supplier<BodyCodec> codecs, Options options, Target target) {
        return new Optimizer(program, codecs, options, target).run(Pipeline.AFTER);
    }

    /** The first part of {@link #run}, which leaves a pruned program with no stack slots for plugins. */
    public static Statistics runRounds(Program program, Supplier<BodyCodec> codecs, Options options) {
        return new Optimizer(program, codecs, options, Target.WASM).run(Pipeline.TIDY);
    }

    /** The rest of it. */
    public static Statistics cleanUp(Program program, Supplier<BodyCodec> codecs, Options options) {
        Optimizer optimizer = new Optimizer(program, codecs, options, Target.WASM);
        optimizer.end(Pipeline.AFTER);
        return new Statistics(List.of(), 0, optimizer.codeSize(), optimizer.nanoseconds);
    }

    /** Validates a program's code and gives each index a relocation, as all passes on the whole program expect. */
    public static void prepare(Program program, Supplier<BodyCodec> codecs, Options options) {
        Optimizer optimizer = new Optimizer(program, codecs, options, Target.WASM);
        optimizer.validate();
        Blame.run(Pipeline.RELOCATE, () -> BareIndices.relocate(optimizer.compilation));
        optimizer.declareHandlerTypes();
    }

    private Statistics run(List<Pipeline.ProgramStep> ending) {
        long bytesBefore = codeSize();
        List<Fate> fates = List.of();
        if (options.level() != Level.O0) {
            timed("validate", this::validate);
            boolean isHurried = options.level() == Level.OZ && program.isLaidOut() && bytesBefore > LARGE_MODULE;
            int rounds = isHurried ? 1 : options.level().rounds();
            for (int round = 1; round <= rounds; round++) {
                List<Fate> found = run(Round.standard(options, compilation.goal(), round == rounds));
                fates = round == 1 ? found : fates;
            }
        }
        end(ending);
        return new Statistics(fates, bytesBefore, codeSize(), nanoseconds);
    }

    private void end(List<Pipeline.ProgramStep> steps) {
        if (options.level() != Level.O0 || program.hasStackSlots()) {
            runEach(options.enabled(steps, compilation.goal()));
        }
    }

    private Statistics runOnly(List<Round> rounds) {
        long bytesBefore = codeSize();
        timed("validate", this::validate);
        List<Fate> firstFates = List.of();
        for (Round round : rounds) {
            if (round.visitsFunctions()) {
                List<Fate> fates = run(round);
                firstFates = firstFates.isEmpty() ? fates : firstFates;
            } else {
                runEach(round.before());
            }
        }
        return new Statistics(firstFates, bytesBefore, codeSize(), nanoseconds);
    }

    private void validate() {
        compilation.forEachFunction(
                "validate", (function, code, codec) -> codec.validate(program.functionType(function), code));
    }

    private void declareHandlerTypes() {
        Blame.run(HandlerTypes.NAME, () -> handlerTypes.declare(compilation));
    }

    private List<Fate> run(Round round) {
        runEach(round.before());
        declareHandlerTypes();
        Survey survey = new Survey(program);
        if (options.level() != Level.O1) {
            timed(Survey.NAME, () -> survey.make(compilation));
        }
        Plan plan = new Plan(survey, compilation.goal());
        for (Pipeline.PlanStep step : round.plan()) {
            timed(step.name(), () -> step.pass().run(plan));
            note(step.name());
        }
        if (options.streams()) {
            note("simplify");
        }
        for (Pipeline.Step step : round.steps()) {
            note(step.name());
        }
        Blame.run(FunctionOptimizer.TAILOR, plan::declareVariants);
        Context context = new Context(
                program, compilation.goal(), options.rules(), survey.effects(), survey.heap(), options.skipped());
        return optimiseFunctions(round.steps(), plan, context);
    }

    private void runEach(List<Pipeline.ProgramStep> steps) {
        for (Pipeline.ProgramStep step : steps) {
            timed(step.name(), () -> step.pass().run(compilation));
            note(step.name());
            if (options.verify()) {
                compilation.forEachFunction(
                        step.name(), (function, code, codec) -> codec.verify(program.functionType(function), code));
            }
        }
    }

    private void note(String pass) {
        if (!pass.equals(Pipeline.RELOCATE) && !pass.equals(Pipeline.PLAIN_FRAMES)) {
            program.history().passes().add(pass);
        }
    }

    private void timed(String pass, Runnable work) {
        options.progress().show(pass, 0);
        long start = System.nanoTime();
        Blame.run(pass, work);
        nanoseconds.put(pass, nanoseconds.getOrDefault(pass, 0L) + System.nanoTime() - start);
    }

    /** Workers read each other's input, so the new code waits until they are all done. */
    private List<Fate> optimiseFunctions(List<Pipeline.Step> steps, Plan plan, Context context) {
        int[] order = compilation.workOrder();
        FunctionOptimizer.Result[] results =
                new FunctionOptimizer.Result[program.functions().size()];
        List<FunctionOptimizer> workers = new ArrayList<>();
        IntConsumer done = options.progress().overFunctions("optimise", program);
        Workers.forEachWithState(order.length, options.threads(), () -> {
            FunctionOptimizer worker = new FunctionOptimizer(compilation, context, plan, steps, options);
            workers.add(worker);
            return position -> {
                int function = order[position];
                if (program.functions().get(function).code() != null) {
                    results[function] = worker.optimize(function);
                    done.accept(function);
                }
            };
        });
        for (FunctionOptimizer worker : workers) {
            worker.addTimesTo(nanoseconds);
        }
        List<Fate> fates = new ArrayList<>();
        for (int function = 0; function < results.length; function++) {
            FunctionOptimizer.Result result = results[function];
            if (result != null) {
                fates.add(result.fate());
                program.functions().get(plan.variant(function)).setCode(result.code());
                if (!result.dump().isEmpty()) {
                    options.dump().accept(result.dump());
                }
            }
        }
        return fates;
    }

    private long codeSize() {
        BodyCodec codec = compilation.codecs().get();
        long size = 0;
        for (Function function : program.functions()) {
            Code code = function.code();
            size += code == null ? 0 : codec.size(code);
        }
        return size;
    }
}
