package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Instruction.ADD;
import static dev.sinter.x64.machine.Instruction.ADD_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.CMP;
import static dev.sinter.x64.machine.Instruction.CMP_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.MOV;
import static dev.sinter.x64.machine.Instruction.MOV_STORE;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RCX;
import static dev.sinter.x64.machine.Registers.RDX;
import static dev.sinter.x64.machine.Registers.RSI;
import static dev.sinter.x64.machine.Registers.RSP;

import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.abi.StoreRecord;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.List;

/** {@link Routine#PROBE}. While the thread's log has room and nobody else listens, an event stays in compiled code. */
final class ProbeRoutine {
    private static final int OWN = Registers.bit(RAX) | Registers.bit(RCX) | Registers.bit(RDX) | Registers.bit(RSI);
    private static final long WORD = Operand.at(RSP, Long.BYTES * (Integer.bitCount(OWN) + 1));

    private ProbeRoutine() {}

    static void write(Assembler assembler) {
        Encoder encoder = assembler.encoder();
        int toHost = assembler.newLabel();
        int done = assembler.newLabel();
        assembler.pushAll(OWN);
        int frameSize = assembler.frameSize();
        encoder.encodeImmediate(CMP_IMMEDIATE, 8, Operand.at(MachineFunction.RECORD, InstrumentRecord.HANDLER), 0);
        assembler.jump(Condition.NE, toHost);
        encoder.encode(MOV, 8, RCX, Operand.at(Registers.INSTANCE, Context.STORE));
        encoder.encode(MOV, 8, RCX, Operand.at(RCX, StoreRecord.LOG));
        encoder.encode(MOV, 8, RSI, Operand.at(RCX, EventKind.LOG_CURSOR));
        encoder.encode(CMP, 8, RSI, Operand.at(RCX, EventKind.LOG_END));
        assembler.jump(Condition.AE, toHost);

        encoder.encodeBare(Encodings.RDTSC, 4);
        encoder.encode(MOV_STORE, 4, RAX, Operand.at(RSI, 0));
        encoder.encode(MOV_STORE, 4, RDX, Operand.at(RSI, Integer.BYTES));
        encoder.encode(MOV, 4, RAX, WORD);
        encoder.encode(ADD, 4, RAX, Operand.at(MachineFunction.RECORD, InstrumentRecord.FIRST_WORD));
        encoder.encode(MOV_STORE, 4, RAX, Operand.at(RSI, Long.BYTES));
        // The cursor moves last, so another thread that writes the log out sees only whole events.
        encoder.encodeImmediate(ADD_IMMEDIATE, 8, RSI, EventKind.BYTES);
        encoder.encode(MOV_STORE, 8, RSI, Operand.at(RCX, EventKind.LOG_CURSOR));
        assembler.bind(done);
        assembler.popAll(OWN);
        encoder.encodeBare(Encodings.RET_AND_POP, 4);
        encoder.out().u8(Long.BYTES);
        encoder.out().u8(0);

        assembler.bind(toHost);
        assembler.setFrameSize(frameSize);
        encoder.encode(MOV, 4, RAX, WORD);
        Insertion call = new Insertion.Call(InsertedCall.PROBE, List.of(new Argument.InRegister(RAX)));
        long others = LiveRegisters.VOLATILE & ~LiveRegisters.FLAGS & ~LiveRegisters.of(OWN);
        new InsertionWriter(assembler, 0).write(List.of(call), others);
        assembler.jump(done);
    }
}
