package dev.sinter.opt.objects;

import static dev.sinter.wasm.type.ValueType.I32;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.CompositeType.Field;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.HashCommon;

/** The accesses to structures and arrays, and a partition of all their fields into 64 classes for summaries of calls. */
public final class Fields {
    public static final long ALL = -1;

    private Fields() {}

    /** The bit of the class that an instruction other than a call writes, or 0. */
    public static long writtenBy(Body body, Declarations declarations, int instruction) {
        return writes(body.opcode(instruction)) ? classOf(body, declarations, instruction) : 0;
    }

    /**
     * Two accesses that may meet have the same class. It comes from the shape of the first type that has the field, and
     * not from that type's index, of which there may be several.
     */
    static long classOf(Body body, Declarations declarations, int access) {
        int field = onStruct(body.opcode(access)) ? (int) body.extra(access) : Body.NONE;
        int index = (int) body.immediate(access);
        DefinedType type = declarations.types().get(index);
        while (type.supertype() != DefinedType.NO_SUPERTYPE
                && (field == Body.NONE
                        || field < declarations.fields(type.supertype()).size())) {
            index = type.supertype();
            type = declarations.types().get(index);
        }
        int storage = fieldOf(body, declarations, access).type();
        return 1L
                << HashCommon.mix(((index - type.groupStart()) * 31 + field) * 31
                        + (ValueType.isReference(storage) ? 0 : storage));
    }

    static Field fieldOf(Body body, Declarations declarations, int access) {
        int type = (int) body.immediate(access);
        return onStruct(body.opcode(access))
                ? declarations.fields(type).get((int) body.extra(access))
                : declarations.element(type);
    }

    static boolean onStruct(Opcode access) {
        return access.immediate() == Immediate.TYPE_AND_FIELD;
    }

    /** Whether it reads one field or element. */
    static boolean reads(Opcode opcode) {
        return switch (opcode) {
            case STRUCT_GET, STRUCT_GET_S, STRUCT_GET_U, ARRAY_GET, ARRAY_GET_S, ARRAY_GET_U -> true;
            default -> false;
        };
    }

    /** Whether it changes its first operand. */
    static boolean writes(Opcode opcode) {
        return switch (opcode) {
            case STRUCT_SET, ARRAY_SET, ARRAY_FILL, ARRAY_COPY, ARRAY_INIT_DATA, ARRAY_INIT_ELEM -> true;
            default -> false;
        };
    }

    static boolean allocates(Opcode opcode) {
        return switch (opcode) {
            case STRUCT_NEW,
                    STRUCT_NEW_DEFAULT,
                    ARRAY_NEW,
                    ARRAY_NEW_DEFAULT,
                    ARRAY_NEW_FIXED,
                    ARRAY_NEW_DATA,
                    ARRAY_NEW_ELEM -> true;
            default -> false;
        };
    }

    /** What a read gives, computed just before it, if this value has been written. A packed field keeps only its low bits. */
    static int asRead(Body body, Declarations declarations, int read, int written) {
        Field field = fieldOf(body, declarations, read);
        if (!field.isPacked()) {
            return written;
        }
        int bits = field.type() == ValueType.I8 ? Byte.SIZE : Short.SIZE;
        if (body.opcode(read) == Opcode.STRUCT_GET_U || body.opcode(read) == Opcode.ARRAY_GET_U) {
            return Edits.insert(
                    body, read, Opcode.I32_AND, I32, written, Edits.insertInteger(body, read, I32, (1 << bits) - 1));
        }
        int spare = Edits.insertInteger(body, read, I32, Integer.SIZE - bits);
        return Edits.insert(
                body,
                read,
                Opcode.I32_SHR_S,
                I32,
                Edits.insert(body, read, Opcode.I32_SHL, I32, written, spare),
                spare);
    }

    /** The value that a field or element starts with, which is made before an instruction if it is the default. */
    static int initial(Body body, Declarations declarations, int allocation, int index, int position) {
        int type = (int) body.immediate(allocation);
        return switch (body.opcode(allocation)) {
            case STRUCT_NEW, ARRAY_NEW_FIXED -> body.operand(allocation, index);
            case ARRAY_NEW -> body.operand(allocation, 0);
            default -> {
                Field field = body.opcode(allocation) == Opcode.STRUCT_NEW_DEFAULT
                        ? declarations.fields(type).get(index)
                        : declarations.element(type);
                int zero = Constants.zero(body, field.unpacked());
                body.insertBefore(position, zero);
                yield zero;
            }
        };
    }
}
