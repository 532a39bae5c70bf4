package dev.sinter.x64.prepare;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Target;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Origins;
import java.util.List;
import java.util.Map;

/** Optimises a program for a processor. */
public final class FrontEnd {
    private final Program program;
    private final Options options;
    private final SourceLines lines;

    private FrontEnd(Program program, Options options, SourceLines lines) {
        this.lines = lines;
        this.program = program;
        this.options = options;
    }

    /** Runs the passes on the whole program that the level calls for, and adds their times. Every function gets a name. */
    public static FrontEnd optimise(Program program, Settings settings, Map<String, Long> nanoseconds) {
        Options options = settings.options();
        identifyFunctions(program);
        identifyTags(program);
        if (settings.probes() != null) {
            settings.probes().mark(program);
        }
        // A host that wants to hear of damaged DWARF has read it already.
        Locator.locate(program, _ -> {});
        SourceLines lines = new SourceLines(program);
        if (!settings.passes().isEmpty()) {
            lines.noteOffsets();
        }
        if (settings.isThorough()) {
            nanoseconds.putAll(Optimizer.run(program, () -> new WasmCodec(program, true), options, Target.NATIVE)
                    .nanoseconds());
        }
        lines.forgetColumns();
        return new FrontEnd(program, options, lines);
    }

    /** Notes what traces and messages call each function, while it still has the input's index and bytes. */
    private static void identifyFunctions(Program program) {
        List<Function> functions = program.functions();
        for (Export export : program.exports()) {
            if (export.kind() == ExternalType.Kind.FUNCTION
                    && functions.get(export.index()).name() == null) {
                functions.get(export.index()).setName(export.name());
            }
        }
        for (int index = 0; index < functions.size(); index++) {
            Function function = functions.get(index);
            Code code = function.code();
            if (function.name() == null) {
                function.setName("func[" + index + "]");
            }
            if (code != null && function.origin() == null) {
                function.setOrigin(code.bytes().source().name());
            }
        }
    }

    /** Like a function, a tag without a name goes by its export, or else by its index in the input. */
    private static void identifyTags(Program program) {
        for (Export export : program.exports()) {
            if (export.kind() == ExternalType.Kind.TAG) {
                suggestName(program.tags(), export.index(), export.name());
            }
        }
        for (int index = 0; index < program.tags().size(); index++) {
            suggestName(program.tags(), index, Integer.toString(index));
        }
    }

    private static void suggestName(List<Entity<ExternalType.Tag>> tags, int index, String name) {
        Entity<ExternalType.Tag> tag = tags.get(index);
        if (tag.name() == null) {
            tags.set(index, new Entity<>(name, tag.type(), tag.importName(), null));
        }
    }

    public Preparer newPreparer() {
        return new Preparer(program, options);
    }

    public Origins origins() {
        return lines;
    }
}
