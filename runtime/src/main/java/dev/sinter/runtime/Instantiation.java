package dev.sinter.runtime;

import dev.sinter.runtime.wasi.WasiFunction;
import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Matches a module's imports, and then makes its instance. Nothing is made unless all of them match. */
final class Instantiation {
    private Instantiation() {}

    static Instance run(Store store, CompiledModule module, Imports imports) {
        Linkage linkage = module.linkage();
        List<Object> definitions = resolve(store, module, imports);
        List<ImportedFunction> functions = new ArrayList<>();
        for (int i = 0; i < definitions.size(); i++) {
            CompiledModule.Import wanted = module.imports().get(i);
            if (wanted.type() instanceof ExternType.Function) {
                functions.add(
                        new ImportedFunction(wanted, definitions.get(i) instanceof Binding binding ? binding : null));
            }
        }
        Instance instance = new Instance(store, module, functions);
        for (int i = 0; i < definitions.size(); i++) {
            if (definitions.get(i) instanceof Extern extern) {
                instance.state().link(linkage.imports().get(i).offset(), extern.address());
            } else if (definitions.get(i) instanceof WasiBinding wasi) {
                wasi.open(instance, module);
            }
        }
        for (Linkage.Export tag : linkage.tags()) {
            long address = instance.state().defineTag(tag.offset());
            store.remember(
                    new Tag(store, (ExternType.Tag) Types.of(tag.type(), linkage), Printable.of(tag.name()), address));
        }
        instance.state().initialise();
        return instance;
    }

    /** An import that the image serves itself stands for its own definition. */
    private static List<Object> resolve(Store store, CompiledModule module, Imports imports) {
        StringJoiner faults = new StringJoiner("\n");
        if (store.timeLeft().isPresent() && !module.linkage().isInterruptible()) {
            faults.add("the store has a time cap, and the module was not compiled to be stopped");
            faults.add("  hint: compile it with CompileOptions.withInterruptible(true)");
        }
        List<Object> definitions = new ArrayList<>();
        boolean lacksWasi = false;
        for (int i = 0; i < module.imports().size(); i++) {
            CompiledModule.Import wanted = module.imports().get(i);
            if (module.linkage().isBuiltIn(module.linkage().imports().get(i))) {
                definitions.add(wanted);
                continue;
            }
            Object definition = imports.find(wanted.module(), wanted.name());
            String fault = fault(store, module.linkage().bounds(), wanted, definition);
            if (fault != null) {
                faults.add(fault);
            }
            lacksWasi |= wanted.module().equals(WasiFunction.MODULE) && !imports.hasModule(WasiFunction.MODULE);
            definitions.add(definition);
        }
        if (lacksWasi) {
            faults.add("  hint: define WASI's functions with new Wasi().addTo(imports)");
        }
        if (faults.length() > 0) {
            throw new LinkException(faults.toString());
        }
        for (Object definition : definitions) {
            if (definition instanceof Memory memory && memory.store != store) {
                store.state.share(memory.state);
                store.remember(memory);
            }
        }
        return definitions;
    }

    private static @Nullable String fault(
            Store store, Bounds bounds, CompiledModule.Import wanted, @Nullable Object definition) {
        if (definition == null) {
            return "unknown import: " + name(wanted) + ", of type " + wanted.type();
        }
        if (!(definition instanceof Extern extern)) {
            boolean fits = wanted.type() instanceof ExternType.Function type && ((Binding) definition).fits(type);
            return fits ? null : mismatch(wanted, definition);
        }
        if (extern.store != store
                && !(extern instanceof Memory memory && memory.type().isShared())) {
            return "the import " + name(wanted) + " belongs to another store\n"
                    + "  hint: make both with one Store; only a shared memory can serve several";
        }
        if (!satisfies(extern.type(), wanted.type())) {
            return mismatch(wanted, extern.type());
        }
        if (extern instanceof Memory memory && bounds == Bounds.GUARD && !memory.state.isGuarded()) {
            return "the import " + name(wanted) + " is a memory without guard pages\n"
                    + "  hint: compile both modules with the same CompileOptions.withExplicitBounds";
        }
        return null;
    }

    private static boolean satisfies(ExternType given, ExternType wanted) {
        if (given instanceof ExternType.Memory memory && wanted instanceof ExternType.Memory other) {
            return memory.isShared() == other.isShared() && memory.size().satisfies(other.size());
        }
        if (given instanceof ExternType.Table table && wanted instanceof ExternType.Table other) {
            return table.element() == other.element() && table.size().satisfies(other.size());
        }
        return given.equals(wanted);
    }

    private static String mismatch(CompiledModule.Import wanted, Object given) {
        return "incompatible import type: " + name(wanted) + " must be " + wanted.type() + ", and is " + given;
    }

    static String name(CompiledModule.Import wanted) {
        return "\"" + wanted.module() + "\" \"" + wanted.name() + "\"";
    }
}
