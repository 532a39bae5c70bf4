package dev.sinter.elf;

import dev.sinter.elf.header.Header;
import dev.sinter.elf.header.Prefix;
import dev.sinter.elf.object.ObjectWriter;
import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.Workers;
import dev.sinter.x64.image.Image;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The object files of a module, one for each partition, and the header that C and C++ programs use them through.
 *
 * @param needsCallees whether machine passes have inserted calls of C functions, which the link must supply
 */
public record NativeObject(List<byte[]> objects, byte[] header, boolean needsCallees) {
    public static final int MAX_PARTITIONS = 1024;

    /** {@code module} is the file that the image was compiled from. */
    public static NativeObject of(Image image, String module, Prefix prefix, boolean namesFunctions, int threads) {
        return of(image, module, Blame.phase("header", () -> Header.of(image, prefix)), namesFunctions, threads);
    }

    static NativeObject of(Image image, String module, Header header, boolean namesFunctions, int threads) {
        ObjectWriter writer = new ObjectWriter(image, module, header.imageSymbol(), namesFunctions);
        byte[][] objects = new byte[image.partitions().size()][];
        Workers.forEach(
                objects.length,
                threads,
                partition -> objects[partition] = Blame.phase("object", () -> writer.write(partition)));
        boolean needsCallees =
                image.instruments() != null && !image.instruments().callees().isEmpty();
        return new NativeObject(List.of(objects), header.text().getBytes(StandardCharsets.UTF_8), needsCallees);
    }

    /** Whether a file's content is such a header. */
    public static boolean isHeader(byte[] content) {
        return new String(content, StandardCharsets.UTF_8).startsWith(Header.FIRST_LINE);
    }
}
