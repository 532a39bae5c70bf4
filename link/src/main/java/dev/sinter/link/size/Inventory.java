package dev.sinter.link.size;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.link.demangle.Demangler;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.ExternalType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the bytes of a module's file. A function has its body and the length before it, a data object those of its
 * bytes that the file holds, and a finished module's segment its content. The rest is the remainder, by section.
 */
final class Inventory {
    static final int NONE = -1;

    /** A part of the file that belongs to no item. */
    record Rest(String name, long bytes) {}

    private static final int LITERAL_LENGTH = 48;

    final Program program;
    final List<Item> items = new ArrayList<>();
    final List<Rest> remainder = new ArrayList<>();

    private final @Nullable MemoryMap memory;
    private final boolean demangles;

    /** They stand in for the names of functions that have none. */
    private final Map<Integer, String> exportNames = new HashMap<>();

    /** By index space, the position of its first item. */
    private final int[] firsts = new int[IndexSpace.values().length];

    /** {@code memory} is a linked program's layout, and null for a finished module. */
    Inventory(Source file, Program program, @Nullable MemoryMap memory, boolean demangles) {
        this.program = program;
        this.memory = memory;
        this.demangles = demangles;
        Arrays.fill(firsts, NONE);
        for (Export export : program.exports()) {
            if (export.kind() == ExternalType.Kind.FUNCTION) {
                exportNames.putIfAbsent(export.index(), export.name());
            }
        }
        Sections sections = Sections.split(file);
        WasmModule module = ModuleReader.read(sections);
        addFunctions(sections.find(SectionId.CODE), module.functions());
        long code = total();
        if (memory == null) {
            addSegments();
        } else {
            addObjects(DataShares.of(program, memory));
        }
        addRemainder(sections, code, total() - code);
        addWeightless(IndexSpace.GLOBAL, Item.Kind.GLOBAL);
        if (memory == null) {
            addWeightless(IndexSpace.TABLE, Item.Kind.TABLE);
            addWeightless(IndexSpace.ELEMENT, Item.Kind.ELEMENTS);
        }
    }

    /** The position of the item for a member of an index space, or {@link #NONE} if that space has no items. */
    int item(IndexSpace space, int index) {
        return firsts[space.ordinal()] == NONE ? NONE : firsts[space.ordinal()] + index;
    }

    private long total() {
        return items.stream().mapToLong(Item::bytes).sum();
    }

    private void addFunctions(@Nullable Section section, List<WasmModule.Function> bodies) {
        firsts[IndexSpace.FUNCTION.ordinal()] = items.size();
        int imports = program.importedFunctionCount();
        for (int index = 0; index < imports; index++) {
            Function function = program.functions().get(index);
            ImportName name = Objects.requireNonNull(function.importName());
            String qualified = name.module() + "." + name.field();
            List<String> symbols = List.of(Objects.requireNonNullElse(function.name(), name.field()));
            items.add(new Item(Item.Kind.IMPORT, qualified, symbols, file(null), 0));
        }
        if (section != null) {
            ByteReader in = section.payload().reader();
            in.u32();
            int start = in.position();
            for (int body = 0; body < bodies.size(); body++) {
                int end = bodies.get(body).code().bytes().end();
                String origin = program.functions().get(imports + body).origin();
                add(Item.Kind.FUNCTION, IndexSpace.FUNCTION, imports + body, origin, end - start);
                start = end;
            }
        }
    }

    private void addSegments() {
        firsts[IndexSpace.DATA.ordinal()] = items.size();
        for (int index = 0; index < program.dataSegmentCount(); index++) {
            add(
                    Item.Kind.DATA,
                    IndexSpace.DATA,
                    index,
                    null,
                    program.dataSegments().get(index).bytes().length());
        }
    }

    private void addWeightless(IndexSpace space, Item.Kind kind) {
        firsts[space.ordinal()] = items.size();
        for (int index = 0; index < space.size(program); index++) {
            add(kind, space, index, null, 0);
        }
    }

    private void add(Item.Kind kind, IndexSpace space, int index, @Nullable String origin, long bytes) {
        String symbol = space == IndexSpace.DATA
                ? program.names(NameSection.Space.DATA_SEGMENT).get(index)
                : space.nameOf(program, index);
        symbol = symbol == null && space == IndexSpace.FUNCTION ? exportNames.get(index) : symbol;
        String name = symbol == null ? space.keyword() + "[" + index + "]" : display(symbol);
        items.add(new Item(kind, name, symbol == null ? List.of() : List.of(symbol), file(origin), bytes));
    }

    /** An object is kept or dropped as a whole, so it is one item, called after its symbol if it has just one. */
    private void addObjects(long[] shares) {
        firsts[IndexSpace.OBJECT.ordinal()] = items.size();
        Map<Integer, Set<String>> names = new HashMap<>();
        for (DataSymbol symbol : program.dataSymbols()) {
            if (symbol instanceof DataSymbol.InObject place) {
                names.computeIfAbsent(place.object(), _ -> new LinkedHashSet<>())
                        .add(place.name());
            }
        }
        for (int index = 0; index < shares.length; index++) {
            DataObject object = program.dataObjects().get(index);
            List<String> symbols = List.copyOf(names.getOrDefault(index, Set.of()));
            String name = object.has(DataObject.STRING) && object.alignment() == 0
                    ? literal(object.bytes())
                    : symbols.size() == 1 ? display(symbols.getFirst()) : object.name();
            items.add(new Item(Item.Kind.DATA, name, symbols, file(object.origin()), shares[index]));
        }
    }

    private static String literal(Slice bytes) {
        int length = Math.max(0, bytes.length() - 1);
        String start = new String(
                bytes.source().bytes(), bytes.start(), Math.min(length, LITERAL_LENGTH), StandardCharsets.UTF_8);
        return '"' + start + (length > LITERAL_LENGTH ? "\"..." : "\"");
    }

    private String display(String symbol) {
        return demangles ? Demangler.demangle(symbol) : symbol;
    }

    private @Nullable String file(@Nullable String origin) {
        return origin == null && memory != null ? "<internal>" : origin;
    }

    private void addRemainder(Sections sections, long code, long data) {
        int start = Long.BYTES;
        remainder.add(new Rest("header", start));
        for (Section section : sections.all()) {
            int size = section.payload().end() - start;
            remainder.add(
                    switch (section.id()) {
                        case CUSTOM -> new Rest("custom section " + section.name(), size);
                        case CODE -> new Rest("code section's header", size - code);
                        case DATA -> new Rest("data section's headers and padding", size - data);
                        default -> new Rest(section.id() + " section", size);
                    });
            start = section.payload().end();
        }
    }
}
