package dev.sinter.cli.generator;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Some bytes of a module, which can be joined with others. */
final class Snippet {
    static final Snippet NOTHING = code();

    private record Relocation(RelocationType type, int offset, int symbol, int addend) {}

    private final ByteWriter out = new ByteWriter(16);
    private final List<Relocation> relocations = new ArrayList<>(0);

    private Snippet() {}

    /** Joins opcodes, unsigned numbers, names, raw bytes, snippets and lists of these. */
    static Snippet code(Object... parts) {
        Snippet snippet = new Snippet();
        for (Object part : parts) {
            snippet.add(part);
        }
        return snippet;
    }

    private void add(Object part) {
        switch (part) {
            case Snippet snippet -> {
                for (Relocation inner : snippet.relocations) {
                    relocations.add(new Relocation(inner.type, out.size() + inner.offset, inner.symbol, inner.addend));
                }
                out.bytes(snippet.out.toSlice());
            }
            case Opcode opcode -> opcode.write(out);
            case Integer number -> out.u32(number);
            case String name -> out.name(name);
            case byte[] bytes -> out.bytes(bytes, 0, bytes.length);
            case List<?> list -> list.forEach(this::add);
            default -> throw new IllegalArgumentException("no encoding for " + part);
        }
    }

    static Snippet signed(long value) {
        Snippet snippet = new Snippet();
        snippet.out.signed(value);
        return snippet;
    }

    static Snippet valueType(int type) {
        Snippet snippet = new Snippet();
        ValueType.write(snippet.out, type);
        return snippet;
    }

    /** A padded zero, for the linker to replace. */
    static Snippet relocated(RelocationType type, int symbol, int addend) {
        Snippet snippet = littleEndian(
                type.encoding().isFixed() ? 0 : 0x8080_8080L, type.encoding().paddedSize());
        snippet.relocations.add(new Relocation(type, 0, symbol, addend));
        return snippet;
    }

    /** The entries of a relocation section, for a section that is this snippet. */
    Snippet relocations() {
        return vector(relocations.stream()
                .map(each -> code(
                        each.type.ordinal(),
                        each.offset,
                        each.symbol,
                        each.type.hasAddend() ? signed(each.addend) : NOTHING))
                .toList());
    }

    int size() {
        return out.size();
    }

    /** The items, after their count. */
    static Snippet vector(List<?> items) {
        return code(items.size(), items);
    }

    /** These bytes, after their count. */
    Snippet sized() {
        return code(out.size(), this);
    }

    static Snippet i32(int value) {
        return constant(ValueType.I32, value);
    }

    /** A constant with these bits, which a vector has twice. */
    static Snippet constant(int type, long bits) {
        return switch (type) {
            case ValueType.I32 -> code(Opcode.I32_CONST, signed(bits << Integer.SIZE >> Integer.SIZE));
            case ValueType.I64 -> code(Opcode.I64_CONST, signed(bits));
            case ValueType.F32 -> code(Opcode.F32_CONST, littleEndian(bits, Float.BYTES));
            case ValueType.F64 -> code(Opcode.F64_CONST, littleEndian(bits, Double.BYTES));
            default -> vectorConstant(bits, bits);
        };
    }

    static Snippet vectorConstant(long low, long high) {
        return code(Opcode.V128_CONST, littleEndian(low, Long.BYTES), littleEndian(high, Long.BYTES));
    }

    private static Snippet littleEndian(long bits, int count) {
        Snippet snippet = new Snippet();
        for (int i = 0; i < count; i++) {
            snippet.out.u8((int) (bits >> (Byte.SIZE * i)));
        }
        return snippet;
    }

    byte[] toArray() {
        return out.toArray();
    }
}
