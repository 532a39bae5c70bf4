package dev.sinter.wasm.io;

/**
 * The bytes of one input, under the name that messages give it: a path, or {@code archive(member)}. Nothing writes to
 * the array.
 */
public record Source(String name, byte[] bytes) {
    /** Bytes that Sinter made itself. */
    public static Source generated(byte[] bytes) {
        return new Source("<generated>", bytes);
    }

    public Slice whole() {
        return new Slice(this, 0, bytes.length);
    }

    /** The error for a malformed or invalid construct at this offset. */
    public InputException error(int offset, String cause) {
        return error(offset, cause, "the file is damaged or its producer is at fault; rebuild it");
    }

    public InputException error(int offset, String cause, String remedy) {
        return new InputException(name + ": at offset 0x" + Integer.toHexString(offset) + ": " + cause, remedy);
    }
}
