package dev.sinter.opt.share;

import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;

/** The instructions of some functions in one row, where a position names each, with their block structure. */
final class Listing {
    static final int NONE = -1;

    final List<Decoded> functions;
    final Instruction[] at;

    /** For a block's opener its {@code end}, and the reverse; for a branch, the opener of its outermost target. */
    private final int[] partners;

    private final int[] bytesBefore;
    private final int[] starts;
    private final BitSet hot = new BitSet();

    Listing(List<Decoded> functions) {
        this.functions = functions;
        starts = new int[functions.size() + 1];
        for (int i = 0; i < functions.size(); i++) {
            starts[i + 1] = starts[i] + functions.get(i).instructions().size();
        }
        at = new Instruction[starts[functions.size()]];
        partners = new int[at.length];
        bytesBefore = new int[at.length + 1];
        int position = 0;
        for (Decoded function : functions) {
            for (Instruction instruction : function.instructions()) {
                bytesBefore[position + 1] = bytesBefore[position] + instruction.size();
                at[position++] = instruction;
            }
        }
        findPartners();
        heatCallees();
    }

    private void findPartners() {
        IntArrayList openers = new IntArrayList();
        int lastLoop = NONE;
        for (int position = 0; position < at.length; position++) {
            Instruction instruction = at[position];
            switch (instruction.opcode()) {
                case BLOCK, IF -> openers.add(position);
                case LOOP -> {
                    openers.add(position);
                    lastLoop = position;
                }
                case END -> {
                    int opener = openers.isEmpty() ? NONE : openers.popInt();
                    partners[position] = opener;
                    if (opener != NONE) {
                        partners[opener] = position;
                    }
                    if (opener != NONE && opener == lastLoop) {
                        hot.set(opener + 1, position);
                    }
                }
                case BR, BR_IF -> partners[position] = opener(openers, instruction.index());
                case BR_TABLE -> {
                    int outermost = 0;
                    for (int label : labels(position)) {
                        outermost = Math.max(outermost, label);
                    }
                    partners[position] = opener(openers, outermost);
                }
                default -> {}
            }
        }
    }

    private void heatCallees() {
        BitSet called = new BitSet();
        for (int position = hot.nextSetBit(0); position >= 0; position = hot.nextSetBit(position + 1)) {
            if (at[position].opcode() == Opcode.CALL) {
                called.set(at[position].index());
            }
        }
        for (int i = 0; i < functions.size(); i++) {
            if (called.get(functions.get(i).function())) {
                hot.set(starts[i], starts[i + 1]);
            }
        }
    }

    private static int opener(IntArrayList openers, int label) {
        return label < openers.size() ? openers.peekInt(label) : NONE;
    }

    /** The labels of a {@code br_table}. */
    int[] labels(int position) {
        InstructionReader in = new InstructionReader(at[position].code());
        in.next();
        return in.list().toIntArray();
    }

    /** {@link #NONE} stands for the opener of the function itself. */
    int partner(int position) {
        return partners[position];
    }

    /** Where a branch to the block with this opener continues. */
    int landing(int opener) {
        return at[opener].opcode() == Opcode.LOOP ? opener : partners[opener];
    }

    /** Whether a branch to the block with this opener carries nothing. */
    boolean hasBareLabel(int opener) {
        FunctionType type = opener == NONE ? null : at[opener].effect();
        return type != null && (at[opener].opcode() == Opcode.LOOP ? type.parameters() : type.results()).length == 0;
    }

    int bytes(int start, int end) {
        return bytesBefore[end] - bytesBefore[start];
    }

    /** Where this member of {@link #functions} starts, and so the one before it ends. */
    int start(int member) {
        return starts[member];
    }

    /** Whether an instruction is in an innermost loop, or in a function that such a loop calls. */
    boolean isHot(int position) {
        return hot.get(position);
    }
}
