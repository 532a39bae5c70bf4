package dev.sinter.link;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.link.resolve.Additions;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A folder of inputs, and links of them whose output is validated. */
final class Workspace implements Linker.Messages {
    final List<String> warnings = new ArrayList<>();
    final StringBuilder printed = new StringBuilder();

    private final Path folder;

    Workspace(Path folder) {
        this.folder = folder;
    }

    String write(String name, byte[] content) {
        try {
            return Files.write(folder.resolve(name), content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String write(String name, ObjectBuilder object) {
        return write(name, object.build());
    }

    WasmModule link(String... arguments) {
        return link(_ -> {}, arguments);
    }

    WasmModule link(Consumer<Program> optimise, String... arguments) {
        Source output = Source.generated(linkUnchecked(optimise, arguments));
        WasmModule module = ModuleReader.read(output);
        ModuleValidator.validate(module, output);
        return module;
    }

    byte[] linkUnchecked(Consumer<Program> optimise, String... arguments) {
        Linker linker = new Linker(LinkArguments.parse(arguments), this, _ -> {});
        MergedProgram merged = linker.merge((_, _) -> Additions.NONE, _ -> {});
        if (merged.awaitsPasses()) {
            optimise.accept(merged.program());
        }
        return linker.finish(merged);
    }

    /** The names of the module's functions, by index. */
    static List<String> functionNames(WasmModule module) {
        return ModuleImporter.toProgram(module, Set.of()).functions().stream()
                .map(Function::name)
                .toList();
    }

    /** The names of the functions that the function of this name calls, in order. */
    static List<String> callees(WasmModule module, String caller) {
        List<String> names = functionNames(module);
        Function function =
                ModuleImporter.toProgram(module, Set.of()).functions().get(names.indexOf(caller));
        InstructionReader in = new InstructionReader(function.code());
        in.readLocals(new int[0]);
        List<String> callees = new ArrayList<>();
        while (in.hasMore()) {
            if (in.next() == Opcode.CALL) {
                callees.add(names.get(in.index()));
            }
        }
        return callees;
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void print(String text) {
        printed.append(text);
    }
}
