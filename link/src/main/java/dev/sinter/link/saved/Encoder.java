package dev.sinter.link.saved;

import dev.sinter.ir.program.ImportName;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of a saved program. A string is its index in one table of words. So is an enum's constant, by its
 * name, which leaves its position free to change.
 */
final class Encoder {
    private final Map<String, Integer> words = new LinkedHashMap<>();
    private ByteWriter out = new ByteWriter();

    /** What the writer writes, as one payload. */
    Slice section(Consumer<Encoder> writer) {
        out = new ByteWriter();
        writer.accept(this);
        return out.toSlice();
    }

    /** The table of all words so far. */
    Slice words() {
        return section(_ -> list(words.keySet(), (_, word) -> out.name(word)));
    }

    /** For what has a form in WebAssembly's binary format. */
    ByteWriter binary() {
        return out;
    }

    void number(long value) {
        out.signed(value);
    }

    void flag(boolean value) {
        out.u8(value ? 1 : 0);
    }

    void word(String word) {
        out.u32(words.computeIfAbsent(word, _ -> words.size()));
    }

    void constant(Enum<?> constant) {
        word(constant.name());
    }

    void bytes(Slice bytes) {
        out.sized(bytes);
    }

    <T> void optional(@Nullable T value, BiConsumer<Encoder, T> writer) {
        flag(value != null);
        if (value != null) {
            writer.accept(this, value);
        }
    }

    <T> void list(Collection<T> items, BiConsumer<Encoder, T> writer) {
        out.u32(items.size());
        for (T item : items) {
            writer.accept(this, item);
        }
    }

    void numbers(int[] numbers) {
        out.u32(numbers.length);
        for (int number : numbers) {
            number(number);
        }
    }

    void importName(ImportName name) {
        word(name.module());
        word(name.field());
    }

    /** Each offset counts from the one before. */
    void relocations(Relocations relocations) {
        out.u32(relocations.count());
        for (int i = 0, previous = 0; i < relocations.count(); previous = relocations.offset(i++)) {
            number(relocations.offset(i) - previous);
            constant(relocations.type(i));
            number(relocations.target(i));
            number(relocations.addend(i));
        }
    }

    /** Without its provenance, which {@link SourceFormat} has. */
    void code(Code code) {
        bytes(code.bytes());
        relocations(code.relocations());
    }
}
