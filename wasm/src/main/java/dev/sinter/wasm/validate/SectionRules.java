package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Checks all of a module but its function bodies, entry by entry, so that each may rely on those before it. */
final class SectionRules {
    private final WasmModule module;
    private final Source source;
    private final ModuleDeclarations declarations;
    private final Scope scope;
    private final TypeRules types;
    private final CodeValidator expressions;
    private final Set<String> exportNames = new HashSet<>();

    /** The entry being checked, for messages. */
    private SectionId section = SectionId.TYPE;

    private int entry;

    SectionRules(WasmModule module, Source source, ModuleDeclarations declarations) {
        this.module = module;
        this.source = source;
        this.declarations = declarations;
        this.scope = new Scope(declarations);
        this.types = new TypeRules(module.types(), scope);
        this.expressions = new CodeValidator(scope);
    }

    /** Returns the features in use. */
    Set<Feature> check() {
        try {
            checkSections();
        } catch (Violation violation) {
            throw CodeValidator.within(violation.at(source, sectionOffset()), place());
        } catch (InputException fault) {
            throw CodeValidator.within(fault, place());
        }
        return scope.features();
    }

    private String place() {
        return "entry " + entry + " of the " + section + " section";
    }

    /** Entries do not keep their offsets, so a fault costs a second look at the file. */
    private int sectionOffset() {
        Section found = Sections.split(source).find(section);
        return found == null ? 0 : found.payload().start();
    }

    private void checkSections() {
        for (entry = 0; entry < module.types().size(); entry++) {
            types.checkReferences(entry);
        }
        checkEach(SectionId.TYPE, module.types().size());
        checkEach(SectionId.IMPORT, module.imports().size());
        checkEach(SectionId.FUNCTION, module.functions().size());
        checkEach(SectionId.TABLE, module.tables().size());
        checkEach(SectionId.MEMORY, module.memories().size());
        checkEach(SectionId.TAG, module.tags().size());
        checkEach(SectionId.GLOBAL, module.globals().size());
        checkEach(SectionId.EXPORT, module.exports().size());
        checkEach(SectionId.START, module.start().isPresent() ? 1 : 0);
        checkEach(SectionId.ELEMENT, module.elements().size());
        checkEach(SectionId.DATA, module.data().size());
        if (declarations.count(ExternalType.Kind.TABLE) > 1) {
            scope.use(Feature.REFERENCE_TYPES);
        }
        if (module.dataCount().isPresent()) {
            scope.use(Feature.BULK_MEMORY);
        }
    }

    private void checkEach(SectionId id, int count) {
        section = id;
        for (entry = 0; entry < count; entry++) {
            switch (id) {
                case TYPE -> types.checkExtension(entry);
                case IMPORT -> types.checkExternal(module.imports().get(entry).type());
                case FUNCTION -> scope.signature(module.functions().get(entry).typeIndex());
                case TABLE -> checkTable(module.tables().get(entry));
                case MEMORY -> types.checkExternal(module.memories().get(entry));
                case TAG -> types.checkExternal(module.tags().get(entry));
                case GLOBAL -> checkGlobal(module.globals().get(entry));
                case EXPORT -> checkExport(module.exports().get(entry));
                case START -> checkStart(module.start().getAsInt());
                case ELEMENT -> checkElement(module.elements().get(entry));
                case DATA -> checkData(module.data().get(entry).mode());
                default -> throw new IllegalArgumentException("the " + id + " section has no rule");
            }
        }
    }

    private int globalCount() {
        return declarations.count(ExternalType.Kind.GLOBAL);
    }

    private int importedGlobalCount() {
        return globalCount() - module.globals().size();
    }

    private void checkTable(WasmModule.Table table) {
        types.checkExternal(table.type());
        int element = table.type().element();
        Code initializer = table.initializer();
        if (initializer != null) {
            scope.use(Feature.GARBAGE_COLLECTION);
            checkConstant(element, initializer, importedGlobalCount());
        } else if (!ValueType.hasDefault(element)) {
            throw Violation.mismatch("an initialiser for a table of " + ValueType.text(element), "none");
        }
    }

    private void checkGlobal(WasmModule.Global global) {
        types.checkExternal(global.type());
        checkConstant(global.type().type(), global.initializer(), importedGlobalCount() + entry);
    }

    private void checkExport(Export export) {
        String space = export.kind().name().toLowerCase(Locale.ROOT);
        Violation.requireIndex(space, export.index(), declarations.count(export.kind()));
        if (export.kind() == ExternalType.Kind.FUNCTION) {
            declarations.allowReference(export.index());
        }
        if (!exportNames.add(export.name())) {
            throw new Violation("duplicate export name \"" + export.name() + "\"");
        }
    }

    private void checkStart(int function) {
        FunctionType type = scope.function(function);
        if (!type.equals(FunctionType.NOTHING)) {
            throw new Violation("start function " + function + " must have the type () -> (), not " + type);
        }
    }

    private void checkElement(ElementSegment segment) {
        if (segment.items() instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                declarations.allowReference(function);
            }
        } else if (segment.items() instanceof ElementSegment.Expressions items) {
            scope.valueType(segment.type());
            for (Code expression : items.expressions()) {
                checkConstant(segment.type(), expression, globalCount());
            }
        }
        if (segment.mode() instanceof SegmentMode.Active active) {
            TableType table = scope.table(active.target());
            checkConstant(table.limits().addressType(), active.offset(), globalCount());
            scope.subtyping().require(segment.type(), table.element());
        } else {
            scope.use(segment.mode() == SegmentMode.Inactive.PASSIVE ? Feature.BULK_MEMORY : Feature.REFERENCE_TYPES);
        }
    }

    private void checkData(SegmentMode mode) {
        if (mode instanceof SegmentMode.Active active) {
            checkConstant(scope.memory(active.target()), active.offset(), globalCount());
        } else {
            scope.use(Feature.BULK_MEMORY);
        }
    }

    private void checkConstant(int type, Code expression, int visibleGlobals) {
        InstructionReader in = new InstructionReader(expression);
        while (in.hasMore()) {
            if (in.next() == Opcode.REF_FUNC) {
                declarations.allowReference(in.index());
            }
        }
        expressions.validateConstant(type, expression, visibleGlobals);
    }
}
