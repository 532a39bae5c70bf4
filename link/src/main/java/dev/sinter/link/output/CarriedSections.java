package dev.sinter.link.output;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries a finished module's custom sections into its new form, as far as they are still true. */
final class CarriedSections {

    /** How the names start of other sections that hold offsets into code, or indices of functions. */
    private static final List<String> INDEXED = List.of("reloc.", "binaryen.", "llvm.func_attr.");

    private final WasmModule module;
    private final Program program;
    private final Set<String> dropped = new LinkedHashSet<>();
    private boolean hasNames;

    private CarriedSections(WasmModule module, Program program) {
        this.module = module;
        this.program = program;
    }

    static void addTo(WasmModule module, Program program, Stripping stripping, Consumer<String> warnings) {
        if (program.customSections().isEmpty()) {
            return;
        }
        // A section that has been rewritten has a shorter source of its own.
        Source input = program.customSections().stream()
                .map(section -> section.payload().source())
                .max(Comparator.comparingInt(source -> source.bytes().length))
                .orElseThrow();
        CarriedSections carried = new CarriedSections(module, program);
        carried.carry(input, stripping);
        if (!carried.dropped.isEmpty()) {
            warnings.accept(
                    input.name() + ": dropped what no longer matches the code: " + String.join(", ", carried.dropped));
        }
    }

    private void carry(Source input, Stripping stripping) {
        List<Slice> bodies = new ArrayList<>();
        for (WasmModule.Function function : module.functions()) {
            bodies.add(function.code().bytes());
        }
        boolean codeStays = !program.isRenumbered() && keepsCodeSection(bodies, input);
        if (!codeStays) {
            BranchHintSection.addTo(module, program.importedFunctionCount());
            FreshDwarf.addTo(module, program, stripping);
        }
        boolean hasSourceMap = false;
        for (CustomSection section : program.customSections()) {
            if (stripping.keeps(section.name())) {
                CustomSection kept = codeStays ? section : afterChange(section);
                if (kept != null) {
                    module.customSections().add(kept);
                    hasSourceMap |= kept.name().equals(SourceMaps.SECTION);
                }
            }
        }
        if (hasSourceMap && !keepsFileOffsets(input)) {
            module.customSections().removeIf(section -> section.name().equals(SourceMaps.SECTION));
            dropped.add(describeIfAboutCode(SourceMaps.SECTION));
        }
    }

    /** Whether every body is the input's own, at the same offset in the code section. */
    static boolean keepsCodeSection(List<Slice> bodies, Source input) {
        int end = -1;
        for (Slice body : bodies) {
            if (!body.source().equals(input)) {
                return false;
            }
            // A padded LEB128 ends in a zero byte, and the shortest form of a size or a count does not.
            int start = body.start() - ByteWriter.unsignedSize(body.length());
            if (input.bytes()[body.start() - 1] == 0 || (end < 0 ? input.bytes()[start - 1] == 0 : start != end)) {
                return false;
            }
            end = body.end();
        }
        return true;
    }

    /** A source map counts from the start of the file, so the sections before the code must not change either. */
    private boolean keepsFileOffsets(Source input) {
        int end = module.functions().isEmpty()
                ? 0
                : module.functions().getLast().code().bytes().end();
        byte[] output = ModuleWriter.write(module);
        return end <= output.length && Arrays.equals(output, 0, end, input.bytes(), 0, end);
    }

    private @Nullable CustomSection afterChange(CustomSection section) {
        if (section.name().equals(NameSection.NAME)) {
            return updatedNames(section);
        }
        if (section.name().equals(BranchHintSection.NAME) || (program.isLocated() && Dwarf.isSection(section.name()))) {
            return null;
        }
        String description = describeIfAboutCode(section.name());
        if (description == null) {
            return section;
        }
        dropped.add(description);
        return null;
    }

    private @Nullable CustomSection updatedNames(CustomSection section) {
        if (hasNames) {
            dropped.add("a further name section");
            return null;
        }
        NameSection names = Names.readIfWellFormed(section.payload());
        if (names == null) {
            dropped.add("a malformed name section");
            return null;
        }
        Slice locals = names.opaqueSubsections().remove(NameSection.LOCALS);
        Slice labels = names.opaqueSubsections().remove(NameSection.LABELS);
        if (locals != null || labels != null) {
            dropped.add("the names of locals and labels");
        }
        if (program.isRenumbered() && !names.opaqueSubsections().isEmpty()) {
            names.opaqueSubsections().clear();
            dropped.add("names of an unknown kind");
        }
        hasNames = true;
        Names.update(names, program, false);
        return new CustomSection(section.name(), names.write(), section.after());
    }

    private static @Nullable String describeIfAboutCode(String name) {
        if (Dwarf.isSection(name)) {
            return "DWARF";
        }
        if (name.equals(Stripping.EXTERNAL_DWARF)) {
            return "the link to its separate DWARF";
        }
        if (name.equals(SourceMaps.SECTION)) {
            return "the source map's URL, which --source-map-url renews";
        }
        return Stripping.isCodeMetadata(name) || INDEXED.stream().anyMatch(name::startsWith) ? name : null;
    }
}
