package dev.sinter.link.options;

import java.util.Set;

/**
 * Which custom sections the user wants left out.
 *
 * @param kept the sections that stay whatever the scope
 */
public record Stripping(Scope scope, Set<String> kept) {
    public static final Stripping NONE = new Stripping(Scope.NONE, Set.of());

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

    public static boolean isDwarf(String section) {
        return section.startsWith(".debug_");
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
            case "sourceMappingURL", "external_debug_info" -> false;
            default -> !isDwarf(section);
        };
    }
}
