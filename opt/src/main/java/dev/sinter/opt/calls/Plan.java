package dev.sinter.opt.calls;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.opt.Goal;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is to become of the calls between functions. Passes over the {@link Survey} decide it, and a {@link Tailor} then
 * carries it out on each function by itself.
 *
 * <p>No original function is changed in a way that a caller could notice: one that is inlined stays, and one whose
 * signature changes gets a <em>variant</em> at a new index. So any function may keep its input code, and whatever nobody
 * calls in the end is pruned.
 */
public final class Plan {
    final Survey survey;
    final Goal goal;

    /** The calls to inline into each function, in the order of its summary. */
    final List<List<CallSite>> inlined = new ArrayList<>();

    /** How many of each function's calls are inlined. */
    final int[] inlinedCounts;

    /** The value of each port that always has the same one. */
    final @Nullable Constant[] constants;

    /** The ports that variants lack. */
    final BitSet dropped = new BitSet();

    /** The index of each function's variant, or its own. */
    final int[] variants;

    @Nullable
    DirectCalls directCalls;

    /** The function of which each new one is a variant. */
    private final IntArrayList originals = new IntArrayList();

    private @Nullable PortGraph graph;

    public Plan(Survey survey, Goal goal) {
        this.survey = survey;
        this.goal = goal;
        inlinedCounts = new int[survey.functionCount()];
        constants = new Constant[survey.ports().count()];
        variants = new int[survey.functionCount()];
        for (int function = 0; function < variants.length; function++) {
            inlined.add(List.of());
            variants[function] = function;
        }
    }

    PortGraph graph() {
        if (graph == null) {
            graph = new PortGraph(survey);
        }
        return graph;
    }

    /** Whether the function is inlined wherever it is called, and so need not be optimised by itself. */
    public boolean absorbs(int function) {
        return survey.isPrivate(function) && inlinedCounts[function] == survey.callCount(function);
    }

    /** Adds the variants to the program, as yet without code. */
    public void declareVariants() {
        Program program = survey.program();
        Map<FunctionType, Integer> types = new HashMap<>();
        for (int function = 0; function < variants.length; function++) {
            int first = survey.ports().parameter(function, 0);
            int end = survey.ports().result(function) + 1;
            if (!absorbs(function) && !dropped.get(first, end).isEmpty()) {
                variants[function] = program.functions().size();
                int type = types.computeIfAbsent(signatureOfVariant(function), program::typeIndexFor);
                Function original = program.functions().get(function);
                Function variant = new Function(original.name(), type, null);
                variant.setOrigin(original.origin());
                variant.setPromises(promisesOfVariant(function));
                program.functions().add(variant);
                originals.add(function);
            }
        }
    }

    private Promises promisesOfVariant(int function) {
        Promises promises = survey.program().functions().get(function).promises();
        for (int i = survey.program().functionType(function).parameters().length - 1; i >= 0; i--) {
            promises = dropsParameter(function, i) ? promises.withoutParameter(i) : promises;
        }
        return promises;
    }

    private FunctionType signatureOfVariant(int function) {
        FunctionType original = survey.program().functionType(function);
        IntArrayList parameters = new IntArrayList();
        for (int i = 0; i < original.parameters().length; i++) {
            if (!dropsParameter(function, i)) {
                parameters.add(original.parameters()[i]);
            }
        }
        return new FunctionType(
                parameters.toIntArray(), dropsResult(function) ? IntArrays.EMPTY_ARRAY : original.results());
    }

    boolean dropsParameter(int function, int index) {
        return dropped.get(survey.ports().parameter(function, index));
    }

    boolean dropsResult(int function) {
        return dropped.get(survey.ports().result(function));
    }

    /** Whether a function or a variant may throw. */
    public boolean mayThrow(int function) {
        return survey.effects()
                .mayThrow(function < variants.length ? function : originals.getInt(function - variants.length));
    }

    /** Where the function's optimised code belongs. */
    public int variant(int function) {
        return variants[function];
    }
}
