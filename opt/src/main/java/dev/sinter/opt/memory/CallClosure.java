package dev.sinter.opt.memory;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.opt.objects.Fields;
import dev.sinter.opt.prune.Exposure;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.type.CompositeType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each function's footprint those of all that it may call.
 *
 * <p>The graph has a node for each function, and one for each type, which calls the functions of that signature that
 * may be in a table. Callees are finished before their callers for as long as that is possible. The nodes that remain
 * reach a cycle, so they may diverge, and a worklist settles them; each can gain only as many bits as there are.
 */
final class CallClosure {
    private final Program program;
    private final Footprint[] footprints;
    private final int functionCount;
    private final long[] reads;
    private final long[] writes;
    private final long[] fields;
    private final boolean[] mayTrap;
    private final boolean[] mayThrow;
    private final boolean[] mayDiverge;
    private final boolean[] movesStack;

    /** The edges into each node are a linked list, whose links are one more than an edge's position. */
    private final int[] lastEdges;

    private final IntArrayList earlierEdges = new IntArrayList();
    private final IntArrayList callers = new IntArrayList();
    private final BitSet isShielded = new BitSet();
    private final int[] unfinishedCallees;

    CallClosure(Program program, Footprint[] footprints, Effects effects, @Nullable Exposure exposure) {
        this.program = program;
        this.footprints = footprints;
        functionCount = footprints.length;
        int nodeCount = functionCount + program.types().size();
        reads = new long[nodeCount];
        writes = new long[nodeCount];
        fields = new long[nodeCount];
        mayTrap = new boolean[nodeCount];
        mayThrow = new boolean[nodeCount];
        mayDiverge = new boolean[nodeCount];
        movesStack = new boolean[nodeCount];
        lastEdges = new int[nodeCount];
        unfinishedCallees = new int[nodeCount];
        for (int function = 0; function < functionCount; function++) {
            addFunction(function, effects);
        }
        addTypes(exposure);
        finishAcyclicPart();
        settleCycles();
    }

    CallEffect[] byFunction() {
        CallEffect[] summaries = new CallEffect[functionCount];
        for (int function = 0; function < functionCount; function++) {
            summaries[function] = summary(function, footprints[function].mayReturn);
        }
        return summaries;
    }

    CallEffect[] byType() {
        CallEffect[] summaries = new CallEffect[program.types().size()];
        for (int type = 0; type < summaries.length; type++) {
            summaries[type] = summary(functionCount + type, true);
        }
        return summaries;
    }

    private CallEffect summary(int node, boolean mayReturn) {
        return new CallEffect(
                reads[node],
                writes[node],
                fields[node],
                mayTrap[node],
                mayThrow[node],
                mayDiverge[node],
                mayReturn,
                movesStack[node]);
    }

    private void addFunction(int function, Effects effects) {
        Footprint footprint = footprints[function];
        reads[function] = footprint.reads;
        writes[function] = footprint.writes;
        fields[function] = footprint.fields;
        mayTrap[function] = footprint.mayTrap;
        mayThrow[function] = footprint.mayThrow;
        // A call that may never return is neither dropped nor moved, which is what a watched one needs.
        mayDiverge[function] = footprint.mayLoop
                || program.functions().get(function).promises().has(Promises.WATCHED);
        movesStack[function] = footprint.movesStack;
        for (int i = 0; i < footprint.objects.size(); i++) {
            int entry = footprint.objects.getInt(i);
            addUse(function, entry, effects.regionsOf(entry >>> Footprint.USE_BITS, (entry & Footprint.INDEXED) != 0));
        }
        for (int i = 0; i < footprint.globals.size(); i++) {
            int entry = footprint.globals.getInt(i);
            long regions = Regions.ofGlobal(program, entry >>> Footprint.USE_BITS);
            // Whoever moves the stack pointer and puts it back has, in the end, only read it.
            addUse(
                    function,
                    regions == Regions.STACK_POINTER && !footprint.movesStack ? Footprint.READ : entry,
                    regions);
        }
        for (int i = 0; i < footprint.callees.size(); i++) {
            int callee = footprint.callees.getInt(i);
            addEdge(function, callee >= 0 ? callee : functionCount + ~callee);
            isShielded.set(callers.size(), footprint.shielded.get(i));
        }
    }

    private void addUse(int function, int use, long regions) {
        reads[function] |= (use & Footprint.READ) != 0 ? regions : Regions.NONE;
        writes[function] |= (use & Footprint.WRITTEN) != 0 ? regions : Regions.NONE;
    }

