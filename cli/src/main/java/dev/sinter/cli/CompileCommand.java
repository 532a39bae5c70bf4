package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.driver.NativeJob;
import dev.sinter.driver.Stages;
import dev.sinter.elf.Executable;
import dev.sinter.elf.NativeObject;
import dev.sinter.elf.WasiCommand;
import dev.sinter.elf.header.Prefix;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Image;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter compile}. */
@Command(
        name = "compile",
        description = "Compile a module to an x86-64 executable, or to an object and a C header.",
        customSynopsis = "sinter compile [OPTION]... MODULE -o FILE",
        sortOptions = false)
final class CompileCommand implements Commands.Action {
    @Parameters(paramLabel = "MODULE", description = "A module in the binary format, or a saved program.")
    Path input = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "Write the executable or object to FILE.")
    Path output = Path.of("");

    @Option(
            names = "--emit",
            paramLabel = "KIND",
            description = "Write an executable (exe, the default) or an object (obj).")
    String kind = "exe";

    @Option(
            names = "--dir",
            paramLabel = "HOST[::GUEST]",
            description = "Let the executable reach the folder HOST, under the name GUEST.")
    List<String> folders = new ArrayList<>();

    @Option(
            names = "--header",
            paramLabel = "FILE",
            description = "Write the object's header to FILE (default: beside it, as .h).")
    @Nullable
    Path header;

    @Option(
            names = "--prefix",
            paramLabel = "NAME",
            description = "Start the header's identifiers with NAME_ (default: the header's own name).")
    @Nullable
    String prefix;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "Split the code evenly among N objects: lib.o, lib.1.o and so on.")
    int partitions = 1;

    @Option(names = "--save-temps", description = "Also write each stage, beside the output.")
    boolean keepsStages;

    @Option(
            names = {"-s", "--strip-all"},
            description = "Leave out the symbols, and the names of functions that are not exported.")
    boolean stripAll;

    @Mixin
    NativeFlags flags = new NativeFlags();

    @Override
    public int run(Console console) {
        Job job = flags.job(console);
        Settings settings = flags.settings(job, false);
        Stages stages = Temporaries.beside(output, keepsStages, console);
        switch (kind) {
            case "exe" -> writeExecutable(job, settings, stages, console);
            case "obj" -> writeObjects(job, settings, stages, console);
            default -> throw new InputException("invalid value for --emit: '" + kind + "'", "give exe or obj");
        }
        job.endPhase("write");
        job.report("");
        return Main.SUCCESS;
    }

    private void writeExecutable(Job job, Settings settings, Stages stages, Console console) {
        if (partitions != 1) {
            throw new InputException("an executable is one file", "add --emit=obj, or leave out --partitions");
        }
        if (header != null || prefix != null) {
            throw new InputException(
                    "an executable has no header", "add --emit=obj, or leave out --header and --prefix");
        }
        for (String folder : folders) {
            if (folder.isEmpty() || folder.startsWith("::")) {
                throw new InputException(
                        "invalid value for --dir: '" + folder + "'",
                        "give HOST or HOST::GUEST, where HOST is a folder");
            }
        }
        checkOutput(output, "-o");
        Source file = Job.read(input);
        NativeJob loaded = NativeJob.forHost(job, file, !stripAll, stages);
        WasiCommand.check(loaded.program(), input.toString());
        Executable linker = new Executable(compiler(), folders, !stripAll);
        NativeObject object = linker.object(loaded.compile(settings, 1), Job.moduleName(file));
        stages.keep("native.o", object.objects().getFirst());
        stages.keep("native.h", object.header());
        byte[] executable = linker.link(object, loaded.sources());
        job.endPhase("link");
        Output.writeExecutable(output, executable, console);
    }

    private void writeObjects(Job job, Settings settings, Stages stages, Console console) {
        if (!folders.isEmpty()) {
            throw new InputException(
                    "--dir is only for executables", "give an object its folders with sinter_wasi_add_folder");
        }
        List<Path> paths = objectPaths();
        Path headerPath = headerPath(paths);
        Prefix identifiers = prefix(headerPath);
        Source file = Job.read(input);
        Image image = NativeJob.forHost(job, file, !stripAll, stages).compile(settings, partitions);
        NativeObject object = NativeObject.of(
                image,
                Job.moduleName(file),
                identifiers,
                !stripAll,
                settings.options().threads());
        Map<Path, byte[]> files = new LinkedHashMap<>(Map.of(headerPath, object.header()));
        for (int partition = 0; partition < partitions; partition++) {
            files.put(paths.get(partition), object.objects().get(partition));
        }
        Output.writeTogether(files, null, console);
    }

    private List<Path> objectPaths() {
        if (partitions < 1 || partitions > NativeObject.MAX_PARTITIONS) {
            throw new InputException(
                    "invalid value for --partitions: '" + partitions + "'",
                    "give a number from 1 to " + NativeObject.MAX_PARTITIONS);
        }
        if (partitions > 1 && Output.isStream(output)) {
            throw new InputException("several objects cannot go to " + output, "name a file with -o");
        }
        checkOutput(output, "-o");
        List<Path> paths = new ArrayList<>(List.of(output));
        String stem = UserFiles.stem(output);
        String extension = String.valueOf(output.getFileName()).substring(stem.length());
        for (int partition = 1; partition < partitions; partition++) {
            paths.add(output.resolveSibling(stem + "." + partition + extension));
            checkOutput(paths.getLast(), "-o");
        }
        return paths;
    }

    private void checkOutput(Path path, String option) {
        Output.refuseToReplace(path, option, "the module", input);
    }

    private static List<String> compiler() {
        String words = System.getenv().getOrDefault("CC", "").strip();
        return words.isEmpty() ? List.of("cc") : List.of(words.split("\\s+"));
    }

    private Path headerPath(List<Path> objects) {
        if (header == null && Output.isStream(output)) {
            throw new InputException("the header cannot go beside " + output, "name its file with --header");
        }
        Path path = header != null ? header : output.resolveSibling(UserFiles.stem(output) + ".h");
        checkOutput(path, "--header");
        if (objects.stream().anyMatch(object -> Output.collide(path, object))) {
            throw new InputException(
                    "the object and its header would both be " + path,
                    "end the object's name with .o, or name another file with --header");
        }
        // The sources that app.wasm was built from may well include an app.h.
        if (header == null
                && Files.isRegularFile(path)
                && !NativeObject.isHeader(Job.read(path).bytes())) {
            throw new InputException(
                    "the header would replace " + path + ", which Sinter did not write",
                    "name another file with --header");
        }
        return path;
    }

    private Prefix prefix(Path headerPath) {
        if (prefix == null) {
            return Prefix.near(UserFiles.stem(Output.isStream(headerPath) ? input : headerPath));
        }
        if (!Prefix.isValid(prefix)) {
            throw new InputException(
                    "invalid value for --prefix: '" + prefix + "'",
                    "give a C identifier that starts with a letter, and not with the word sinter");
        }
        return new Prefix(prefix);
    }
}
