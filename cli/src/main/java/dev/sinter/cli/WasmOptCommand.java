package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import java.nio.file.Path;
import java.util.List;

/** {@code sinter wasm-opt}: does the work of {@code sinter opt} for a command line of wasm-opt's. */
final class WasmOptCommand {
    /** The release whose options are known. TinyGo and Emscripten read it from {@code --version}. */
    private static final int RELEASE = 132;

    private static final String HELP = """
            Usage: sinter-opt [OPTION]... MODULE -o FILE
            Optimise a finished module, with wasm-opt's arguments. Also 'sinter wasm-opt'.
              -o, --output FILE          Write the module to FILE, or with - to standard output.
              -O0 ... -O4, -O, -Os, -Oz  Optimise; -O is -Os, and -O4 is -O3 (default: -O0).
              -g, --debuginfo            Keep the name section.
              --strip-debug, --strip-dwarf, --strip-producers, --strip-target-features
                                         Leave out DWARF and names, DWARF alone, or that section.
              -cw, --closed-world        Assume that no other module makes or looks into its structures and arrays.
              -ism, --input-source-map FILE, -osm, --output-source-map FILE, -osu, --output-source-map-url URL
                                         Read a source map, write one, and say in the module where it is.
            Naming a pass that only optimises gives -O2. Feature flags, assumptions and tuning have no effect.
            Passes that change behaviour, such as --asyncify, and those that print are refused.
            """;

    private WasmOptCommand() {}

    static void run(List<String> arguments, Console console) {
        WasmOptLine line = new WasmOptLine(arguments);
        if (line.has(WasmOptOption.HELP)) {
            console.print(HELP);
        } else if (line.has(WasmOptOption.VERSION)) {
            console.print("wasm-opt version " + RELEASE + " (" + Version.line().strip() + ")\n");
        } else {
            optimise(line, console);
        }
    }

    private static void optimise(WasmOptLine line, Console console) {
        Path input = UserFiles.path(line.input());
        Job job = new Job(new OptimiserFlags(String.valueOf(line.level())).settings(), console);
        job.adjust(program -> check(line, program));
        job.adjust(program -> adjust(line, program));
        Path output = line.pathOf(WasmOptOption.OUTPUT);
        if (output == null) {
            job.load(Job.read(input));
            if (!line.has(WasmOptOption.QUIET)) {
                console.warn("no output given, so " + input + " was only validated");
            }
            return;
        }
        Output.check(output);
        SourceMaps maps = line.sourceMaps();
        Output.checkSourceMap(maps, output, List.of(input));
        Output.writeModule(
                output, maps.output(), job.rewrite(Job.read(input), List.of(), line.stripping(), maps), console);
    }

    /** Refuses what cannot be done for this module. Optimising adds no feature, so one that it lacks stays lowered. */
    private static void check(WasmOptLine line, Program program) {
        for (WasmOptOption lowering : line.lowerings()) {
            if (program.features().contains(lowering.lowered())) {
                throw WasmOptLine.refusal(
                        line.valueOf(lowering),
                        line.input() + " uses " + lowering.lowered().text() + ", which Sinter does not lower");
            }
        }
        if (line.has(WasmOptOption.TRANSLATE_EXCEPTIONS) && program.hasInstruction(Opcode.TRY)) {
            throw WasmOptLine.refusal(
                    line.valueOf(WasmOptOption.TRANSLATE_EXCEPTIONS),
                    line.input() + " has exceptions in the legacy form, which Sinter keeps");
        }
        if (line.has(WasmOptOption.KEEP_FEATURES)
                && program.customSections().stream()
                        .noneMatch(section -> section.name().equals(TargetFeaturesSection.NAME))) {
            throw WasmOptLine.refusal("--emit-target-features", line.input() + " has no such section to keep");
        }
    }

    private static void adjust(WasmOptLine line, Program program) {
        Adjustments.releaseImports(program);
        line.droppedSections().forEach(name -> Adjustments.leaveOut(name, program));
        line.lowerings().forEach(lowering -> Adjustments.unlist(lowering.lowered(), program));
        if (line.has(WasmOptOption.CLOSED_WORLD)) {
            Adjustments.closeWorld(program);
        }
    }
}
