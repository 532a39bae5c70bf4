package dev.sinter.wasm.custom;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The {@code dylink.0} section, which tells a dynamic loader what a module needs. It comes before all others.
 *
 * @param alignment the binary logarithm of the data's
 * @param threadLocal the exports that count from {@code __tls_base}
 * @param optional the imports that need not be found
 */
public record DynamicSection(
        long dataSize,
        int alignment,
        long tableSize,
        List<String> libraries,
        List<String> threadLocal,
        List<Import> optional,
        List<String> runtimePath) {
    public record Import(String module, String name) {}

    public static final String NAME = "dylink.0";

    /** How many bytes of a file can lie before the end of that name. */
    public static final int REACH = 8 + 1 + 5 + 5 + NAME.length();

    private static final int SIZES = 1;
    private static final int LIBRARIES = 2;
    private static final int EXPORTS = 3;
    private static final int IMPORTS = 4;
    private static final int RUNTIME_PATH = 5;

    /** Flags of symbols, as in object files. */
    private static final int WEAK = 1;

    private static final int THREAD_LOCAL = 0x100;

    /** Whether a file that starts with these {@link #REACH} bytes has one. */
    public static boolean opens(String start) {
        return start.startsWith("\0asm") && start.contains(NAME);
    }

    public CustomSection write() {
        ByteWriter out = new ByteWriter();
        ByteWriter sizes = new ByteWriter();
        sizes.u64(dataSize);
        sizes.u32(alignment);
        sizes.u64(tableSize);
        sizes.u32(0);
        out.u8(SIZES);
        out.sized(sizes.toSlice());
        writeList(out, LIBRARIES, libraries, ByteWriter::name);
        writeList(out, EXPORTS, threadLocal, (list, name) -> {
            list.name(name);
            list.u32(THREAD_LOCAL);
        });
        writeList(out, IMPORTS, optional, (list, entry) -> {
            list.name(entry.module());
            list.name(entry.name());
            list.u32(WEAK);
        });
        writeList(out, RUNTIME_PATH, runtimePath, ByteWriter::name);
        return new CustomSection(NAME, out.toSlice(), SectionId.CUSTOM);
    }

    private static <T> void writeList(ByteWriter out, int id, List<T> entries, BiConsumer<ByteWriter, T> writer) {
        if (!entries.isEmpty()) {
            ByteWriter list = new ByteWriter();
            list.u32(entries.size());
            entries.forEach(entry -> writer.accept(list, entry));
            out.u8(id);
            out.sized(list.toSlice());
        }
    }
}
