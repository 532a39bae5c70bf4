package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.wasm.io.InputException;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that make machine code. */
final class NativeFlags {
    @Option(
            names = "--bounds",
            paramLabel = "MODE",
            description =
                    "Catch accesses outside memory with guard pages (guard, the default) or by checks (explicit).")
    String bounds = "guard";

    @Mixin
    ProbeFlags probes = new ProbeFlags();

    @Mixin
    OptimiserFlags optimiser = new OptimiserFlags("2");

    Job job(Console console) {
        return Job.forMachineCode(optimiser.settings(), console);
    }

    Settings settings(Job job, boolean isInterruptible) {
        return new Settings(job.options(), bounds(), isInterruptible).with(probes.choice());
    }

    private Bounds bounds() {
        return switch (bounds) {
            case "guard" -> Bounds.GUARD;
            case "explicit" -> Bounds.EXPLICIT;
            default ->
                throw new InputException("invalid value for --bounds: '" + bounds + "'", "give guard or explicit");
        };
    }
}
