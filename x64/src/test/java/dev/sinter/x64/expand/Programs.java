package dev.sinter.x64.expand;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import java.util.List;
import java.util.Set;

/** Makes programs from the text form, as the back end would get them. */
public final class Programs {
    private Programs() {}

    public static Settings settings(Level level, Bounds bounds, boolean isInterruptible) {
        Options options = new Options(level, 1, RuleBook.standard(), Set.of(), Set.of(), true, _ -> {});
        return new Settings(options, bounds, isInterruptible);
    }

    /** The functions have code as well as bodies. Whatever has a name that starts with {@code public} is exported. */
    public static ParsedProgram parse(String text) {
        ParsedProgram parsed = Parser.parse("test.ssa", text);
        Program program = parsed.program();
        program.features().addAll(List.of(Feature.TAIL_CALL, Feature.REFERENCE_TYPES));
        WasmCodec codec = new WasmCodec(program);
        Parser.parse("test.ssa", text)
                .bodies()
                .forEach((index, body) -> program.functions().get(index).setCode(codec.lower(body)));
        for (ExternalType.Kind kind : ExternalType.Kind.values()) {
            for (int index = 0; index < program.count(kind); index++) {
                String name = IndexSpace.of(kind).nameOf(program, index);
                if (name != null && name.startsWith("public")) {
                    program.exports().add(new Export(name, kind, index));
                }
            }
        }
        return parsed;
    }

    static ModulePlan plan(String text) {
        return new ModulePlan(parse(text).program(), settings(Level.O2, Bounds.GUARD, false));
    }
}
