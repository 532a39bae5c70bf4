package dev.sinter.link.output;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.ExternalType.Kind;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.TableType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Turns a program whose addresses are known into a module. */
public final class Assembler {
    private final Program program;
    private final Addresses addresses;
    private final Relocator relocator;
    private final boolean compact;

    private Assembler(Program program, Addresses addresses, boolean compact) {
        this.program = program;
        this.addresses = addresses;
        this.relocator = new Relocator(addresses, new int[0], program.types());
        this.compact = compact;
    }

    /**
     * The module for a program that came from {@link ModuleImporter}. If its code has changed, its DWARF is
     * written anew, and the other custom sections that describe that code are dropped, with one warning.
     */
    public static WasmModule assemble(Program program, Stripping stripping, Consumer<String> warnings) {
        WasmModule module = new Assembler(program, Addresses.NONE, true).standardSections();
        CarriedSections.addTo(module, program, stripping, warnings);
        return module;
    }

    /** Whether assembling a program that has just been imported would leave each body where it is in the code section. */
    public static boolean keepsOffsets(Program program) {
        List<Slice> bodies = new ArrayList<>();
        for (Function function : program.functions()) {
            if (function.code() != null) {
                bodies.add(function.code().bytes());
            }
        }
        return bodies.isEmpty()
                || CarriedSections.keepsCodeSection(bodies, bodies.getFirst().source());
    }

    /**
     * The module for linked objects that have been laid out.
     *
     * @param compact whether to write the shortest numbers; if not, each body keeps its length
     * @param demangles whether the name section gets demangled names
     */
    public static WasmModule assemble(
            Program program, Addresses addresses, boolean compact, boolean demangles, Stripping stripping) {
        Assembler assembler = new Assembler(program, addresses, compact);
        WasmModule module = assembler.standardSections();
        BranchHintSection.addTo(module, program.importedFunctionCount());
        assembler.addMetadata(module);
        FreshDwarf.addTo(module, program, stripping);
        for (CustomSection section : program.customSections()) {
            if (section.name().equals(NameSection.NAME)) {
                NameSection names = NameSection.read(section.payload());
                Names.update(names, program, demangles);
                module.customSections().add(new CustomSection(section.name(), names.write(), section.after()));
            } else {
                module.customSections().add(section);
            }
        }
        return module;
    }

    private WasmModule standardSections() {
        DeclaredReferences.complete(program);
        List<WasmModule.Table> tables = new ArrayList<>();
        for (Entity<TableType> table : defined(program.tables())) {
            Code initializer = table.initializer();
            tables.add(new WasmModule.Table(table.type(), initializer == null ? null : relocator.apply(initializer)));
        }
        List<WasmModule.Global> globals = new ArrayList<>();
        for (Entity<GlobalType> global : defined(program.globals())) {
            globals.add(new WasmModule.Global(
                    global.type(), relocator.apply(Objects.requireNonNull(global.initializer()))));
        }
        List<ElementSegment> elements = new ArrayList<>();
        for (ElementSegment segment : program.elementSegments()) {
            elements.add(segment.mapCode(relocator));
        }
        List<DataSegment> data = new ArrayList<>();
        for (DataSegment segment : program.dataSegments()) {
            data.add(segment.mapCode(relocator));
        }
        return new WasmModule(
                program.types(),
                imports(),
                functions(),
                tables,
                definedTypes(program.memories()),
                definedTypes(program.tags()),
                globals,
                program.exports(),
                program.start(),
                elements,
                program.declaresDataCount() ? OptionalInt.of(program.dataSegmentCount()) : OptionalInt.empty(),
                data,
                new ArrayList<>());
    }

    private List<WasmModule.Function> functions() {
        List<WasmModule.Function> functions =
                new ArrayList<>(program.functions().size());
        for (Function function : program.functions()) {
            if (function.importName() == null && !function.isStandIn()) {
                Code code = Objects.requireNonNull(function.code());
                Code body = compact || !code.isPadded()
                        ? relocator.apply(code)
                        : Code.of(relocator.exact(code.bytes(), code.relocations()))
                                .with(code.provenance())
                                .with(code.hints());
                functions.add(new WasmModule.Function(function.typeIndex(), body));
            }
        }
        return functions;
    }

    /** The imports in the program's order of kinds, and then any that this order does not cover. */
    private List<WasmModule.Import> imports() {
        List<WasmModule.Import> imports = new ArrayList<>();
        int[] next = new int[Kind.values().length];
        for (Kind kind : program.importOrder()) {
            addImport(kind, next[kind.ordinal()]++, imports);
        }
        for (Kind kind : Kind.values()) {
            while (addImport(kind, next[kind.ordinal()], imports)) {
                next[kind.ordinal()]++;
            }
        }
        return imports;
    }

    private boolean addImport(Kind kind, int index, List<WasmModule.Import> imports) {
        if (index >= program.count(kind)) {
            return false;
        }
        Entity<?> entity = switch (kind) {
            case FUNCTION -> asEntity(program.functions().get(index));
            case TABLE -> program.tables().get(index);
            case MEMORY -> program.memories().get(index);
            case GLOBAL -> program.globals().get(index);
            case TAG -> program.tags().get(index);
        };
        ImportName name = entity.importName();
        return name != null && imports.add(new WasmModule.Import(name.module(), name.field(), entity.type()));
    }

    private static Entity<ExternalType> asEntity(Function function) {
        return new Entity<>(
                function.name(), new ExternalType.Function(function.typeIndex()), function.importName(), null);
    }

    private static <T extends ExternalType> List<Entity<T>> defined(List<Entity<T>> entities) {
        int first = 0;
        while (first < entities.size() && entities.get(first).importName() != null) {
            first++;
        }
        return entities.subList(first, entities.size());
    }

    private static <T extends ExternalType> List<T> definedTypes(List<Entity<T>> entities) {
        List<T> types = new ArrayList<>();
        for (Entity<T> entity : defined(entities)) {
            types.add(entity.type());
        }
        return types;
    }

    private void addMetadata(WasmModule module) {
        int[] bodies = bodyOffsets(module);
        int[] byFunction = new int[program.functions().size()];
        System.arraycopy(bodies, 0, byFunction, program.importedFunctionCount(), bodies.length);
        Relocator metadata = new Relocator(addresses, byFunction, program.types());
        for (MetadataSection section : program.metadataSections()) {
            Slice payload = metadata.exact(section.bytes(), section.relocations());
            module.customSections().add(new CustomSection(section.name(), payload, SectionId.DATA));
        }
    }

    /** Where each body will start within the code section, which is how DWARF counts addresses. */
    static int[] bodyOffsets(WasmModule module) {
        int[] offsets = new int[module.functions().size()];
        int end = ByteWriter.unsignedSize(offsets.length);
        for (int body = 0; body < offsets.length; body++) {
            int length = module.functions().get(body).code().bytes().length();
            offsets[body] = end + ByteWriter.unsignedSize(length);
            end = offsets[body] + length;
        }
        return offsets;
    }
}
