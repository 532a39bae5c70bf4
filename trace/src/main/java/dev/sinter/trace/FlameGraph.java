package dev.sinter.trace;

import dev.sinter.wasm.io.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A {@link CallTree} as folded stacks, and as a page that draws it. */
final class FlameGraph {
    private static final String PLACE_IN_PAGE = "{\"nodes\":[]}";

    /** The page has the stacks that take the most time, and this many at most, which a browser still handles at once. */
    private static final int MOST_NODES = 100_000;

    private FlameGraph() {}

    /** A line for each stack, with its own nanoseconds. It may hold a long name many times, and so is never built whole. */
    static void writeFolded(TraceFile trace, Consumer<CharSequence> out) throws IOException {
        List<CallTree.Node> nodes = CallTree.of(trace);
        Map<Subject, String> labels = new HashMap<>();
        Deque<String> frames = new ArrayDeque<>();
        for (CallTree.Node node : nodes.subList(1, nodes.size())) {
            for (CallTree.Node frame = node; frame.parent != null; frame = frame.parent) {
                frames.push(labels.computeIfAbsent(frame.function, FlameGraph::label));
            }
            while (frames.size() > 1) {
                out.accept(frames.pop());
                out.accept(";");
            }
            out.accept(frames.pop() + " " + node.self + "\n");
        }
    }

    /** A semicolon parts the frames, so one in a name becomes a colon. */
    private static String label(Subject function) {
        return function.name().replace(';', ':') + (function.isImport() ? " [host]" : "");
    }

    static void writePage(TraceFile trace, Consumer<CharSequence> out) throws IOException {
        List<CallTree.Node> all = CallTree.of(trace);
        // The sort is stable, and no node has more time than its parent, which thus stays before it.
        List<CallTree.Node> kept = all.stream()
                .sorted(Comparator.comparingLong(node -> -node.total))
                .limit(MOST_NODES)
                .toList();
        int[] places = new int[all.size()];
        Map<Subject, Integer> functions = new LinkedHashMap<>();
        StringJoiner nodes = new StringJoiner(",\n", "[", "]");
        for (int place = 0; place < kept.size(); place++) {
            CallTree.Node node = kept.get(place);
            places[node.index] = place;
            int parent = node.parent == null ? -1 : places[node.parent.index];
            int function = node.parent == null ? -1 : functions.computeIfAbsent(node.function, _ -> functions.size());
            nodes.add("[" + parent + "," + function + "," + node.calls + "," + node.total + "," + node.self + "]");
        }
        String names = functions.keySet().stream()
                .map(function ->
                        "[" + Printable.json(function.name()) + (function.isImport() ? ",\"host\"]" : ",\"wasm\"]"))
                .collect(Collectors.joining(",\n", "[", "]"));
        String json =
                "{\"name\":" + Printable.json(trace.name()) + ",\"remark\":\"" + (trace.isWhole() ? "" : ", cut short")
                        + "\",\n\"functions\":" + names + ",\n\"nodes\":" + nodes + "}";
        try (InputStream page = Objects.requireNonNull(FlameGraph.class.getResourceAsStream("flame.html"))) {
            out.accept(new String(page.readAllBytes(), StandardCharsets.UTF_8).replace(PLACE_IN_PAGE, json));
        }
    }
}
