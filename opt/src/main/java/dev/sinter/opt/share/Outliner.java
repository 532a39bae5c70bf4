package dev.sinter.opt.share;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Compilation;
import java.util.ArrayList;
import java.util.List;

/** Turns repeated stretches of code into calls of new functions. Each round also sees the functions of those before. */
public final class Outliner {
    /** A program with more bytes of code is outlined in parts of this size, which bounds the memory. */
    private static final int PART_SIZE = 1 << 22;

    private Outliner() {}

    public static void run(Compilation compilation) {
        // An outlined prologue moves the stack pointer for its caller, which a later round must not rule out.
        compilation.program().conventions().remove(Convention.PRIVATE_STACK_FRAME);
        round(compilation, Keys.Constants.MAY_DIFFER);
        if (round(compilation, Keys.Constants.EQUAL)) {
            round(compilation, Keys.Constants.EQUAL);
        }
    }

    /** Tells whether it outlined anything. */
    private static boolean round(Compilation compilation, Keys.Constants constants) {
        Program program = compilation.program();
        Prices prices = new Prices(compilation);
        Carriers carriers = new Carriers(program);
        int count = program.functions().size();
        for (int function = 0; function < count; ) {
            Vocabulary vocabulary = new Vocabulary(program, prices);
            List<Decoded> part = new ArrayList<>();
            for (int size = 0; function < count && size < PART_SIZE; function++) {
                Decoded decoded = vocabulary.decode(function);
                if (decoded != null) {
                    part.add(decoded);
                    size += decoded.size();
                }
            }
            LocalFlow flow = new LocalFlow(new Listing(part));
            new Selection(program, prices, carriers, flow).outline(RepeatFinder.find(flow, constants));
        }
        return program.functions().size() > count;
    }
}
