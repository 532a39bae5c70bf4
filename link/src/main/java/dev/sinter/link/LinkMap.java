package dev.sinter.link;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.demangle.Demangler;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.layout.OutputSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The link map, in wasm-ld's columns: where each section, function and data object is, and which file it came from. */
final class LinkMap {
    private static final long NOWHERE = -1;
    private static final String INTERNAL = "<internal>";

    private final Program program;
    private final boolean demangles;
    private final StringBuilder text = new StringBuilder("    Addr      Off     Size Out     In      Symbol\n");

    LinkMap(Program program, boolean demangles) {
        this.program = program;
        this.demangles = demangles;
    }

    private String display(String symbol) {
        return demangles ? Demangler.demangle(symbol) : symbol;
    }

    private static String file(@Nullable String origin) {
        return origin == null ? INTERNAL : origin;
    }

    /** Without {@code memory}, as for a finished module, the data has no lines of its own. */
    String describe(byte[] output, @Nullable MemoryMap memory) {
        Sections sections = Sections.split(Source.generated(output));
        WasmModule module = ModuleReader.read(sections);
        int start = Long.BYTES;
        for (Section section : sections.all()) {
            String name = section.id() == SectionId.CUSTOM
                    ? "CUSTOM(" + section.name() + ")"
                    : section.id().name();
            line(NOWHERE, start, section.payload().end() - start, 0, name);
            start = section.payload().end();
            if (section.id() == SectionId.CODE) {
                describeCode(module.functions());
            }
            // Zeroed data is in no segment, so a module with data may have no data section.
            if (memory != null && section.id() == (module.data().isEmpty() ? SectionId.CODE : SectionId.DATA)) {
                describeData(module.data(), memory);
            }
        }
        return text.toString();
    }

    private void describeCode(List<WasmModule.Function> bodies) {
        int index = program.importedFunctionCount();
        for (WasmModule.Function body : bodies) {
            Function function = program.functions().get(index++);
            Slice bytes = body.code().bytes();
            int start = bytes.start() - ByteWriter.unsignedSize(bytes.length());
            String name = display(Objects.requireNonNullElse(function.name(), ""));
            line(NOWHERE, start, bytes.end() - start, 1, file(function.origin()) + ":(" + name + ")");
            line(NOWHERE, start, bytes.end() - start, 2, name);
        }
    }

    private void describeData(List<DataSegment> segments, MemoryMap memory) {
        NavigableMap<Long, Slice> placed = memory.byAddress(segments);
        Map<Integer, List<DataSymbol.InObject>> symbols = new HashMap<>();
        for (DataSymbol symbol : memory.program().dataSymbols()) {
            if (symbol instanceof DataSymbol.InObject place) {
                symbols.computeIfAbsent(place.object(), _ -> new ArrayList<>()).add(place);
            }
        }
        for (OutputSection section : memory.sections()) {
            line(section.start(), fileOffset(placed, section.start()), section.size(), 0, section.name());
            for (int index : section.objects()) {
                DataObject object = memory.program().dataObjects().get(index);
                long address = memory.addressOf(index);
                String name = file(object.origin()) + ":(" + object.name() + ")";
                line(address, fileOffset(placed, address), object.bytes().length(), 1, name);
                for (DataSymbol.InObject symbol : symbols.getOrDefault(index, List.of())) {
                    long at = memory.addressOf(symbol);
                    line(at, fileOffset(placed, at), symbol.size(), 2, display(symbol.name()));
                }
            }
        }
    }

    private static long fileOffset(NavigableMap<Long, Slice> segments, long address) {
        Map.Entry<Long, Slice> segment = segments.floorEntry(address);
        if (segment == null || address - segment.getKey() >= segment.getValue().length()) {
            return NOWHERE;
        }
        return segment.getValue().start() + address - segment.getKey();
    }

    private void line(long address, long offset, long size, int depth, String label) {
        for (long number : new long[] {address, offset, size}) {
            String digits = number == NOWHERE ? "-" : Long.toHexString(number);
            text.repeat(' ', Math.max(0, 8 - digits.length())).append(digits).append(' ');
        }
        text.repeat(' ', 8 * depth).append(label).append('\n');
    }
}
