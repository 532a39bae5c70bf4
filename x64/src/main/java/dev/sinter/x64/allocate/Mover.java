package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes moves between <em>places</em>, which are physical registers and stack slots. Moves that are added together
 * take effect at once. None changes the flags.
 */
final class Mover {
    private record Move(int target, int source, RegisterClass registerClass) {}

    private record Recomputation(int target, int recipe, RegisterClass registerClass) {}

    private final MachineFunction input;
    private final Output output;

    /** A slot beyond the webs' own, for breaking cycles. */
    private final int spare;

    private boolean usesSpare;

    private final List<Move> moves = new ArrayList<>();
    private final List<Recomputation> recomputations = new ArrayList<>();

    // By place: how many waiting moves read it, and the one that writes it.
    private final int[] readers;
    private final @Nullable Move[] writers;

    Mover(MachineFunction input, Output output, int spillBytes) {
        this.input = input;
        this.output = output;
        this.spare = slotPlace(spillBytes);
        this.readers = new int[spare];
        this.writers = new Move[spare];
    }

    static int slotPlace(int offset) {
        return Registers.FIRST_VIRTUAL + offset / Long.BYTES;
    }

    static boolean isSlot(int place) {
        return place >= Registers.FIRST_VIRTUAL;
    }

    /** Makes a slot the memory operand of an instruction. */
    void address(int at, int slot) {
        output.code().setAddress(at, Registers.RSP, NONE, 0, offset(slot));
    }

    private static int offset(int slot) {
        return (slot - Registers.FIRST_VIRTUAL) * Long.BYTES;
    }

    int spillBytes() {
        return offset(spare) + (usesSpare ? RegisterClass.VECTOR.bytes() : 0);
    }

    void add(int target, int source, RegisterClass registerClass) {
        if (target != source) {
            Move move = new Move(target, source, registerClass);
            moves.add(move);
            readers[source]++;
            writers[target] = move;
        }
    }

    void addRecomputation(int target, int recipe, RegisterClass registerClass) {
        recomputations.add(new Recomputation(target, recipe, registerClass));
    }

    /** Writes all that was added. A move waits for those that read its target, and what still waits then is cycles. */
    void flush() {
        if (moves.isEmpty() && recomputations.isEmpty()) {
            return;
        }
        for (Move move : moves) {
            writeChain(move.target);
        }
        for (Move move : moves) {
            if (writers[move.target] != null) {
                writeCycle(move);
            }
        }
        for (Recomputation recomputation : recomputations) {
            recompute(recomputation.target, recomputation.recipe, recomputation.registerClass);
        }
        moves.clear();
        recomputations.clear();
    }

    private void writeChain(int start) {
        for (Move move = writers[start]; move != null && readers[move.target] == 0; move = writers[move.source]) {
            move(move.target, move.source, move.registerClass);
            retire(move);
        }
    }

    private void retire(Move move) {
        writers[move.target] = null;
        readers[move.source]--;
    }

    private void writeCycle(Move first) {
        List<Move> cycle = new ArrayList<>();
        boolean hasSlot = false;
        for (Move move = first; move != null; move = writers[move.source]) {
            cycle.add(move);
            retire(move);
            hasSlot |= isSlot(move.target);
        }
        Move last = cycle.removeLast();
        if (!hasSlot && first.registerClass == RegisterClass.INTEGER) {
            for (Move move : cycle) {
                output.add(Instruction.XCHG, move.target, move.target, move.source);
            }
            return;
        }
        usesSpare |= hasSlot;
        int saved = hasSlot ? spare : Registers.SCRATCH;
        move(saved, last.source, last.registerClass);
        for (Move move : cycle) {
            move(move.target, move.source, move.registerClass);
        }
        move(last.target, saved, last.registerClass);
    }

    /** Writes one move now. */
    void move(int target, int source, RegisterClass registerClass) {
        if (target == source) {
            return;
        }
        if (isSlot(target) && isSlot(source)) {
            RegisterClass carrier = registerClass == RegisterClass.INTEGER ? RegisterClass.FLOAT : registerClass;
            move(Registers.SCRATCH, source, carrier);
            move(target, Registers.SCRATCH, carrier);
        } else if (isSlot(target)) {
            address(output.add(store(registerClass), NONE, source, NONE), target);
        } else if (isSlot(source)) {
            address(output.add(load(registerClass), target, NONE, NONE), source);
        } else {
            output.add(Instruction.COPY, target, source, NONE);
        }
    }

    /** Writes one recomputation now. */
    void recompute(int target, int recipe, RegisterClass registerClass) {
        if (!isSlot(target)) {
            output.setResult(output.addFromInput(recipe), target);
        } else if (registerClass == RegisterClass.INTEGER) {
            int at = output.addInPlaceOf(recipe, Instruction.MOV_STORE_IMMEDIATE, Long.BYTES);
            output.code().setImmediate(at, input.immediate(recipe));
            address(at, target);
        } else {
            recompute(Registers.SCRATCH, recipe, registerClass);
            move(target, Registers.SCRATCH, registerClass);
        }
    }

    private static Instruction load(RegisterClass registerClass) {
        return switch (registerClass) {
            case INTEGER -> Instruction.MOV;
            case FLOAT -> Instruction.VMOVSD;
            case VECTOR -> Instruction.VMOVUPS;
        };
    }

    private static Instruction store(RegisterClass registerClass) {
        return switch (registerClass) {
            case INTEGER -> Instruction.MOV_STORE;
            case FLOAT -> Instruction.VMOVSD_STORE;
            case VECTOR -> Instruction.VMOVUPS_STORE;
        };
    }
}
