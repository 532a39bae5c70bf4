package dev.sinter.wasm.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The bytes of one input, under the name that messages give it: a path, or {@code archive(member)}. Nothing writes to
 * the array.
 */
public record Source(String name, byte[] bytes) {
    /** The remedy for whatever is malformed or invalid. */
    public static final String REBUILD = "the file is damaged or its producer is at fault; rebuild it";

    /** Bytes that Sinter made itself. */
    public static Source generated(byte[] bytes) {
        return new Source("<generated>", bytes);
    }

    public static Source read(Path path) throws IOException {
        sizeOf(path);
        return new Source(path.toString(), Files.readAllBytes(path));
    }

    /** Refuses a file that is over the limit. */
    public static int sizeOf(Path path) throws IOException {
        long size = Files.size(path);
        if (size > InputLimits.FILE_BYTES) {
            throw new InputException(
                    path + ": " + InputLimits.excess("bytes", size, InputLimits.FILE_BYTES),
                    "check the path; or leave out debug information, or load large data at run time");
        }
        return (int) size;
    }

    public Slice whole() {
        return new Slice(this, 0, bytes.length);
    }

    /** The error for a malformed or invalid construct at this offset. */
    public InputException error(int offset, String cause) {
        return error(offset, cause, REBUILD);
    }

    public InputException error(int offset, String cause, String remedy) {
        return new InputException(name + ": at offset 0x" + Integer.toHexString(offset) + ": " + cause, remedy);
    }
}
