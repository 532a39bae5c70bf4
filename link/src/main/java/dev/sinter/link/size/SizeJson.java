package dev.sinter.link.size;

import dev.sinter.wasm.io.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Sizes} as JSON, which docs/command-line.md describes, and as a page that draws that JSON. */
public final class SizeJson {
    /** It rises when a field goes or changes its meaning. */
    private static final int VERSION = 1;

    private static final String PLACE_IN_PAGE = "{\"version\":0}";

    private SizeJson() {}

    public static String json(Sizes sizes) {
        Stream<String> files = sizes.files.stream()
                .map(file -> object("name", string(file.name()), "bytes", file.bytes(), "retained", file.retained()));
        Stream<String> items = IntStream.range(0, sizes.items.size()).mapToObj(item -> item(sizes, item));
        Stream<String> remainder =
                sizes.remainder.stream().map(rest -> object("name", string(rest.name()), "bytes", rest.bytes()));
        return object(
                        "version", VERSION,
                        "module", string(sizes.module),
                        "bytes", sizes.bytes,
                        "files", lines(files),
                        "items", lines(items),
                        "remainder", lines(remainder))
                + "\n";
    }

    /** A treemap that needs no other file. */
    public static String page(Sizes sizes) {
        try (InputStream page = Objects.requireNonNull(SizeJson.class.getResourceAsStream("treemap.html"))) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8).replace(PLACE_IN_PAGE, json(sizes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String item(Sizes sizes, int position) {
        Item item = sizes.items.get(position);
        return object(
                "kind", string(item.kind().toString()),
                "name", string(item.name()),
                "symbols", item.symbols().stream().map(SizeJson::string).collect(Collectors.joining(",", "[", "]")),
                "file", string(item.file()),
                "bytes", item.bytes(),
                "retained", sizes.retained[position],
                "dominator", position(sizes.dominators[position]),
                "keptBy", position(sizes.keepers[position]),
                "root", string(sizes.reasons.get(position)));
    }

    private static String position(int item) {
        return item == Sizes.NONE ? "null" : Integer.toString(item);
    }

    /** Takes names and their values by turns. */
    private static String object(Object... members) {
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (int i = 0; i < members.length; i += 2) {
            object.add("\"" + members[i] + "\":" + members[i + 1]);
        }
        return object.toString();
    }

    private static String lines(Stream<String> values) {
        return values.map(value -> "\n" + value).collect(Collectors.joining(",", "[", "]"));
    }

    private static String string(@Nullable String text) {
        return text == null ? "null" : Printable.json(text);
    }
}
