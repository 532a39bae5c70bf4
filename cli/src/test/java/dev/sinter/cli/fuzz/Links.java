package dev.sinter.cli.fuzz;

import dev.sinter.driver.Job;
import dev.sinter.driver.Stages;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.resolve.Additions;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.wasm.io.Source;
import java.util.List;

/** Links of one input that is in memory. */
final class Links {
    private static final Job.Messages UNHEARD = new Job.Messages() {
        @Override
        public void report(String text) {}

        @Override
        public void warn(String message) {}

        @Override
        public void print(String text) {}
    };

    private Links() {}

    /** The options for a link on one thread, at {@code -O0} unless the flags say otherwise. */
    static LinkOptions options(String flags) {
        return LinkArguments.parse(
                ("input -O0 --threads=1 --no-auto-plugins " + flags).strip().split(" "));
    }

    static byte[] link(byte[] input, LinkOptions options, LinkOptions.Loading loading) {
        LinkOptions.Input file = new LinkOptions.Input("input", false, false, loading, new Source("input", input));
        Linker linker = new Linker(options.withFiles(List.of(file)), UNHEARD, _ -> {});
        MergedProgram merged = linker.merge((_, _) -> Additions.NONE, _ -> {});
        // A job takes a while to look for plugins.
        boolean needsJob = merged.awaitsPasses() || merged.program().hasStackSlots();
        return linker.finish(
                needsJob ? new Job(options.optimisation(), UNHEARD).complete(merged, Stages.NONE) : merged);
    }
}
