package dev.sinter.cli.fuzz;

import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.resolve.Additions;
import dev.sinter.wasm.io.Source;
import java.util.List;

/** Links of one input that is in memory. */
final class Links {
    private static final Linker.Messages UNHEARD = new Linker.Messages() {
        @Override
        public void warn(String message) {}

        @Override
        public void print(String text) {}
    };

    private Links() {}

    /** The options for a link that runs no pass, on one thread. */
    static LinkOptions options(String flags) {
        return LinkArguments.parse(("input -O0 --threads=1 " + flags).strip().split(" "));
    }

    static byte[] link(byte[] input, LinkOptions options, LinkOptions.Loading loading) {
        LinkOptions.Input file = new LinkOptions.Input("input", false, false, loading, new Source("input", input));
        Linker linker = new Linker(options.withFiles(List.of(file)), UNHEARD, _ -> {});
        return linker.finish(linker.merge((_, _) -> Additions.NONE));
    }
}
