package dev.sinter.ir.program;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.debug.AddressMap;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.dwarf.DwarfReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.sourcemap.SourceMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a program's instructions their places in its {@linkplain Program#sources sources}, from DWARF or from a source
 * map. Both describe the input's bytes, so this must come before any code changes.
 */
public final class Locator {
    private final Program program;

    /** By function: where the debug information has its body, if it has one. */
    private final int[] addresses;

    private int codeSize;

    /** The offset in a finished module's file from which addresses count. */
    private int origin;

    private Locator(Program program) {
        this.program = program;
        addresses = new int[program.functions().size()];
        for (int function = 0; function < addresses.length; function++) {
            Code code = program.functions().get(function).code();
            if (code != null) {
                addresses[function] = addressOf(code.bytes());
                codeSize = addresses[function] + code.bytes().length();
            }
        }
    }

    /** Linked functions have no addresses yet, so any will do that keep them apart. */
    private int addressOf(Slice body) {
        if (!program.isLaidOut()) {
            return codeSize + 1;
        }
        if (origin == 0) {
            Section code = Objects.requireNonNull(Sections.split(body.source()).find(SectionId.CODE));
            origin = code.payload().start();
        }
        return body.start() - origin;
    }

    /** Reads the program's DWARF, and says whether there was any to read. The sections stay. */
    public static boolean locate(Program program, Consumer<String> warnings) {
        boolean hasWork = !program.isLocated() && hasDwarf(program);
        if (hasWork) {
            locate(program, null, warnings);
        }
        return hasWork;
    }

    /** The same, with the source map of a finished module if there is one. */
    public static void locate(Program program, @Nullable SourceMap map, Consumer<String> warnings) {
        Locator locator = new Locator(program);
        SourceTable table = program.sources();
        AddressMap places = DwarfReader.read(locator.dwarf(), locator.codeSize, table, warnings);
        locator.mark(map == null ? places : places.combine(locator.targets(map), table::withMapping));
        program.markLocated();
    }

    /** Leaves the program as if it had never had debug information. */
    public static void forget(Program program) {
        CodeWalk.replaceEach(program, code -> code.with(Provenance.NONE));
        program.sources().clear();
        program.markLocated();
    }

    private static boolean hasDwarf(Program program) {
        for (MetadataSection section : program.metadataSections()) {
            if (Dwarf.isSection(section.name())) {
                return true;
            }
        }
        for (CustomSection section : program.customSections()) {
            if (Dwarf.isSection(section.name())) {
                return true;
            }
        }
        return false;
    }

    private Map<String, Slice> dwarf() {
        Map<String, Slice> sections = new HashMap<>();
        for (CustomSection section : program.customSections()) {
            if (Dwarf.READ.contains(section.name())) {
                sections.putIfAbsent(section.name(), section.payload());
            }
        }
        for (MetadataSection section : program.metadataSections()) {
            if (Dwarf.READ.contains(section.name())) {
                sections.putIfAbsent(section.name(), relocated(section));
            }
        }
        return sections;
    }

    /** A copy that has the addresses of code filled in. Those of data do not matter. */
    private Slice relocated(MetadataSection section) {
        byte[] bytes = section.bytes().toArray();
        Relocations relocations = section.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            if (relocations.type(i).value() == RelocationType.Value.CODE_OFFSET) {
                long address = addresses[relocations.target(i)] + relocations.addend(i);
                for (int at = 0; at < relocations.type(i).encoding().paddedSize(); at++) {
                    bytes[relocations.offset(i) + at] = (byte) (address >> (Byte.SIZE * at));
                }
            }
        }
        return new Source("the inputs' " + section.name(), bytes).whole();
    }

    /** Not every producer marks where a function ends, so no segment reaches into the next. */
    private AddressMap targets(SourceMap map) {
        AddressMap.Builder targets = new AddressMap.Builder();
        int function = program.importedFunctionCount();
        for (int segment = 0; segment < map.segmentCount(); segment++) {
            int start = map.offset(segment) - origin;
            while (function < addresses.length && endOf(function) <= start) {
                function++;
            }
            if (start >= 0 && function < addresses.length) {
                int next = segment + 1 < map.segmentCount() ? map.offset(segment + 1) - origin : codeSize;
                targets.add(start, Math.min(next, endOf(function)), map.target(segment));
            }
        }
        return targets.build();
    }

    private int endOf(int function) {
        Code code = Objects.requireNonNull(program.functions().get(function).code());
        return addresses[function] + code.bytes().length();
    }

    private void mark(AddressMap places) {
        for (int index = 0; index < addresses.length; index++) {
            Function function = program.functions().get(index);
            Code code = function.code();
            int run = places.find(addresses[index]);
            if (code != null && (places.value(run) != NONE || places.end(run) < endOf(index))) {
                function.setCode(code.with(provenance(code, addresses[index], places)));
            }
        }
    }

    /** A stretch starts with an instruction, wherever the debug information has its runs start. */
    private static Provenance provenance(Code code, int address, AddressMap places) {
        Provenance.Builder stretches = new Provenance.Builder();
        InstructionReader in = new InstructionReader(code);
        in.readLocals(IntArrays.EMPTY_ARRAY);
        for (int run = places.find(address); in.hasMore(); ) {
            in.next();
            int offset = in.offset() - code.bytes().start();
            while (places.end(run) <= address + offset) {
                run++;
            }
            stretches.add(offset, Provenance.location(Provenance.OWN_CODE, places.value(run)));
        }
        return stretches.build(List.of());
    }
}
