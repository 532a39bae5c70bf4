package dev.sinter.link.size;

import dev.sinter.wasm.io.InputException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@link Sizes} as text for a terminal. Each table adds up to the module's size. */
public final class SizeTables {
    private static final int MAX_SUGGESTIONS = 5;

    private record Row(String label, long bytes, long retained) {}

    private final Sizes sizes;
    private final StringBuilder text = new StringBuilder();

    private SizeTables(Sizes sizes) {
        this.sizes = sizes;
    }

    /** The module's parts, and then the first {@code limit} of its input files and of its items. */
    public static String overview(Sizes sizes, int limit, boolean byRetained) {
        SizeTables tables = new SizeTables(sizes);
        Comparator<Row> order = Comparator.comparingLong(row -> byRetained ? -row.retained() : -row.bytes());
        tables.addParts();
        if (!sizes.files.isEmpty()) {
            Stream<Row> files = sizes.files.stream().map(file -> new Row(file.name(), file.bytes(), file.retained()));
            tables.addRanking("input file", files.sorted(order).toList(), limit);
        }
        Stream<Row> items = IntStream.range(0, sizes.items.size())
                .filter(item -> sizes.retained[item] > 0)
                .mapToObj(item ->
                        new Row(tables.label(item), sizes.items.get(item).bytes(), sizes.retained[item]));
        tables.addRanking("function or data", items.sorted(order).toList(), limit);
        return tables.text.toString();
    }

    private void addParts() {
        line("bytes", "share", "", "part of " + sizes.module);
        for (Item.Kind kind : List.of(Item.Kind.FUNCTION, Item.Kind.DATA)) {
            long bytes = sizes.items.stream()
                    .filter(item -> item.kind() == kind)
                    .mapToLong(Item::bytes)
                    .sum();
            line(bytes, "", kind == Item.Kind.DATA ? "data" : "functions");
        }
        sizes.remainder.stream()
                .sorted(Comparator.comparingLong(rest -> -rest.bytes()))
                .forEach(rest -> line(rest.bytes(), "", rest.name()));
        line(sizes.bytes, "", "total");
    }

    private void addRanking(String heading, List<Row> all, int limit) {
        List<Row> rows = all.stream().filter(row -> row.retained() > 0).toList();
        text.append('\n');
        line("bytes", "share", "retains", heading);
        rows.stream().limit(limit).forEach(row -> line(row.bytes(), number(row.retained()), row.label()));
        if (rows.size() > limit) {
            line(rows.stream().skip(limit).mapToLong(Row::bytes).sum(), "", number(rows.size() - limit) + " more");
        }
        line(sizes.remainder.stream().mapToLong(Inventory.Rest::bytes).sum(), "", "neither function nor data");
    }

    /** For each item of this name, a shortest chain of references from a root. */
    public static String why(Sizes sizes, String name) {
        SizeTables tables = new SizeTables(sizes);
        for (int item = 0; item < sizes.items.size(); item++) {
            if (sizes.items.get(item).isCalled(name)) {
                tables.addChain(item);
            }
        }
        if (tables.text.isEmpty()) {
            throw new InputException(
                    printable(sizes.module + " has no function or data called " + name), tables.adviceFor(name));
        }
        return tables.text.toString();
    }

    private void addChain(int wanted) {
        text.append(text.isEmpty() ? "" : "\n");
        line("bytes", "share", "retains", "function or data");
        int root = wanted;
        for (int item = wanted; item != Sizes.NONE; item = sizes.keepers[item]) {
            String label = (item == wanted ? "" : "  kept by ") + label(item);
            line(sizes.items.get(item).bytes(), number(sizes.retained[item]), label);
            root = item;
        }
        line("", "", "", "  which is " + sizes.reasons.get(root));
    }

    private String adviceFor(String name) {
        List<String> similar = sizes.items.stream()
                .map(Item::name)
                .filter(other -> other.contains(name))
                .distinct()
                .sorted(Comparator.comparingInt(String::length))
                .limit(MAX_SUGGESTIONS)
                .toList();
        return similar.isEmpty()
                ? "it may have been inlined or removed, or its name stripped; with --link and -O0 every name is known"
                : printable("give one of " + String.join(", ", similar));
    }

    private String label(int position) {
        Item item = sizes.items.get(position);
        String kind = item.kind() == Item.Kind.FUNCTION || item.symbols().isEmpty() ? "" : item.kind() + " ";
        String file = item.kind() == Item.Kind.IMPORT ? null : item.file();
        return kind + item.name() + (file == null ? "" : " in " + file.substring(file.lastIndexOf('/') + 1));
    }

    private void line(long bytes, String retained, String label) {
        line(number(bytes), String.format(Locale.ROOT, "%.1f%%", 100.0 * bytes / sizes.bytes), retained, label);
    }

    private void line(String bytes, String share, String retained, String label) {
        text.append(String.format("%11s %6s %11s  ", bytes, share, retained))
                .append(printable(label))
                .append('\n');
    }

    private static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** A name must not break a line or steer the terminal. */
    private static String printable(String name) {
        StringBuilder text = new StringBuilder();
        name.codePoints().forEach(point -> {
            if (point == '\n') {
                text.append("\\n");
            } else if (Character.isISOControl(point) || Character.getType(point) == Character.FORMAT) {
                text.append("\\u{").append(Integer.toHexString(point)).append('}');
            } else {
                text.appendCodePoint(point);
            }
        });
        return text.toString();
    }
}
