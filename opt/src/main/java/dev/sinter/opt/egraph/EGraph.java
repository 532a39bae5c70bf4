package dev.sinter.opt.egraph;

import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.opt.facts.Facts;
import dev.sinter.rules.Matcher;
import dev.sinter.rules.Terms;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrays;

/**
 * An acyclic e-graph of one function's pure values.
 *
 * <p>A node is rewritten once, when it is made. It then either dissolves into an older class, or founds a class that
 * bears its number and holds the alternatives that the rules found. A finished class never changes, so there is no
 * union-find and no rebuilding, and its cheapest member is known at once.
 *
 * <p>Every member of a class is built from leaves that its founding node mentions. So wherever that node can be
 * computed, all its alternatives can, and nodes are shared across the whole function regardless of dominance.
 */
final class EGraph implements Terms {
    static final int NONE = Nodes.NONE;

    /** How deeply rewrites of rewrites may nest. */
    private static final int MAX_DEPTH = 4;

    private static final int MAX_MEMBERS = 5;

    /** How many nodes the rules may make for each value of the function. After that, values are only numbered. */
    private static final int FUEL_PER_VALUE = 4;

    private static final int BASE_FUEL = 256;

    // What is known of each node, and of the class that it founded.

    private static final int CLASS = 0;
    private static final int BEST = 1;
    private static final int COST = 2;
    private static final int IS_SHARED = 3;
    private static final int ALTERNATIVE_COUNT = 4;
    private static final int ALTERNATIVES = 5;
    private static final int FIELDS = ALTERNATIVES + MAX_MEMBERS - 1;

    private final Nodes nodes;
    private final ClassFacts facts;
    private final Matcher rules;
    private final Costs costs;
    private final int nodeLimit;
    private int[] fields;
    private int subject = NONE;
    private int depth;
    private int responseCount;

    /** A graph whose leaves are values of the body that the facts describe. */
    EGraph(int valueCount, Matcher rules, Costs costs, Facts leaves) {
        int capacity = valueCount / 2 + 8;
        this.nodes = new Nodes(capacity);
        this.facts = new ClassFacts(nodes, leaves);
        this.rules = rules;
        this.costs = costs;
        this.nodeLimit = BASE_FUEL + FUEL_PER_VALUE * valueCount;
        this.fields = new int[FIELDS * capacity];
    }

    Nodes nodes() {
        return nodes;
    }

    /** How many classes the rules have made or offered so far. */
    int responseCount() {
        return responseCount;
    }

    /** A class for a value that the graph cannot see into. Its node's immediate is the value. */
    int leaf(int value, int type) {
        int node = nodes.add(Opcode.PARAMETER, type, NONE, NONE, NONE, value, 0);
        found(node, Costs.LOCAL);
        return node;
    }

    /** The node for a pure operation, rewritten if it is new. */
    int intern(Opcode opcode, int type, int a, int b, int c, long immediate, long extra) {
        int created = nodes.add(opcode, type, a, b, c, immediate, extra);
        int node = nodes.internNewest();
        if (node == created) {
            rewrite(node);
        }
        return node;
    }

    /** The class of a pure expression that is better than this trapping operation and equal to it, or NONE. */
    int replaceTrapping(Opcode opcode, int type, int a, int b) {
        int node = nodes.add(opcode, type, a, b, NONE, 0, 0);
        rewrite(node);
        if (classOf(node) != node) {
            return classOf(node);
        }
        // The node's own class holds the trapping operation, which must not be computed anywhere else.
        return best(node) == node ? NONE : classOf(best(node));
    }

    int classOf(int node) {
        return fields[FIELDS * node + CLASS];
    }

    /** The cheapest member. */
    int best(int eclass) {
        return fields[FIELDS * eclass + BEST];
    }

    /** Notes that a value has several users, so that none saves its cost by doing without it. */
    void markShared(int eclass) {
        fields[FIELDS * eclass + IS_SHARED] = nodes.opcode(eclass).has(Traits.CONSTANT) ? 0 : 1;
    }

