package dev.sinter.codec.lift;

import dev.sinter.wasm.code.InstructionReader;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * The blocks whose terminators may throw, and may need edges to handlers that the code has not reached yet. They are
 * grouped by the tag of their latest handler, which hides the next one if that has the same tag.
 */
final class ThrowSites {
    /** The key of the blocks that have no handler so far. */
    private static final int UNHANDLED = -2;

    private final Int2ObjectLinkedOpenHashMap<IntArrayList> byLatestTag = new Int2ObjectLinkedOpenHashMap<>(2);

    void add(int block) {
        add(UNHANDLED, IntArrayList.of(block));
    }

    /** Takes over what an inner construct has not caught. */
    void addAll(ThrowSites inner) {
        for (Int2ObjectMap.Entry<IntArrayList> group : inner.byLatestTag.int2ObjectEntrySet()) {
            add(group.getIntKey(), group.getValue());
        }
    }

    private void add(int tag, IntArrayList blocks) {
        IntArrayList known = byLatestTag.get(tag);
        if (known != null && known.size() >= blocks.size()) {
            known.addAll(blocks);
            return;
        }
        byLatestTag.put(tag, blocks);
        if (known != null) {
            blocks.addAll(known);
        }
    }

    /** The blocks that need an edge to the next handler. It takes this tag, or all with {@link InstructionReader#ABSENT}. */
    int[] offerTo(int tag) {
        IntArrayList hidden = byLatestTag.remove(tag);
        IntArrayList offered = new IntArrayList();
        for (IntArrayList group : byLatestTag.values()) {
            offered.addAll(group);
        }
        byLatestTag.clear();
        int[] blocks = offered.toIntArray();
        if (tag != InstructionReader.ABSENT) {
            add(tag, hidden == null ? new IntArrayList() : hidden);
            add(tag, offered);
        }
        return blocks;
    }
}
