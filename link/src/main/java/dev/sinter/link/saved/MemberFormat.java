package dev.sinter.link.saved;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.LayoutTask;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.module.TypeFormat;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** How the members of a program's lists are saved. One that has several forms names its own with a word. */
final class MemberFormat {
    private MemberFormat() {}

    static void writeFunction(Encoder out, Function function) {
        out.optional(function.name(), Encoder::word);
        out.number(function.typeIndex());
        LayoutTask task = function.layoutTask();
        if (function.isStandIn()) {
            out.word("stand-in");
            out.number(function.slotContent());
        } else if (task != null) {
            out.word("by-layout");
            out.constant(task);
        } else if (function.importName() != null) {
            out.word("imported");
            out.importName(function.importName());
        } else {
            out.word("defined");
            out.code(requireNonNull(function.code()));
        }
        out.optional(function.origin(), Encoder::word);
    }

    static Function readFunction(Decoder in) {
        String name = in.optional(Decoder::word);
        int type = in.number();
        String form = in.word();
        Function function = switch (form) {
            case "stand-in" -> new Function(name, type, null).standIn(in.number());
            case "by-layout" -> Function.writtenByLayout("", type, in.constant(LayoutTask.class));
            case "imported" -> new Function(name, type, in.importName());
            case "defined" -> {
                Function defined = new Function(name, type, null);
                defined.setCode(in.code());
                yield defined;
            }
            default -> throw unknown(in, "function", form);
        };
        function.setName(name);
        function.setOrigin(in.optional(Decoder::word));
        return function;
    }

    static void writeEntity(Encoder out, Entity<?> entity) {
        out.optional(entity.name(), Encoder::word);
        TypeFormat.writeExternal(out.binary(), entity.type());
        out.optional(entity.importName(), Encoder::importName);
        out.optional(entity.initializer(), Encoder::code);
    }

    static <T extends ExternalType> Entity<T> readEntity(Decoder in, ExternalType.Kind kind, Class<T> type) {
        return new Entity<>(
                in.optional(Decoder::word),
                type.cast(TypeFormat.readExternal(in.binary(), kind)),
                in.optional(Decoder::importName),
                in.optional(Decoder::code));
    }

    static void writeElements(Encoder out, ElementSegment segment) {
        writeMode(out, segment.mode());
        ValueType.write(out.binary(), segment.type());
        out.flag(segment.items() instanceof ElementSegment.Functions);
        switch (segment.items()) {
            case ElementSegment.Functions(int[] indices) -> out.numbers(indices);
            case ElementSegment.Expressions(List<Code> expressions) -> out.list(expressions, Encoder::code);
        }
    }

    static ElementSegment readElements(Decoder in) {
        return new ElementSegment(
                readMode(in),
                ValueType.read(in.binary()),
                in.flag()
                        ? new ElementSegment.Functions(in.numbers())
                        : new ElementSegment.Expressions(in.list(Decoder::code)));
    }

    static void writeSegment(Encoder out, DataSegment segment) {
        writeMode(out, segment.mode());
        out.bytes(segment.bytes());
    }

    static DataSegment readSegment(Decoder in) {
        return new DataSegment(readMode(in), in.bytes());
    }

    private static void writeMode(Encoder out, SegmentMode mode) {
        out.flag(mode instanceof SegmentMode.Active);
        switch (mode) {
            case SegmentMode.Active(int target, Code offset) -> {
                out.number(target);
                out.code(offset);
            }
            case SegmentMode.Inactive inactive -> out.constant(inactive);
        }
    }

    private static SegmentMode readMode(Decoder in) {
        return in.flag() ? new SegmentMode.Active(in.number(), in.code()) : in.constant(SegmentMode.Inactive.class);
    }

    static void writeObject(Encoder out, DataObject object) {
        out.word(object.name());
        out.word(object.section());
        out.number(object.alignment());
        out.number(object.traits());
        out.bytes(object.bytes());
        out.relocations(object.relocations());
        out.optional(object.origin(), Encoder::word);
    }

    static DataObject readObject(Decoder in) {
        return new DataObject(
                in.word(),
                in.word(),
                in.index(Integer.SIZE + 1),
                in.number(),
                in.bytes(),
                in.relocations(),
                in.optional(Decoder::word));
    }

    static void writeSymbol(Encoder out, DataSymbol symbol) {
        out.word(symbol.name());
        switch (symbol) {
            case DataSymbol.InObject place -> {
                out.word("in-object");
                out.number(place.object());
                out.number(place.offset());
                out.number(place.size());
            }
            case DataSymbol.ThreadOffset place -> {
                out.word("thread-offset");
                out.number(place.object());
                out.number(place.offset());
            }
            case DataSymbol.Absolute absolute -> {
                out.word("absolute");
                out.number(absolute.address());
            }
            case DataSymbol.Boundary boundary -> {
                out.word("boundary");
                out.word(boundary.section());
                out.flag(boundary.isEnd());
            }
            case DataSymbol.ByLayout fact -> {
                out.word("by-layout");
                out.constant(fact.landmark());
            }
        }
    }

    static DataSymbol readSymbol(Decoder in) {
        String name = in.word();
        String form = in.word();
        return switch (form) {
            case "in-object" -> new DataSymbol.InObject(name, in.number(), in.longNumber(), in.longNumber());
            case "thread-offset" -> new DataSymbol.ThreadOffset(name, in.number(), in.longNumber());
            case "absolute" -> new DataSymbol.Absolute(name, in.longNumber());
            case "boundary" -> new DataSymbol.Boundary(name, in.word(), in.flag());
            case "by-layout" -> new DataSymbol.ByLayout(name, in.constant(DataSymbol.Landmark.class));
            default -> throw unknown(in, "data symbol", form);
        };
    }

    static void writeExport(Encoder out, Export export) {
        out.word(export.name());
        out.constant(export.kind());
        out.number(export.index());
    }

    static Export readExport(Decoder in) {
        return new Export(in.word(), in.constant(ExternalType.Kind.class), in.number());
    }

    static void writeCustom(Encoder out, CustomSection section) {
        out.word(section.name());
        out.bytes(section.payload());
        out.constant(section.after());
    }

    static CustomSection readCustom(Decoder in) {
        return new CustomSection(in.word(), in.bytes(), in.constant(SectionId.class));
    }

    static void writeMetadata(Encoder out, MetadataSection section) {
        out.word(section.name());
        out.bytes(section.bytes());
        out.relocations(section.relocations());
    }

    static MetadataSection readMetadata(Decoder in) {
        return new MetadataSection(in.word(), in.bytes(), in.relocations());
    }

    private static InputException unknown(Decoder in, String subject, String form) {
        return in.error("unknown kind of " + subject + ": " + form);
    }
}
