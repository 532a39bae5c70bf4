package dev.sinter.cli;

import dev.sinter.codec.WasmCodec;
import dev.sinter.driver.Job;
import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.text.Printer;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.opt.facts.FactNotes;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter print}. */
@Command(
        name = "print",
        description = "Print a module's functions in SSA form.",
        customSynopsis = "sinter print [OPTION]... MODULE",
        sortOptions = false)
final class PrintCommand implements Commands.Action {
    @Parameters(paramLabel = "MODULE", description = "A module in the binary format, or a saved program.")
    Path input = Path.of("");

    @Option(names = "--function", paramLabel = "NAME", description = "Print only the function with this name or index.")
    @Nullable
    String wanted;

    @Option(names = "--facts", description = "Show each integer's range, known bits and demanded bits.")
    boolean showsFacts;

    @Mixin
    OptimiserFlags flags = new OptimiserFlags("0");

    @Override
    public int run(Console console) {
        LinkOptions.Optimisation settings = flags.settings();
        Job job = new Job(settings, console);
        Source file = Job.read(input);
        MergedProgram saved = ProgramFile.isOne(file.bytes()) ? job.open(file) : null;
        Program program = saved != null ? saved.program() : job.load(file);
        if (saved == null) {
            program = job.optimise(program, List.of());
        } else if (settings.isEnabled()) {
            program = job.optimise(saved, settings.level(), List.of()).program();
        }
        List<Function> functions = program.functions();
        int[] chosen = IntStream.range(0, functions.size())
                .filter(index -> isChosen(index, functions.get(index)))
                .toArray();
        if (wanted != null && chosen.length == 0) {
            throw new InputException(
                    input + " has no function " + wanted + (settings.isEnabled() ? " at -O" + settings.level() : ""),
                    "give a name from its name section, or an index");
        }
        print(program, chosen, console);
        job.endPhase("print");
        job.report("");
        return Main.SUCCESS;
    }

    /** Imports are printed with the declarations, unless they are asked for by name. */
    private boolean isChosen(int index, Function function) {
        if (wanted == null) {
            return function.code() != null;
        }
        return wanted.equals(function.name()) || wanted.equals(Integer.toString(index));
    }

    private void print(Program program, int[] chosen, Console console) {
        Printer printer = new Printer(program);
        BodyCodec codec = new WasmCodec(program);
        if (wanted == null) {
            console.print(printer.declarations());
        }
        for (int index : chosen) {
            console.print((wanted == null ? "\n" : "") + text(program, index, codec, printer));
        }
    }

    private String text(Program program, int index, BodyCodec codec, Printer printer) {
        Code code = program.functions().get(index).code();
        if (code != null) {
            codec.validate(program.functionType(index), code);
        }
        try {
            Body body = code == null ? null : codec.lift(program.functionType(index), code);
            if (showsFacts && body != null) {
                return printer.function(index, body, new FactNotes(body)::note);
            }
            return printer.function(index, body);
        } catch (Budget.Exhausted tooLarge) {
            return "; has too many locals across too many blocks for the SSA form\n" + printer.function(index, null);
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw Blame.on("lift", CodeWalk.describe(program, index), fault);
        }
    }
}
