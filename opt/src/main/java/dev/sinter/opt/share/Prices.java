package dev.sinter.opt.share;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.HashSet;
import java.util.Set;

/**
 * What calls and new functions cost in bytes.
 *
 * <p>Indices are ordered later, so that the 128 busiest functions take one byte and the busiest 16,384 at most two. A
 * new function either takes a further byte at each of its calls, or ousts the least busy of such a group, whose calls
 * then take it. It costs the lesser of the two.
 */
final class Prices {
    private static final int[] GROUP_SIZES = {1 << 7, 1 << 14};

    private final BodyCodec codec;
    private final int[] uses;
    private final Set<FunctionType> types = new HashSet<>();

    /** For each group, the use counts of its members. An empty place counts as no use. */
    private final IntHeapPriorityQueue[] groups = new IntHeapPriorityQueue[GROUP_SIZES.length];

    /** For each group, the uses of its least busy member before any function was added. */
    private final int[] firstThresholds = new int[GROUP_SIZES.length];

    Prices(Compilation compilation) {
        Program program = compilation.program();
        codec = compilation.codecs().get();
        uses = countUses(program);
        for (int group = 0; group < groups.length; group++) {
            groups[group] = new IntHeapPriorityQueue(new int[GROUP_SIZES[group]]);
        }
        for (int count : uses) {
            rank(count);
        }
        for (int group = 0; group < groups.length; group++) {
            firstThresholds[group] = groups[group].firstInt();
        }
        for (DefinedType type : program.types()) {
            if (type.isPlain() && type.composite() instanceof FunctionType signature) {
                types.add(signature);
            }
        }
    }

    private static int[] countUses(Program program) {
        int[] uses = new int[program.functions().size()];
        for (Function function : program.functions()) {
            Code code = function.code();
            Relocations relocations = code == null ? Relocations.NONE : code.relocations();
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i) == RelocationType.FUNCTION_INDEX_LEB) {
                    uses[relocations.target(i)]++;
                }
            }
        }
        return uses;
    }

    /** How many instructions named a function when these prices were made. */
    int uses(int function) {
        return uses[function];
    }

    int of(Code code) {
        return codec.size(code);
    }

    /** One call of a function that the program had when these prices were made. Additions do not change it. */
    int ofCall(int function) {
        int size = 2;
        for (int threshold : firstThresholds) {
            size += uses[function] < threshold ? 1 : 0;
        }
        return size;
    }

    /** All the calls of a new function. */
    int ofCalls(int count) {
        int size = 2 * count;
        for (IntHeapPriorityQueue group : groups) {
            size += Math.min(count, group.firstInt());
        }
        return size;
    }

    /** A new function: its entries in the function and code sections, and its type if that is new. */
    int ofFunction(FunctionType type, int bodySize) {
        int entry = 1 + ByteWriter.unsignedSize(bodySize) + bodySize;
        return types.contains(type) ? entry : entry + 3 + type.parameters().length + type.results().length;
    }

    /** Accounts for a function that has been added. */
    void add(FunctionType type, int calls) {
        types.add(type);
        rank(calls);
    }

    private void rank(int count) {
        for (IntHeapPriorityQueue group : groups) {
            if (count > group.firstInt()) {
                group.dequeueInt();
                group.enqueue(count);
            }
        }
    }
}
