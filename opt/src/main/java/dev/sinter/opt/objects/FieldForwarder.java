package dev.sinter.opt.objects;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.opt.Context;
import dev.sinter.opt.flow.Edits;
import dev.sinter.opt.flow.PathSearch;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds what reads of fields and elements give: a constant, what the object was made with, or what a dominating access
 * to the same place read or wrote. That access has shown the object not to be null and the index to be in range.
 *
 * <p>A write may reach another access only if both name the same field of types that have objects in common, and the
 * two references may be equal. Nothing disturbs an immutable field, and a call only the classes that it may write.
 */
final class FieldForwarder {
    private static final int NONE = Body.NONE;

    /** In place of a field's number. An element's is its index, in one of two ranges above these. */
    private static final int LENGTH = -1;

    /** An access that stays, and the one to the same place before it. */
    private record Access(int instruction, @Nullable Access earlier) {}

    private final Body body;
    private final Context context;
    private final Program program;
    private final Heap heap;
    private final References references;
    private final Dominators dominators;
    private final PathSearch paths;
    private final Long2ObjectOpenHashMap<@Nullable Access> accesses = new Long2ObjectOpenHashMap<>();

    /** The references that are known to be parts of what a global's initialiser made. */
    private final Int2ObjectOpenHashMap<Known> parts = new Int2ObjectOpenHashMap<>();

    FieldForwarder(Body body, Context context, References references) {
        this.body = body;
        this.context = context;
        this.references = references;
        program = context.program();
        heap = context.heap();
        dominators = body.flow().dominators();
        paths = new PathSearch(body);
    }

    /** The value to use for a read, or NONE. If it is known without any access, the object may yet be null. */
    int visitRead(int read) {
        int value = earlierValue(read);
        if (value == NONE && Fields.onStruct(body.opcode(read))) {
            value = constantValue(read);
        }
        if (value == NONE) {
            file(read);
        }
        return value;
    }

    void file(int access) {
        accesses.put(placeOf(access), new Access(access, latest(access)));
    }

    private long placeOf(int access) {
        Opcode opcode = body.opcode(access);
        int part = opcode == Opcode.ARRAY_LEN ? LENGTH : (int) body.extra(access);
        if (opcode != Opcode.ARRAY_LEN && !Fields.onStruct(opcode)) {
            int index = body.operand(access, 1);
            boolean isSmall = Constants.isInteger(body, index) && body.immediate(index) >= 0;
            part = isSmall ? (int) body.immediate(index) : LENGTH - 1 - index;
        }
        return (long) references.object(body.operand(access, 0)) << Integer.SIZE | Integer.toUnsignedLong(part);
    }

    /** What does not dominate this access dominates no later one, and is forgotten. */
    private @Nullable Access latest(int access) {
        long place = placeOf(access);
        Access found = accesses.get(place);
        while (found != null && !dominators.dominates(body.block(found.instruction), body.block(access))) {
            found = found.earlier;
            accesses.put(place, found);
        }
        return found;
    }

    private int earlierValue(int read) {
        Access earlier = latest(read);
        int source = earlier != null ? earlier.instruction : references.object(body.operand(read, 0));
        Opcode opcode = body.opcode(source);
        if (body.opcode(read) == Opcode.ARRAY_LEN) {
            return earlier != null ? source : lengthOf(source, read);
        }
        boolean isStructure = Fields.onStruct(body.opcode(read))
                && (opcode == Opcode.STRUCT_NEW || opcode == Opcode.STRUCT_NEW_DEFAULT);
        // After a cast that must fail, the object need not have the field.
        boolean isUsable = earlier != null
                ? Fields.onStruct(opcode) == Fields.onStruct(body.opcode(read))
                        && (Fields.writes(opcode) || opcode == body.opcode(read))
                : isStructure && heap.subtyping().heapMatches((int) body.immediate(source), (int) body.immediate(read));
        if (!isUsable
                || (Fields.fieldOf(body, program, read).mutable()
                        && !paths.isClear(source, read, write -> mayChange(write, read)))) {
            return NONE;
        }
        int value = earlier == null
                ? Fields.initial(body, program, source, (int) body.extra(read), read)
                : Fields.writes(opcode) ? body.operand(source, body.operandCount(source) - 1) : source;
        if (!heap.subtyping().matches(body.type(value), body.type(read))) {
            return NONE;
        }
        return earlier != null && value == source ? value : Fields.asRead(body, program, read, value);
    }

    private int lengthOf(int array, int position) {
        return switch (body.opcode(array)) {
            case ARRAY_NEW, ARRAY_NEW_DEFAULT, ARRAY_NEW_DATA, ARRAY_NEW_ELEM ->
                body.operand(array, body.operandCount(array) - 1);
            case ARRAY_NEW_FIXED -> Edits.insertInteger(body, position, ValueType.I32, body.extra(array));
            default -> NONE;
        };
    }

    private boolean mayChange(int write, int read) {
        Opcode opcode = body.opcode(write);
        if (opcode.isCall()) {
            return (context.effects().fieldsWritten(body, write) & Fields.classOf(body, program, read)) != 0;
        }
        boolean onStruct = Fields.onStruct(body.opcode(read));
        if (!Fields.writes(opcode)
                || Fields.onStruct(opcode) != onStruct
                || (onStruct && body.extra(write) != body.extra(read))) {
            return false;
        }
        int written = (int) body.immediate(write);
        int type = (int) body.immediate(read);
        return (heap.subtyping().heapMatches(written, type) || heap.subtyping().heapMatches(type, written))
                && mayBeEqual(references.object(body.operand(write, 0)), references.object(body.operand(read, 0)));
    }

    /** A new object is none that was made elsewhere, or that the function was given. */
    private boolean mayBeEqual(int one, int other) {
        return one == other
                || !(isOwnOrigin(one) && isOwnOrigin(other) && (references.isFresh(one) || references.isFresh(other)));
    }

    private boolean isOwnOrigin(int object) {
        return references.isFresh(object)
                || (body.opcode(object) == Opcode.PARAMETER && body.block(object) == Body.ENTRY);
    }

    private int constantValue(int read) {
        int reference = body.operand(read, 0);
        int object = references.object(reference);
        int type = (int) body.immediate(read);
        int field = (int) body.extra(read);
        Known whole = parts.getOrDefault(
                object,
                heap.resolve(Known.of(body.opcode(object), body.immediate(object), body.extra(object), program)));
        Known value;
        if (whole instanceof Known.Made made
                && heap.subtyping().heapMatches(made.type(), type)
                && !program.fields(type).get(field).mutable()) {
            value = made.fields().get(field);
            parts.put(read, value);
        } else {
            int known = ValueType.heapType(references.type(reference));
            value = heap.field(known >= 0 && heap.subtyping().heapMatches(known, type) ? known : type, field);
        }
        if (!(value instanceof Known.Named named)
                || (named.opcode() == Opcode.REF_NULL && !ValueType.isNullable(body.type(read)))) {
            return NONE;
        }
        int constant = named.create(body, program, body.type(read));
        if (!heap.subtyping().matches(body.type(constant), body.type(read))) {
            return NONE;
        }
        body.insertBefore(read, constant);
        return Fields.asRead(body, program, read, constant);
    }
}
