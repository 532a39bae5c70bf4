package dev.sinter.opt.prune;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sorts functions into classes that behave alike. It starts by assuming that all of one {@link Shape} do, and splits a
 * class whenever its members call into different classes. What is left is the coarsest such partition, so it also
 * matches groups of functions that call each other: by induction on the depth of calls, no run can tell them apart.
 */
final class Congruence {
    /** How often, on average, each call may be looked at. Past that, all functions count as different. */
    private static final int VISITS_PER_CALL = 64;

    private final int[] classes;
    private final int[] sizes;
    private final int[][] callees;
    private final @Nullable IntArrayList[] callers;
    private int classCount;
    private long fuel;

    /** The functions with a callee that has changed its class since they were last compared. */
    private final IntArrayList stale = new IntArrayList();

    private final BitSet isStale = new BitSet();

    private Congruence(int functionCount) {
        classes = new int[functionCount];
        sizes = new int[functionCount];
        callees = new int[functionCount][];
        callers = new IntArrayList[functionCount];
    }

    /** Each function's class, which is a number below the count of functions. Equal types must have one index. */
    static int[] classes(Program program) {
        Congruence congruence = new Congruence(program.functions().size());
        congruence.groupByShape(program);
        CodeWalk.forEach(program, congruence::noteCalls);
        while (!congruence.stale.isEmpty()) {
            if (congruence.fuel < 0) {
                return Renumbering.identity(program.functions().size());
            }
            congruence.split();
        }
        return congruence.classes;
    }

    /** Most large functions differ from all others in their type or their count of relocations, and need not be read. */
    private void groupByShape(Program program) {
        Long2IntOpenHashMap outlines = new Long2IntOpenHashMap();
        for (Function function : program.functions()) {
            outlines.addTo(outline(function), 1);
        }
        Map<Shape, Integer> known = new HashMap<>();
        CodeWalk.Visitor matcher = (index, code) -> {
            Integer existing =
                    known.putIfAbsent(new Shape(program, program.functionTypeIndex(index), code), classCount);
            classes[index] = existing == null ? classCount : existing;
        };
        for (int index = 0; index < classes.length; index++) {
            classes[index] = classCount;
            if (outlines.get(outline(program.functions().get(index))) > 1) {
                CodeWalk.visit(program, index, matcher);
            }
            if (sizes[classes[index]]++ == 0) {
                classCount++;
            }
        }
    }

    private static long outline(Function function) {
        Code code = function.code();
        return (long) function.typeIndex() << Integer.SIZE
                | (code == null ? 0 : code.relocations().count());
    }

    /** A function that is alone in its class stays so, and its calls do not matter. */
    private void noteCalls(int function, Code code) {
        if (sizes[classes[function]] == 1) {
            return;
        }
        IntArrayList targets = new IntArrayList();
        for (int i = 0; i < code.relocations().count(); i++) {
            if (Shape.isCall(code, i)) {
                targets.add(code.relocations().target(i));
                callersOf(code.relocations().target(i)).add(function);
            }
        }
        callees[function] = targets.toIntArray();
        fuel += VISITS_PER_CALL * (1L + targets.size());
        markStale(function);
    }

    private IntArrayList callersOf(int function) {
        IntArrayList list = callers[function];
        if (list == null) {
            list = new IntArrayList();
            callers[function] = list;
        }
        return list;
    }

    private void markStale(int function) {
        if (sizes[classes[function]] > 1 && !isStale.get(function)) {
            isStale.set(function);
            stale.add(function);
        }
    }

    /**
     * A stale function calls into a class that is new, so it differs from each member of its own that is not stale.
     * Groups leave smallest first, and the last members of a class stay, so that few callers become stale in turn.
     */
    private void split() {
        List<IntArrayList> groups = groupStale();
        groups.sort((one, other) -> one.size() - other.size());
        IntArrayList moved = new IntArrayList();
        for (IntArrayList group : groups) {
            int old = classes[group.getInt(0)];
            if (group.size() < sizes[old]) {
                sizes[old] -= group.size();
                sizes[classCount] = group.size();
                for (int function : group.toIntArray()) {
                    classes[function] = classCount;
                }
                classCount++;
                moved.addAll(group);
            }
        }
        for (int function : moved.toIntArray()) {
            for (int caller : callersOf(function).toIntArray()) {
                fuel--;
                markStale(caller);
            }
        }
    }

    /** Takes the stale functions, grouped by their own class and those of their callees. */
    private List<IntArrayList> groupStale() {
        Map<IntArrayList, IntArrayList> groups = new LinkedHashMap<>();
        for (int function : stale.toIntArray()) {
            IntArrayList key = new IntArrayList(callees[function].length + 1);
            key.add(classes[function]);
            for (int callee : callees[function]) {
                key.add(classes[callee]);
            }
            fuel -= key.size();
            groups.computeIfAbsent(key, _ -> new IntArrayList()).add(function);
            isStale.clear(function);
        }
        stale.clear();
        return new ArrayList<>(groups.values());
    }
}
