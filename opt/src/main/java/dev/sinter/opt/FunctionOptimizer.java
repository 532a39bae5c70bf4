package dev.sinter.opt;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.text.Printer;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.validate.CodeValidator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's driver: takes a function from bytes through the {@link Pipeline} and back, and keeps the tally. */
final class FunctionOptimizer {
    static final String LIFT = "lift";
    private static final String LOWER = "lower";

    private static final int FREE_GROWTH = 256;

    /** Engines refuse more than 7,654,321 bytes, and sizes here are estimates. */
    private static final int MAX_FUNCTION_SIZE = 6_000_000;

    private enum Outcome {
        OPTIMISED,
        KEPT,
        CARRIED_THROUGH,
        TOO_LARGE
    }

    private final Program program;
    private final BodyCodec codec;
    private final Options options;
    private final Context context;
    private final List<Pipeline.Step> steps = new ArrayList<>();

    /** Lifting, each step, then lowering. */
    private final List<String> phases = new ArrayList<>();

    private final long[] nanoseconds;
    private final StringBuilder dump = new StringBuilder();
    private @Nullable Printer printer;
    private int phase;
    private long phaseStart;

    private final int[] outcomes = new int[Outcome.values().length];
    private long bytesBefore;
    private long bytesAfter;

    FunctionOptimizer(Program program, BodyCodec codec, Options options) {
        this.program = program;
        this.codec = codec;
        this.options = options;
        this.context = new Context(program, new Goal(options.level(), program.features()));
        phases.add(LIFT);
        for (Pipeline.Step step : Pipeline.STEPS) {
            if (step.levels().contains(options.level()) && !options.skipped().contains(step.name())) {
                steps.add(step);
                phases.add(step.name());
            }
        }
        phases.add(LOWER);
        nanoseconds = new long[phases.size()];
    }

    /** Optimises a function that has code, and returns what was asked to be printed on the way. */
    String optimize(int index) {
        dump.setLength(0);
        phase = 0;
        phaseStart = System.nanoTime();
        try {
            replaceCode(index);
        } catch (InputException e) {
            throw CodeValidator.within(e, "function " + nameOf(index));
        } catch (RuntimeException e) {
            throw new PassFailure(phases.get(phase), nameOf(index), e);
        }
        return dump.toString();
    }

    private void replaceCode(int index) {
        Code input = Objects.requireNonNull(program.functions().get(index).code());
        Outcome outcome;
        try {
            outcome = tryToImprove(index, input);
        } catch (Budget.Exhausted e) {
            outcome = leave(input, Outcome.TOO_LARGE);
        }
        outcomes[outcome.ordinal()]++;
        nanoseconds[phase] += System.nanoTime() - phaseStart;
    }

    private Outcome leave(Code input, Outcome reason) {
        int size = codec.size(input);
        bytesBefore += size;
        bytesAfter += size;
        return reason;
    }

    private Outcome tryToImprove(int index, Code input) {
        codec.validate(program.functionType(index), input);
        Body body = codec.lift(program.functionType(index), input);
        if (body == null) {
            return leave(input, Outcome.CARRIED_THROUGH);
        }
        endPhase(index, body);
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i).pass().run(body, context);
            endPhase(index, body);
        }
        Code output = codec.lower(body);
        if (options.verify()) {
            codec.verify(body.signature(), output);
        }
        int inputSize = codec.size(input);
        int outputSize = codec.size(output);
        if (outputSize > largestAcceptable(inputSize)) {
            return leave(input, Outcome.KEPT);
        }
        bytesBefore += inputSize;
        bytesAfter += outputSize;
        program.functions().get(index).setCode(output);
        return Outcome.OPTIMISED;
    }

    /** Only {@code -O3} lets a function grow: to about twice its size, and no further than engines accept. */
    private int largestAcceptable(int inputSize) {
        long doubled = Math.min(2L * inputSize + FREE_GROWTH, MAX_FUNCTION_SIZE);
        return options.level() == Level.O3 ? (int) Math.max(inputSize, doubled) : inputSize;
    }

    private void endPhase(int index, Body body) {
        if (options.verify()) {
            Verifier.verify(body, program);
        }
        if (options.printAfter().contains(phases.get(phase))) {
            dump.append("; after ").append(phases.get(phase)).append('\n');
            printer = printer == null ? new Printer(program) : printer;
            dump.append(printer.function(index, body));
        }
        long now = System.nanoTime();
        nanoseconds[phase++] += now - phaseStart;
        phaseStart = now;
    }

    private String nameOf(int index) {
        String name = program.functions().get(index).name();
        return name == null ? Integer.toString(index) : name;
    }

    static Statistics total(List<FunctionOptimizer> workers) {
        int[] outcomes = new int[Outcome.values().length];
        long bytesBefore = 0;
        long bytesAfter = 0;
        Map<String, Long> times = new LinkedHashMap<>();
        for (FunctionOptimizer worker : workers) {
            for (int i = 0; i < outcomes.length; i++) {
                outcomes[i] += worker.outcomes[i];
            }
            bytesBefore += worker.bytesBefore;
            bytesAfter += worker.bytesAfter;
            for (int i = 0; i < worker.phases.size(); i++) {
                times.put(worker.phases.get(i), times.getOrDefault(worker.phases.get(i), 0L) + worker.nanoseconds[i]);
            }
        }
        return new Statistics(
                outcomes[Outcome.OPTIMISED.ordinal()],
                outcomes[Outcome.KEPT.ordinal()],
                outcomes[Outcome.CARRIED_THROUGH.ordinal()],
                outcomes[Outcome.TOO_LARGE.ordinal()],
                bytesBefore,
                bytesAfter,
                times);
    }
}
