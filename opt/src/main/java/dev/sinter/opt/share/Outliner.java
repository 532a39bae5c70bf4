package dev.sinter.opt.share;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/** Turns repeated stretches of code into calls of new functions. Each round also sees the functions of those before. */
public final class Outliner {
    /** A program with more bytes of code is outlined in parts of at most this size, which bounds the memory. */
    private static final int PART_SIZE = 1 << 22;

    /** How many parts are searched at once, at most. */
    private static final int MAX_THREADS = 4;

    private record Search(LocalFlow flow, List<Repeat> repeats) {}

    private Outliner() {}

    public static void run(Compilation compilation) {
        // An outlined prologue moves the stack pointer for its caller, which a later round must not rule out.
        compilation.program().conventions().remove(Convention.PRIVATE_STACK_FRAME);
        round(compilation, Keys.Constants.MAY_DIFFER);
        boolean isLarge = cut(compilation.program()).size() > 2;
        if (round(compilation, Keys.Constants.EQUAL) && !isLarge) {
            round(compilation, Keys.Constants.EQUAL);
        }
    }

    /** Tells whether it outlined anything. */
    private static boolean round(Compilation compilation, Keys.Constants constants) {
        Program program = compilation.program();

        Prices prices = new Prices(compilation);
        Carriers carriers = new Carriers(program);
        int count = program.functions().size();
        IntArrayList cuts = cut(program);
        int threads = Math.min(compilation.threads(), MAX_THREADS);
        for (int done = 0; done < cuts.size() - 1; done += threads) {
            IntList batch = cuts.subList(done, Math.min(cuts.size(), done + threads + 1));
            Search[] searches = new Search[batch.size() - 1];
            Workers.forEach(
                    searches.length,
                    threads,
                    i -> searches[i] =
                            search(new Vocabulary(program, prices), batch.getInt(i), batch.getInt(i + 1), constants));
            for (Search search : searches) {
                new Selection(program, prices, carriers, search.flow).outline(search.repeats);
            }
        }
        return program.functions().size() > count;
    }

    /** The first function of each part, and then the number of all. Several parts come in pairs, to share out evenly. */
    private static IntArrayList cut(Program program) {
        long[] ends = new long[program.functions().size()];
        long total = 0;
        for (int function = 0; function < ends.length; function++) {
            Code code = program.functions().get(function).code();
            total += code == null ? 0 : code.bytes().length();
            ends[function] = total;
        }
        long parts = total <= PART_SIZE ? 1 : 2 * Math.ceilDiv(total, 2L * PART_SIZE);
        IntArrayList cuts = IntArrayList.of(0);
        for (int function = 1; function < ends.length && cuts.size() < parts; function++) {
            if (ends[function - 1] >= total * cuts.size() / parts) {
                cuts.add(function);
            }
        }
        cuts.add(ends.length);
        return cuts;
    }

    private static Search search(Vocabulary vocabulary, int start, int end, Keys.Constants constants) {
        LocalFlow flow = new LocalFlow(new Listing(vocabulary.decode(start, end)));
        return new Search(flow, RepeatFinder.find(flow, constants));
    }
}
