package dev.sinter.link.output;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.dwarf.DwarfWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Adds DWARF to an assembled module, for the functions that have places and that no DWARF describes yet. */
final class FreshDwarf {
    private FreshDwarf() {}

    static void addTo(WasmModule module, Program program, Stripping stripping) {
        if (program.sources().placeCount() == 0 || !stripping.keepsDwarf()) {
            return;
        }
        List<CustomSection> sections = module.customSections();
        Map<String, Slice> earlier = new HashMap<>();
        for (CustomSection section : sections) {
            earlier.put(section.name(), section.payload());
        }
        boolean is64 =
                !program.memories().isEmpty() && program.memoryType(0).limits().is64();
        Map<String, Slice> fresh = DwarfWriter.write(undescribed(module, program), program.sources(), is64, earlier);
        sections.removeIf(section -> fresh.containsKey(section.name()));
        for (Map.Entry<String, Slice> section : fresh.entrySet()) {
            sections.add(new CustomSection(section.getKey(), section.getValue(), SectionId.DATA));
        }
    }

    private static List<DwarfWriter.Function> undescribed(WasmModule module, Program program) {
        BitSet described = describedExactly(program);
        List<DwarfWriter.Function> functions = new ArrayList<>();
        int[] offsets = Assembler.bodyOffsets(module);
        int body = 0;
        for (int index = 0; index < program.functions().size(); index++) {
            Function function = program.functions().get(index);
            if (function.code() == null) {
                continue;
            }
            Code code = module.functions().get(body).code();
            if (!described.get(index)) {
                String name = Objects.requireNonNullElse(function.name(), "");
                functions.add(new DwarfWriter.Function(
                        name, offsets[body], code.bytes().length(), code.provenance()));
            }
            body++;
        }
        return functions;
    }

    /** A link that moves no code keeps its objects' own DWARF. */
    private static BitSet describedExactly(Program program) {
        BitSet described = new BitSet();
        for (MetadataSection section : program.metadataSections()) {
            Relocations relocations = Dwarf.isSection(section.name()) ? section.relocations() : Relocations.NONE;
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i).value() == RelocationType.Value.CODE_OFFSET) {
                    described.set(relocations.target(i));
                }
            }
        }
        return described;
    }
}
