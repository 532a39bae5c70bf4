package dev.sinter.opt.calls;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.opt.Compilation;
import dev.sinter.opt.memory.Effects;
import dev.sinter.opt.memory.Footprint;
import dev.sinter.opt.objects.FieldWrites;
import dev.sinter.opt.objects.Heap;
import dev.sinter.opt.prune.Exposure;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The summaries of all functions, and the call graph that they make. */
public final class Survey {
    public static final String NAME = "survey";

    /** The bodies of this much code stay in SSA form for the passes, and the rest are lifted again. It bounds memory. */
    private static final int MAX_BYTES_HELD = 2 << 20;

    private final Program program;
    private final Ports ports;
    private final @Nullable Summary[] summaries;
    private final @Nullable Footprint[] footprints;
    private final @Nullable FieldWrites[] fieldWrites;
    private final @Nullable Body[] held;
    private final AtomicLong bytesLifted = new AtomicLong();
    private final int[] callCounts;
    private final BitSet isPrivate = new BitSet();
    private @Nullable Exposure exposure;
    private Effects effects;
    private @Nullable Heap heap;

    /** A survey that knows nothing yet, under which a plan changes nothing. */
    public Survey(Program program) {
        this.program = program;
        int count = program.functions().size();
        ports = new Ports(program);
        summaries = new Summary[count];
        footprints = new Footprint[count];
        fieldWrites = new FieldWrites[count];
        held = new Body[count];
        callCounts = new int[count];
        effects = Effects.unknown(program);
    }

    /** Lifts and summarises the functions in parallel. */
    public void make(Compilation compilation) {
        compilation.forEachFunction(NAME, this::summarise);
        findCallers();
        effects = Effects.solve(program, footprints, exposure);
        heap = program.hasTypedReferences() ? Heap.solve(program, fieldWrites) : null;
    }

    private void summarise(int function, Code code, BodyCodec codec) {
        Body body;
        try {
            body = codec.lift(program.functionType(function), code);
        } catch (Budget.Exhausted tooLarge) {
            return;
        }
        int size = codec.size(code);
        summaries[function] = Summary.of(function, body, size, ports);
        footprints[function] = Footprint.of(body, program);
        fieldWrites[function] = program.hasTypedReferences() ? FieldWrites.of(body, program) : null;
        held[function] = bytesLifted.addAndGet(size) <= MAX_BYTES_HELD ? body : null;
    }

    private void findCallers() {
        exposure = Exposure.of(program);
        for (int function = 0; function < summaries.length; function++) {
            isPrivate.set(function, summaries[function] != null && exposure.isCalledOnlyDirectly(function));
        }
        for (int function = 0; function < summaries.length; function++) {
            Code code = program.functions().get(function).code();
            if (summaries[function] == null && code != null) {
                publishCallees(code.relocations());
            }
            for (CallSite call : calls(function)) {
                callCounts[call.callee()]++;
            }
        }
    }

    private void publishCallees(Relocations relocations) {
        for (int i = 0; i < relocations.count(); i++) {
            if (relocations.type(i).value() == RelocationType.Value.FUNCTION_INDEX) {
                isPrivate.clear(relocations.target(i));
            }
        }
    }

    /** What the surveyed functions do to memory and globals. */
    public Effects effects() {
        return effects;
    }

    /** What they put in structures. */
    public Heap heap() {
        return heap != null ? heap : Heap.unknown(program);
    }

    Program program() {
        return program;
    }

    Exposure exposure() {
        return Objects.requireNonNull(exposure);
    }

    Ports ports() {
        return ports;
    }

    /** How many functions there were when it was made. */
    int functionCount() {
        return summaries.length;
    }

    /** Null for a function that has no code, or that is too large to lift. */
    @Nullable
    Summary summary(int function) {
        return summaries[function];
    }

    List<CallSite> calls(int caller) {
        Summary summary = summaries[caller];
        return summary == null ? List.of() : summary.calls;
    }

    /** Whether the function has a summary, and nothing reaches it but the calls in summaries. */
    boolean isPrivate(int function) {
        return isPrivate.get(function);
    }

    int callCount(int callee) {
        return callCounts[callee];
    }

    /** The body as it was lifted, if it was held. Whoever changes it must {@link #release} it first. */
    @Nullable
    Body body(int function) {
        return held[function];
    }

    void release(int function) {
        held[function] = null;
    }

    /** All functions, each after those that it calls, except where calls form a cycle. */
    int[] calleesFirst() {
        IntArrayList order = new IntArrayList(summaries.length);
        int[] callsFollowed = new int[summaries.length];
        BitSet isSeen = new BitSet();
        IntArrayList path = new IntArrayList();
        // A cycle is cut at the call that closes it, so walks start where private functions are entered from.
        for (int turn = 0; turn < 2 * summaries.length; turn++) {
            int root = turn % summaries.length;
            if (!isSeen.get(root) && (turn >= summaries.length || !isPrivate(root))) {
                isSeen.set(root);
                path.push(root);
            }
            while (!path.isEmpty()) {
                List<CallSite> calls = calls(path.topInt());
                if (callsFollowed[path.topInt()] == calls.size()) {
                    order.add(path.popInt());
                    continue;
                }
                int callee = calls.get(callsFollowed[path.topInt()]++).callee();
                if (!isSeen.get(callee)) {
                    isSeen.set(callee);
                    path.push(callee);
                }
            }
        }
        return order.toIntArray();
    }
}
