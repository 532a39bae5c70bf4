package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import dev.sinter.link.options.LinkOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** Finishes a saved program into a module, after making its length and its checksum right. */
final class ProgramTarget implements Target {
    private static final int LENGTH_FIELD = 8;
    private static final int HEADER_BYTES = 16;
    private static final LinkOptions PLAIN = Links.options("");
    private static final LinkOptions OPTIMISING = Links.options("-O2");

    /** The passes take far longer than the rest, so only one input in so many gets them. */
    private static final int INPUTS_PER_OPTIMISATION = 16;

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        Path sample = Workspace.ROOT.resolve("link/src/test/resources/dev/sinter/link/sample.o");
        Path library = here.compile("library.c", "extern int x; int *p = &x; int _start(void) { return *p; }", "-fPIC");
        return List.of(
                save(here, sample, "-O0"),
                save(here, sample, "-O0", "--strip-debug", "--shared-memory", "--no-check-features"),
                save(here, sample, "-O1"),
                save(here, library, "--shared", "--export-all"),
                Files.readAllBytes(Workspace.RESOURCES.resolve("steps/version-1.program")),
                Files.readAllBytes(Workspace.RESOURCES.resolve("steps/version-2.program")));
    }

    private static byte[] save(Workspace here, Path object, String... flags) throws IOException {
        Path saved = here.file("seed.program");
        Workspace.sinter("link", object, List.of(flags), "--allow-undefined", "--emit=program", "-o", saved)
                .succeeded();
        return Files.readAllBytes(saved);
    }

    @Override
    public void consume(byte[] input) {
        byte[] file = sealed(input);
        Links.link(
                file,
                Arrays.hashCode(file) % INPUTS_PER_OPTIMISATION == 0 ? OPTIMISING : PLAIN,
                LinkOptions.Loading.USUAL);
    }

    private static byte[] sealed(byte[] input) {
        ByteBuffer file = ByteBuffer.wrap(input.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int length = input.length - HEADER_BYTES;
        if (length >= 0) {
            CRC32 checksum = new CRC32();
            checksum.update(input, HEADER_BYTES, length);
            file.position(LENGTH_FIELD).putInt(length).putInt((int) checksum.getValue());
        }
        return file.array();
    }
}