    private void addTypes(@Nullable Exposure exposure) {
        Arrays.fill(mayTrap, functionCount, mayTrap.length, true);
        BitSet inTables = functionsInTables(exposure);
        if (inTables == null) {
            Arrays.fill(reads, functionCount, reads.length, Regions.ALL);
            Arrays.fill(writes, functionCount, writes.length, Regions.ALL);
            Arrays.fill(fields, functionCount, fields.length, Fields.ALL);
            Arrays.fill(mayThrow, functionCount, mayThrow.length, true);
            Arrays.fill(mayDiverge, functionCount, mayDiverge.length, true);
            return;
        }
        Arrays.fill(reads, functionCount, reads.length, Regions.STORE);
        Map<CompositeType, Integer> firstNodes = new HashMap<>();
        for (int type = 0; type < program.types().size(); type++) {
            Integer first = firstNodes.putIfAbsent(program.types().get(type).composite(), functionCount + type);
            if (first != null) {
                addEdge(functionCount + type, first);
            }
        }
        for (int function = inTables.nextSetBit(0); function >= 0; function = inTables.nextSetBit(function + 1)) {
            addEdge(Objects.requireNonNull(firstNodes.get(program.functionType(function))), function);
        }
    }

    /** The functions that an indirect call may reach; null if there may be others, or if subtypes can match. */
    private @Nullable BitSet functionsInTables(@Nullable Exposure exposure) {
        if (exposure == null || program.features().contains(Feature.GARBAGE_COLLECTION)) {
            return null;
        }
        for (int table = 0; table < program.tables().size(); table++) {
            if (!exposure.isClosed(table)) {
                return null;
            }
        }
        BitSet functions = new BitSet();
        for (int function = 0; function < functionCount; function++) {
            functions.set(function, !exposure.isCalledOnlyDirectly(function));
        }
        return functions;
    }

    private void addEdge(int caller, int callee) {
        callers.add(caller);
        earlierEdges.add(lastEdges[callee]);
        lastEdges[callee] = callers.size();
        unfinishedCallees[caller]++;
    }

    private void finishAcyclicPart() {
        IntArrayList ready = new IntArrayList();
        for (int node = 0; node < unfinishedCallees.length; node++) {
            if (unfinishedCallees[node] == 0) {
                ready.add(node);
            }
        }
        while (!ready.isEmpty()) {
            int callee = ready.popInt();
            for (int edge = lastEdges[callee]; edge != 0; edge = earlierEdges.getInt(edge - 1)) {
                int caller = callers.getInt(edge - 1);
                absorb(edge, callee);
                mayDiverge[caller] |= mayDiverge[callee];
                if (--unfinishedCallees[caller] == 0) {
                    ready.add(caller);
                }
            }
        }
    }

    private void settleCycles() {
        IntArrayList changed = new IntArrayList();
        for (int node = 0; node < unfinishedCallees.length; node++) {
            if (unfinishedCallees[node] != 0) {
                mayDiverge[node] = true;
                // Recursion can exhaust the engine's stack.
                mayTrap[node] = true;
                changed.add(node);
            }
        }
        while (!changed.isEmpty()) {
            int callee = changed.popInt();
            for (int edge = lastEdges[callee]; edge != 0; edge = earlierEdges.getInt(edge - 1)) {
                if (absorb(edge, callee)) {
                    changed.add(callers.getInt(edge - 1));
                }
            }
        }
    }

    /** Returns whether the summary of the edge's caller grew. */
    private boolean absorb(int edge, int callee) {
        int caller = callers.getInt(edge - 1);
        boolean passesOn = mayThrow[callee] && !isShielded.get(edge);
        boolean grows = (reads[callee] & ~reads[caller]) != 0 || (writes[callee] & ~writes[caller]) != 0;
        grows |= (fields[callee] & ~fields[caller]) != 0 || (passesOn && !mayThrow[caller]);
        grows |= (movesStack[callee] && !movesStack[caller]) || (mayTrap[callee] && !mayTrap[caller]);
        fields[caller] |= fields[callee];
        mayThrow[caller] |= passesOn;
        movesStack[caller] |= movesStack[callee];
        reads[caller] |= reads[callee];
        writes[caller] |= writes[callee];
        mayTrap[caller] |= mayTrap[callee];
        return grows;
    }
}
