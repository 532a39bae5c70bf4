package dev.sinter.bitcode.read;

import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The outermost blocks of a bitcode file: who wrote it, the module, and the table of names. */
record Container(int version, Block module, Slice names) {
    private static final int OLDEST_VERSION = 15;

    private static final int MAGIC_SIZE = 4;
    private static final int WRAPPER_MAGIC = 0x0b17_c0de;
    private static final int WRAPPER_SIZE = 20;

    private static final int MODULE_BLOCK = 8;
    private static final int IDENTIFICATION_BLOCK = 13;
    private static final int STRING_TABLE_BLOCK = 23;

    static Container read(Source source) {
        int version = 0;
        Block module = null;
        Slice names = null;
        BlockReader in = Block.outermost(content(source)).open();
        while (in.next() == BlockReader.Entry.BLOCK) {
            Block block = in.block();
            if (block.id() == IDENTIFICATION_BLOCK) {
                version = version(firstRecord(block).text());
            } else if (block.id() == STRING_TABLE_BLOCK) {
                names = firstRecord(block).blob();
            } else if (block.id() == MODULE_BLOCK) {
                if (module != null) {
                    throw Refusal.unsupported(
                            "a file with several modules",
                            "compile it with -flto=full, or without -fsplit-lto-unit and -fwhole-program-vtables");
                }
                module = block;
            }
        }
        if (module == null || names == null) {
            throw Refusal.malformed("the file ends before its " + (module == null ? "module" : "table of names"));
        }
        return new Container(version, module, names);
    }

    /** What follows the magic number. Some toolchains put a header before it, which says where it is. */
    private static Slice content(Source source) {
        ByteBuffer bytes = ByteBuffer.wrap(source.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.getInt(0) != WRAPPER_MAGIC) {
            return new Slice(source, MAGIC_SIZE, bytes.limit());
        }
        int start = bytes.limit() < WRAPPER_SIZE ? 0 : bytes.getInt(8);
        int size = bytes.limit() < WRAPPER_SIZE ? 0 : bytes.getInt(12);
        if (start < WRAPPER_SIZE || size < MAGIC_SIZE || size > bytes.limit() - start) {
            throw Refusal.malformed("the wrapper's header points outside the file");
        }
        return new Slice(source, start + MAGIC_SIZE, start + size);
    }

    private static Fields firstRecord(Block block) {
        BlockReader in = block.open();
        if (!in.nextRecord()) {
            throw Refusal.malformed("the block " + block.id() + " is empty");
        }
        return in.record();
    }

    /** Vendors and rustc add to "LLVM19.1.7", or have another name. Those are taken to be recent. */
    private static int version(String producer) {
        if (!producer.startsWith("LLVM")) {
            return Integer.MAX_VALUE;
        }
        int version = 0;
        for (int i = "LLVM".length(); i < producer.length() && Character.isDigit(producer.charAt(i)); i++) {
            version = 10 * version + Character.digit(producer.charAt(i), 10);
        }
        if (version < OLDEST_VERSION) {
            throw Refusal.unsupported(
                    "the format of " + producer,
                    "rebuild it with LLVM " + OLDEST_VERSION + " or later, or without -flto");
        }
        return version;
    }
}
