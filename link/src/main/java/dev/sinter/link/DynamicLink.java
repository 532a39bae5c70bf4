package dev.sinter.link;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.InputFile;
import dev.sinter.link.layout.DynamicLayout;
import dev.sinter.link.layout.Layout;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;

/**
 * A program for a dynamic loader. Other modules may reach or replace anything in it, so little that is assumed of a static
 * link holds. It is therefore finished first, and then optimised as any finished module is.
 *
 * @param memory where the data lies, which that does not change
 */
record DynamicLink(Program program, MemoryMap memory) {
    /** The options as the inputs leave them: after {@code -Bdynamic}, a link that finds no shared library is static. */
    static LinkOptions settle(LinkOptions options) {
        LinkOptions.Dynamic dynamic = options.dynamic();
        if (dynamic == null || dynamic.isMovable()) {
            return options;
        }
        if (!dynamic.importsAll() && !hasSharedLibrary(options.inputs())) {
            return options.statically();
        }
        if (options.output().product() == LinkOptions.Product.MODULE_WITH_RELOCATIONS) {
            throw new InputException(
                    "--emit-relocs is not supported in a dynamic link", "drop it, or link static archives only");
        }
        return options;
    }

    private static boolean hasSharedLibrary(LinkOptions.Inputs inputs) {
        for (LinkOptions.Input input : inputs.files()) {
            try (InputFile file = InputFile.open(input, inputs.libraryPath())) {
                if (input.mayBeShared() && file.isSharedLibrary()) {
                    return true;
                }
            }
        }
        return false;
    }

    static DynamicLink of(
            MergedProgram merged, Resolution resolution, LinkOptions options, LinkOptions.Dynamic dynamic) {
        String fileName = options.output().fileName();
        Layout layout = DynamicLayout.apply(merged, resolution, dynamic, fileName);
        WasmModule module = Assembler.assemble(
                merged.program(),
                layout.addresses(),
                false,
                merged.form().demangles(),
                options.output().earlyStripping());
        Program finished = ModuleImporter.load(new Source(fileName, ModuleWriter.write(module)), 1, () -> {});
        // Reports name each function and its file, even if the module does not.
        for (int index = 0; index < finished.functions().size(); index++) {
            Function linked = merged.program().functions().get(index);
            Function function = finished.functions().get(index);
            function.setOrigin(linked.origin());
            if (function.name() == null) {
                function.setName(linked.name());
            }
        }
        return new DynamicLink(finished, layout.memory());
    }
}
