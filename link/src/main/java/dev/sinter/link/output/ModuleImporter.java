package dev.sinter.link.output;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Workers;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.NameSection.Space;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Preamble;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.validate.ModuleValidator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a finished module into a program with the same indices, segments and custom sections. */
public final class ModuleImporter {
    private final Program program = new Program();
    private final NameSection names;

    private ModuleImporter(NameSection names) {
        this.names = names;
    }

    /** Reads and validates a finished module. {@code wasRead} is called between the two. */
    public static Program load(Source source, int threads, Runnable wasRead) {
        WasmModule module = ModuleReader.read(source);
        wasRead.run();
        ModuleValidator validator = ModuleValidator.validateDeclarations(module, source);
        Workers.forEach(Math.min(threads, module.functions().size()), threads, _ -> validator.validateBodies());
        return toProgram(module, validator.finish());
    }

    /** The program of a valid module that uses these features. */
    public static Program toProgram(WasmModule module, Set<Feature> features) {
        NameSection names = null;
        for (CustomSection section : module.customSections()) {
            refuseIfObjectFile(section);
            if (section.name().equals(NameSection.NAME) && names == null) {
                names = Names.readIfWellFormed(section.payload());
            }
        }
        ModuleImporter importer = new ModuleImporter(names == null ? new NameSection() : names);
        for (WasmModule.Import entry : module.imports()) {
            importer.addImport(entry);
        }
        importer.addDefinitions(module);
        importer.addRest(module);
        importer.program.features().addAll(features);
        importer.program.markLaidOut();
        ProducersRecord.read(importer.program);
        return importer.program;
    }

    /** Whether a file is a module, and not an object file. */
    public static boolean isFinished(Source file) {
        return file.bytes().length >= Integer.BYTES
                && ByteBuffer.wrap(file.bytes()).getInt() == Preamble.MAGIC
                && ModuleReader.read(file).customSections().stream().noneMatch(ModuleImporter::isLinking);
    }

    private static boolean isLinking(CustomSection section) {
        return section.name().equals("linking");
    }

    private static void refuseIfObjectFile(CustomSection section) {
        if (isLinking(section)) {
            String file = section.payload().source().name();
            throw new InputException(
                    file + " is an object file, not a finished module", "link it: sinter link -O2 " + file + " ...");
        }
    }

    /** Even an unused import is kept, since it decides which hosts the module links with. */
    private void addImport(WasmModule.Import entry) {
        ImportName name = new ImportName(entry.module(), entry.name());
        ExternalType.Kind kind = entry.type().kind();
        program.importOrder().add(kind);
        program.kept(IndexSpace.of(kind)).set(program.count(kind));
        switch (entry.type()) {
            case ExternalType.Function function -> addFunction(function.typeIndex(), name);
            case TableType table -> add(program.tables(), Space.TABLE, table, name, null);
            case MemoryType memory -> add(program.memories(), Space.MEMORY, memory, name, null);
            case GlobalType global -> add(program.globals(), Space.GLOBAL, global, name, null);
            case ExternalType.Tag tag -> add(program.tags(), Space.TAG, tag, name, null);
        }
    }

    private void addDefinitions(WasmModule module) {
        for (WasmModule.Function function : module.functions()) {
            addFunction(function.typeIndex(), null).setCode(function.code());
        }
        for (WasmModule.Table table : module.tables()) {
            add(program.tables(), Space.TABLE, table.type(), null, table.initializer());
        }
        for (MemoryType memory : module.memories()) {
            add(program.memories(), Space.MEMORY, memory, null, null);
        }
        for (WasmModule.Global global : module.globals()) {
            add(program.globals(), Space.GLOBAL, global.type(), null, global.initializer());
        }
        for (ExternalType.Tag tag : module.tags()) {
            add(program.tags(), Space.TAG, tag, null, null);
        }
    }

    private void addRest(WasmModule module) {
        program.types().addAll(module.types());
        program.exports().addAll(module.exports());
        program.elementSegments().addAll(module.elements());
        program.dataSegments().addAll(module.data());
        program.customSections().addAll(module.customSections());
        for (CustomSection section : module.customSections()) {
            if (section.name().equals(BranchHintSection.NAME)) {
                addHints(section.payload().reader());
            }
        }
        if (module.start().isPresent()) {
            program.setStart(module.start().getAsInt());
        }
        program.setDeclaresDataCount(module.dataCount().isPresent());
        program.fieldNames().putAll(names.fields());
        for (Space space : Names.HELD_APART) {
            program.names(space).putAll(names.names(space));
        }
    }

    /** A fault in a custom section does not make a module invalid, so the hints just end there. */
    private void addHints(ByteReader in) {
        try {
            for (int remaining = in.count(); remaining > 0; remaining--) {
                int index = in.u32();
                Code code = index >= 0 && index < program.functions().size()
                        ? program.functions().get(index).code()
                        : null;
                if (code == null) {
                    return;
                }
                program.functions().get(index).setCode(BranchHintSection.annotate(code, in));
            }
        } catch (InputException malformed) {
            // As in an engine.
        }
    }

    private Function addFunction(int typeIndex, @Nullable ImportName importName) {
        String name = names.names(Space.FUNCTION).get(program.functions().size());
        Function function = new Function(name, typeIndex, importName);
        program.functions().add(function);
        return function;
    }

    private <T extends ExternalType> void add(
            List<Entity<T>> entities,
            Space space,
            T type,
            @Nullable ImportName importName,
            @Nullable Code initializer) {
        entities.add(new Entity<>(names.names(space).get(entities.size()), type, importName, initializer));
    }
}
