package dev.sinter.link.build;

import dev.sinter.ir.program.Program;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.options.BuildId;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the custom sections that reach the output. Those of one name are joined in the order of their files. */
final class CustomSections {
    /** Read by the linker and made anew, meant for the compiler alone, or about one file as it was. */
    private static final Set<String> NEVER_COPIED = Set.of(
            "",
            "linking",
            NameSection.NAME,
            ProducersSection.NAME,
            TargetFeaturesSection.NAME,
            ".llvmbc",
            ".llvmcmd",
            SourceMaps.SECTION,
            Stripping.EXTERNAL_DWARF,
            BuildId.SECTION);

    private final Program program;
    private final Placement placement;
    private final LinkOptions options;
    private final Stripping stripping;
    private final Diagnostics diagnostics;
    private final Map<String, JoinedSection> joined = new LinkedHashMap<>();
    private final Map<String, StringTable> stringTables = new HashMap<>();
    private final Map<String, CodeMetadata> codeMetadata = new LinkedHashMap<>();

    private final Set<Unit> losingCodeMetadata = new LinkedHashSet<>();

    CustomSections(Program program, Placement placement, LinkOptions options, Diagnostics diagnostics) {
        this.program = program;
        this.placement = placement;
        this.options = options;
        this.stripping = options.output().earlyStripping();
        this.diagnostics = diagnostics;
    }

    void add(List<Unit> units, TargetFeatures features) {
        for (Unit unit : units) {
            for (Piece piece : unit.file().pieces()) {
                if (piece.kind() == SymbolType.Kind.SECTION && !unit.isDiscarded(piece)) {
                    consider(unit, piece);
                }
            }
        }
        if (options.output().mergesStrings() && !options.output().compact()) {
            mergeStrings();
        }
        for (JoinedSection section : joined.values()) {
            program.metadataSections().add(section.join());
        }
        for (Map.Entry<String, CodeMetadata> entry : codeMetadata.entrySet()) {
            program.customSections().add(entry.getValue().section(entry.getKey()));
        }
        warnOfLoss();
        if (options.output().stripping().keeps(ProducersSection.NAME)) {
            program.customSections().addAll(producers(units));
        }
        TargetFeaturesSection used = features.section();
        if (options.output().stripping().keeps(TargetFeaturesSection.NAME)
                && !used.entries().isEmpty()) {
            program.customSections().add(new CustomSection(TargetFeaturesSection.NAME, used.write(), SectionId.DATA));
        }
    }

    static boolean isCopied(Piece section, Stripping stripping) {
        String name = section.name();
        return !NEVER_COPIED.contains(name)
                && !name.startsWith("reloc.")
                && section.bytes().length() > 0
                && stripping.keeps(name);
    }

    private void consider(Unit unit, Piece piece) {
        String name = piece.name();
        if (!isCopied(piece, stripping)) {
            return;
        }
        boolean movesCode = options.output().compact();
        if (name.equals(BranchHintSection.NAME)) {
            CodeMetadata.addHints(unit, piece, placement, program);
        } else if (movesCode && Dwarf.isSection(name)) {
            if (Dwarf.READ.contains(name) && stripping.keepsDwarf()) {
                joinedSection(name).add(unit, piece);
            }
        } else if (movesCode
                && (Stripping.isCodeMetadata(name)
                        || unit.file().readRelocations(piece).pointsIntoCode())) {
            losingCodeMetadata.add(unit);
        } else if (Stripping.isCodeMetadata(name)) {
            codeMetadata.computeIfAbsent(name, _ -> new CodeMetadata(placement)).add(unit, piece);
        } else {
            joinedSection(name).add(unit, piece);
        }
    }

    private JoinedSection joinedSection(String name) {
        JoinedSection section = joined.get(name);
        if (section == null) {
            boolean isOnlyRead = options.output().compact() && Dwarf.isSection(name);
            section = new JoinedSection(name, isOnlyRead, program, placement, stringTables);
            joined.put(name, section);
        }
        return section;
    }

    private void mergeStrings() {
        for (String name : StringTable.SECTIONS) {
            JoinedSection section = joined.get(name);
            if (section != null && !section.hasRelocations()) {
                stringTables.put(name, new StringTable(section.concatenate()));
            }
        }
    }

    /** The warning names the user's own file, rather than a library's, if it can. */
    private void warnOfLoss() {
        Unit example = null;
        for (Unit unit : losingCodeMetadata) {
            if (example == null || !unit.wasExtracted()) {
                example = unit;
            }
        }
        if (example == null) {
            return;
        }
        boolean optimises = options.optimisation().isEnabled();

        diagnostics.advise(
                (optimises ? "-O" + options.optimisation().level() : "--compress-relocations")
                        + " moves code, so the sections with offsets into functions are dropped from "
                        + describe(example, losingCodeMetadata),
                "to keep them, link " + (optimises ? "with -O0" : "without that flag"));
    }

    private static String describe(Unit example, Collection<Unit> all) {
        int others = all.size() - 1;
        return example.name() + (others == 0 ? "" : " and " + others + (others == 1 ? " other file" : " other files"));
    }

    /** The merged section, if any file has one. */
    static List<CustomSection> producers(List<Unit> units) {
        ProducersSection producers = null;
        for (Unit unit : units) {
            Slice payload = unit.file().customSection(ProducersSection.NAME);
            if (payload != null) {
                producers = producers == null ? new ProducersSection() : producers;
                producers.merge(payload);
            }
        }
        return producers == null
                ? List.of()
                : List.of(new CustomSection(ProducersSection.NAME, producers.write(), SectionId.DATA));
    }
}
