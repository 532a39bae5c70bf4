package dev.sinter.link.saved;

import dev.sinter.ir.program.ImportName;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads, from one section, what {@link Encoder} wrote. {@link Consistency} checks what the numbers refer to. */
final class Decoder {
    private final ByteReader in;
    private final List<String> words;

    Decoder(Slice payload, List<String> words) {
        this.in = payload.reader();
        this.words = words;
    }

    static List<String> readWords(Slice payload) {
        Decoder decoder = new Decoder(payload, List.of());
        List<String> words = decoder.list(_ -> decoder.in.name());
        decoder.finish();
        return words;
    }

    void finish() {
        if (in.hasMore()) {
            throw error("a section is longer than its content");
        }
    }

    InputException error(String cause) {
        return in.error(cause);
    }

    ByteReader binary() {
        return in;
    }

    int number() {
        return in.s32();
    }

    long longNumber() {
        return in.s64();
    }

    /** A position in a list of this size. */
    int index(int size) {
        return within(number(), size);
    }

    /** The same, or {@link SourceTable#NONE}. */
    int indexOrNone(int size) {
        int index = number();
        return index == SourceTable.NONE ? index : within(index, size);
    }

    private int within(int index, int size) {
        if (index < 0 || index >= size) {
            throw error("the index " + index + " is out of range");
        }
        return index;
    }

    boolean flag() {
        return within(in.u8(), 2) == 1;
    }

    String word() {
        return words.get(within(in.u32(), words.size()));
    }

    <E extends Enum<E>> E constant(Class<E> type) {
        String name = word();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException unknown) {
            throw error("unknown " + type.getSimpleName() + " " + name);
        }
    }

    Slice bytes() {
        return in.sized();
    }

    <T> @Nullable T optional(Function<Decoder, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    <T> List<T> list(Function<Decoder, T> reader) {
        List<T> items = new ArrayList<>();
        forEach(() -> items.add(reader.apply(this)));
        return items;
    }

    /** Reads a list whose items the reader puts away itself. */
    void forEach(Runnable reader) {
        for (int count = in.count(); count > 0; count--) {
            reader.run();
        }
    }

    int[] numbers() {
        int[] numbers = new int[in.count()];
        Arrays.setAll(numbers, _ -> number());
        return numbers;
    }

    ImportName importName() {
        return new ImportName(word(), word());
    }

    Relocations relocations() {
        int count = in.count();
        Relocations relocations = count == 0 ? Relocations.NONE : new Relocations(count);
        for (int offset = 0; count > 0; count--) {
            offset += number();
            relocations.add(offset, constant(RelocationType.class), number(), longNumber());
        }
        return relocations;
    }

    Code code() {
        return new Code(bytes(), relocations());
    }
}
