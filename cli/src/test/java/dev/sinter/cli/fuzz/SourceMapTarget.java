package dev.sinter.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.cli.Workspace;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleFiles;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.sourcemap.SourceMap;
import dev.sinter.wasm.spec.Hex;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The source map of a small module, which is read, given to the instructions, and written as a map that must open. */
final class SourceMapTarget implements Target {
    /** Two functions, whose bodies start at 23 and 56. */
    private static final Source MODULE =
            Hex.module("01 04 01600000  03 03 020000  0a 43 02" + ("20 00" + "4100 1a".repeat(10) + "0b").repeat(2));

    private static final SourceMaps WANTED = new SourceMaps(null, Path.of("output.map"), null);

    @Override
    public List<byte[]> seeds(Workspace here) {
        String plain = """
                {"version":3,"sources":["a.c","b.c"],"names":["f"],"mappings":"wBAAA,GACEA,G,GCgBD,gCDDA"}""";
        String guarded = """
                \uFEFF)]}'
                { "version": 3, "sourceRoot": "/\\u00e9\\n", "sources": [null], "sourcesContent": ["\\"é\\""],
                  "ignoreList": [0], "other": {"a": [true, false, -1.5e+3, {}, []]}, "mappings": "2BAAA,FAEC;;" }
                """;
        return List.of(plain.getBytes(UTF_8), guarded.getBytes(UTF_8));
    }

    @Override
    public void consume(byte[] input) {
        SourceMap map = SourceMap.read(new Source("input.map", input), MODULE);
        Program program = WasmTarget.load(MODULE);
        Locator.locate(program, map, _ -> {});
        WasmModule module = Assembler.assemble(program, Stripping.NONE, _ -> {});
        ModuleFiles files = ModuleFiles.write(module, program, WANTED, map, _ -> {});
        try {
            SourceMap.read(new Source("output.map", Objects.requireNonNull(files.sourceMap())), MODULE);
        } catch (InputException malformed) {
            throw new AssertionError("the output does not open", malformed);
        }
    }
}
