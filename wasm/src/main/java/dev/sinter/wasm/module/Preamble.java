package dev.sinter.wasm.module;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.ByteBuffer;

/** The eight bytes that start a module, and what a file is likely to be when it starts with others. */
public final class Preamble {
    /** The first four bytes of a saved program, in the order of the file. */
    public static final int SAVED_PROGRAM = 0x0073_6e74;

    public static final int MAGIC = 0x6d73_6100;
    private static final int VERSION = 1;
    private static final int COMPONENT_LAYER = 1;
    private static final int TEXT_SAMPLE = 256;

    private static final String RETARGET = "compile it for WebAssembly, as with --target=wasm32-wasi";
    private static final String CHECK_PATH = "check the path and the step that should have made the file";

    private Preamble() {}

    static void write(ByteWriter out) {
        out.fixed32(MAGIC);
        out.fixed32(VERSION);
    }

    static void read(ByteReader in) {
        Source source = in.source();
        if (in.remaining() < Integer.BYTES || in.fixed32() != MAGIC) {
            throw notWasm(source);
        }
        int start = in.position();
        int version = in.fixed32();
        if (version >>> 16 == COMPONENT_LAYER) {
            throw source.error(
                    start,
                    "this is a WebAssembly component, not a core module",
                    "run Sinter on the core module, before it is wrapped as a component");
        }
        if (version != VERSION) {
            throw source.error(start, "unknown binary version " + Integer.toUnsignedString(version));
        }
    }

    private static InputException notWasm(Source source) {
        byte[] bytes = source.bytes();
        if (bytes.length == 0) {
            return mistaken(source, "the file is empty", CHECK_PATH);
        }
        int magic = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
        return switch (magic) {
            case 0x7f45_4c46 -> mistaken(source, "it is an ELF file", RETARGET);
            case 0xfeed_face, 0xfeed_facf, 0xcefa_edfe, 0xcffa_edfe ->
                mistaken(source, "it is a Mach-O file", RETARGET);
            case 0x4243_c0de, 0xdec0_170b -> mistaken(source, "it is LLVM bitcode", "compile it without -flto");
            case 0x213c_6172, 0x213c_7468 -> mistaken(source, "it is an archive", "pass it to `sinter link`");
            case SAVED_PROGRAM ->
                mistaken(source, "it is a saved program", "finish it with `sinter link`, as the only input");
            case 0x1f8b_0800, 0x1f8b_0808 -> mistaken(source, "it is compressed with gzip", "decompress it first");
            default ->
                looksLikeText(bytes)
                        ? mistaken(source, "it is text", "compile source code first; assemble .wat with wat2wasm")
                        : mistaken(source, "it does not start with \\0asm", CHECK_PATH);
        };
    }

    private static boolean looksLikeText(byte[] bytes) {
        for (int i = 0; i < Math.min(bytes.length, TEXT_SAMPLE); i++) {
            if (bytes[i] >= 0 && bytes[i] < ' ' && !Character.isWhitespace(bytes[i])) {
                return false;
            }
        }
        return true;
    }

    private static InputException mistaken(Source source, String finding, String remedy) {
        return source.error(0, "not a WebAssembly binary: " + finding, remedy);
    }
}
