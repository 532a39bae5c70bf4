package dev.sinter.cli;

import dev.sinter.ir.program.Program;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The work on one program: joins the optimiser to the codec under the user's settings, and times the phases. */
final class Job {
    private final LinkOptions.Optimisation settings;
    private final Console console;
    private final int threads;
    private final List<Linker.Timing> phases = new ArrayList<>();
    private long phaseStart = System.nanoTime();

    Job(LinkOptions.Optimisation settings, Console console) {
        this.settings = settings;
        this.console = console;
        this.threads = settings.threads() > 0
                ? settings.threads()
                : Runtime.getRuntime().availableProcessors();
    }

    /** Reads and validates a finished module. */
    Program load(Path path) {
        Source source;
        try {
            source = new Source(path.toString(), Files.readAllBytes(path));
        } catch (IOException cause) {
            throw UserFiles.cannotRead(path, cause);
        }
        WasmModule module = ModuleReader.read(source);
        endPhase("read");
        ModuleValidator validator = ModuleValidator.validateDeclarations(module, source);
        Program program = ModuleImporter.toProgram(module, validator.finish());
        endPhase("validate");
        return program;
    }

    void optimise(Program program) {
        if (settings.isEnabled()) {
            throw new InputException("optimising is not available yet");
        }
    }

    /** Gives a name to the time since the last phase ended. */
    void endPhase(String name) {
        endPhases(List.of(new Linker.Timing(name, System.nanoTime() - phaseStart)));
    }

    /** Accounts for the time since the last phase ended with phases that were timed elsewhere. */
    void endPhases(List<Linker.Timing> timings) {
        phases.addAll(timings);
        phaseStart = System.nanoTime();
    }

    /** Prints the times and statistics that the user asked for, if any, under a heading. */
    void report(String heading) {
        if (settings.timePasses()) {
            console.report(heading + phases + threads);
        }
    }
}
