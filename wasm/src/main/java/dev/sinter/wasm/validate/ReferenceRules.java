package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** The typing rules for references, tables, structures and arrays. */
final class ReferenceRules {
    private final Scope scope;
    private final TypeStack stack;

    ReferenceRules(Scope scope, TypeStack stack) {
        this.scope = scope;
        this.stack = stack;
    }

    /** The type of a count of items that move between two tables or memories with these address types. */
    static int narrower(int first, int second) {
        return first == ValueType.I64 ? second : first;
    }

    void check(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case TABLE_INIT -> initializeTable(scope.table(in.secondIndex()), in.index());
            case TABLE_GET, TABLE_SET, TABLE_COPY, TABLE_GROW, TABLE_SIZE, TABLE_FILL ->
                checkTable(opcode, scope.table(in.index()), in);
            case STRUCT_NEW, STRUCT_NEW_DEFAULT -> newStruct(opcode, in.index());
            case STRUCT_GET, STRUCT_GET_S, STRUCT_GET_U, STRUCT_SET -> accessField(opcode, in);
            case ARRAY_NEW, ARRAY_NEW_DEFAULT, ARRAY_NEW_FIXED, ARRAY_NEW_DATA, ARRAY_NEW_ELEM ->
                newArray(opcode, scope.arrayElement(in.index()), in);
            case ARRAY_GET, ARRAY_GET_S, ARRAY_GET_U -> {
                int type = readType(scope.arrayElement(in.index()), opcode != Opcode.ARRAY_GET);
                popPosition(in.index());
                stack.push(type);
            }
            case ARRAY_SET, ARRAY_FILL, ARRAY_COPY, ARRAY_INIT_DATA, ARRAY_INIT_ELEM ->
                writeArray(opcode, scope.arrayElement(in.index()), in);
            default -> checkReference(opcode, in);
        }
    }

    private void checkReference(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case REF_NULL -> stack.push(scope.valueType(nullable(in.type())));
            case REF_FUNC -> stack.push(scope.functionReference(in.index()));
            case REF_IS_NULL -> {
                stack.popReference();
                stack.push(ValueType.I32);
            }
            case REF_AS_NON_NULL -> stack.push(stack.popReference());
            case REF_EQ -> {
                stack.pop(nullable(HeapType.EQ));
                replace(nullable(HeapType.EQ), ValueType.I32);
            }
            case REF_TEST, REF_TEST_NULL -> replace(nullable(scope.subtyping().top(in.type())), ValueType.I32);
            case REF_CAST, REF_CAST_NULL ->
                replace(
                        nullable(scope.subtyping().top(in.type())),
                        ValueType.reference(in.type(), opcode == Opcode.REF_CAST_NULL));
            case ANY_CONVERT_EXTERN -> convert(HeapType.EXTERN, HeapType.ANY);
            case EXTERN_CONVERT_ANY -> convert(HeapType.ANY, HeapType.EXTERN);
            case REF_I31 -> replace(ValueType.I32, ValueType.reference(HeapType.I31, false));
            case I31_GET_S, I31_GET_U -> replace(nullable(HeapType.I31), ValueType.I32);
            case ARRAY_LEN -> replace(nullable(HeapType.ARRAY), ValueType.I32);
            default -> throw new IllegalArgumentException(opcode + " has neither a signature nor a typing rule");
        }
    }

    private static int nullable(int heapType) {
        return ValueType.reference(heapType, true);
    }

    private void replace(int operand, int result) {
        stack.pop(operand);
        stack.push(result);
    }

    private void convert(int from, int to) {
        stack.push(ValueType.reference(to, ValueType.isNullable(stack.pop(nullable(from)))));
    }

    private void initializeTable(TableType table, int segment) {
        scope.subtyping().require(scope.elementSegment(segment), table.element());
        popTwoIntegers();
        stack.pop(table.limits().addressType());
    }

    private void checkTable(Opcode opcode, TableType table, InstructionReader in) {
        int address = table.limits().addressType();
        switch (opcode) {
            case TABLE_GET -> replace(address, table.element());
            case TABLE_SET -> stack.popAll(new int[] {address, table.element()});
            case TABLE_FILL -> stack.popAll(new int[] {address, table.element(), address});
            case TABLE_SIZE -> stack.push(address);
            case TABLE_GROW -> {
                stack.pop(address);
                replace(table.element(), address);
            }
            default -> {
                TableType source = scope.table(in.secondIndex());
                int sourceAddress = source.limits().addressType();
                scope.subtyping().require(source.element(), table.element());
                stack.popAll(new int[] {address, sourceAddress, narrower(address, sourceAddress)});
            }
        }
    }

    private void newStruct(Opcode opcode, int typeIndex) {
        List<CompositeType.Field> fields = scope.structFields(typeIndex);
        stack.countList(fields.size());
        for (CompositeType.Field field : fields.reversed()) {
            if (opcode == Opcode.STRUCT_NEW) {
                stack.pop(field.unpacked());
            } else {
                requireDefault(field);
            }
        }
        stack.push(ValueType.reference(typeIndex, false));
    }

    private void accessField(Opcode opcode, InstructionReader in) {
        List<CompositeType.Field> fields = scope.structFields(in.index());
        Violation.requireIndex("field", in.secondIndex(), fields.size());
        CompositeType.Field field = fields.get(in.secondIndex());
        if (opcode != Opcode.STRUCT_SET) {
            replace(nullable(in.index()), readType(field, opcode != Opcode.STRUCT_GET));
        } else if (field.mutable()) {
            stack.pop(field.unpacked());
            stack.pop(nullable(in.index()));
        } else {
            throw new Violation("immutable field " + in.secondIndex() + " of type " + in.index());
        }
    }

    private void newArray(Opcode opcode, CompositeType.Field element, InstructionReader in) {
        switch (opcode) {
            case ARRAY_NEW -> {
                stack.pop(ValueType.I32);
                stack.pop(element.unpacked());
            }
            case ARRAY_NEW_DEFAULT -> {
                requireDefault(element);
                stack.pop(ValueType.I32);
            }
            case ARRAY_NEW_FIXED -> {
                Violation.requireAtMost(
                        "operands", Integer.toUnsignedLong(in.secondIndex()), InputLimits.FIXED_ARRAY_LENGTH);
                stack.countList(in.secondIndex());
                for (int i = 0; i < in.secondIndex(); i++) {
                    stack.pop(element.unpacked());
                }
            }
            default -> popSegmentRange(opcode, element, in.secondIndex());
        }
        stack.push(ValueType.reference(in.index(), false));
    }

    private void writeArray(Opcode opcode, CompositeType.Field element, InstructionReader in) {
        if (!element.mutable()) {
            throw new Violation("immutable array of type " + in.index());
        }
        switch (opcode) {
            case ARRAY_SET -> stack.pop(element.unpacked());
            case ARRAY_FILL -> {
                stack.pop(ValueType.I32);
                stack.pop(element.unpacked());
            }
            case ARRAY_COPY -> {
                scope.subtyping().require(scope.arrayElement(in.secondIndex()).type(), element.type());
                stack.pop(ValueType.I32);
                popPosition(in.secondIndex());
            }
            default -> popSegmentRange(opcode, element, in.secondIndex());
        }
        popPosition(in.index());
    }

    /** Pops an array and an index into it. */
    private void popPosition(int arrayType) {
        stack.pop(ValueType.I32);
        stack.pop(nullable(arrayType));
    }

    private void popSegmentRange(Opcode opcode, CompositeType.Field element, int segment) {
        if (opcode.immediate() == Immediate.TYPE_AND_ELEMENT) {
            scope.subtyping().require(scope.elementSegment(segment), element.type());
        } else if (ValueType.isReference(element.type())) {
            throw Violation.mismatch("an array of numbers or vectors", "one of " + ValueType.text(element.type()));
        } else {
            scope.dataSegment(segment);
        }
        popTwoIntegers();
    }

    private void popTwoIntegers() {
        stack.pop(ValueType.I32);
        stack.pop(ValueType.I32);
    }

    /** The type that reading a field gives. A packed field must be read with an extension, and no other may be. */
    private static int readType(CompositeType.Field field, boolean extending) {
        if (extending != field.isPacked()) {
            throw Violation.mismatch(extending ? "a packed field" : "an unpacked field", ValueType.text(field.type()));
        }
        return field.unpacked();
    }

    private static void requireDefault(CompositeType.Field field) {
        if (!ValueType.hasDefault(field.type())) {
            throw Violation.mismatch("a field with a default value", ValueType.text(field.type()));
        }
    }
}
