package dev.sinter.link.output;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.sourcemap.SourceMap;
import dev.sinter.wasm.sourcemap.SourceMapWriter;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bytes of a module, and those of its source map if one was asked for. */
public record ModuleFiles(byte[] module, byte @Nullable [] sourceMap) {
    /** Writes a program's assembled module. {@code input} is the map that its code was located with, if any. */
    public static ModuleFiles write(
            WasmModule module,
            Program program,
            SourceMaps wanted,
            @Nullable SourceMap input,
            Consumer<String> warnings) {
        if (wanted.url() != null) {
            ByteWriter url = new ByteWriter();
            url.name(wanted.url());
            module.customSections().add(new CustomSection(SourceMaps.SECTION, url.toSlice(), SectionId.DATA));
        }
        byte[] file = ModuleWriter.write(module);
        if (wanted.output() == null) {
            return new ModuleFiles(file, null);
        }
        SourceMapWriter map = new SourceMapWriter(program.sources(), input);
        Section code = Sections.split(Source.generated(file)).find(SectionId.CODE);
        int[] offsets = Assembler.bodyOffsets(module);
        for (int i = 0; i < offsets.length; i++) {
            map.add(
                    Objects.requireNonNull(code).payload().start() + offsets[i],
                    module.functions().get(i).code());
        }
        if (map.isEmpty() && input == null) {
            warnings.accept(InputException.withHint(
                    wanted.output() + " is empty, since no code has a line in DWARF",
                    "compile with -g, or give 'sinter opt' the module's map with --input-source-map"));
        }
        return new ModuleFiles(file, map.finish());
    }
}
