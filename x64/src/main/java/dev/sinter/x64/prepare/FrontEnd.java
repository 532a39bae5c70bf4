package dev.sinter.x64.prepare;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Level;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.Options;
import dev.sinter.opt.Target;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Inlining;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Origins;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Optimises a program for a processor. */
public final class FrontEnd {
    private final Program program;
    private final Options options;

    private FrontEnd(Program program, Options options) {
        this.program = program;
        this.options = options;
    }

    /** Runs the passes on the whole program that the level calls for, and adds their times. Every function gets a name. */
    public static FrontEnd optimise(Program program, Settings settings, Map<String, Long> nanoseconds) {
        Options options = settings.options();
        identifyFunctions(program);
        if (options.level().compareTo(Level.O2) >= 0) {
            nanoseconds.putAll(Optimizer.run(program, () -> new WasmCodec(program, true), options, Target.NATIVE)
                    .nanoseconds());
        }
        return new FrontEnd(program, options);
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

    public Preparer newPreparer() {
        return new Preparer(program, options);
    }

    public Origins origins() {
        return this::callStack;
    }

    private List<String> callStack(int symbol, int location) {
        Function function =
                symbol < program.functions().size() ? program.functions().get(symbol) : null;
        if (function == null || function.code() == null) {
            return List.of();
        }
        List<Inlining.Call> calls = function.code().inlining().calls();
        List<String> names = new ArrayList<>();
        int place = location;
        for (; place >= 0; place = calls.get(place).caller()) {
            names.add(calls.get(place).callee());
        }
        if (place == Inlining.OWN_CODE) {
            names.add(Objects.requireNonNull(function.name()));
        }
        return names;
    }
}
