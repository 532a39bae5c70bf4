package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** The rules for the entries of the type section, and for the types of what a module imports or defines. */
final class TypeRules {
    private static final long MAX_PAGES_32 = 1L << 16;
    private static final long MAX_PAGES_64 = 1L << 48;
    private static final long MAX_ELEMENTS_32 = 0xffff_ffffL;
    private static final long MAX_ELEMENTS_64 = -1L;

    private final List<DefinedType> types;
    private final Scope scope;

    TypeRules(List<DefinedType> types, Scope scope) {
        this.types = types;
        this.scope = scope;
    }

    /** Checks what a type refers to. Subtyping may be asked about types once this has passed for all, in order. */
    void checkReferences(int index) {
        DefinedType type = types.get(index);
        int visible = type.groupStart() + type.groupSize();
        if (type.composite() instanceof FunctionType function) {
            checkValues(function.parameters(), visible);
            checkValues(function.results(), visible);
        } else if (type.composite() instanceof CompositeType.Struct struct) {
            for (CompositeType.Field field : struct.fields()) {
                checkValue(field.type(), visible);
            }
        } else if (type.composite() instanceof CompositeType.Array array) {
            checkValue(array.element().type(), visible);
        }
        boolean isRoot = type.supertype() == DefinedType.NO_SUPERTYPE;
        if (!isRoot) {
            checkAncestry(index);
        }
        if (!isRoot || !type.isFinal() || type.groupSize() > 1 || !(type.composite() instanceof FunctionType)) {
            scope.use(Feature.GARBAGE_COLLECTION);
        }
    }

    private void checkValues(int[] values, int visibleTypes) {
        for (int type : values) {
            checkValue(type, visibleTypes);
        }
    }

    private void checkValue(int type, int visibleTypes) {
        if (ValueType.isReference(type) && ValueType.heapType(type) >= 0) {
            Violation.requireIndex("type", ValueType.heapType(type), visibleTypes);
        }
        scope.valueType(type);
    }

    private void checkAncestry(int index) {
        int supertype = types.get(index).supertype();
        if (supertype >= index) {
            throw new Violation("unknown type " + supertype + ": a supertype must come before its subtypes");
        }
        int depth = 0;
        for (int above = supertype;
                above != DefinedType.NO_SUPERTYPE;
                above = types.get(above).supertype()) {
            depth++;
        }
        Violation.requireAtMost("levels of subtyping", depth, InputLimits.SUBTYPING_DEPTH);
    }

    /** Checks that a type may extend the supertype that it declares. */
    void checkExtension(int index) {
        DefinedType type = types.get(index);
        if (type.supertype() == DefinedType.NO_SUPERTYPE) {
            return;
        }
        DefinedType parent = types.get(type.supertype());
        if (parent.isFinal()) {
            throw new Violation("sub type of the final type " + type.supertype());
        }
        if (!refines(type.composite(), parent.composite())) {
            throw new Violation("sub type does not match its supertype " + type.supertype());
        }
    }

    private boolean refines(CompositeType child, CompositeType parent) {
        if (child instanceof FunctionType function && parent instanceof FunctionType above) {
            return scope.subtyping().allMatch(above.parameters(), function.parameters())
                    && scope.subtyping().allMatch(function.results(), above.results());
        }
        if (child instanceof CompositeType.Struct struct && parent instanceof CompositeType.Struct above) {
            boolean matches = struct.fields().size() >= above.fields().size();
            for (int i = 0; matches && i < above.fields().size(); i++) {
                matches = refinesField(struct.fields().get(i), above.fields().get(i));
            }
            return matches;
        }
        return child instanceof CompositeType.Array array
                && parent instanceof CompositeType.Array above
                && refinesField(array.element(), above.element());
    }

    private boolean refinesField(CompositeType.Field child, CompositeType.Field parent) {
        return child.mutable() == parent.mutable()
                && scope.subtyping().matches(child.type(), parent.type())
                && (!child.mutable() || scope.subtyping().matches(parent.type(), child.type()));
    }

    void checkExternal(ExternalType type) {
        switch (type.kind()) {
            case FUNCTION -> scope.signature(((ExternalType.Function) type).typeIndex());
            case TABLE -> checkTable((TableType) type);
            case MEMORY -> checkMemory(((MemoryType) type).limits());
            case GLOBAL -> scope.valueType(((GlobalType) type).type());
            case TAG -> checkTag(scope.signature(((ExternalType.Tag) type).typeIndex()));
        }
    }

    private void checkTable(TableType table) {
        if (table.element() != ValueType.FUNCREF) {
            scope.valueType(table.element());
        }
        checkLimits("table", table.limits(), table.limits().is64() ? MAX_ELEMENTS_64 : MAX_ELEMENTS_32);
    }

    private void checkMemory(Limits limits) {
        checkLimits("memory", limits, limits.is64() ? MAX_PAGES_64 : MAX_PAGES_32);
        if (limits.shared()) {
            scope.use(Feature.ATOMICS);
            if (limits.maximum().isEmpty()) {
                throw new Violation("shared memory must have a maximum size");
            }
        }
    }

    private static void checkLimits(String kind, Limits limits, long greatest) {
        long maximum = limits.maximum().orElse(limits.minimum());
        if (Long.compareUnsigned(limits.minimum(), maximum) > 0) {
            throw new Violation("size minimum must not be greater than maximum");
        }
        if (Long.compareUnsigned(maximum, greatest) > 0) {
            throw new Violation(kind + " size " + Long.toUnsignedString(maximum) + " is over the limit of " + greatest);
        }
    }

    private void checkTag(FunctionType type) {
        scope.use(Feature.EXCEPTIONS);
        if (type.results().length > 0) {
            throw new Violation("non-empty tag result type in " + type);
        }
    }
}
