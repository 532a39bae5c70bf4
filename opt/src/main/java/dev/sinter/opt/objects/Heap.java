package dev.sinter.opt.objects;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What holds for all of a program's structures: which of them its immutable globals are, and which fields have one value
 * in all objects of a type.
 *
 * <p>The second needs a <em>closed world</em>, since another module that declares the same type can make and change
 * objects of it. The user may promise that. It also holds if no reference that could lead to a structure crosses the
 * module's boundary: none is converted, and only external references appear in imports and exports.
 */
public final class Heap {
    private final Program program;
    private final Subtyping subtyping;
    private final List<Known> globals = new ArrayList<>();

    /** By canonical type. Once solved, its allocations cover all that an object of that type or a subtype may hold. */
    private final FieldWrites writes;

    private Heap(Program program) {
        this.program = program;
        subtyping = program.hasTypedReferences() ? Subtyping.settled(program.types()) : new Subtyping(program.types());
        writes = new FieldWrites(program);
    }

    /** Knows nothing but the types. */
    public static Heap unknown(Program program) {
        return new Heap(program);
    }

    /** Takes what each function writes; or null for one that has no code, or whose code has not been seen. */
    public static Heap solve(Program program, @Nullable FieldWrites[] byFunction) {
        Heap heap = new Heap(program);
        FieldWrites initialisers = heap.evaluateInitialisers();
        boolean converts = initialisers.converts;
        for (int function = 0; function < byFunction.length; function++) {
            FieldWrites own = byFunction[function];
            if (own == null && program.functions().get(function).code() != null) {
                return heap;
            }
            converts |= own != null && own.converts;
        }
        if (program.conventions().contains(Convention.CLOSED_WORLD) || !(converts || heap.sharesReferences())) {
            heap.add(initialisers);
            for (FieldWrites own : byFunction) {
                heap.add(own);
            }
            heap.spreadOverHierarchies();
        }
        return heap;
    }

    /** It covers the types that the program had when this was made. */
    public Subtyping subtyping() {
        return subtyping;
    }

    /** The value of a field in every object of a type. */
    Known field(int type, int field) {
        @Nullable Known[] values = writes.allocated.get(subtyping.canonicalIndex(type));
        return values != null && values[field] instanceof Known.Named constant ? constant : Known.VARIES;
    }

    /** What a value is, with immutable globals looked through. */
    Known resolve(Known value) {
        return value instanceof Known.Named named
                        && named.opcode() == Opcode.GLOBAL_GET
                        && named.immediate() < globals.size()
                ? globals.get((int) named.immediate())
                : value;
    }

    private FieldWrites evaluateInitialisers() {
        FieldWrites initialisers = new FieldWrites(program);
        for (Entity<GlobalType> global : program.globals()) {
            Code code = global.initializer();
            globals.add(code == null ? Known.VARIES : resolve(initialisers.evaluate(code)));
        }
        for (Entity<TableType> table : program.tables()) {
            if (table.initializer() != null) {
                initialisers.evaluate(table.initializer());
            }
        }
        for (ElementSegment segment : program.elementSegments()) {
            if (segment.items() instanceof ElementSegment.Expressions items) {
                items.expressions().forEach(initialisers::evaluate);
            }
        }
        return initialisers;
    }

    private boolean sharesReferences() {
        IntArrayList types = new IntArrayList();
        for (Export export : program.exports()) {
            addTypes(export.kind(), export.index(), types);
        }
        int[] imported = new int[ExternalType.Kind.values().length];
        for (ExternalType.Kind kind : program.importOrder()) {
            addTypes(kind, imported[kind.ordinal()]++, types);
        }
        return types.intStream()
                .anyMatch(type -> ValueType.isReference(type) && ValueType.heapType(type) != HeapType.EXTERN);
    }

    private void addTypes(ExternalType.Kind kind, int index, IntArrayList types) {
        switch (kind) {
            case FUNCTION -> {
                types.addElements(types.size(), program.functionType(index).parameters());
                types.addElements(types.size(), program.functionType(index).results());
            }
            case TAG -> types.addElements(types.size(), program.payload(index));
            case TABLE -> types.add(program.tableType(index).element());
            case GLOBAL -> types.add(program.globalType(index).type());
            case MEMORY -> {}
        }
    }

    private void add(@Nullable FieldWrites own) {
        if (own != null) {
            own.allocated.forEach((type, values) -> addAll(writes.allocated, type, values));
            own.assigned.forEach((type, values) -> addAll(writes.assigned, type, values));
        }
    }

    /** Adds values for the fields that the type has. */
    private void addAll(Int2ObjectMap<@Nullable Known[]> table, int type, @Nullable Known @Nullable [] values) {
        for (int field = 0;
                values != null
                        && field < Math.min(values.length, program.fields(type).size());
                field++) {
            writes.note(table, subtyping.canonicalIndex(type), field, values[field]);
        }
    }

    /** An assignment may reach an object of any subtype, and an object may be read as any supertype. Those come first. */
    private void spreadOverHierarchies() {
        IntArrayList structures = new IntArrayList();
        for (int type = 0; type < program.types().size(); type++) {
            if (program.types().get(type).composite() instanceof CompositeType.Struct
                    && subtyping.canonicalIndex(type) == type) {
                structures.add(type);
                addAll(writes.assigned, type, writes.assigned.get(supertypeOf(type)));
            }
        }
        while (!structures.isEmpty()) {
            int type = structures.popInt();
            addAll(writes.allocated, type, writes.assigned.get(type));
            if (supertypeOf(type) != DefinedType.NO_SUPERTYPE) {
                addAll(writes.allocated, supertypeOf(type), writes.allocated.get(type));
            }
        }
    }

    private int supertypeOf(int type) {
        int supertype = program.types().get(type).supertype();
        return supertype == DefinedType.NO_SUPERTYPE ? supertype : subtyping.canonicalIndex(supertype);
    }
}
