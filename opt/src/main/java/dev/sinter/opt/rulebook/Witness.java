package dev.sinter.opt.rulebook;

import dev.sinter.rules.Terms;
import java.util.concurrent.atomic.AtomicLongArray;

/** Stands between a matcher and an e-graph for one node, and notes the offers that pass. */
final class Witness implements Terms {
    private final Terms graph;
    private final AtomicLongArray firings;
    private boolean sawStop;

    /** Rules whose numbers lie beyond {@code firings} are not counted. */
    Witness(Terms graph, AtomicLongArray firings) {
        this.graph = graph;
        this.firings = firings;
    }

    /** Whether the graph has asked for no more offers. */
    boolean sawStop() {
        return sawStop;
    }

    @Override
    public boolean offer(int rule, int eclass) {
        if (rule < firings.length()) {
            firings.incrementAndGet(rule);
        }
        sawStop = graph.offer(rule, eclass);
        return sawStop;
    }

    @Override
    public int memberCount(int eclass) {
        return graph.memberCount(eclass);
    }

    @Override
    public int member(int eclass, int index) {
        return graph.member(eclass, index);
    }

    @Override
    public int opcodeOrdinal(int node) {
        return graph.opcodeOrdinal(node);
    }

    @Override
    public int operand(int node, int index) {
        return graph.operand(node, index);
    }

    @Override
    public long immediate(int node) {
        return graph.immediate(node);
    }

    @Override
    public long extra(int node) {
        return graph.extra(node);
    }

    @Override
    public int type(int eclass) {
        return graph.type(eclass);
    }

    @Override
    public long fact(int eclass, int component) {
        return graph.fact(eclass, component);
    }

    @Override
    public long need() {
        return graph.need();
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        return graph.make(opcodeOrdinal, type, a, b, c, immediate, extra);
    }
}
