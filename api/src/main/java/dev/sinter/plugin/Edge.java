package dev.sinter.plugin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way from one block to another, with an argument for each parameter of its target. */
public final class Edge {
    private final Body body;
    private final int id;

    Edge(Body body, int id) {
        this.body = body;
        this.id = id;
    }

    /** The block that it leaves. */
    public Block source() {
        return body.block(body.ssa().source(id));
    }

    /** The block that it enters. */
    public Block target() {
        return body.block(body.ssa().target(id));
    }

    /** What it gives to its target's parameters, in their order. */
    public List<Value> arguments() {
        return Snapshot.of(
                body.ssa().argumentCount(id), i -> body.value(body.ssa().argument(id, i)));
    }

    /** Gives it another target, or other arguments. */
    public void redirect(Block target, Value... arguments) {
        body.edit().redirect(id, target.idIn(body));
        for (Value argument : arguments) {
            body.edit().addArgument(id, argument.idIn(body));
            body.noteUse(argument.idIn(body), body.ssa().last(body.ssa().source(id)));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Edge edge && edge.body.equals(body) && edge.id == id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
