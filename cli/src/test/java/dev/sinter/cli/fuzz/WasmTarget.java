package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import dev.sinter.cli.generator.RandomModule;
import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.spec.Tools;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A finished module, through {@code sinter opt} at a level that its length chooses. What comes out must be valid. */
final class WasmTarget implements Target {
    private static final int GENERATED_SEEDS = 60;
    private static final int LARGEST_SEED = 3_000;

    /** It has the custom sections that generated modules lack. */
    private static final String ANNOTATED = """
            (module $annotated
              (import "host" "log" (func $log (param i32)))
              (memory $memory 1) (global $count (mut i32) (i32.const 0)) (table $table 2 funcref)
              (func $main (export "main") (param $x i32) (result i32) (local $y i32)
                local.get $x (@metadata.code.branch_hint "\\01") if (call $log (global.get $count)) end
                (call_indirect (param i32) (i32.load (local.get $x)) (local.get $x)) (local.get $y))
              (elem $functions (i32.const 1) $log) (data $text (i32.const 8) "text")
              (@custom "producers" "\\01\\0cprocessed-by\\01\\05clang\\0219")
              (@custom "target_features" "\\01+\\08sign-ext")
              (@custom "sourceMappingURL" "\\03map"))
            """;

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        here.write("annotated.wat", ANNOTATED);
        here.run(
                        Tools.peer("wat2wasm"),
                        "--enable-annotations",
                        "--enable-code-metadata",
                        "--debug-names",
                        "annotated.wat")
                .succeeded();
        seeds.add(Files.readAllBytes(here.file("annotated.wasm")));
        IntStream.range(0, GENERATED_SEEDS).mapToObj(WasmTarget::generate).forEach(seeds::add);
        return seeds;
    }

    /** Leaves out the later pieces of a module until it is small, or has none left. */
    private static byte[] generate(int seed) {
        RandomModule.Result module = RandomModule.finished(seed, new BitSet());
        int pieces = module.pieces();
        for (int kept = pieces / 2; module.bytes().length > LARGEST_SEED && kept > 0; kept /= 2) {
            BitSet omitted = new BitSet();
            omitted.set(kept, pieces);
            module = RandomModule.finished(seed, omitted);
        }
        return module.bytes();
    }

    @Override
    public void consume(byte[] input) {
        Program program = load(new Source("input.wasm", input));
        Locator.locate(program, _ -> {});
        Level level = Level.values()[input.length % Level.values().length];
        Options options = new Options(level, 1, RuleBook.standard(), Set.of(), Set.of(), false, _ -> {});
        Optimizer.run(program, () -> new WasmCodec(program, true), options);
        byte[] output = ModuleWriter.write(Assembler.assemble(program, Stripping.NONE, _ -> {}));
        try {
            load(new Source("output.wasm", output));
        } catch (InputException invalid) {
            throw new AssertionError("the output of -" + level + " is invalid", invalid);
        }
    }

    static Program load(Source source) {
        WasmModule module = ModuleReader.read(source);
        return ModuleImporter.toProgram(module, ModuleValidator.validate(module, source));
    }
}
