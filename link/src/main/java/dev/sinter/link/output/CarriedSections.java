package dev.sinter.link.output;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries a finished module's custom sections into its new form, as far as they are still true. */
final class CarriedSections {
    private static final String SOURCE_MAP = "sourceMappingURL";

    private final WasmModule module;
    private final Program program;
    private final Set<String> dropped = new LinkedHashSet<>();

    private CarriedSections(WasmModule module, Program program) {
        this.module = module;
        this.program = program;
    }

    static void addTo(WasmModule module, Program program, Stripping stripping, Consumer<String> warnings) {
        if (program.customSections().isEmpty()) {
            return;
        }
        Source input = program.customSections().getFirst().payload().source();
        CarriedSections carried = new CarriedSections(module, program);
        carried.carry(input, stripping);
        if (!carried.dropped.isEmpty()) {
            warnings.accept(
                    input.name() + ": dropped what no longer matches the code: " + String.join(", ", carried.dropped));
        }
    }

    private void carry(Source input, Stripping stripping) {
        boolean codeStays = !program.isRenumbered() && keepsCodeSection(input);
        boolean hasSourceMap = false;
        for (CustomSection section : program.customSections()) {
            if (stripping.keeps(section.name())) {
                CustomSection kept = codeStays ? section : afterChange(section);
                if (kept != null) {
                    module.customSections().add(kept);
                    hasSourceMap |= kept.name().equals(SOURCE_MAP);
                }
            }
        }
        if (hasSourceMap && !keepsFileOffsets(input)) {
            module.customSections().removeIf(section -> section.name().equals(SOURCE_MAP));
            dropped.add(describeIfAboutCode(SOURCE_MAP));
        }
    }

    /** Whether every body is the input's own, at the same offset in the code section. */
    private boolean keepsCodeSection(Source input) {
        int end = -1;
        for (WasmModule.Function function : module.functions()) {
            Slice body = function.code().bytes();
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
        String description = describeIfAboutCode(section.name());
        if (description == null) {
            return section;
        }
        dropped.add(description);
        return null;
    }

    private @Nullable CustomSection updatedNames(CustomSection section) {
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
        if (program.isRenumbered() && names.opaqueSubsections().keySet().retainAll(IntSet.of(NameSection.FIELDS))) {
            dropped.add("names of an unknown kind");
        }
        Names.update(names, program, false);
        return new CustomSection(section.name(), names.write(), section.after());
    }

    private static @Nullable String describeIfAboutCode(String name) {
        if (Stripping.isDwarf(name) || name.equals("external_debug_info")) {
            return "DWARF";
        }
        if (name.equals(SOURCE_MAP)) {
            return "the source map's URL";
        }
        return Stripping.isCodeMetadata(name) || name.startsWith("reloc.") ? name : null;
    }
}
