package dev.sinter.plugin;

import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parameters, then instructions, of which the last and no other is a terminator. Blocks compare by identity. */
public final class Block {
    private final Body body;
    private final int id;

    Block(Body body, int id) {
        this.body = body;
        this.id = id;
    }

    int idIn(Body other) {
        if (!body.equals(other)) {
            throw new IllegalArgumentException("the block belongs to another body");
        }
        return id;
    }

    /** The values that each edge into it supplies. The entry's are the function's. */
    public List<Value> parameters() {
        return Snapshot.of(
                body.ssa().parameterCount(id), i -> body.value(body.ssa().parameter(id, i)));
    }

    /** Adds a last parameter to any block but the entry. {@link Edge#redirect} must give each edge into it an argument. */
    public Value addParameter(Type type) {
        if (equals(body.entry())) {
            throw new IllegalStateException("the entry's parameters are the function's");
        }
        return body.value(body.edit().addParameter(id, type.code()));
    }

    /** In order, with the terminator last. */
    public List<Value> instructions() {
        List<Value> instructions = new ArrayList<>();
        body.addInstructions(id, instructions);
        return Collections.unmodifiableList(instructions);
    }

    /** Its last instruction, which jumps, returns, throws or traps, or is a {@code try_call}. */
    public Value terminator() {
        return body.value(body.ssa().last(id));
    }

    /** Whether exceptions, and nothing else, lead to it. It then starts with a {@code catch} or a {@code catch_all}. */
    public boolean isHandler() {
        return Handlers.isHandler(body.ssa(), id);
    }

    /** A builder before its first instruction, but after any {@code catch} and any results that arrive with it. */
    public Builder atStart() {
        return body.value(body.ssa().start(id)).before();
    }

    /** A builder before its terminator. */
    public Builder atEnd() {
        return terminator().before();
    }

    /** The edges that leave it. A {@code branch} takes the first if its operand is not zero, and a {@code try_call} if it returns. */
    public List<Edge> outgoing() {
        return Snapshot.of(
                body.ssa().successorCount(id), i -> new Edge(body, body.ssa().edge(id, i)));
    }

    // Analyses. They cover the blocks that the entry reaches, and are computed again after a change to blocks or edges.

    /** The edges that enter it. */
    public List<Edge> incoming() {
        ControlFlow flow = flow();
        return Snapshot.of(flow.predecessorCount(id), i -> new Edge(body, flow.incomingEdge(id, i)));
    }

    /** The nearest other block through which every path to this one leads. The entry has none. */
    public Optional<Block> dominator() {
        return id == 0
                ? Optional.empty()
                : Optional.of(body.block(flow().dominators().parent(id)));
    }

    /** Whether every path to the other block leads through this one, or it is this one. */
    public boolean dominates(Block other) {
        other.flow();
        return flow().dominators().dominates(id, other.idIn(body));
    }

    /** The header of the innermost loop that it is in, which may be itself. */
    public Optional<Block> loop() {
        int header = flow().loops().innermost(id);
        return header < 0 ? Optional.empty() : Optional.of(body.block(header));
    }

    ControlFlow flow() {
        ControlFlow flow = body.ssa().flow();
        if (flow.rank(id) < 0) {
            throw new IllegalStateException("the entry does not reach " + this);
        }
        return flow;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return "block " + id;
    }
}
