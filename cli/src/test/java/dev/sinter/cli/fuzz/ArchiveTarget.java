package dev.sinter.cli.fuzz;

import dev.sinter.cli.Toolchain;
import dev.sinter.cli.Workspace;
import dev.sinter.link.input.InputFile;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Links an archive or an object. Its length picks the link's flags. */
final class ArchiveTarget implements Target {
    private static final Path SAMPLE = Workspace.ROOT.resolve("link/src/test/resources/dev/sinter/link/sample.o");
    private static final List<LinkOptions> MODES = List.of(
            Links.options("--allow-undefined --Map=unwritten"),
            Links.options("--allow-undefined --export-all --no-gc-sections --compress-relocations --strip-debug"),
            Links.options("--allow-undefined --export-all --shared-memory --import-memory --no-check-features"));

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        Path start = here.compile("start.c", "int f(void); int (*p)(void) = f; int _start(void) { return p(); }");
        Path other = here.compile("a-member-with-a-long-name.c", "int x = 3, y[9]; int f(void) { return y[x]; }");
        List<byte[]> seeds = new ArrayList<>(List.of(Files.readAllBytes(SAMPLE), Files.readAllBytes(start)));
        for (String form : List.of("--format=gnu rc", "--format=bsd rc", "--format=gnu rcS", "--thin rc")) {
            here.run(
                            Toolchain.llvm("llvm-ar"),
                            List.of(form.split(" ")),
                            "seed.a",
                            start.getFileName(),
                            other.getFileName())
                    .succeeded();
            seeds.add(Files.readAllBytes(here.file("seed.a")));
            Files.delete(here.file("seed.a"));
        }
        return seeds;
    }

    @Override
    public void consume(byte[] input) {
        if (new String(input, StandardCharsets.ISO_8859_1).startsWith("!<thin>")) {
            // Its members could be any files of this machine, so they are listed and not read.
            try (InputFile file = InputFile.of(new Source("input", input))) {
                file.indexedDefinitions();
                file.memberFiles();
            }
        } else {
            Links.link(input, MODES.get(input.length % MODES.size()), LinkOptions.Loading.USUAL);
        }
    }
}
