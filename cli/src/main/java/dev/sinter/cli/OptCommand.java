package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter opt}. */
@Command(
        name = "opt",
        description = "Validate and optimise finished modules, or saved programs.",
        customSynopsis = {
            "sinter opt [OPTION]... MODULE -o FILE",
            "       sinter opt [OPTION]... MODULE... --out-dir DIR"
        },
        sortOptions = false)
final class OptCommand implements Commands.Action {
    @Parameters(
            paramLabel = "MODULE",
            arity = "1..*",
            description = "A module in the binary format, or a saved program.")
    List<Path> inputs = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the module to FILE, or with - to standard output.")
    @Nullable
    Path output;

    @Option(names = "--out-dir", paramLabel = "DIR", description = "Write each module into DIR, under its own name.")
    @Nullable
    Path folder;

    @Option(
            names = {"-s", "--strip-all"},
            description = "Leave out DWARF, names, producers and target features.")
    boolean stripAll;

    @Option(
            names = {"-S", "--strip-debug"},
            description = "Leave out DWARF.")
    boolean stripDebug;

    @Option(names = "--passes", paramLabel = "PASS", split = ",", description = "Run only these passes, in this order.")
    List<String> passes = new ArrayList<>();

    @Mixin
    OptimiserFlags flags = new OptimiserFlags("2");

    /** A bad module does not keep the others from being written. */
    @Override
    public int run(Console console) {
        LinkOptions.Optimisation settings = flags.settings();
        RuleBook rules = Job.rules(settings);
        Job.checkPasses("--passes", passes);
        Map<Path, Path> inputsByOutput = inputsByOutput();
        if (folder != null) {
            Output.createFolder(folder);
        }
        Stripping stripping = Stripping.of(stripAll, stripDebug, Set.of());
        int status = Main.SUCCESS;
        for (Map.Entry<Path, Path> pair : inputsByOutput.entrySet()) {
            Job job = new Job(settings, rules, console);
            try {
                write(pair.getKey(), job.rewrite(Job.read(pair.getValue()), passes, stripping), console);
                job.endPhase("write");
                job.report(inputs.size() > 1 ? pair.getValue() + ":\n" : "");
            } catch (InputException fault) {
                console.error(fault);
                status = Main.BAD_INPUT;
            }
        }
        return status;
    }

    private static void write(Path path, byte[] content, Console console) {
        Output.write(path, content, console);
        if (ProgramFile.isOne(content) && path.toString().endsWith(".wasm")) {
            console.warn(InputException.withHint(
                    path + " is a saved program like its input, and not yet a module", "finish it with 'sinter link'"));
        }
    }

    private Map<Path, Path> inputsByOutput() {
        if (folder == null && output != null && inputs.size() == 1) {
            return Map.of(output, inputs.getFirst());
        }
        if (folder == null || output != null) {
            throw new InputException(
                    output == null ? "no output given" : "-o takes one module, and no --out-dir",
                    "give -o FILE for one module, or --out-dir DIR for any number");
        }
        Map<Path, Path> pairs = new LinkedHashMap<>();
        for (Path input : inputs) {
            Path target = folder.resolve(String.valueOf(input.getFileName()));
            Path rival = pairs.put(target, input);
            if (rival != null) {
                throw new InputException(
                        rival + " and " + input + " would both be written to " + target,
                        "optimise them separately, with -o");
            }
        }
        return pairs;
    }
}
