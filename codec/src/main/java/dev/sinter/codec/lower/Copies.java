package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import org.jspecify.annotations.Nullable;

/** How each edge argument reaches its parameter: with no code, by a copy on the edge, or by a copy made earlier. */
final class Copies {
    /** A copy that is made ahead of the edges that need it. One may serve many, and a conditional edge stays bare. */
    static final class Early {
        /** The position of the function's entry, where a local holds zero with no code at all. */
        static final int ON_ENTRY = 0;

        final int source;
        final int web;

        /** The step that defines the source, where a tee serves; the exit of a block; or {@link #ON_ENTRY}. */
        final int position;

        final boolean isTee;

        /** How many edge arguments rely on the copy. */
        int clients;

        @Nullable
        Early nextAtPosition;

        Early(int source, int web, int position, boolean isTee) {
            this.source = source;
            this.web = web;
            this.position = position;
            this.isTee = isTee;
        }
    }

    private final Body body;
    private final int[] firstSlots;
    private final boolean[] onEdge;
    private final @Nullable Early[] servers;
    private final @Nullable Early[] byPosition;

    Copies(Body body, Schedule schedule) {
        this.body = body;
        firstSlots = new int[body.edgeCount()];
        int slots = 0;
        for (int edge = 0; edge < firstSlots.length; edge++) {
            firstSlots[edge] = slots;
            slots += body.argumentCount(edge);
        }
        onEdge = new boolean[slots];
        servers = new Early[slots];
        byPosition = new Early[schedule.size()];
    }

    boolean isOnEdge(int edge, int argument) {
        return onEdge[firstSlots[edge] + argument];
    }

    boolean hasAnyOnEdge(int edge) {
        for (int i = 0; i < body.argumentCount(edge); i++) {
            if (isOnEdge(edge, i)) {
                return true;
            }
        }
        return false;
    }

    /** The early copy that delivers an argument, if one does. */
    @Nullable
    Early server(int edge, int argument) {
        return servers[firstSlots[edge] + argument];
    }

    /** The first of the early copies at a position. Those that have lost all their clients are to be skipped. */
    @Nullable
    Early at(int position) {
        return byPosition[position];
    }

    void copyOnEdge(int edge, int argument) {
        onEdge[firstSlots[edge] + argument] = true;
    }

    void serve(int edge, int argument, Early copy) {
        servers[firstSlots[edge] + argument] = copy;
        copy.clients++;
    }

    /** Records a copy, once it has clients. */
    void add(Early copy) {
        if (copy.position != Early.ON_ENTRY) {
            copy.nextAtPosition = byPosition[copy.position];
            byPosition[copy.position] = copy;
        }
    }

    /** Withdraws whatever copy an argument had, because it travels on the stack. */
    void cancel(int edge, int argument) {
        Early server = server(edge, argument);
        if (server != null) {
            server.clients--;
        }
        servers[firstSlots[edge] + argument] = null;
        onEdge[firstSlots[edge] + argument] = false;
    }
}
