package dev.sinter.opt.frame;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Patch;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Gives a frame to each function that still has stack slots, by editing its bytes. That needs no SSA form and cannot run
 * out of budget, so it serves {@code -O0} and whatever {@link FrameBuilder} has not reached. No two slots share bytes.
 */
public final class PlainFrames {
    private final Program program;
    private final FunctionType signature;
    private final int stackPointer;
    private final int addressType;
    private final Code code;
    private final ByteReader cursor;
    private final InstructionReader in;
    private final Patch patch;
    private final LongArrayList offsets = new LongArrayList();
    private long size;
    private long alignment = StackSlots.STACK_ALIGNMENT;

    /** Two new locals: the start of the frame, and the stack pointer that the function found. */
    private final int base;

    private final int found;

    private PlainFrames(Program program, FunctionType signature, Code code) {
        this.program = program;
        this.signature = signature;
        this.code = code;
        stackPointer = program.stackPointer().orElseThrow();
        addressType = program.globalType(stackPointer).type();
        cursor = code.bytes().reader();
        in = new InstructionReader(cursor, code.relocations());
        patch = new Patch(code);
        base = in.readLocals(signature.parameters()).length;
        found = base + 1;
    }

    public static void run(Compilation compilation) {
        Program program = compilation.program();
        if (!program.hasStackSlots()) {
            return;
        }
        // A function with several results may need a new type, so this takes one thread.
        CodeWalk.forEach(program, (function, code) -> {
            if (code.declaresSlots()) {
                Code framed = new PlainFrames(program, program.functionType(function), code).rewrite();
                program.functions().get(function).setCode(framed);
            }
        });
        program.setHasStackSlots(false);
    }

    private Code rewrite() {
        declareLocals();
        Opcode opcode = in.next();
        for (; opcode == Opcode.STACK_SLOT; opcode = in.next()) {
            place(in.bits(), 1L << in.alignment());
            int start = in.offset();
            in.next();
            patch.cut(start, cursor.position());
        }
        open();
        for (; in.hasMore(); opcode = in.next()) {
            rewrite(opcode);
        }
        patch.cut(in.offset(), in.offset());
        Opcode.END.write(patch.out());
        close();
        return patch.finish();
    }

    private void declareLocals() {
        ByteReader header = code.bytes().reader();
        int groups = header.count();
        patch.cut(code.bytes().start(), header.position());
        patch.out().u32(groups + 1);
        patch.cut(cursor.position(), cursor.position());
        patch.out().u32(Code.FRAME_LOCALS);
        ValueType.write(patch.out(), addressType);
    }

    private void place(long slotSize, long slotAlignment) {
        offsets.add(StackSlots.alignUp(size, slotAlignment));
        size = offsets.topLong() + Math.max(slotSize, 1);
        alignment = Math.max(alignment, slotAlignment);
    }

    /** The rest goes into a block, so that a branch to the function's own label passes the epilogue too. */
    private void open() {
        accessStackPointer(Opcode.GLOBAL_GET);
        access(Opcode.LOCAL_TEE, found);
        apply(Opcode.I32_SUB, Opcode.I64_SUB, StackSlots.alignUp(size, StackSlots.STACK_ALIGNMENT));
        if (alignment > StackSlots.STACK_ALIGNMENT) {
            apply(Opcode.I32_AND, Opcode.I64_AND, -alignment);
        }
        access(Opcode.LOCAL_TEE, base);
        accessStackPointer(Opcode.GLOBAL_SET);
        Opcode.BLOCK.write(patch.out());
        int[] results = signature.results();
        if (results.length > 1) {
            int type = program.typeIndexFor(new FunctionType(IntArrays.EMPTY_ARRAY, results));
            patch.writeSite(RelocationType.TYPE_INDEX_LEB, type);
        } else {
            ValueType.write(patch.out(), Typing.resultType(results));
        }
    }

    private void close() {
        access(Opcode.LOCAL_GET, found);
        accessStackPointer(Opcode.GLOBAL_SET);
    }

    private void rewrite(Opcode opcode) {
        switch (opcode) {
            case STACK_ADDRESS -> rewriteAddress(in.offset(), offsets.getLong(in.index()));
            case STACK_BEGIN, STACK_END -> {
                patch.cut(in.offset(), cursor.position());
                Opcode.DROP.write(patch.out());
            }
            case RETURN, RETURN_CALL, RETURN_CALL_INDIRECT, RETURN_CALL_REF -> {
                patch.cut(in.offset(), in.offset());
                close();
            }
            default -> {}
        }
    }

    private void rewriteAddress(int start, long offset) {
        patch.cut(start, cursor.position());
        access(Opcode.LOCAL_GET, base);
        if (offset != 0) {
            apply(Opcode.I32_ADD, Opcode.I64_ADD, offset);
        }
    }

    private void apply(Opcode narrow, Opcode wide, long constant) {
        boolean isNarrow = addressType == ValueType.I32;
        Constants.opcode(addressType).write(patch.out());
        patch.out().signed(isNarrow ? (int) constant : constant);
        (isNarrow ? narrow : wide).write(patch.out());
    }

    private void access(Opcode opcode, int local) {
        opcode.write(patch.out());
        patch.out().u32(local);
    }

    private void accessStackPointer(Opcode opcode) {
        opcode.write(patch.out());
        patch.writeSite(RelocationType.GLOBAL_INDEX_LEB, stackPointer);
    }
}
