package dev.sinter.elf;

import dev.sinter.elf.header.Header;
import dev.sinter.elf.header.Prefix;
import dev.sinter.elf.object.ObjectWriter;
import dev.sinter.x64.image.Image;
import java.nio.charset.StandardCharsets;

/** An object file, and the header that C and C++ programs use it through. */
public record NativeObject(byte[] object, byte[] header) {
    /** {@code module} is the file that the image was compiled from. */
    public static NativeObject of(Image image, String module, Prefix prefix, boolean namesFunctions) {
        return of(image, module, Header.of(image.linkage(), prefix), namesFunctions);
    }

    static NativeObject of(Image image, String module, Header header, boolean namesFunctions) {
        byte[] object = ObjectWriter.write(image, module, header.imageSymbol(), namesFunctions);
        return new NativeObject(object, header.text().getBytes(StandardCharsets.UTF_8));
    }

    /** Whether a file's content is such a header. */
    public static boolean isHeader(byte[] content) {
        return new String(content, StandardCharsets.UTF_8).startsWith(Header.FIRST_LINE);
    }
}
