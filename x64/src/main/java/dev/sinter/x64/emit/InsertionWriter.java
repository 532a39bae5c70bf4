package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Instruction.LEA;
import static dev.sinter.x64.machine.Instruction.MOV_STORE;
import static dev.sinter.x64.machine.Instruction.MOV_STORE_IMMEDIATE;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RDI;
import static dev.sinter.x64.machine.Registers.RSP;

import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.Service;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes inserted code so that the program cannot tell. What is live and would be overwritten waits on the stack, which
 * the frame sizes follow. A callee runs on the host's own stack, so that is aligned and deep whatever the frame here.
 */
final class InsertionWriter {
    private static final int VECTOR_BYTES = RegisterClass.VECTOR.bytes();

    /** The body of a sled, which is written after the function's blocks. */
    private record Detour(int label, int back, List<Insertion> body, long live, int frameSize, long location) {}

    private final Assembler assembler;
    private final Encoder encoder;
    private final long reserved;
    private final List<Detour> detours = new ArrayList<>();

    InsertionWriter(Assembler assembler, int savedRegisters) {
        this.assembler = assembler;
        this.encoder = assembler.encoder();
        this.reserved = LiveRegisters.reserved(savedRegisters);
    }

    /** A register that the program is done with may still be wanted by a later insertion. */
    void write(List<Insertion> insertions, long liveAfter) {
        long[] live = new long[insertions.size()];
        long wanted = liveAfter;
        for (int i = live.length - 1; i >= 0; i--) {
            live[i] = wanted;
            wanted |= insertions.get(i).reads();
        }
        for (int i = 0; i < live.length; i++) {
            switch (insertions.get(i)) {
                case Insertion.Call call -> call(call, live[i]);
                case Insertion.Code own -> run(own, live[i]);
                case Insertion.Sled sled -> sled(sled, live[i]);
                case Insertion.Event event -> raise(event);
            }
        }
    }

    void writeDetours() {
        for (Detour detour : detours) {
            assembler.bind(detour.label);
            assembler.setFrameSize(detour.frameSize);
            assembler.setLocation(detour.location);
            write(detour.body, detour.live);
            assembler.jump(detour.back);
        }
    }

    private void sled(Insertion.Sled sled, long live) {
        int label = assembler.newLabel();
        int back = assembler.addSled(label, sled.function());
        detours.add(new Detour(label, back, sled.body(), live, assembler.frameSize(), assembler.location()));
    }

    private void raise(Insertion.Event event) {
        encoder.encodeBare(Encodings.PUSH_IMMEDIATE, 4);
        encoder.out().fixed32(event.word());
        assembler.growFrame(Long.BYTES);
        encoder.encodeRelative(Encodings.CALL, Routine.PROBE.symbol());
        assembler.growFrame(-Long.BYTES);
    }

    // Calls.

    private void call(Insertion.Call call, long live) {
        long saved = live & LiveRegisters.VOLATILE;
        int requestBytes = field(call.arguments().size());
        int growth = save(saved, requestBytes);
        pass(call.arguments(), growth);
        encoder.encode(LEA, 8, RAX, Operand.at(MachineFunction.RECORD, 0));
        encoder.encode(MOV_STORE, 8, RAX, Operand.at(RSP, InsertedCall.RECORD));
        encoder.encodeImmediate(MOV_STORE_IMMEDIATE, 8, Operand.at(RSP, InsertedCall.TARGET), call.target());
        assembler.moveImmediate(RDI, Integer.toUnsignedLong(Service.INSERTED_CALL.request()));
        encoder.encodeRelative(Encodings.CALL, Routine.CALL_HOST.symbol());
        restore(saved, requestBytes);
    }

    private static int field(int argument) {
        return InsertedCall.ARGUMENTS + Long.BYTES * argument;
    }

