package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What code may refer to. Each look-up checks its index, and the scope notes the features that it sees in use. */
final class Scope {
    private static final Feature[] FEATURES = Feature.values();

    private final Declarations declarations;
    private final Subtyping subtyping;
    private int featureBits = 1 << Feature.MVP.ordinal();

    Scope(Declarations declarations) {
        this.declarations = declarations;
        this.subtyping = new Subtyping(declarations.types());
    }

    Subtyping subtyping() {
        return subtyping;
    }

    void use(Feature feature) {
        featureBits |= 1 << feature.ordinal();
    }

    Set<Feature> features() {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        for (Feature feature : FEATURES) {
            if ((featureBits >> feature.ordinal() & 1) != 0) {
                features.add(feature);
            }
        }
        return features;
    }

    /** Checks a value or field type that the input spells out, and returns it. */
    int valueType(int type) {
        if (type == ValueType.V128) {
            use(Feature.SIMD);
        } else if (ValueType.isReference(type)) {
            int heapType = ValueType.heapType(type);
            use(Feature.REFERENCE_TYPES);
            boolean isException = subtyping.top(heapType) == HeapType.EXCEPTION;
            if (isException) {
                use(Feature.EXCEPTIONS);
            }
            if (isException ? !ValueType.isNullable(type) : type != ValueType.FUNCREF && type != ValueType.EXTERNREF) {
                use(Feature.GARBAGE_COLLECTION);
            }
        }
        return type;
    }

    FunctionType signature(int index) {
        if (subtyping.composite(index) instanceof FunctionType function) {
            return function;
        }
        throw Violation.mismatch("a function type", "type " + index);
    }

    List<CompositeType.Field> structFields(int index) {
        if (subtyping.composite(index) instanceof CompositeType.Struct struct) {
            return struct.fields();
        }
        throw Violation.mismatch("a struct type", "type " + index);
    }

    CompositeType.Field arrayElement(int index) {
        if (subtyping.composite(index) instanceof CompositeType.Array array) {
            return array.element();
        }
        throw Violation.mismatch("an array type", "type " + index);
    }

    FunctionType function(int index) {
        Violation.requireIndex("function", index, declarations.count(ExternalType.Kind.FUNCTION));
        return declarations.functionType(index);
    }

    /** The type of {@code ref.func}. A module must announce such functions; a program need not. */
    int functionReference(int index) {
        function(index);
        if (declarations instanceof ModuleDeclarations module && !module.isReferenceable(index)) {
            throw new Violation("undeclared function reference " + index);
        }
        return ValueType.reference(declarations.functionTypeIndex(index), false);
    }

    TableType table(int index) {
        Violation.requireIndex("table", index, declarations.count(ExternalType.Kind.TABLE));
        return declarations.tableType(index);
    }

    /** The address type of a memory. */
    int memory(int index) {
        Violation.requireIndex("memory", index, declarations.count(ExternalType.Kind.MEMORY));
        return declarations.memoryType(index).limits().addressType();
    }

    GlobalType global(int index) {
        Violation.requireIndex("global", index, declarations.count(ExternalType.Kind.GLOBAL));
        return declarations.globalType(index);
    }

    /** The types of the values that an exception with this tag carries. */
    int[] tag(int index) {
        Violation.requireIndex("tag", index, declarations.count(ExternalType.Kind.TAG));
        return declarations.payload(index);
    }

    /** The type of an element segment's references. */
    int elementSegment(int index) {
        Violation.requireIndex("element segment", index, declarations.elementSegmentCount());
        return declarations.elementSegmentType(index);
    }

    void requireStackSlots() {
        if (!declarations.hasStackSlots()) {
            throw new Violation("illegal opcode 0xff");
        }
    }

    void dataSegment(int index) {
        Violation.requireIndex("data segment", index, declarations.dataSegmentCount());
        if (declarations instanceof ModuleDeclarations module && !module.hasDataCount()) {
            throw new Violation("data count section required");
        }
    }
}
