package dev.sinter.link.options;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for about source maps. Each part is null if it is not wanted.
 *
 * @param input the map of the finished module that is being optimised
 * @param url what the module is to say about where its map is
 */
public record SourceMaps(
        @Nullable Path input,
        @Nullable Path output,
        @Nullable String url) {
    public static final SourceMaps NONE = new SourceMaps(null, null, null);

    /** The section that holds the URL. */
    public static final String SECTION = "sourceMappingURL";
}
