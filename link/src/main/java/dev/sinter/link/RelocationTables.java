package dev.sinter.link;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.link.build.ProgramBuilder.Definition;
import dev.sinter.link.input.LinkingWriter;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.layout.OutputSection;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * For {@code --emit-relocs}: gives a module the symbol table and the relocations that an object file has. Nothing may have
 * been renumbered since the program was built, and each of its output sections must be one data segment.
 */
final class RelocationTables {
    /** LLVM's reader wants these to come after the tables. */
    private static final Set<String> LAST = Set.of(NameSection.NAME, ProducersSection.NAME, TargetFeaturesSection.NAME);

    private record Member(Kind kind, int index) {}

    private final Program program;
    private final MemoryMap memory;
    private final LinkingWriter linking = new LinkingWriter();

    /** By the index of their segment. */
    private final List<OutputSection> segments = new ArrayList<>();

    private final NavigableMap<Long, Integer> segmentsByAddress = new TreeMap<>();
    private final Map<Member, Integer> memberSymbols = new HashMap<>();
    private final Map<DataSymbol, Integer> dataSymbols = new HashMap<>();

    RelocationTables(Program program, MemoryMap memory, List<Definition> definitions) {
        this.program = program;
        this.memory = memory;
        for (OutputSection section : memory.sections()) {
            if (section.size() > 0) {
                segmentsByAddress.put(section.start(), segments.size());
                segments.add(section);
                linking.addSegment(section.name(), section.alignment(), section.isThreadLocal());
            }
        }
        // Of several names for one thing, relocations get one that other files can see.
        for (Definition definition : definitions.stream()
                .sorted(Comparator.comparing(one -> one.entry().isLocal()))
                .toList()) {
            ObjectSymbol entry = definition.entry();
            if (entry.type().kind() == Kind.DATA) {
                DataSymbol place =
                        new DataSymbol.InObject(entry.name(), definition.index(), entry.offset(), entry.size());
                dataSymbols.put(place, addData(entry, place));
            } else {
                memberSymbols.putIfAbsent(
                        new Member(entry.type().kind(), definition.index()),
                        linking.addSymbol(entry, definition.index()));
            }
        }
    }

    /** Gives each site the room that it has in an object file. Code from bitcode lacks that. */
    static void padSites(Program program) {
        for (Function function : program.functions()) {
            if (function.code() != null && !function.code().isPadded()) {
                function.setCode(CodeBuilder.padded(function.code()));
            }
        }
    }

    void addTo(WasmModule module) {
        List<CustomSection> custom = module.customSections();
        List<CustomSection> last =
                custom.stream().filter(section -> LAST.contains(section.name())).toList();
        custom.removeIf(section -> LAST.contains(section.name()));
        Sections file = Sections.split(Source.generated(ModuleWriter.write(module)));
        WasmModule written = ModuleReader.read(file);
        List<CustomSection> tables = new ArrayList<>();
        for (Section section : file.all()) {
            Relocations all = new Relocations(0);
            switch (section.id()) {
                case CODE -> collectCode(written, section.payload().start(), all);
                case DATA -> collectData(written, section.payload().start(), all);
                case CUSTOM -> collectMetadata(section.name(), all);
                default -> {}
            }
            if (all.count() > 0) {
                tables.add(LinkingWriter.relocations(section, all));
            }
        }
        custom.add(linking.section());
        custom.addAll(tables);
        custom.addAll(last);
    }

    private void collectCode(WasmModule written, int origin, Relocations all) {
        int function = program.importedFunctionCount();
        for (WasmModule.Function body : written.functions()) {
            Relocations own = Objects.requireNonNull(
                            program.functions().get(function++).code())
                    .relocations();
            collect(own, body.code().bytes().start() - origin, all);
        }
    }

    private void collectData(WasmModule written, int origin, Relocations all) {
        for (int segment = 0; segment < segments.size(); segment++) {
            OutputSection section = segments.get(segment);
            int start = written.data().get(segment).bytes().start() - origin;
            for (int object : section.objects()) {
                int offset = (int) (memory.addressOf(object) - section.start());
                collect(program.dataObjects().get(object).relocations(), start + offset, all);
            }
        }
    }

    private void collectMetadata(String name, Relocations all) {
        for (MetadataSection section : program.metadataSections()) {
            if (section.name().equals(name)) {
                collect(section.relocations(), 0, all);
            }
        }
    }

    private void collect(Relocations own, int start, Relocations all) {
        for (int i = 0; i < own.count(); i++) {
            int index = own.target(i);
            int target = switch (own.type(i).value()) {
                case TYPE_INDEX -> index;
                case FUNCTION_INDEX, FUNCTION_ADDRESS, CODE_OFFSET -> {
                    Function function = program.functions().get(index);
                    yield symbolOf(new Member(Kind.FUNCTION, index), function.name(), function.importName());
                }
                case GLOBAL_INDEX -> symbolOf(Kind.GLOBAL, program.globals(), index);
                case TAG_INDEX -> symbolOf(Kind.TAG, program.tags(), index);
                case TABLE_INDEX -> symbolOf(Kind.TABLE, program.tables(), index);
                case DATA_ADDRESS -> symbolOf(program.dataSymbols().get(index));
                case ELEMENT_SEGMENT, DATA_SEGMENT, SECTION_OFFSET ->
                    throw new IllegalArgumentException("a merged program has no " + own.type(i));
            };
            all.add(start + own.offset(i), own.type(i), target, own.addend(i));
        }
    }

    private int symbolOf(Kind kind, List<? extends Entity<?>> entities, int index) {
        return symbolOf(
                new Member(kind, index),
                entities.get(index).name(),
                entities.get(index).importName());
    }

    /** What no input defines is an import, or is the linker's own and gets a local symbol. */
    private int symbolOf(Member member, @Nullable String name, @Nullable ImportName importName) {
        return memberSymbols.computeIfAbsent(member, _ -> {
            ObjectSymbol entry =
                    ObjectSymbol.local(Objects.requireNonNullElse(name, ""), new SymbolType.Untyped(member.kind()));
            return linking.addSymbol(importName == null ? entry : entry.asReference(false, true), member.index());
        });
    }

    private int symbolOf(DataSymbol symbol) {
        return dataSymbols.computeIfAbsent(
                symbol, _ -> addData(ObjectSymbol.local(symbol.name(), SymbolType.DATA), symbol));
    }

    private int addData(ObjectSymbol entry, DataSymbol symbol) {
        long address = memory.addressOf(symbol);
        Map.Entry<Long, Integer> segment = segmentsByAddress.floorEntry(address);
        if (symbol instanceof DataSymbol.InObject && segment != null) {
            long offset = address - segment.getKey();
            if (offset <= segments.get(segment.getValue()).size()) {
                return linking.addSymbol(entry.at(offset), segment.getValue());
            }
        }
        return linking.addSymbol(entry.asAbsolute().at(address), 0);
    }
}
