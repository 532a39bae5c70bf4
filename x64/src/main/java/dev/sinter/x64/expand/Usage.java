package dev.sinter.x64.expand;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType.Kind;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.BitSet;
import java.util.Objects;

/**
 * What a module does with its functions and tables, and so what is private to an instance. Code is read only if the
 * module's features allow it to hold something that the declarations do not show.
 */
final class Usage {
    private final Program program;
    private final int importCount;
    private final BitSet exportedFunctions = new BitSet();
    private final BitSet referencedFunctions = new BitSet();
    private final BitSet growableTables = new BitSet();
    private boolean sharesReferences;

    /** For each function those that tail-call it; last, those that tail-call through a table. */
    private final Int2ObjectMap<IntArrayList> tailCallers = new Int2ObjectOpenHashMap<>();

    private final int anyElement;
    private final boolean holdsForeignFunctions;
    private final BitSet leaving = new BitSet();

    Usage(Program program) {
        this.program = program;
        importCount = program.importedFunctionCount();
        anyElement = program.functions().size();
        readExports();
        readEntities();
        readSegments();
        if (needsCode()) {
            for (int function = importCount; function < anyElement; function++) {
                readCode(function);
            }
        }
        int firstReferenced = referencedFunctions.nextSetBit(0);
        holdsForeignFunctions = sharesReferences || (firstReferenced >= 0 && firstReferenced < importCount);
        findLeavingFunctions();
    }

    private void readExports() {
        for (Export export : program.exports()) {
            int index = export.index();
            if (export.kind() == Kind.FUNCTION) {
                exportedFunctions.set(index);
                // An export declares the function, so code that is not read may take a reference to it.
                if (program.features().contains(Feature.REFERENCE_TYPES)) {
                    referencedFunctions.set(index);
                }
                share(program.functionType(index));
            } else if (export.kind() == Kind.TABLE) {
                growableTables.set(index);
                share(program.tableType(index).element());
            } else if (export.kind() == Kind.GLOBAL) {
                share(program.globalType(index).type());
            }
        }
    }

    private void readEntities() {
        for (int function = 0; function < importCount; function++) {
            share(program.functionType(function));
        }
        // Any exception may reach the host, or come from it.
        for (int tag = 0; tag < program.tags().size(); tag++) {
            share(program.signature(program.tagTypeIndex(tag)));
        }
        for (Entity<TableType> table : program.tables()) {
            readEntity(table, table.type().element());
        }
        for (Entity<GlobalType> global : program.globals()) {
            readEntity(global, global.type().type());
        }
    }

    private void readEntity(Entity<?> entity, int type) {
        if (entity.importName() != null) {
            share(type);
        } else if (entity.initializer() != null && type == ValueType.FUNCREF) {
            readExpression(entity.initializer());
        }
    }

    private void share(FunctionType signature) {
        for (int type : signature.parameters()) {
            share(type);
        }
        for (int type : signature.results()) {
            share(type);
        }
    }

    private void share(int type) {
        sharesReferences |= type == ValueType.FUNCREF;
    }

    private void readSegments() {
        for (ElementSegment segment : program.elementSegments()) {
            if (segment.items() instanceof ElementSegment.Functions functions) {
                for (int function : functions.indices()) {
                    referencedFunctions.set(function);
                }
            } else {
                for (Code expression : ((ElementSegment.Expressions) segment.items()).expressions()) {
                    readExpression(expression);
                }
            }
        }
    }

    private void readExpression(Code expression) {
        InstructionReader in = new InstructionReader(expression);
        if (in.next() == Opcode.REF_FUNC) {
            referencedFunctions.set(in.index());
        }
    }

    private boolean needsCode() {
        if (program.features().contains(Feature.TAIL_CALL)) {
            return true;
        }
        // The optimiser drops the segments that only declare references.
        boolean hidesSomething = program.isFullyRelocated();
        for (Entity<TableType> table : program.tables()) {
            Limits limits = table.type().limits();
            hidesSomething |= table.importName() == null && limits.maximum().orElse(-1) != limits.minimum();
        }
        return hidesSomething && program.features().contains(Feature.REFERENCE_TYPES);
    }

    private void readCode(int function) {
        InstructionReader in = new InstructionReader(
                Objects.requireNonNull(program.functions().get(function).code()));
        in.readLocals(IntArrays.EMPTY_ARRAY);
        while (in.hasMore()) {
            switch (in.next()) {
                case REF_FUNC -> referencedFunctions.set(in.index());
                case TABLE_GROW -> growableTables.set(in.index());
                case RETURN_CALL -> addTailCall(function, in.index());
                case RETURN_CALL_INDIRECT -> addTailCall(function, anyElement);
                default -> {}
            }
        }
    }

    private void addTailCall(int caller, int callee) {
        IntArrayList callers = tailCallers.get(callee);
        if (callers == null) {
            callers = new IntArrayList();
            tailCallers.put(callee, callers);
        }
        callers.add(caller);
    }

    /** Goes back along tail calls from wherever another instance may be. */
    private void findLeavingFunctions() {
        IntArrayList pending = new IntArrayList();
        for (int function = 0; function < importCount; function++) {
            pending.add(function);
        }
        if (holdsForeignFunctions) {
            pending.add(anyElement);
        }
        while (!pending.isEmpty()) {
            int callee = pending.popInt();
            if (leaving.get(callee)) {
                continue;
            }
            leaving.set(callee);
            if (tailCallers.containsKey(callee)) {
                pending.addAll(tailCallers.get(callee));
            }
            if (referencedFunctions.get(callee)) {
                pending.add(anyElement);
            }
        }
    }

    boolean needsDescriptor(int function) {
        return function < importCount || exportedFunctions.get(function) || referencedFunctions.get(function);
    }

    /** Whether the host can get hold of a function's descriptor. */
    boolean needsEntry(int function) {
        return exportedFunctions.get(function) || (sharesReferences && referencedFunctions.get(function));
    }

    /** Whether a {@code funcref} may belong to another instance. */
    boolean holdsForeignFunctions() {
        return holdsForeignFunctions;
    }

    /** Whether anything can ask a table that the module defines to grow. */
    boolean mayGrow(int table) {
        return growableTables.get(table);
    }

    /** Whether a function may return from another instance, to which it or a tail callee has passed control. */
    boolean mayLeave(int function) {
        return leaving.get(function);
    }

    /** Whether some function in a table {@link #mayLeave}. */
    boolean elementsMayLeave() {
        return leaving.get(anyElement);
    }
}
