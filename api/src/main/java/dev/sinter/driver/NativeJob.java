package dev.sinter.driver;

import dev.sinter.discover.Occasion.Purpose;
import dev.sinter.discover.PluginJar;
import dev.sinter.discover.Selection;
import dev.sinter.elf.WasiCommand;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.NativeCompiler;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.instrument.Instrumenter;
import dev.sinter.x64.instrument.ProbeChoice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Job} that takes one module to machine code, with the plugins that were chosen for it. */
public final class NativeJob {
    private final Job job;
    private final Selection plugins;
    private final Program program;
    private final boolean runsInJvm;

    private NativeJob(Job job, Source module, boolean runsInJvm) {
        this.job = job;
        this.runsInJvm = runsInJvm;
        Program loaded = job.load(module);
        plugins = job.select(loaded, Purpose.MACHINE_CODE);
        if (Locator.locate(loaded, job.messages()::warn)) {
            job.endPhase("read-dwarf");
        }
        program = plugins.all().isEmpty() ? loaded : job.reload(loaded, plugins, module.name());
    }

    /** Reads a module, for code that will run in this JVM. */
    public static NativeJob forJvm(Job job, Source module) {
        return new NativeJob(job, module, true);
    }

    /** Reads a module or a saved program, for code that a C program will host. */
    public static NativeJob forHost(Job job, Source file, boolean namesFunctions, Stages stages) {
        NativeJob loaded = new NativeJob(job, job.asModule(file, stages), false);
        if (WasiCommand.hidesMemory(loaded.program)) {
            job.messages()
                    .warn(file.name()
                            + " exports no memory named 'memory', so WASI calls that take a pointer will fail");
        }
        if (!namesFunctions) {
            loaded.program.functions().forEach(function -> function.setName(null));
            Locator.forget(loaded.program);
        }
        return loaded;
    }

    public Program program() {
        return program;
    }

    /** The C files that the machine passes bring to an executable. */
    public List<Source> sources() {
        return plugins.machine().stream()
                .flatMap(plugin -> plugin.sources().stream())
                .toList();
    }

    /** This uses the program up. */
    public Image compile(Settings target, int partitions) {
        List<Instrumenter> machinePasses = new ArrayList<>();
        for (PluginJar plugin : plugins.machine()) {
            machinePasses.add(MachinePasses.of(plugin, plugins.optionsOf(plugin), runsInJvm, job.messages()));
        }
        NativeCompiler.Result result = NativeCompiler.compile(program, target.with(machinePasses), partitions);
        warnOfIdlePatterns(target.probes(), result.image().instruments());
        job.endCompilation(result);
        return result.image();
    }

    private void warnOfIdlePatterns(@Nullable ProbeChoice probes, @Nullable Instruments added) {
        if (probes == null || added == null) {
            return;
        }
        for (String pattern : probes.only()) {
            if (added.functions().stream().noneMatch(function -> ProbeChoice.matches(pattern, function.name()))) {
                job.messages().warn("no function that can be called matches --probe-only=" + pattern);
            }
        }
    }
}
