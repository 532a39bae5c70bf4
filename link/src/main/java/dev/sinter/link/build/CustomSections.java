package dev.sinter.link.build;

import dev.sinter.ir.program.Program;
import dev.sinter.link.input.Bitcode;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the custom sections that reach the output. Those of one name are joined in the order of their files. */
final class CustomSections {
    /** Read by the linker and made anew, or meant for the compiler alone. */
    private static final Set<String> NEVER_COPIED = Set.of(
            "", "linking", NameSection.NAME, ProducersSection.NAME, TargetFeaturesSection.NAME, ".llvmbc", ".llvmcmd");

    private final Program program;
    private final Placement placement;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final Map<String, JoinedSection> joined = new LinkedHashMap<>();
    private final Map<String, StringTable> stringTables = new HashMap<>();
    private final Map<String, CodeMetadata> codeMetadata = new LinkedHashMap<>();
    private final Set<Unit> losingDwarf = new LinkedHashSet<>();
    private final List<Unit> losingBitcodeDwarf = new ArrayList<>();
    private final Set<Unit> losingCodeMetadata = new LinkedHashSet<>();

    CustomSections(Program program, Placement placement, LinkOptions options, Diagnostics diagnostics) {
        this.program = program;
        this.placement = placement;
        this.options = options;
        this.diagnostics = diagnostics;
    }

    void add(List<Unit> units, TargetFeatures features) {
        for (Unit unit : units) {
            Bitcode bitcode = unit.file().bitcode();
            if (bitcode != null
                    && bitcode.hasDebugInformation()
                    && options.output().stripping().keeps(".debug_info")) {
                losingBitcodeDwarf.add(unit);
            }
            for (Piece piece : unit.file().pieces()) {
                if (piece.kind() == SymbolType.Kind.SECTION && !unit.isDiscarded(piece)) {
                    consider(unit, piece);
                }
            }
        }
        if (options.output().mergesStrings()) {
            mergeStrings();
        }
        for (JoinedSection section : joined.values()) {
            program.metadataSections().add(section.join());
        }
        for (Map.Entry<String, CodeMetadata> entry : codeMetadata.entrySet()) {
            program.customSections().add(entry.getValue().section(entry.getKey()));
        }
        if (!losingBitcodeDwarf.isEmpty()) {
            diagnostics.advise(
                    "no DWARF is made from bitcode, so the debug information in "
                            + describe(losingBitcodeDwarf.getFirst(), losingBitcodeDwarf) + " is dropped",
                    "--strip-debug silences this; to keep it, compile without -flto and link with -O0");
        }
        warnOfLoss(
                losingDwarf,
                "DWARF",
                "libraries may bring DWARF even without -g; --strip-debug silences this, and to keep DWARF");
        warnOfLoss(
                losingCodeMetadata,
                "code metadata",
                "that is branch hints and other sections with offsets into functions; to keep it");
        if (options.output().stripping().keeps(ProducersSection.NAME)) {
            addProducers(units);
        }
        TargetFeaturesSection used = features.section();
        if (options.output().stripping().keeps(TargetFeaturesSection.NAME)
                && !used.entries().isEmpty()) {
            program.customSections().add(new CustomSection(TargetFeaturesSection.NAME, used.write(), SectionId.DATA));
        }
    }

    private void consider(Unit unit, Piece piece) {
        String name = piece.name();
        boolean isCopied = !NEVER_COPIED.contains(name) && !name.startsWith("reloc.");
        if (!isCopied
                || piece.bytes().length() == 0
                || !options.output().stripping().keeps(name)) {
            return;
        }
        boolean movesCode = options.output().compact();
        if (movesCode && Stripping.isDwarf(name)) {
            losingDwarf.add(unit);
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
            section = new JoinedSection(name, program, placement, stringTables);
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

    /** Installed libraries and start files often carry DWARF, so the warning names the user's own file if it can. */
    private void warnOfLoss(Set<Unit> losers, String what, String remedy) {
        Unit example = null;
        for (Unit unit : losers) {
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
                        + " moves code, so the " + what + " in " + describe(example, losers)
                        + " is dropped",
                remedy + ", link " + (optimises ? "with -O0" : "without that flag"));
    }

    private static String describe(Unit example, Collection<Unit> all) {
        int others = all.size() - 1;
        return example.name() + (others == 0 ? "" : " and " + others + (others == 1 ? " other file" : " other files"));
    }

    private void addProducers(List<Unit> units) {
        ProducersSection producers = null;
        for (Unit unit : units) {
            Slice payload = unit.file().customSection(ProducersSection.NAME);
            if (payload != null) {
                producers = producers == null ? new ProducersSection() : producers;
                producers.merge(payload);
            }
        }
        if (producers != null) {
            program.customSections().add(new CustomSection(ProducersSection.NAME, producers.write(), SectionId.DATA));
        }
    }
}
