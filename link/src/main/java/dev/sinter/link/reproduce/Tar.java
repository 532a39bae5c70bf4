package dev.sinter.link.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.io.ByteWriter;

/** Writes POSIX's pax format, in which an extended header before each file holds a name of any length. */
final class Tar {
    private static final int BLOCK = 512;

    // Where the fields of a header start.
    private static final int MODE = 100;
    private static final int SIZE = 124;
    private static final int TIME = 136;
    private static final int CHECKSUM = 148;
    private static final int KIND = 156;
    private static final int MAGIC = 257;

    private final ByteWriter out = new ByteWriter();

    void add(String name, byte[] content) {
        // A record starts with its own length, in which that number's digits count.
        String record = " path=" + name + "\n";
        int rest = record.getBytes(UTF_8).length;
        int length = rest + String.valueOf(rest + String.valueOf(rest).length()).length();
        addEntry("x", (length + record).getBytes(UTF_8));
        addEntry("0", content);
    }

    byte[] finish() {
        out.bytes(new byte[2 * BLOCK], 0, 2 * BLOCK);
        return out.toArray();
    }

    private void addEntry(String kind, byte[] content) {
        byte[] header = new byte[BLOCK];
        put(header, 0, "file");
        put(header, MODE, "0000644");
        put(header, SIZE, Integer.toOctalString(content.length));
        put(header, TIME, "1");
        put(header, CHECKSUM, " ".repeat(KIND - CHECKSUM));
        put(header, KIND, kind);
        put(header, MAGIC, "ustar\0" + "00");
        int sum = 0;
        for (byte part : header) {
            sum += part;
        }
        put(header, CHECKSUM, Integer.toOctalString(sum) + "\0");
        out.bytes(header, 0, BLOCK);
        out.bytes(content, 0, content.length);
        out.bytes(new byte[BLOCK], 0, -content.length & (BLOCK - 1));
    }

    private static void put(byte[] header, int field, String text) {
        System.arraycopy(text.getBytes(UTF_8), 0, header, field, text.length());
    }
}