    boolean isShared(int eclass) {
        return fields[FIELDS * eclass + IS_SHARED] != 0;
    }

    int cost(int eclass) {
        return fields[FIELDS * eclass + COST];
    }

    int costAsOperand(int eclass) {
        return isShared(eclass) ? Costs.LOCAL : cost(eclass);
    }

    private void found(int node, int cost) {
        fields = IntArrays.grow(fields, FIELDS * (node + 1));
        fields[FIELDS * node + CLASS] = node;
        fields[FIELDS * node + BEST] = node;
        fields[FIELDS * node + COST] = cost;
    }

    private void rewrite(int node) {
        found(node, costOfNode(node));
        if (nodes.operand(node, 0) == NONE) {
            return;
        }
        Vector value = Folder.fold(nodes, node);
        if (value != null) {
            int type = nodes.type(node);
            int constant = intern(Constants.opcode(type), type, NONE, NONE, NONE, value.low(), value.high());
            fields[FIELDS * node + CLASS] = constant;
        } else if (depth < MAX_DEPTH && node < nodeLimit) {
            int outer = subject;
            subject = node;
            depth++;
            rules.rewrite(this, node);
            depth--;
            subject = outer;
        }
    }

    private int costOfNode(int node) {
        int cost = costs.of(nodes.opcode(node), nodes.immediate(node));
        for (int i = 0; i < Nodes.MAX_OPERANDS && nodes.operand(node, i) != NONE; i++) {
            cost += costAsOperand(nodes.operand(node, i));
        }
        return Math.min(cost, Costs.PROHIBITIVE);
    }

    @Override
    public boolean offer(int rule, int eclass) {
        responseCount++;
        if (eclass == subject || cost(eclass) >= Costs.PROHIBITIVE) {
            return false;
        }
        boolean isOlderAndNoWorse = eclass < subject && (cost(eclass) <= cost(subject) || isShared(eclass));
        if (isOlderAndNoWorse || nodes.opcode(eclass).has(Traits.CONSTANT)) {
            fields[FIELDS * subject + CLASS] = eclass;
            return true;
        }
        if (cost(eclass) < cost(subject)) {
            fields[FIELDS * subject + BEST] = best(eclass);
            fields[FIELDS * subject + COST] = cost(eclass);
        }
        addAlternative(best(eclass));
        for (int i = 0; i < memberCount(eclass); i++) {
            addAlternative(member(eclass, i));
        }
        return false;
    }

    private void addAlternative(int node) {
        int count = memberCount(subject);
        for (int i = 0; i < count; i++) {
            if (member(subject, i) == node) {
                return;
            }
        }
        if (count < MAX_MEMBERS) {
            fields[FIELDS * subject + ALTERNATIVES + fields[FIELDS * subject + ALTERNATIVE_COUNT]++] = node;
        }
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        responseCount++;
        return classOf(intern(Opcode.ofOrdinal(opcodeOrdinal), type, a, b, c, immediate, extra));
    }

    @Override
    public long fact(int eclass, int component) {
        return facts.get(eclass, component);
    }

    @Override
    public int memberCount(int eclass) {
        return 1 + fields[FIELDS * eclass + ALTERNATIVE_COUNT];
    }

    @Override
    public int member(int eclass, int index) {
        return index == 0 ? eclass : fields[FIELDS * eclass + ALTERNATIVES + index - 1];
    }

    @Override
    public int opcodeOrdinal(int node) {
        return nodes.opcodeOrdinal(node);
    }

    @Override
    public int operand(int node, int index) {
        return nodes.operand(node, index);
    }

    @Override
    public long immediate(int node) {
        return nodes.immediate(node);
    }

    @Override
    public long extra(int node) {
        return nodes.extra(node);
    }

    @Override
    public int type(int eclass) {
        return nodes.type(eclass);
    }
}
