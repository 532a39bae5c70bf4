package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.ModuleFiles;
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

    @Option(
            names = "--strip-section",
            paramLabel = "NAME",
            description = "Leave out a module's custom sections of this name.")
    List<String> unwanted = new ArrayList<>();

    @Option(names = "--input-source-map", paramLabel = "FILE", description = "Read the module's source map from FILE.")
    @Nullable
    Path inputMap;

    @Option(
            names = "--output-source-map",
            paramLabel = "FILE",
            description = "Write a source map to FILE, from the input's map or else from its DWARF.")
    @Nullable
    Path outputMap;

    @Option(
            names = "--source-map-url",
            paramLabel = "URL",
            description = "Say in the module that its source map is at URL.")
    @Nullable
    String mapUrl;

    @Option(names = "--passes", paramLabel = "PASS", split = ",", description = "Run only these passes, in this order.")
    List<String> passes = new ArrayList<>();

    @Option(
            names = "--closed-world",
            description = "Assume that no other module makes or looks into its structures and arrays.")
    boolean isClosedWorld;

    @Mixin
    OptimiserFlags flags = new OptimiserFlags("2");

    /** A bad module does not keep the others from being written. */
    @Override
    public int run(Console console) {
        LinkOptions.Optimisation settings = flags.settings();
        RuleBook rules = Job.rules(settings);
        Job.checkPasses("--passes", passes);
        Map<Path, Path> inputsByOutput = inputsByOutput();
        SourceMaps maps = sourceMaps();
        if (folder != null) {
            Output.createFolder(folder);
        }
        Stripping stripping = Stripping.of(stripAll, stripDebug, Set.of());
        int status = Main.SUCCESS;
        for (Map.Entry<Path, Path> pair : inputsByOutput.entrySet()) {
            Job job = new Job(settings, rules, console);
            unwanted.forEach(name -> job.adjust(program -> Adjustments.leaveOut(name, program)));
            if (isClosedWorld) {
                job.adjust(Adjustments::closeWorld);
            }
            try {
                Output.checkSourceMap(maps, pair.getKey(), inputs);
                write(pair.getKey(), job.rewrite(Job.read(pair.getValue()), passes, stripping, maps), console);
                job.endPhase("write");
                job.report(inputs.size() > 1 ? pair.getValue() + ":\n" : "");
            } catch (InputException fault) {
                console.error(fault);
                status = Main.BAD_INPUT;
            }
        }
        return status;
    }

    private SourceMaps sourceMaps() {
        SourceMaps maps = new SourceMaps(inputMap, outputMap, mapUrl);
        if (inputs.size() > 1 && !maps.equals(SourceMaps.NONE)) {
            throw new InputException("a source map belongs to one module", "optimise them separately, with -o");
        }
        return maps;
    }

    private void write(Path path, ModuleFiles files, Console console) {
        Output.writeModule(path, outputMap, files, console);
        if (ProgramFile.isOne(files.module()) && path.toString().endsWith(".wasm")) {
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
