package dev.sinter.x64.emit;

import static dev.sinter.x64.emit.Encoder.YMM_BYTES;
import static dev.sinter.x64.machine.Instruction.ADD_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.AND_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.CMP;
import static dev.sinter.x64.machine.Instruction.CMP_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.LEA;
import static dev.sinter.x64.machine.Instruction.MOV;
import static dev.sinter.x64.machine.Instruction.SUB;
import static dev.sinter.x64.machine.Instruction.SUB_IMMEDIATE;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.R8;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RCX;
import static dev.sinter.x64.machine.Registers.RDI;
import static dev.sinter.x64.machine.Registers.RDX;
import static dev.sinter.x64.machine.Registers.RSI;
import static dev.sinter.x64.machine.Registers.XMM0;

import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;

/**
 * {@link Routine#COPY} and {@link Routine#FILL}, with the target in rdi, the source or byte in rsi, and the count in
 * rdx. A count from n to 2n takes the first n bytes and the last n, with no loop. Longer runs take their two ends in
 * that way too, and what lies between in aligned strides. A copy loads all of a step before it stores any, so the
 * ranges may overlap.
 */
final class BulkRoutines {
    private static final int STRIDE = 128;

    /** From this count on, {@code rep stosb} makes up for its slow start. */
    private static final int LONG_FILL = 4096;

    // The first of the registers that hold the start of a copy, its end, and a stride.
    private static final int HEAD = 0;
    private static final int TAIL = 4;
    private static final int MIDDLE = 8;

    private final Assembler assembler;
    private final Encoder encoder;
    private boolean isCopy;

    BulkRoutines(Assembler assembler) {
        this.assembler = assembler;
        this.encoder = assembler.encoder();
    }

    void copy() {
        isCopy = true;
        shortRuns();
        int backwards = assembler.newLabel();
        loadEnds(STRIDE);
        encoder.encode(MOV, 8, RAX, RDI);
        encoder.encode(SUB, 8, RAX, RSI);
        encoder.encode(CMP, 8, RAX, RDX);
        assembler.jump(Condition.B, backwards);
        strideForwards();
        storeEndsAndReturn(STRIDE);
        assembler.bind(backwards);
        strideBackwards();
        storeEndsAndReturn(STRIDE);
    }

    void fill() {
        encoder.encode(Instruction.VMOVD_IN, 4, XMM0, RSI);
        encoder.encode(Instruction.VPBROADCASTB, 16, XMM0, XMM0);
        encoder.encode(Instruction.VMOVD_OUT, 8, XMM0, RAX);
        shortRuns();
        int longRun = assembler.newLabel();
        encoder.encodeImmediate(CMP_IMMEDIATE, 8, RDX, LONG_FILL);
        assembler.jump(Condition.AE, longRun);
        loadEnds(STRIDE);
        strideForwards();
        storeEndsAndReturn(STRIDE);
        assembler.bind(longRun);
        encoder.encode(MOV, 8, RCX, RDX);
        encoder.encodeBare(Encodings.REP_STOSB, 1);
        encoder.encodeBare(Encodings.RET, 8);
    }

    /** Serves the counts up to two strides, and goes on for the others. */
    private void shortRuns() {
        int above = assembler.newLabel();
        encoder.encodeImmediate(CMP_IMMEDIATE, 8, RDX, 32);
        assembler.jump(Condition.A, above);
        for (int half = 16; half > 0; half /= 2) {
            serveUnless(Condition.B, half, half);
        }
        encoder.encodeBare(Encodings.RET, 8);
        assembler.bind(above);
        for (int half = 32; half <= STRIDE; half *= 2) {
            serveUnless(Condition.A, 2 * half, half);
        }
    }

    private void serveUnless(Condition condition, int count, int half) {
        int next = assembler.newLabel();
        encoder.encodeImmediate(CMP_IMMEDIATE, 8, RDX, count);
        assembler.jump(condition, next);
        loadEnds(half);
        storeEndsAndReturn(half);
        assembler.bind(next);
    }

    // In both directions rcx is the offset of a stride, whose place in the target is aligned.

    private void strideForwards() {
        encoder.encode(LEA, 8, RCX, Operand.at(RDI, STRIDE));
        alignOffset();
        encoder.encode(LEA, 8, R8, Operand.at(RDX, -STRIDE));
        int loop = startStride();
        encoder.encodeImmediate(SUB_IMMEDIATE, 8, RCX, -STRIDE);
        encoder.encode(CMP, 8, RCX, R8);
        assembler.jump(Condition.B, loop);
    }

    private void strideBackwards() {
        encoder.encode(LEA, 8, RCX, Operand.at(RDI, RDX, 0, YMM_BYTES - 1 - 2 * STRIDE));
        alignOffset();
        int loop = startStride();
        encoder.encodeImmediate(ADD_IMMEDIATE, 8, RCX, -STRIDE);
        encoder.encode(Instruction.TEST, 8, RCX, RCX);
        assembler.jump(Condition.G, loop);
    }

    private void alignOffset() {
        encoder.encodeImmediate(AND_IMMEDIATE, 8, RCX, -YMM_BYTES);
        encoder.encode(SUB, 8, RCX, RDI);
    }

    private int startStride() {
        int loop = assembler.newLabel();
        assembler.bind(loop);
        if (isCopy) {
            load(MIDDLE, RCX, 0, STRIDE);
        }
        store(MIDDLE, RCX, 0, STRIDE);
        return loop;
    }

    private void loadEnds(int bytes) {
        if (isCopy) {
            load(HEAD, NONE, 0, bytes);
            load(TAIL, RDX, -bytes, bytes);
        } else if (bytes >= YMM_BYTES) {
            encoder.encode(Instruction.VPBROADCASTB, YMM_BYTES, XMM0, XMM0);
        }
    }

    private void storeEndsAndReturn(int bytes) {
        store(HEAD, NONE, 0, bytes);
        store(TAIL, RDX, -bytes, bytes);
        if (bytes >= YMM_BYTES) {
            encoder.encodeBare(Encodings.VZEROUPPER, 16);
        }
        encoder.encodeBare(Encodings.RET, 8);
    }

    private void load(int first, int index, int offset, int bytes) {
        int width = Math.min(bytes, YMM_BYTES);
        Instruction instruction = switch (width) {
            case 1 -> Instruction.MOVZX_BYTE;
            case 2 -> Instruction.MOVZX_WORD;
            case 4, 8 -> MOV;
            default -> Instruction.VMOVUPS;
        };
        for (int piece = 0; piece < bytes / width; piece++) {
            long address = Operand.at(RSI, index, 0, offset + piece * width);
            encoder.encode(instruction, width, register(first + piece, width), address);
        }
    }

    private void store(int first, int index, int offset, int bytes) {
        int width = Math.min(bytes, YMM_BYTES);
        Instruction instruction = width <= 8 ? Instruction.MOV_STORE : Instruction.VMOVUPS_STORE;
        for (int piece = 0; piece < bytes / width; piece++) {
            long address = Operand.at(RDI, index, 0, offset + piece * width);
            encoder.encode(instruction, width, register(isCopy ? first + piece : HEAD, width), address);
        }
    }

    private static int register(int number, int width) {
        return width > 8 ? XMM0 + number : number == HEAD ? RAX : RCX;
    }
}
