package dev.sinter.codec.lower;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;

/** Encodes single instructions, with a relocation wherever one names something that layout may still move. */
final class InstructionWriter {
    private final Body body;
    private final Declarations declarations;
    private final ByteWriter out;
    private final Relocations relocations = new Relocations(8);

    InstructionWriter(Body body, Declarations declarations, ByteWriter out) {
        this.body = body;
        this.declarations = declarations;
        this.out = out;
    }

    Relocations relocations() {
        return relocations;
    }

    void write(int instruction) {
        Opcode opcode = body.opcode(instruction);
        int type = body.type(instruction);
        long immediate = body.immediate(instruction);
        long extra = body.extra(instruction);
        if (opcode == Opcode.DATA_ADDRESS || opcode == Opcode.FUNC_ADDRESS) {
            Constants.opcode(type).write(out);
            Value value = opcode == Opcode.DATA_ADDRESS ? Value.DATA_ADDRESS : Value.FUNCTION_ADDRESS;
            writeAddress(value, type == ValueType.I32 ? Encoding.SLEB32 : Encoding.SLEB64, immediate, extra);
        } else if (opcode == Opcode.SELECT && ValueType.isReference(type)) {
            Opcode.SELECT_TYPED.write(out);
            out.u32(1);
            ValueType.write(out, type);
        } else {
            (opcode.isTryCall() ? requireNonNull(opcode.asPlainCall()) : opcode).write(out);
            writeImmediate(opcode.immediate(), immediate, extra);
        }
    }

    /** Most indices would read as a value type, so the site holds a zero. */
    void writeBlockType(int index) {
        relocations.add(out.size(), RelocationType.TYPE_INDEX_LEB, index, 0);
        out.u8(0);
    }

    void writeImmediate(Immediate kind, long immediate, long extra) {
        switch (kind) {
            case NONE -> {}
            case I32_BITS, I64_BITS, HEAP_TYPE -> out.signed(immediate);
            case ACCESS -> writeAccess(immediate, extra);
            case FUNCTION -> writeIndex(RelocationType.FUNCTION_INDEX_LEB, immediate);
            case GLOBAL -> writeIndex(RelocationType.GLOBAL_INDEX_LEB, immediate);
            case TABLE -> writeIndex(RelocationType.TABLE_NUMBER_LEB, immediate);
            case ELEMENT -> writeIndex(RelocationType.ELEMENT_SEGMENT_LEB, immediate);
            case DATA -> writeIndex(RelocationType.DATA_SEGMENT_LEB, immediate);
            case ZERO_BYTE, LANE, MEMORY, SLOT -> out.u64(immediate);
            case F32_BITS -> out.fixed32((int) immediate);
            case F64_BITS -> out.fixed64(immediate);
            case V128_BITS -> {
                out.fixed64(immediate);
                out.fixed64(extra);
            }
            case LANE_ACCESS -> {
                writeAccess(immediate, extra);
                out.u8(Immediates.lane(extra));
            }
            case TAG -> writeIndex(RelocationType.TAG_INDEX_LEB, immediate);
            case TYPE -> writeIndex(RelocationType.TYPE_INDEX_LEB, immediate);
            case TYPE_AND_FIELD, TYPE_AND_COUNT -> {
                writeIndex(RelocationType.TYPE_INDEX_LEB, immediate);
                out.u64(extra);
            }
            case TWO_TYPES ->
                writeIndices(RelocationType.TYPE_INDEX_LEB, immediate, RelocationType.TYPE_INDEX_LEB, extra);
            case TYPE_AND_DATA ->
                writeIndices(RelocationType.TYPE_INDEX_LEB, immediate, RelocationType.DATA_SEGMENT_LEB, extra);
            case TYPE_AND_ELEMENT ->
                writeIndices(RelocationType.TYPE_INDEX_LEB, immediate, RelocationType.ELEMENT_SEGMENT_LEB, extra);
            case TYPE_AND_TABLE ->
                writeIndices(RelocationType.TYPE_INDEX_LEB, immediate, RelocationType.TABLE_NUMBER_LEB, extra);
            case ELEMENT_AND_TABLE ->
                writeIndices(RelocationType.ELEMENT_SEGMENT_LEB, immediate, RelocationType.TABLE_NUMBER_LEB, extra);
            case TWO_TABLES ->
                writeIndices(RelocationType.TABLE_NUMBER_LEB, immediate, RelocationType.TABLE_NUMBER_LEB, extra);
            case DATA_AND_MEMORY -> {
                writeIndex(RelocationType.DATA_SEGMENT_LEB, immediate);
                out.u64(extra);
            }
            case TWO_MEMORIES -> {
                out.u64(immediate);
                out.u64(extra);
            }
            default -> throw new IllegalStateException("no SSA instruction has an immediate of kind " + kind);
        }
    }

    private void writeAccess(long offset, long extra) {
        int memory = Immediates.memory(extra);
        out.u32(Immediates.alignment(extra) | (memory == 0 ? 0 : InstructionReader.HAS_MEMORY_INDEX));
        if (memory != 0) {
            out.u32(memory);
        }
        if (Immediates.symbol(extra) == Immediates.NO_SYMBOL) {
            out.u64(offset);
        } else {
            boolean is64 = declarations.memoryType(memory).limits().is64();
            writeAddress(Value.DATA_ADDRESS, is64 ? Encoding.ULEB64 : Encoding.ULEB32, offset, extra);
        }
    }

    private void writeIndices(RelocationType firstType, long first, RelocationType secondType, long second) {
        writeIndex(firstType, first);
        writeIndex(secondType, second);
    }

    private void writeIndex(RelocationType type, long index) {
        relocations.add(out.size(), type, (int) index, 0);
        out.u64(index);
    }

    private void writeAddress(Value value, Encoding encoding, long addend, long extra) {
        RelocationType type = RelocationType.of(value, encoding, Immediates.base(extra));
        relocations.add(out.size(), type, Immediates.symbol(extra), addend);
        out.u8(0);
    }
}
