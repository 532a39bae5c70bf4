package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which handlers an exception may go to. In LLVM an edge leads to one pad, and a catchswitch passes on what it does
 * not catch; in SSA form the thrower lists them all. A cleanup takes everything, and every catchswitch takes the same
 * tag, so a list has at most one of each. Where no cleanup ends it, the handler for {@code longjmp} may.
 *
 * <p>An edge past a catchswitch would miss its phis. One that has some is therefore a <em>relay</em>, which catches
 * everything and throws it again.
 */
final class Unwinding {
    private final Procedure procedure;
    private final Edges edges;
    private final Stack stack;
    private final @Nullable LongJumps jumps;

    /** For the block of each catchswitch, that of the last one which it hides, or its own. */
    private final Int2IntOpenHashMap lastHidden = new Int2IntOpenHashMap(0);

    Unwinding(Procedure procedure, Usage usage, Edges edges, Stack stack, @Nullable LongJumps jumps) {
        this.procedure = procedure;
        this.edges = edges;
        this.stack = stack;
        this.jumps = jumps;
        for (int i = usage.order().length - 1; i >= 0; i--) {
            int block = usage.order()[i];
            if (procedure.terminator(block).op == Op.CATCHSWITCH) {
                int next = procedure.terminator(block).unwindTarget();
                if (takesOneTag(next) && !lastHidden.containsKey(next)) {
                    throw loopThroughHandler();
                }
                lastHidden.put(block, takesOneTag(next) ? lastHidden.get(next) : block);
            }
        }
    }

    boolean isRelay(int catchSwitch) {
        return edges.hasPhis(catchSwitch) && procedure.terminator(catchSwitch).unwindTarget() != Instruction.CALLER;
    }

    private boolean takesOneTag(int pad) {
        return pad != Instruction.CALLER && procedure.head(pad).op == Op.CATCHSWITCH && !isRelay(pad);
    }

    List<Emitter.Exit> handlers(Instruction call) {
        return handlers(call.block, procedure.unwindTarget(call));
    }

    /** The handlers for an edge from one of LLVM's blocks to a pad, or to the caller. */
    List<Emitter.Exit> handlers(int from, int pad) {
        if (takesOneTag(pad)) {
            return startingWith(edges.between(from, pad), pad);
        }
        if (pad != Instruction.CALLER) {
            return List.of(stack.toHandler(edges.between(from, pad)));
        }
        return jumps == null ? List.of() : List.of(stack.toHandler(jumps.handler()));
    }

    /** The handler of a catchswitch, and any that follows it. */
    List<Emitter.Exit> startingWith(Emitter.Exit handler, int catchSwitch) {
        int last = lastHidden.get(catchSwitch);
        List<Emitter.Exit> next = handlers(last, procedure.terminator(last).unwindTarget());
        Emitter.Exit first = stack.toHandler(handler);
        return next.isEmpty() ? List.of(first) : List.of(first, next.getFirst());
    }

    /** WebAssembly's handlers follow the code that they guard. No source can ask for more, short of jumping into a try. */
    static void requireForwardEdges(Body body) {
        ControlFlow flow = body.flow();
        for (int block : flow.order()) {
            if (Handlers.isHandler(body, block)
                    && flow.isRetreating(flow.incomingEdge(block, flow.predecessorCount(block) - 1))) {
                throw loopThroughHandler();
            }
        }
    }

    private static Refusal loopThroughHandler() {
        return Refusal.unsupported("a loop that starts at an exception handler");
    }
}
