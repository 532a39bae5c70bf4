package dev.sinter.runtime.compile;

import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.TypeFormat;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Landings;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.image.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * An image as bytes, in the primitives of WebAssembly's binary format. The reader trusts its input, which {@link
 * CacheEntry} has checked. Arguments are evaluated from left to right, so each constructor reads its fields in order.
 */
final class ImageFormat {
    private ImageFormat() {}

    static void write(ByteWriter out, Image image) {
        out.sized(Slice.of(image.code()));
        out.sized(Slice.of(image.data()));
        writeInts(out, image.routines());
        out.u32(image.initialiser());
        writeList(out, image.symbols(), ImageFormat::writeSymbol);
        writeSpans(out, image.spans());
        writeLinkage(out, image.linkage());
        writeFlag(out, image.instruments() != null);
        if (image.instruments() != null) {
            writeProbes(out, image.instruments());
        }
    }

    static Image read(ByteReader in) {
        return new Image(
                in.sized().toArray(),
                in.sized().toArray(),
                readInts(in),
                in.u32(),
                readList(in, ImageFormat::readSymbol),
                readSpans(in),
                readLinkage(in),
                readFlag(in) ? readProbes(in) : null);
    }

    /** Only machine passes add callees and counters, and their code is not cached. */
    private static void writeProbes(ByteWriter out, Instruments instruments) {
        writeList(out, instruments.functions(), (_, function) -> {
            out.name(function.name());
            writeFlag(out, function.isImport());
        });
        writeList(out, instruments.sleds(), (_, sled) -> {
            out.u32(sled.offset());
            out.u32(sled.detour());
            out.u32(sled.function());
        });
    }

    private static Instruments readProbes(ByteReader in) {
        return new Instruments(
                List.of(),
                List.of(),
                readList(in, _ -> new Instruments.Probed(in.name(), readFlag(in), true)),
                readList(in, _ -> new Instruments.Sled(in.u32(), in.u32(), in.u32())));
    }

    private static void writeSymbol(ByteWriter out, Symbol symbol) {
        out.name(symbol.name());
        out.u32(symbol.offset());
        out.u32(symbol.size());
        out.u32(symbol.savedRegisters());
    }

    private static Symbol readSymbol(ByteReader in) {
        return new Symbol(in.name(), in.u32(), in.u32(), in.u32());
    }

    private static void writeSpans(ByteWriter out, Spans spans) {
        writeInts(out, spans.starts());
        writeInts(out, spans.frameSizes());
        writeInts(out, spans.saved());
        writeInts(out, spans.origins());
        writeList(out, spans.frames(), (_, frame) -> {
            out.name(frame.function());
            out.name(frame.file());
            out.u32(frame.line());
        });
        writeInts(out, spans.callers());
        writeInts(out, spans.landings().returns());
        writeInts(out, spans.landings().targets());
    }

    private static Spans readSpans(ByteReader in) {
        return new Spans(
                readInts(in),
                readInts(in),
                readInts(in),
                readInts(in),
                readList(in, _ -> new SourceFrame(in.name(), in.name(), in.u32())),
                readInts(in),
                new Landings(readInts(in), readInts(in)));
    }

    private static void writeLinkage(ByteWriter out, Linkage linkage) {
        out.u32(linkage.contextBytes());
        writeList(out, linkage.types(), ImageFormat::writeSignature);
        writeList(out, linkage.imports(), ImageFormat::writeImport);
        writeList(out, linkage.exports(), ImageFormat::writeExport);
        writeList(out, linkage.memories(), ImageFormat::writeMemory);
        writeList(out, linkage.tags(), ImageFormat::writeExport);
        writeList(out, linkage.roots(), ImageFormat::writeExport);
        out.name(linkage.bounds().name());
        writeFlag(out, linkage.isInterruptible());
    }

    private static Linkage readLinkage(ByteReader in) {
        return new Linkage(
                in.u32(),
                readList(in, ImageFormat::readSignature),
                readList(in, ImageFormat::readImport),
                readList(in, ImageFormat::readExport),
                readList(in, ImageFormat::readMemory),
                readList(in, ImageFormat::readExport),
                readList(in, ImageFormat::readExport),
                Bounds.valueOf(in.name()),
                readFlag(in));
    }

    private static void writeSignature(ByteWriter out, FunctionType type) {
        writeInts(out, type.parameters());
        writeInts(out, type.results());
    }

    private static FunctionType readSignature(ByteReader in) {
        return new FunctionType(readInts(in), readInts(in));
    }

    private static void writeImport(ByteWriter out, Linkage.Import wanted) {
        out.name(wanted.module());
        out.name(wanted.name());
        writeType(out, wanted.type());
        out.signed(wanted.offset());
    }

    private static Linkage.Import readImport(ByteReader in) {
        return new Linkage.Import(in.name(), in.name(), readType(in), in.s32());
    }

    private static void writeExport(ByteWriter out, Linkage.Export export) {
        out.name(export.name());
        writeType(out, export.type());
        out.signed(export.offset());
        writeFlag(out, export.isIndirect());
    }

    private static Linkage.Export readExport(ByteReader in) {
        return new Linkage.Export(in.name(), readType(in), in.s32(), readFlag(in));
    }

    private static void writeMemory(ByteWriter out, Linkage.Memory memory) {
        writeType(out, memory.type());
        out.signed(memory.offset());
        writeFlag(out, memory.isAtInstance());
    }

    private static Linkage.Memory readMemory(ByteReader in) {
        return new Linkage.Memory((MemoryType) readType(in), in.s32(), readFlag(in));
    }

    private static void writeType(ByteWriter out, ExternalType type) {
        out.u8(type.kind().ordinal());
        TypeFormat.writeExternal(out, type);
    }

    private static ExternalType readType(ByteReader in) {
        return TypeFormat.readExternal(in, TypeFormat.readKind(in));
    }

    private static void writeFlag(ByteWriter out, boolean flag) {
        out.u8(flag ? 1 : 0);
    }

    private static boolean readFlag(ByteReader in) {
        return in.u8() != 0;
    }

    private static void writeInts(ByteWriter out, int[] values) {
        out.u32(values.length);
        for (int value : values) {
            out.signed(value);
        }
    }

    private static int[] readInts(ByteReader in) {
        int[] values = new int[in.count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.s32();
        }
        return values;
    }

    private static <T> void writeList(ByteWriter out, List<T> items, BiConsumer<ByteWriter, T> writer) {
        out.u32(items.size());
        for (T item : items) {
            writer.accept(out, item);
        }
    }

    private static <T> List<T> readList(ByteReader in, Function<ByteReader, T> reader) {
        List<T> items = new ArrayList<>();
        for (int count = in.count(); count > 0; count--) {
            items.add(reader.apply(in));
        }
        return items;
    }
}
