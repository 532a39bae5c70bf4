package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Instruction.CALL_INDIRECT;
import static dev.sinter.x64.machine.Instruction.MOV;
import static dev.sinter.x64.machine.Instruction.MOV_STORE;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RCX;
import static dev.sinter.x64.machine.Registers.RDI;
import static dev.sinter.x64.machine.Registers.RDX;
import static dev.sinter.x64.machine.Registers.RSI;
import static dev.sinter.x64.machine.Registers.RSP;

import dev.sinter.ir.eval.Trap;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.HostCall;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.abi.StoreRecord;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.Registers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The code that crosses between a host's stack and a store's. Each crossing saves the stack pointer that it overwrites
 * in the {@link StoreRecord}, and puts it back on every way out, so crossings nest to any depth.
 *
 * <p>Like a {@link Routine}, each piece has a negative symbol. After those come the unwinder, then a stub for each trap.
 */
final class Routines {
    private static final int UNWIND = -1 - Routine.values().length;
    private static final Trap.Kind[] TRAPS = Trap.Kind.values();

    /** The symbols run from -1 down to minus this. */
    static final int COUNT = -UNWIND + TRAPS.length;

    private static final int SAVED_FOR_C = Registers.CALLEE_SAVED | Registers.bit(Registers.INSTANCE);

    // The store is always in rcx.
    private static final long HOST = Operand.at(RCX, StoreRecord.HOST);
    private static final long STACK_POINTER = Operand.at(RCX, StoreRecord.STACK_POINTER);
    private static final long HOST_STACK_POINTER = Operand.at(RCX, StoreRecord.HOST_STACK_POINTER);

    /** A routine, whose bytes are the same for every image. */
    record Named(int symbol, String name, FunctionCode code) {}

    /** All but the catalogue. */
    static final List<Named> ALL = assembleAll();

    private final Assembler assembler = new Assembler(0);
    private final Encoder encoder = assembler.encoder();

    private Routines() {}

    /** The stub to call for a trap. */
    static int trapSymbol(int status) {
        return UNWIND - status;
    }

    private static List<Named> assembleAll() {
        List<Named> all = new ArrayList<>();
        for (int symbol = -1; symbol >= -COUNT; symbol--) {
            if (symbol != Routine.CATALOGUE.symbol()) {
                all.add(new Named(symbol, name(symbol), assemble(symbol)));
            }
        }
        return List.copyOf(all);
    }

    private static String name(int symbol) {
        String name = symbol > UNWIND
                ? Routine.values()[-1 - symbol].name()
                : symbol == UNWIND
                        ? "unwind"
                        : "trap_" + Status.kind(UNWIND - symbol).name();
        return "sinter_" + name.toLowerCase(Locale.ROOT);
    }

    private static FunctionCode assemble(int symbol) {
        Routines routines = new Routines();
        if (symbol < UNWIND) {
            routines.trap(UNWIND - symbol);
        } else if (symbol == UNWIND) {
            routines.unwind();
        } else {
            routines.write(Routine.values()[-1 - symbol]);
        }
        int saved = symbol == Routine.ENTER.symbol() || symbol == UNWIND
                ? SAVED_FOR_C
                : symbol == Routine.CALL_HOST.symbol() ? Registers.CALLEE_SAVED : 0;
        return routines.assembler.finish(symbol > UNWIND ? 16 : 1, saved, new long[0]);
    }

    private void write(Routine routine) {
        switch (routine) {
            case ENTER -> enter();
            case FAULT -> fault();
            case CALL_HOST -> callHost();
            case COPY -> new BulkRoutines(assembler).copy();
            case FILL -> new BulkRoutines(assembler).fill();
            case PROBE -> ProbeRoutine.write(assembler);
            case CATALOGUE -> throw new IllegalArgumentException("the catalogue is not code");
        }
    }

