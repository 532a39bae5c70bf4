package dev.sinter.ir.ssa;

import static dev.sinter.wasm.type.ValueType.I32;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link Typing} for garbage-collected objects. */
final class ObjectTyping {
    private static final int EQREF = ValueType.reference(HeapType.EQ, true);
    private static final int ANYREF = ValueType.reference(HeapType.ANY, true);

    private ObjectTyping() {}

    static @Nullable FunctionType of(Opcode opcode, int type, int second, Declarations declarations) {
        int fresh = ValueType.reference(type, false);
        int object = ValueType.nullable(fresh);
        return switch (opcode) {
            case STRUCT_NEW -> mapping(fresh, fieldTypes(declarations.fields(type)));
            case STRUCT_NEW_DEFAULT -> mapping(fresh);
            case STRUCT_GET, STRUCT_GET_S, STRUCT_GET_U ->
                mapping(declarations.fields(type).get(second).unpacked(), object);
            case STRUCT_SET ->
                Typing.taking(object, declarations.fields(type).get(second).unpacked());
            case ARRAY_NEW -> mapping(fresh, declarations.element(type).unpacked(), I32);
            case ARRAY_NEW_DEFAULT -> mapping(fresh, I32);
            case ARRAY_NEW_FIXED -> mapping(fresh, fieldTypes(Collections.nCopies(second, declarations.element(type))));
            case ARRAY_NEW_DATA, ARRAY_NEW_ELEM -> mapping(fresh, I32, I32);
            case ARRAY_GET, ARRAY_GET_S, ARRAY_GET_U ->
                mapping(declarations.element(type).unpacked(), object, I32);
            case ARRAY_SET ->
                Typing.taking(object, I32, declarations.element(type).unpacked());
            case ARRAY_LEN -> mapping(I32, ValueType.reference(HeapType.ARRAY, true));
            case ARRAY_FILL ->
                Typing.taking(object, I32, declarations.element(type).unpacked(), I32);
            case ARRAY_COPY -> Typing.taking(object, I32, ValueType.reference(second, true), I32, I32);
            case ARRAY_INIT_DATA, ARRAY_INIT_ELEM -> Typing.taking(object, I32, I32, I32);
            case REF_EQ -> mapping(I32, EQREF, EQREF);
            case REF_TEST, REF_TEST_NULL -> mapping(I32, top(type, declarations));
            case REF_CAST -> mapping(fresh, top(type, declarations));
            case REF_CAST_NULL -> mapping(object, top(type, declarations));
            case ANY_CONVERT_EXTERN -> mapping(ANYREF, ValueType.EXTERNREF);
            case EXTERN_CONVERT_ANY -> mapping(ValueType.EXTERNREF, ANYREF);
            case REF_I31 -> mapping(ValueType.reference(HeapType.I31, false), I32);
            case I31_GET_S, I31_GET_U -> mapping(I32, ValueType.reference(HeapType.I31, true));
            default -> null;
        };
    }

    /** The type of all references in a heap type's hierarchy. */
    static int top(int heapType, Declarations declarations) {
        return ValueType.reference(HeapType.top(heapType, declarations.types()), true);
    }

    private static int[] fieldTypes(List<CompositeType.Field> fields) {
        int[] types = new int[fields.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = fields.get(i).unpacked();
        }
        return types;
    }

    private static FunctionType mapping(int result, int... operands) {
        return new FunctionType(operands, new int[] {result});
    }
}
