package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A place in the function being made: its locals, its labels, and how often it may run. */
final class Scope {
    /** The most steps that one call or loop may add to a function's cost without using fuel. */
    private static final int ALLOWANCE = 1500;

    /**
     * @param isTarget whether any branch may go to it, as none may to that of a counted loop
     * @param isCatch whether {@code rethrow} may name it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Label(int[] types, boolean isTarget, boolean isCatch) {
        Label(int[] types, boolean isTarget) {
            this(types, isTarget, false);
        }
    }

    static final Label PLAIN = new Label(new int[0], true);
    static final Label CLOSED = new Label(new int[0], false);

    final Plan.Function function;
    /** The functions of lower rank. */
    final List<Plan.Function> callees;

    private final Plan plan;
    private final List<Integer> localTypes = new ArrayList<>();
    private final Map<Integer, List<Integer>> variables = new HashMap<>();
    private final Map<Integer, Integer> scratches = new HashMap<>();
    /** Locals that may be read but not written: the counters of loops, and the like. */
    private final List<Integer> pinned = new ArrayList<>();

    private final List<Label> labels = new ArrayList<>();
    private int repeats = 1;

    Scope(Plan plan, Plan.Function function, List<Plan.Function> callees) {
        this.plan = plan;
        this.function = function;
        this.callees = callees;
        for (int type : function.type.parameters()) {
            int local = newLocal(type);
            if (!function.ignores(local) && !plan.isPointer(function.type, local)) {
                variables.computeIfAbsent(type, _ -> new ArrayList<>()).add(local);
            }
        }
    }

    int newLocal(int type) {
        localTypes.add(type);
        return localTypes.size() - 1;
    }

    int typeOf(int local) {
        return localTypes.get(local);
    }

    /** The variables in the order of their indices, and then the pinned locals, if their types fit. */
    List<Integer> readable(IntPredicate fits) {
        return Stream.concat(variables.values().stream().flatMap(List::stream).sorted(), pinned.stream())
                .filter(local -> fits.test(typeOf(local)))
                .toList();
    }

    Snippet declarations() {
        return vector(localTypes.stream()
                .skip(function.type.parameters().length)
                .map(type -> code(1, plan.hierarchy.value(type)))
                .toList());
    }

    /** A local that any code may read and write. There are few, so that they are used often. */
    int variable(int type) {
        List<Integer> known = variables.computeIfAbsent(type, _ -> new ArrayList<>());
        int choice = plan.dice.below(12);
        if (known.isEmpty()) {
            known.add(newLocal(type));
        }
        return known.get(choice % known.size());
    }

    int newVariable(int type) {
        int local = newLocal(type);
        variables.computeIfAbsent(type, _ -> new ArrayList<>()).add(local);
        return local;
    }

    Snippet read(int type) {
        int variable = variable(type);
        boolean wantsPinned = plan.dice.oneIn(2) && !pinned.isEmpty() && localTypes.get(pinned.getLast()) == type;
        return code(LOCAL_GET, wantsPinned ? pinned.getLast() : variable);
    }

    /** A local for a value that is needed again before any other code runs. */
    int scratch(int type) {
        return scratches.computeIfAbsent(type, this::newLocal);
    }

    Snippet labelled(Label label, Supplier<Snippet> inside) {
        labels.add(label);
        Snippet made = inside.get();
        labels.removeLast();
        return made;
    }

    /** The depths of the labels that a branch with these values may go to. */
    List<Integer> targets(int... types) {
        return IntStream.range(0, labels.size())
                .filter(depth ->
                        label(depth).isTarget() && Arrays.equals(label(depth).types(), types))
                .boxed()
                .toList();
    }

    /** The depths of the enclosing legacy handlers. */
    List<Integer> catches() {
        return IntStream.range(0, labels.size())
                .filter(depth -> label(depth).isCatch())
                .boxed()
                .toList();
    }

    /** The depth of the function's own label. */
    int depth() {
        return labels.size();
    }

    /** The values that some label takes. */
    int[] someLabelTypes() {
        int choice = plan.dice.below(12);
        return labels.isEmpty() ? new int[0] : label(choice % labels.size()).types();
    }

    private Label label(int depth) {
        return labels.get(labels.size() - 1 - depth);
    }

    /** Makes code that runs up to so many times, and that may read a local which it must not write. */
    Snippet repeated(int times, int local, Supplier<Snippet> inside) {
        pinned.add(local);
        repeats *= times;
        Snippet made = inside.get();
        repeats /= times;
        pinned.removeLast();
        return made;
    }

    boolean affords(int steps) {
        return (long) steps * repeats <= ALLOWANCE;
    }

    void spend(int steps) {
        function.cost += steps * repeats;
    }
}
