package dev.sinter.opt.prune;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;

/** What live code does with one table, and the functions that it is known to hold so far. */
final class TableUse {
    /** Whether the host or an instruction other than an indirect call can get at the entries or supply one. */
    boolean isOpen;

    final BitSet calledSignatures = new BitSet();

    /** By signature, the entries that nothing can call yet. */
    final Int2ObjectMap<IntArrayList> waiting = new Int2ObjectOpenHashMap<>();

    final IntArrayList entries = new IntArrayList();

    /** The active segments that fill it. */
    final IntArrayList segments = new IntArrayList();

    void await(int signature, int function) {
        IntArrayList functions = waiting.get(signature);
        if (functions == null) {
            functions = new IntArrayList();
            waiting.put(signature, functions);
        }
        functions.add(function);
    }
}
