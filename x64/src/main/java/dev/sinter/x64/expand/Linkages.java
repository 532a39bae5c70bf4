package dev.sinter.x64.expand;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes a layout to hosts. */
final class Linkages {
    private final Program program;
    private final Layout layout;
    private final List<Linkage.Import> imports = new ArrayList<>();

    private Linkages(Program program, Layout layout) {
        this.program = program;
        this.layout = layout;
    }

    static Linkage describe(Program program, Layout layout, Settings settings) {
        Linkages linkages = new Linkages(program, layout);
        List<FunctionType> types = new ArrayList<>();
        for (int type = 0; type < program.types().size(); type++) {
            types.add(program.signature(type));
        }
        List<Linkage.Export> exports = new ArrayList<>();
        for (Export export : program.exports()) {
            exports.add(linkages.describe(export.name(), export.kind(), export.index()));
        }
        return new Linkage(
                layout.contextBytes(),
                List.copyOf(types),
                linkages.imports(),
                List.copyOf(exports),
                linkages.memories(),
                linkages.tags(),
                linkages.roots(),
                settings.bounds(),
                settings.isInterruptible());
    }

    /** Functions come first, so that each one's position is its request. */
    private List<Linkage.Import> imports() {
        for (int function = 0; function < program.functions().size(); function++) {
            addImport(program.functions().get(function).importName(), ExternalType.Kind.FUNCTION, function);
        }
        addImports(program.tables());
        addImports(program.memories());
        addImports(program.globals());
        addImports(program.tags());
        return List.copyOf(imports);
    }

    private void addImports(List<? extends Entity<?>> entities) {
        for (int index = 0; index < entities.size(); index++) {
            Entity<?> entity = entities.get(index);
            addImport(entity.importName(), entity.type().kind(), index);
        }
    }

    private void addImport(@Nullable ImportName name, ExternalType.Kind kind, int index) {
        if (name != null) {
            Linkage.Export cell = describe(name.field(), kind, index);
            imports.add(new Linkage.Import(name.module(), name.field(), cell.type(), cell.offset()));
        }
    }

    private Linkage.Export describe(String name, ExternalType.Kind kind, int index) {
        return switch (kind) {
            case FUNCTION -> {
                Function function = program.functions().get(index);
                boolean isImported = function.importName() != null;
                int offset = isImported ? layout.importCell(index) : layout.descriptor(index);
                yield new Linkage.Export(name, new ExternalType.Function(function.typeIndex()), offset, isImported);
            }
            case TABLE ->
                new Linkage.Export(name, program.tableType(index), layout.table(index), !layout.ownsTable(index));
            case MEMORY ->
                new Linkage.Export(name, program.memoryType(index), layout.memory(index), !layout.ownsMemory(index));
            case GLOBAL -> {
                boolean isImported = layout.globalCell(index) != Layout.NO_OFFSET;
                int offset = isImported ? layout.globalCell(index) : layout.globalValue(index);
                yield new Linkage.Export(name, program.globalType(index), offset, isImported);
            }
            case TAG -> new Linkage.Export(name, program.tags().get(index).type(), layout.tagCell(index), true);
        };
    }

    private List<Linkage.Memory> memories() {
        List<Linkage.Memory> defined = new ArrayList<>();
        for (int memory = 0; memory < program.memories().size(); memory++) {
            if (program.memories().get(memory).importName() == null) {
                defined.add(new Linkage.Memory(
                        program.memoryType(memory), layout.memory(memory), layout.isAtInstance(memory)));
            }
        }
        return List.copyOf(defined);
    }

    private List<Linkage.Export> tags() {
        List<Linkage.Export> defined = new ArrayList<>();
        for (int index = 0; index < program.tags().size(); index++) {
            Entity<ExternalType.Tag> tag = program.tags().get(index);
            if (tag.importName() == null) {
                defined.add(describe(
                        Objects.requireNonNullElse(tag.name(), Integer.toString(index)), ExternalType.Kind.TAG, index));
            }
        }
        return List.copyOf(defined);
    }

    private List<Linkage.Export> roots() {
        List<Linkage.Export> roots = new ArrayList<>();
        for (int global = 0; global < program.globals().size(); global++) {
            if (program.globalType(global).type() == ValueType.EXNREF) {
                roots.add(describe("", ExternalType.Kind.GLOBAL, global));
            }
        }
        for (int table = 0; table < program.tables().size(); table++) {
            if (program.tableType(table).element() == ValueType.EXNREF) {
                roots.add(describe("", ExternalType.Kind.TABLE, table));
            }
        }
        return List.copyOf(roots);
    }
}
