package dev.sinter.link.options;

import dev.sinter.wasm.dwarf.Dwarf;
import java.util.HashSet;
import java.util.Set;

/**
 * Which custom sections the user wants left out.
 *
 * @param kept the sections that stay whatever the scope
 */
public record Stripping(Scope scope, Set<String> kept) {
    public static final Stripping NONE = new Stripping(Scope.NONE, Set.of());

    /** The section that names a file with the module's DWARF. */
    public static final String EXTERNAL_DWARF = "external_debug_info";

    public enum Scope {
        NONE,
        DEBUG,
        /** Debugging information, and the name, producers and target-features sections. */
        ALL
    }

    /** What {@code --strip-all} and {@code --strip-debug} ask for. */
    public static Stripping of(boolean all, boolean debug, Set<String> kept) {
        return new Stripping(all ? Scope.ALL : debug ? Scope.DEBUG : Scope.NONE, kept);
    }

    /** Whether lines are wanted in DWARF. */
    public boolean keepsDwarf() {
        return keeps(Dwarf.INFO) && keeps(Dwarf.ABBREVIATIONS) && keeps(Dwarf.LINES);
    }

    /** The same, but for the sections that lines are read from. */
    public Stripping sparingLines() {
        Set<String> spared = new HashSet<>(kept);
        spared.addAll(Dwarf.READ);
        return new Stripping(scope, spared);
    }

    /** Whether a section annotates instructions by their offsets, as branch hints do. */
    public static boolean isCodeMetadata(String section) {
        return section.startsWith("metadata.code.");
    }

    public boolean keeps(String section) {
        if (scope == Scope.NONE || kept.contains(section)) {
            return true;
        }
        return switch (section) {
            case "name", "producers", "target_features" -> scope != Scope.ALL;
            case SourceMaps.SECTION, EXTERNAL_DWARF -> false;
            default -> !Dwarf.isSection(section);
        };
    }
}