    /** Seven pushes leave the host's stack aligned, as its functions need it. */
    private void enter() {
        assembler.pushAll(SAVED_FOR_C);
        encoder.encode(MOV, 8, Registers.INSTANCE, RDI);
        loadStore();
        save(HOST_STACK_POINTER);
        switchStacks(HOST_STACK_POINTER, STACK_POINTER);
        encoder.encode(MOV, 8, RDI, RDX);
        encoder.encode(CALL_INDIRECT, 8, NONE, RSI);
        assembler.moveImmediate(RAX, Status.OK);
        loadStore();
        leave();
    }

    private void leave() {
        encoder.encode(MOV, 8, RSP, HOST_STACK_POINTER);
        assembler.setFrameSize(Long.BYTES * (Integer.bitCount(SAVED_FOR_C) + 1));
        restore(HOST_STACK_POINTER);
        assembler.popAll(SAVED_FOR_C);
        encoder.encodeBare(Encodings.RET, 8);
    }

    /** Its frame is a {@link HostCall}. The host preserves r15. */
    private void callHost() {
        assembler.pushAll(Registers.CALLEE_SAVED);
        loadStore();
        save(STACK_POINTER);
        switchStacks(STACK_POINTER, HOST_STACK_POINTER);
        encoder.encode(MOV, 4, RSI, RDI);
        encoder.encode(MOV, 8, RDI, Registers.INSTANCE);
        encoder.encode(CALL_INDIRECT, 8, NONE, HOST);
        loadStore();
        encoder.encode(MOV, 8, RSP, STACK_POINTER);
        assembler.setFrameSize(HostCall.RETURN_ADDRESS);
        restore(STACK_POINTER);
        assembler.popAll(Registers.CALLEE_SAVED);
        int failed = assembler.newLabel();
        encoder.encode(Instruction.TEST, 4, RAX, RAX);
        assembler.jump(Condition.NE, failed);
        encoder.encodeBare(Encodings.RET, 8);
        assembler.bind(failed);
        encoder.encodeRelative(Encodings.JMP, UNWIND);
    }

    /** Makes the faulting instruction look like a call that returns to its second byte. */
    private void fault() {
        assembler.setFrameSize(Spans.OUTERMOST);
        encoder.encodeImmediate(Instruction.ADD_IMMEDIATE, 8, RAX, 1);
        encoder.encodeInOpcode(Encodings.PUSH, 8, RAX);
        assembler.setFrameSize(0);
        trap(Status.of(Trap.Kind.MEMORY_BOUNDS));
    }

    private void trap(int status) {
        assembler.moveImmediate(RAX, status);
        encoder.encodeRelative(Encodings.JMP, UNWIND);
    }

    /** Notes where it was called from, and returns the status in eax from the latest {@link Routine#ENTER}. */
    private void unwind() {
        loadStore();
        encoder.encodeInOpcode(Encodings.POP, 8, RDX);
        assembler.setFrameSize(Spans.OUTERMOST);
        encoder.encodeImmediate(Instruction.SUB_IMMEDIATE, 8, RDX, 1);
        encoder.encode(MOV_STORE, 8, RDX, Operand.at(RCX, StoreRecord.TRAP_ADDRESS));
        encoder.encode(MOV_STORE, 8, RSP, Operand.at(RCX, StoreRecord.TRAP_STACK_POINTER));
        leave();
    }

    /** Whichever instance is running, it belongs to the store that was entered. */
    private void loadStore() {
        encoder.encode(MOV, 8, RCX, Operand.at(Registers.INSTANCE, Context.STORE));
    }

    private void save(long field) {
        encoder.encode(Encodings.PUSH_MEMORY, 8, NONE, field);
        assembler.growFrame(Long.BYTES);
    }

    private void restore(long field) {
        encoder.encode(Encodings.POP_MEMORY, 8, NONE, field);
        assembler.growFrame(-Long.BYTES);
    }

    private void switchStacks(long from, long to) {
        encoder.encode(MOV_STORE, 8, RSP, from);
        encoder.encode(MOV, 8, RSP, to);
        assembler.setFrameSize(Spans.OUTERMOST);
    }
}
