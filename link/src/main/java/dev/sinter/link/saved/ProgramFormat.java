package dev.sinter.link.saved;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.PluginChoices;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.module.TypeFormat;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.ExternalType.Kind;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The sections that hold a {@link Program}, each with its writer beside its reader. */
final class ProgramFormat {
    record Section(String name, BiConsumer<Encoder, Program> writer, BiConsumer<Decoder, Program> reader) {}

    /** They are read in this order, so one may annotate what those above it hold. */
    static final List<Section> SECTIONS = List.of(
            new Section(
                    "types",
                    (out, program) -> TypeFormat.writeTypeSection(out.binary(), program.types()),
                    (in, program) -> TypeFormat.readTypeSection(in.binary(), program.types())),
            list("functions", Program::functions, MemberFormat::writeFunction, MemberFormat::readFunction),
            entities("tables", Program::tables, Kind.TABLE, TableType.class),
            entities("memories", Program::memories, Kind.MEMORY, MemoryType.class),
            entities("globals", Program::globals, Kind.GLOBAL, GlobalType.class),
            entities("tags", Program::tags, Kind.TAG, ExternalType.Tag.class),
            list("element-segments", Program::elementSegments, MemberFormat::writeElements, MemberFormat::readElements),
            list("data-segments", Program::dataSegments, MemberFormat::writeSegment, MemberFormat::readSegment),
            list("data-objects", Program::dataObjects, MemberFormat::writeObject, MemberFormat::readObject),
            list("data-symbols", Program::dataSymbols, MemberFormat::writeSymbol, MemberFormat::readSymbol),
            list("exports", Program::exports, MemberFormat::writeExport, MemberFormat::readExport),
            list("custom-sections", Program::customSections, MemberFormat::writeCustom, MemberFormat::readCustom),
            list("metadata", Program::metadataSections, MemberFormat::writeMetadata, MemberFormat::readMetadata),
            constants("import-order", Program::importOrder, Kind.class),
            constants("features", Program::features, Feature.class),
            constants("conventions", Program::conventions, Convention.class),
            index("start", IndexSpace.FUNCTION, Program::start, (program, i) -> program.setStart(i.getAsInt())),
            index(
                    "function-table",
                    IndexSpace.TABLE,
                    Program::indirectFunctionTable,
                    Program::setIndirectFunctionTable),
            index("stack-pointer", IndexSpace.GLOBAL, Program::stackPointer, Program::setStackPointer),
            flag("data-count", Program::declaresDataCount, program -> program.setDeclaresDataCount(true)),
            flag("stack-slots", Program::hasStackSlots, program -> program.setHasStackSlots(true)),
            flag("fully-relocated", Program::isFullyRelocated, Program::markFullyRelocated),
            flag("renumbered", Program::isRenumbered, Program::markRenumbered),
            flag("data-reorderable", Program::allowsReorderingData, Program::allowReorderingData),
            new Section("kept", ProgramFormat::writeKept, ProgramFormat::readKept),
            new Section("names", ProgramFormat::writeNames, ProgramFormat::readNames),
            new Section("promises", ProgramFormat::writePromises, ProgramFormat::readPromises),
            flag("laid-out", Program::isLaidOut, Program::markLaidOut),
            list("languages", program -> program.history().languages(), Encoder::word, Decoder::word),
            list("passes", program -> program.history().passes(), Encoder::word, Decoder::word),
            list("plugins", program -> program.history().plugins(), Encoder::word, Decoder::word),
            list(
                    "loans",
                    program -> program.history().loans(),
                    ProgramFormat::writeLoan,
                    in -> new History.Loan(in.word(), in.word(), in.flag())),
            new Section("plugin-choices", ProgramFormat::writeChoices, ProgramFormat::readChoices),
            flag("located", Program::isLocated, Program::markLocated),
            new Section("sources", SourceFormat::writeTable, SourceFormat::readTable),
            new Section("locations", SourceFormat::writeLocations, SourceFormat::readLocations),
            new Section("branch-hints", SourceFormat::writeHints, SourceFormat::readHints));

    private interface Part<T> {
        T of(Program program);
    }

    private interface Reader<T> {
        T read(Decoder in);
    }

    private ProgramFormat() {}

    private static <T> Section list(
            String name, Part<? extends Collection<T>> part, BiConsumer<Encoder, T> writer, Reader<T> reader) {
        return new Section(
                name,
                (out, program) -> out.list(part.of(program), writer),
                (in, program) -> part.of(program).addAll(in.list(reader::read)));
    }

    private static <T extends ExternalType> Section entities(
            String name, Part<List<Entity<T>>> part, Kind kind, Class<T> type) {
        return list(name, part, MemberFormat::writeEntity, in -> MemberFormat.readEntity(in, kind, type));
    }

    private static <E extends Enum<E>> Section constants(
            String name, Part<? extends Collection<E>> part, Class<E> type) {
        return list(name, part, Encoder::constant, in -> in.constant(type));
    }

    private static Section index(
            String name, IndexSpace space, Part<OptionalInt> part, BiConsumer<Program, OptionalInt> setter) {
        return new Section(
                name, (out, program) -> out.numbers(part.of(program).stream().toArray()), (in, program) -> {
                    in.forEach(() -> setter.accept(program, OptionalInt.of(in.index(space.size(program)))));
                });
    }

    private static Section flag(String name, Predicate<Program> part, Consumer<Program> setter) {
        return new Section(name, (out, program) -> out.flag(part.test(program)), (in, program) -> {
            if (in.flag()) {
                setter.accept(program);
            }
        });
    }

    private static void writeKept(Encoder out, Program program) {
        out.list(List.of(IndexSpace.values()), (_, space) -> {
            out.constant(space);
            out.numbers(Renumbering.members(program.kept(space)));
        });
    }

    private static void readKept(Decoder in, Program program) {
        in.forEach(() -> {
            IndexSpace space = in.constant(IndexSpace.class);
            in.forEach(() -> program.kept(space).set(in.index(space.size(program))));
        });
    }

    private static void writeNames(Encoder out, Program program) {
        out.list(List.of(NameSection.Space.values()), (_, space) -> {
            out.constant(space);
            out.list(new TreeMap<>(program.names(space)).entrySet(), (_, entry) -> {
                out.number(entry.getKey());
                out.word(entry.getValue());
            });
        });
    }

    private static void readNames(Decoder in, Program program) {
        in.forEach(() -> {
            Int2ObjectMap<String> names = program.names(in.constant(NameSection.Space.class));
            in.forEach(() -> names.put(in.index(Integer.MAX_VALUE), in.word()));
        });
    }

    private static void writePromises(Encoder out, Program program) {
        for (Function function : program.functions()) {
            out.number(function.promises().traits());
            out.number(function.promises().distinctParameters());
        }
    }

    private static void readPromises(Decoder in, Program program) {
        for (Function function : program.functions()) {
            function.setPromises(new Promises(in.number(), in.longNumber()));
        }
    }

    private static void writeLoan(Encoder out, History.Loan loan) {
        out.word(loan.symbol());
        out.word(loan.member());
        out.flag(loan.isKeptAnyway());
    }

    private static void writeChoices(Encoder out, Program program) {
        PluginChoices choices = program.history().choices();
        out.list(choices.named(), Encoder::word);
        out.list(choices.refused(), Encoder::word);
        out.list(choices.options(), Encoder::word);
        out.flag(choices.isAutomatic());
    }

    private static void readChoices(Decoder in, Program program) {
        program.history()
                .choose(new PluginChoices(
                        in.list(Decoder::word), in.list(Decoder::word), in.list(Decoder::word), in.flag()));
    }
}
