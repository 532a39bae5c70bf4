package dev.sinter.link.input;

import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A file from which ranges are read as they are needed. Mapping it would save no copy, since each object needs an array
 * of its own, and a JVM's first mapping takes longer than a small link.
 */
final class OpenFile implements AutoCloseable {
    private final String name;
    private final int size;
    private final byte[] content;

    /** Null if the content is in memory. */
    private final @Nullable RandomAccessFile file;

    OpenFile(Path path) {
        this.name = path.toString();
        this.content = new byte[0];
        try {
            this.size = Source.sizeOf(path);
            this.file = new RandomAccessFile(path.toFile(), "r");
        } catch (IOException e) {
            throw UserFiles.cannotRead(path, e);
        }
    }

    OpenFile(Source source) {
        this.name = source.name();
        this.size = source.bytes().length;
        this.content = source.bytes();
        this.file = null;
    }

    String name() {
        return name;
    }

    int size() {
        return size;
    }

    /** The bytes of a range that lies within the file. */
    byte[] read(int start, int length) {
        if (file == null) {
            return Arrays.copyOfRange(content, start, start + length);
        }
        byte[] bytes = new byte[length];
        try {
            file.seek(start);
            file.readFully(bytes);
        } catch (IOException e) {
            throw UserFiles.cannotRead(Path.of(name), e);
        }
        return bytes;
    }

    /** Up to this many bytes, as text. */
    String text(int start, int length) {
        return new String(read(start, Math.min(length, size - start)), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw UserFiles.cannotRead(Path.of(name), e);
        }
    }
}
