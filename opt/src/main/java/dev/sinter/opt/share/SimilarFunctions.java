package dev.sinter.opt.share;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.opt.Compilation;
import dev.sinter.opt.prune.Exposure;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges functions that differ only in a few constants, addresses, offsets or callees. Each member keeps its index and
 * its address, as a thunk; if nothing but direct calls reach it and changing those is shorter, the thunk is left for
 * pruning to remove.
 */
public final class SimilarFunctions {
    /** Equal for the functions that can be in one family. */
    private record Shape(FunctionType signature, IntArrayList locals, IntArrayList instructions) {}

    private final Program program;
    private final Prices prices;
    private final Exposure exposure;
    private final Merger merger;
    private final Map<FunctionType, Integer> effects = new HashMap<>();

    private SimilarFunctions(Compilation compilation) {
        program = compilation.program();
        prices = new Prices(compilation);
        exposure = Exposure.of(program);
        merger = new Merger(program);
    }

    public static void merge(Compilation compilation) {
        SimilarFunctions similar = new SimilarFunctions(compilation);
        for (List<Decoded> alike : similar.byShape()) {
            alike.sort(SimilarFunctions::compare);
            similar.formFamilies(alike);
        }
        similar.merger.redirectCalls();
    }

    private Collection<List<Decoded>> byShape() {
        Vocabulary vocabulary = new Vocabulary(program, prices);
        Map<Shape, List<Decoded>> byShape = new LinkedHashMap<>();
        for (Decoded decoded : vocabulary.decode(0, program.functions().size())) {
            if (Family.hasRoom(decoded, program.functionType(decoded.function()))) {
                byShape.computeIfAbsent(shape(decoded), _ -> new ArrayList<>()).add(decoded);
            }
        }
        return byShape.values();
    }

    /** An access in an innermost loop is too quick to go through a selector. */
    private Shape shape(Decoded function) {
        Listing listing = new Listing(List.of(function));
        int[] numbers = new int[listing.at.length];
        for (int position = 0; position < numbers.length; position++) {
            Instruction instruction = listing.at[position];
            Opcode opcode = instruction.opcode();
            FunctionType effect = instruction.effect();
            boolean mayDiffer = instruction.isConstant()
                    || opcode == Opcode.CALL
                    || (opcode.immediate() == Immediate.ACCESS && !listing.isHot(position));
            numbers[position] = effect != null && mayDiffer && Family.hasRoomForSelector(effect)
                    ? columnKind(opcode, effect)
                    : instruction.id();
        }
        return new Shape(
                program.functionType(function.function()),
                IntArrayList.wrap(function.locals()),
                IntArrayList.wrap(numbers));
    }

    /** A negative number, the same for the instructions that can share a column. */
    private int columnKind(Opcode opcode, FunctionType effect) {
        return ~(effects.computeIfAbsent(effect, _ -> effects.size()) * Opcode.count() + opcode.ordinal());
    }

    /** An order that brings together the functions that start alike. */
    private static int compare(Decoded one, Decoded other) {
        int order = 0;
        for (int position = 0; order == 0 && position < one.instructions().size(); position++) {
            order = Integer.compare(
                    one.instructions().get(position).id(),
                    other.instructions().get(position).id());
        }
        return order;
    }

    /** A family grows while each newcomer pays for itself. The founder's own detour is paid for by them all. */
    private void formFamilies(List<Decoded> alike) {
        Family family = new Family(alike.getFirst());
        int saving = 0;
        for (Decoded newcomer : alike.subList(1, alike.size())) {
            Family larger = new Family(family, newcomer);
            int largerSaving = larger.isWithinLimits() ? saving(larger) : Integer.MIN_VALUE;
            if (largerSaving > (family.members.size() == 1 ? -detourSize(larger, 0) : saving)) {
                family = larger;
                saving = largerSaving;
            } else {
                mergeIfSmaller(family, saving);
                family = new Family(newcomer);
                saving = 0;
            }
        }
        mergeIfSmaller(family, saving);
    }

    private void mergeIfSmaller(Family family, int saving) {
        if (saving > 0) {
            BitSet bypassed = new BitSet();
            for (int member = 0; member < family.members.size(); member++) {
                bypassed.set(member, detourSize(family, member) < thunkSize(family, member));
            }
            merger.merge(family, bypassed);
        }
    }

    private int saving(Family family) {
        FunctionType signature = signature(family);
        int saving = -family.sharedSize(signature, prices);
        for (int member = 0; member < family.members.size(); member++) {
            saving += prices.ofFunction(signature, family.members.get(member).size()) - detourSize(family, member);
        }
        return saving;
    }

    /** The bytes that lead a member's callers to the merged function, by the shorter way. */
    private int detourSize(Family family, int member) {
        int function = family.members.get(member).function();
        boolean canGo = exposure.isCalledOnlyDirectly(function);
        long atCalls = canGo ? (long) prices.uses(function) * family.argumentSize(member) : Integer.MAX_VALUE;
        return (int) Math.min(atCalls, thunkSize(family, member));
    }

    private int thunkSize(Family family, int member) {
        FunctionType signature = signature(family);
        int forwarding = ByteSizes.LOCAL_ACCESS * signature.parameters().length + prices.ofCalls(1);
        return prices.ofFunction(signature, 2 + forwarding + family.argumentSize(member));
    }

    private FunctionType signature(Family family) {
        return program.functionType(family.members.getFirst().function());
    }
}
