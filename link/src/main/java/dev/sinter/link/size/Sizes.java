package dev.sinter.link.size;

import dev.sinter.ir.program.Program;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.wasm.io.Source;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each item of a module costs, and why it is there.
 *
 * <p>An item <i>retains</i> the bytes that would go if nothing referred to it: its own, and those of the items that it
 * dominates, which the roots reach only through it. A file retains what any of its items does.
 */
public final class Sizes {
    static final int NONE = Inventory.NONE;

    private static final String UNREACHED = "not reached from any root";

    record InputFile(String name, long bytes, long retained) {}

    final String module;
    final long bytes;
    final List<Item> items;
    final List<Inventory.Rest> remainder;
    final List<InputFile> files = new ArrayList<>();

    /** By item: the bytes that it retains, and its nearest dominator or {@link #NONE}. */
    final long[] retained;

    final int[] dominators;

    /** By item, the one before it on a shortest chain from a root. {@link #reasons} has those that have none. */
    final int[] keepers;

    final Map<Integer, String> reasons;

    private final List<IntArrayList> targets;
    private final BitSet reached = new BitSet();

    /** The sizes in a module's file. {@code memory} is a linked program's layout, and null for a finished module. */
    public Sizes(Source file, Program program, @Nullable MemoryMap memory, boolean demangles) {
        Inventory inventory = new Inventory(file, program, memory, demangles);
        ReferenceGraph graph = new ReferenceGraph(inventory);
        module = file.name();
        bytes = file.bytes().length;
        items = inventory.items;
        remainder = inventory.remainder;
        reasons = graph.roots;
        targets = graph.targets;
        retained = items.stream().mapToLong(Item::bytes).toArray();
        dominators = new int[items.size()];
        keepers = new int[items.size()];
        reachFrom(new IntArrayList(reasons.keySet()));
        adoptUnreached();
        addFiles(findDominators());
    }

    private void reachFrom(IntArrayList queue) {
        for (int root : queue.toIntArray()) {
            reached.set(root);
            keepers[root] = NONE;
        }
        for (int next = 0; next < queue.size(); next++) {
            for (int target : targets.get(queue.getInt(next)).toIntArray()) {
                if (!reached.get(target)) {
                    reached.set(target);
                    keepers[target] = queue.getInt(next);
                    queue.add(target);
                }
            }
        }
    }

    /** Dead items keep no live ones. Those that nothing refers to become roots, and then one of each cycle. */
    private void adoptUnreached() {
        int[] dead = IntStream.range(0, items.size())
                .filter(item -> !reached.get(item))
                .toArray();
        BitSet referred = new BitSet();
        for (int item : dead) {
            targets.get(item).removeIf(reached::get);
            targets.get(item).forEach((int target) -> referred.set(target));
        }
        for (boolean inCycles : new boolean[] {false, true}) {
            for (int item : dead) {
                if (!reached.get(item) && (inCycles || !referred.get(item))) {
                    reasons.put(item, UNREACHED);
                    reachFrom(IntArrayList.of(item));
                }
            }
        }
    }

    /** Returns the items, each after its dominator. */
    private int[] findDominators() {
        int top = items.size();
        targets.add(new IntArrayList(reasons.keySet()));
        DominatorTree tree = new DominatorTree(targets, top);
        int[] order = tree.order.subList(1, tree.order.size()).toIntArray();
        for (int i = order.length - 1; i >= 0; i--) {
            int dominator = tree.dominator(order[i]);
            dominators[order[i]] = dominator == top ? NONE : dominator;
            if (dominator != top) {
                retained[dominator] += retained[order[i]];
            }
        }
        return order;
    }

    /** Walks the dominator tree, where an item counts unless another of its file is above it. */
    private void addFiles(int[] order) {
        List<IntArrayList> children =
                Stream.generate(IntArrayList::new).limit(items.size()).toList();
        IntArrayList walk = new IntArrayList();
        for (int item : order) {
            (dominators[item] == NONE ? walk : children.get(dominators[item])).add(item);
        }
        Map<String, InputFile> totals = new TreeMap<>();
        Set<String> above = new HashSet<>();
        while (!walk.isEmpty()) {
            int item = walk.popInt();
            String file = items.get(item < 0 ? ~item : item).file();
            if (item < 0) {
                above.remove(file);
            } else if (file != null) {
                boolean isTopmost = above.add(file);
                InputFile total = totals.getOrDefault(file, new InputFile(file, 0, 0));
                long more = isTopmost ? retained[item] : 0;
                totals.put(
                        file,
                        new InputFile(file, total.bytes() + items.get(item).bytes(), total.retained() + more));
                if (isTopmost) {
                    walk.add(~item);
                }
                walk.addAll(children.get(item));
            }
        }
        files.addAll(totals.values());
    }
}
