package dev.sinter.trace;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace's calls, with those that have the same stack of functions merged. */
final class CallTree implements CallListener {
    /** Deeper calls count as part of the one at this depth, or runaway recursion would make gigabytes of stacks. */
    static final int MOST_FRAMES = 1000;

    /** One stack. Its times are in nanoseconds. */
    static final class Node {
        final int index;
        final @Nullable Node parent;
        final Subject function;
        long calls;
        long total;
        long self;

        Node(int index, @Nullable Node parent, Subject function) {
            this.index = index;
            this.parent = parent;
            this.function = function;
        }
    }

    private final Node root = new Node(0, null, new Subject(-1, "", false));
    private final List<Node> nodes = new ArrayList<>(List.of(root));

    /** By the indices of the parent and the function. */
    private final Long2ObjectMap<Node> children = new Long2ObjectOpenHashMap<>();

    private final Int2ObjectMap<Node> currentOfThread = new Int2ObjectOpenHashMap<>();

    private CallTree() {}

    /** The root comes first, and each other node after its parent. */
    static List<Node> of(TraceFile trace) throws IOException {
        CallTree tree = new CallTree();
        Replay.run(trace, tree);
        return tree.nodes;
    }

    @Override
    public void began(Call call) {
        if (call.depth < MOST_FRAMES) {
            Node parent = currentOfThread.getOrDefault(call.thread, root);
            Node node = children.computeIfAbsent((long) parent.index << Integer.SIZE | call.function.index(), _ -> {
                nodes.add(new Node(nodes.size(), parent, call.function));
                return nodes.getLast();
            });
            currentOfThread.put(call.thread, node);
        }
    }

    @Override
    public void ended(Call call) {
        Node node = currentOfThread.get(call.thread);
        node.self += call.selfTime();
        if (call.depth < MOST_FRAMES) {
            node.calls++;
            node.total += call.totalTime();
            root.total += call.depth == 0 ? call.totalTime() : 0;
            currentOfThread.put(call.thread, node.parent);
        }
    }
}
