package dev.sinter.cli;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.module.CustomSection;

/** What flags change in a finished module before it is optimised. */
final class Adjustments {
    private Adjustments() {}

    static void closeWorld(Program program) {
        program.conventions().add(Convention.CLOSED_WORLD);
    }

    /** Lets pruning remove the imports that nothing uses. */
    static void releaseImports(Program program) {
        for (IndexSpace space : IndexSpace.values()) {
            program.kept(space).clear();
        }
    }

    /** Removes the custom sections of a name. DWARF is of no use without one of those that hold its lines. */
    static void leaveOut(String name, Program program) {
        program.customSections()
                .removeIf(section ->
                        section.name().equals(name) || (Dwarf.READ.contains(name) && Dwarf.isSection(section.name())));
        if (name.equals(BranchHintSection.NAME)) {
            for (Function function : program.functions()) {
                Code code = function.code();
                if (code != null) {
                    function.setCode(code.with(BranchHints.NONE));
                }
            }
        }
    }

    /** A later tool would take a feature that is still among the target features as leave to use it. */
    static void unlist(Feature feature, Program program) {
        program.customSections().replaceAll(section -> {
            if (!section.name().equals(TargetFeaturesSection.NAME)) {
                return section;
            }
            TargetFeaturesSection features = TargetFeaturesSection.read(section.payload());
            // By prefix, since bulk-memory-opt is a part of bulk-memory.
            features.entries().removeIf(entry -> entry.feature().startsWith(feature.text()));
            return new CustomSection(section.name(), features.write(), section.after());
        });
    }
}
