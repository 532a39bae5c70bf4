package dev.sinter.opt.frame;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.memory.Addresses;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

/** Finds the sums that serve only as the addresses of accesses, which could take a part of them into their offsets. */
final class IndexedAccesses {
    private final int[] uses;
    private final Int2ObjectMap<IntArrayList> accesses = new Int2ObjectOpenHashMap<>();

    IndexedAccesses(Body body) {
        uses = Uses.count(body);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                if (Addresses.isAccessToFirstMemory(body, value) && Addresses.isSum(body, body.operand(value, 0))) {
                    accesses.computeIfAbsent(body.operand(value, 0), _ -> new IntArrayList())
                            .add(value);
                }
            }
        }
    }

    /** The accesses that are the value's only users, if it is such a sum; otherwise none. */
    IntList through(int value) {
        IntArrayList found = accesses.get(value);
        return found != null && found.size() == uses[value] ? found : IntList.of();
    }
}
