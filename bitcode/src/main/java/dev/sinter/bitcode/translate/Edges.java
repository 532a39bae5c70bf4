package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps LLVM's blocks to the body's, and its phis to their parameters and arguments. */
final class Edges {
    private final Emitter emit;
    private final Terms terms;

    // By LLVM's block.
    private final int[] blocks;
    private final List<List<Instruction>> phis = new ArrayList<>();

    /** By a predecessor and its successor, what each of the latter's phis takes. */
    private final Long2ObjectOpenHashMap<@Nullable Value[]> incoming = new Long2ObjectOpenHashMap<>();

    private int current;

    /** The blocks keep LLVM's order, which suggests their order in the output. */
    Edges(Emitter emit, Terms terms, Procedure procedure, Usage usage) {
        this.emit = emit;
        this.terms = terms;
        this.blocks = new int[procedure.blocks().size()];
        int entry = emit.block();
        for (int block = 0; block < blocks.length; block++) {
            List<Instruction> own = new ArrayList<>();
            phis.add(own);
            if (usage.isLive(procedure.terminator(block))) {
                blocks[block] = block == 0 ? entry : emit.body().addBlock();
                emit.moveTo(blocks[block]);
                for (Instruction instruction : procedure.blocks().get(block)) {
                    if (instruction.op == Op.PHI && usage.isLive(instruction)) {
                        own.add(instruction);
                    }
                }
                declare(own, block);
            }
        }
        emit.moveTo(entry);
    }

    private void declare(List<Instruction> own, int block) {
        for (int position = 0; position < own.size(); position++) {
            Instruction phi = own.get(position);
            if (phi.operands.length != own.getFirst().operands.length) {
                throw incompletePhi();
            }
            int[] parts = emit.target().parts(phi.type).clone();
            Arrays.setAll(parts, i -> emit.body().addParameter(blocks[block], parts[i]));
            terms.define(phi, new Term(phi.type, parts));
            for (int i = 0; i < phi.operands.length; i++) {
                long edge = key(phi.indices[i], block);
                @Nullable
                Value[] values =
                        position == 0 ? incoming.computeIfAbsent(edge, _ -> new Value[own.size()]) : incoming.get(edge);
                if (values == null) {
                    throw incompletePhi();
                }
                values[position] = phi.operands[i];
            }
        }
    }

    private static long key(int from, int to) {
        return (long) from << Integer.SIZE | to;
    }

    void enter(int block) {
        current = block;
        emit.moveTo(blocks[block]);
    }

    /** The way from the block at hand to one of its successors. Any constants for it are computed now. */
    Emitter.Exit to(int successor) {
        return between(current, successor);
    }

    boolean hasPhis(int block) {
        return !phis.get(block).isEmpty();
    }

    /** The same, for an exception that gets there by way of another block. */
    Emitter.Exit between(int predecessor, int successor) {
        if (!hasPhis(successor)) {
            return new Emitter.Exit(blocks[successor]);
        }
        @Nullable Value[] values = incoming.get(key(predecessor, successor));
        IntArrayList arguments = new IntArrayList();
        for (int i = 0; i < phis.get(successor).size(); i++) {
            Value value = values == null ? null : values[i];
            if (value == null) {
                throw incompletePhi();
            }
            arguments.addElements(arguments.size(), terms.of(value).parts());
        }
        return new Emitter.Exit(blocks[successor], arguments.toIntArray());
    }

    private static Refusal incompletePhi() {
        return Refusal.malformed("a phi has no value for one of its predecessors");
    }
}
