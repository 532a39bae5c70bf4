package dev.sinter.x64.emit;

import dev.sinter.wasm.code.Provenance;
import dev.sinter.x64.image.Instruments.Sled;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Gathers one function: instructions, the labels and jumps between them, and the frame and location of each. */
final class Assembler {
    private final Encoder encoder = new Encoder();
    private final Gaps gaps = new Gaps(encoder.out());
    private final IntArrayList spans = new IntArrayList();
    private final List<int[]> tables = new ArrayList<>();
    private final IntArrayList sleds = new IntArrayList(0);
    private final IntArrayList landings = new IntArrayList(0);
    private int frameSize;
    private long location = Provenance.UNKNOWN;

    /** Starts with the labels below a count, none of them bound. */
    Assembler(int labelCount) {
        for (int label = 0; label < labelCount; label++) {
            newLabel();
        }
        startSpan();
    }

    Encoder encoder() {
        return encoder;
    }

    // Control flow.

    int newLabel() {
        return gaps.newLabel();
    }

    void bind(int label) {
        gaps.bind(label);
    }

    void jump(int label) {
        gaps.addJump(Gaps.ALWAYS, label);
    }

    void jump(Condition condition, int label) {
        switch (condition) {
            case NE_OR_P -> {
                jump(Condition.NE, label);
                jump(Condition.P, label);
            }
            case E_AND_NP -> {
                int unordered = newLabel();
                jump(Condition.P, unordered);
                jump(Condition.E, label);
                bind(unordered);
            }
            default -> gaps.addJump(condition.ordinal(), label);
        }
    }

    /** Asks that the code from here to a label cover few cache lines. */
    void alignLoop(int end) {
        gaps.addPadding(end);
    }

    /** Returns the operand for a table of the distances from itself to some labels. */
    long addTable(int[] labels) {
        tables.add(labels);
        return Operand.at(Operand.TABLE, tables.size() - 1);
    }

    /** Writes a sled that is switched off, and returns the label after it. */
    int addSled(int detour, int function) {
        for (int i = 0; i < Sled.BYTES; i++) {
            encoder.out().u8((int) (Sled.OFF >> (Byte.SIZE * i)));
        }
        int end = newLabel();
        bind(end);
        sleds.addElements(sleds.size(), new int[] {end, detour, function});
        return end;
    }

    /** Says where an exception from the call that has just been written goes on. */
    void addLanding(int label) {
        int returned = newLabel();
        bind(returned);
        landings.add(returned);
        landings.add(label);
    }

    // Moves.

    /** Keeps the flags. */
    void moveImmediate(int register, long value) {
        if (value >>> Integer.SIZE == 0) {
            encoder.encodeInOpcode(Encodings.MOV_IMMEDIATE, 4, register);
            encoder.out().fixed32((int) value);
        } else if (value == (int) value) {
            encoder.encodeImmediate(Instruction.MOV_STORE_IMMEDIATE, 8, register, value);
        } else {
            encoder.encodeInOpcode(Encodings.MOV_IMMEDIATE, 8, register);
            encoder.out().fixed64(value);
        }
    }

    // The stack. What is set here holds for the instructions that follow.

    void pushAll(int registers) {
        for (int rest = registers; rest != 0; rest &= rest - 1) {
            encoder.encodeInOpcode(Encodings.PUSH, 8, Integer.numberOfTrailingZeros(rest));
            growFrame(Long.BYTES);
        }
    }

    void popAll(int registers) {
        for (int rest = registers; rest != 0; rest ^= Integer.highestOneBit(rest)) {
            encoder.encodeInOpcode(Encodings.POP, 8, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(rest));
            growFrame(-Long.BYTES);
        }
    }

    int frameSize() {
        return frameSize;
    }

    long location() {
        return location;
    }

    void growFrame(int bytes) {
        setFrameSize(frameSize + bytes);
    }

    void setFrameSize(int bytes) {
        if (bytes != frameSize) {
            frameSize = bytes;
            startSpan();
        }
    }

    void setLocation(long location) {
        if (location != this.location) {
            this.location = location;
            startSpan();
        }
    }

    private void startSpan() {
        dropEmptySpan();
        spans.add(encoder.out().size());
        spans.add(frameSize);
        spans.add(Provenance.call(location));
        spans.add(Provenance.position(location));
    }

    private void dropEmptySpan() {
        int last = spans.size() - FunctionCode.SPAN_ROW;
        if (last >= 0 && spans.getInt(last) == encoder.out().size()) {
            spans.size(last);
        }
    }

    FunctionCode finish(int alignment, int savedRegisters, long[] constants) {
        dropEmptySpan();
        byte[] bytes = gaps.close();
        for (int[] table : tables) {
            for (int i = 0; i < table.length; i++) {
                table[i] = gaps.offsetOf(table[i]);
            }
        }
        landings.replaceAll((IntUnaryOperator) gaps::offsetOf);
        List<Sled> placed = new ArrayList<>(0);
        for (int row = 0; row < sleds.size(); row += 3) {
            int offset = gaps.offsetOf(sleds.getInt(row)) - Sled.BYTES;
            placed.add(new Sled(offset, gaps.offsetOf(sleds.getInt(row + 1)), sleds.getInt(row + 2)));
        }
        return new FunctionCode(
                bytes,
                gaps.hasPadding() ? Gaps.CACHE_LINE : alignment,
                savedRegisters,
                gaps.relocate(spans.toIntArray(), FunctionCode.SPAN_ROW),
                gaps.relocate(encoder.references().toIntArray(), Encoder.REFERENCE_ROW),
                constants,
                tables.toArray(new int[0][]),
                landings.toIntArray(),
                placed);
    }
}