    /** Registers go first, since the others pass through rax. All addresses are of one access, and so the same. */
    private void pass(List<Argument> arguments, int growth) {
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument.InRegister(int register)) {
                Instruction store = register < Registers.XMM0 ? MOV_STORE : Instruction.VMOVSD_STORE;
                encoder.encode(store, 8, register, Operand.at(RSP, field(i)));
            }
        }
        boolean hasAddress = false;
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument.Address(int base, int index, int scale, int displacement)) {
                if (!hasAddress) {
                    encoder.encode(LEA, 8, RAX, Operand.at(base, index, scale, displacement + shift(base, growth)));
                }
                hasAddress = true;
                encoder.encode(MOV_STORE, 8, RAX, Operand.at(RSP, field(i)));
            }
        }
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument.Constant(long bits)) {
                assembler.moveImmediate(RAX, bits);
                encoder.encode(MOV_STORE, 8, RAX, Operand.at(RSP, field(i)));
            }
        }
    }

    /** A spilled value lies further from rsp by as much as the frame has grown. */
    private static int shift(int base, int growth) {
        return base == RSP ? growth : 0;
    }

    // A pass's own instructions.

    private void run(Insertion.Code own, long live) {
        MachineFunction code = own.code();
        int[] places = placeScratch(code, live, reserved | own.reads());
        long written = 0;
        for (int at = 0; at < code.count(); at++) {
            written |= LiveRegisters.writes(code, at);
        }
        for (int place : places) {
            written |= LiveRegisters.bit(place);
        }
        int growth = save(written & live, 0);
        InstructionWriter writer = new InstructionWriter(placed(code, places, growth), assembler);
        for (int at = 0; at < code.count(); at++) {
            writer.write(at);
        }
        restore(written & live, 0);
    }

    /** Dead registers serve first, and then live ones are borrowed. */
    private static int[] placeScratch(MachineFunction code, long live, long barred) {
        int[] places = new int[code.registerCount() - Registers.FIRST_VIRTUAL];
        long taken = barred;
        for (int i = 0; i < places.length; i++) {
            long free = LiveRegisters.of(
                            code.registerClass(Registers.FIRST_VIRTUAL + i).registers())
                    & ~taken;
            places[i] = Long.numberOfTrailingZeros((free & ~live) != 0 ? free & ~live : free);
            taken |= LiveRegisters.bit(places[i]);
        }
        return places;
    }

    private static MachineFunction placed(MachineFunction code, int[] places, int growth) {
        MachineFunction placed = code.emptyCopy();
        for (int at = 0; at < code.count(); at++) {
            placed.addFrom(code, at);
            int base = code.operand(at, MachineFunction.BASE);
            int index = code.operand(at, MachineFunction.INDEX);
            placed.setAddress(at, base, index, code.scale(at), code.displacement(at) + shift(base, growth));
            for (int slot = 0; slot < MachineFunction.OPERANDS; slot++) {
                if (Registers.isVirtual(code.operand(at, slot))) {
                    placed.setOperand(at, slot, places[code.operand(at, slot) - Registers.FIRST_VIRTUAL]);
                }
            }
        }
        // It is never written. It tells the writer that the flags may be read afterwards.
        placed.add(Instruction.BRANCH, 0);
        return placed;
    }

    // The stack. None of this changes the flags.

    /** Leaves some room at the top of the stack, and returns by how much the frame has grown. */
    private int save(long registers, int room) {
        int before = assembler.frameSize();
        if ((registers & LiveRegisters.FLAGS) != 0) {
            encoder.encodeBare(Encodings.PUSH_FLAGS, 4);
            assembler.growFrame(Long.BYTES);
        }
        growFrame(room + bytesFor(registers));
        move(registers, room, MOV_STORE, Instruction.VMOVUPS_STORE);
        return assembler.frameSize() - before;
    }

    private void restore(long registers, int room) {
        move(registers, room, Instruction.MOV, Instruction.VMOVUPS);
        growFrame(-room - bytesFor(registers));
        if ((registers & LiveRegisters.FLAGS) != 0) {
            encoder.encodeBare(Encodings.POP_FLAGS, 4);
            assembler.growFrame(-Long.BYTES);
        }
    }

    private static int bytesFor(long registers) {
        int vectors = Integer.bitCount((int) registers >>> Registers.XMM0);
        return Long.BYTES * (Integer.bitCount((int) registers) - vectors) + VECTOR_BYTES * vectors;
    }

    private void move(long registers, int start, Instruction forIntegers, Instruction forVectors) {
        int offset = start;
        for (int rest = (int) registers; rest != 0; rest &= rest - 1) {
            int register = Integer.numberOfTrailingZeros(rest);
            int bytes = RegisterClass.ofPhysical(register).bytes();
            encoder.encode(bytes == Long.BYTES ? forIntegers : forVectors, bytes, register, Operand.at(RSP, offset));
            offset += bytes;
        }
    }

    private void growFrame(int bytes) {
        if (bytes != 0) {
            encoder.encode(LEA, 8, RSP, Operand.at(RSP, -bytes));
            assembler.growFrame(bytes);
        }
    }
}
