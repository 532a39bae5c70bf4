package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How values pass unchanged from port to port. Constants flow along its edges and needs flow against them, both
 * optimistically, so a value that only circles through a recursion is still constant or unused.
 *
 * <p>A port is <em>fixed</em> if some user of it is out of sight, or if its type cannot change. It may hold anything,
 * and is needed.
 */
public final class PortGraph {
    private final Survey survey;
    private final Ports ports;
    private final BitSet isFixed = new BitSet();
    private final List<Summary.Transfer> transfers = new ArrayList<>();

    /** The transfers from each port, and those to each, as linked lists of their positions plus one. */
    private final int[] firstFrom;

    private final int[] nextFrom;
    private final int[] firstTo;
    private final int[] nextTo;

    PortGraph(Survey survey) {
        this.survey = survey;
        this.ports = survey.ports();
        for (int function = 0; function < survey.functionCount(); function++) {
            add(function);
        }
        firstFrom = new int[ports.count()];
        firstTo = new int[ports.count()];
        nextFrom = new int[transfers.size()];
        nextTo = new int[transfers.size()];
        for (int i = 0; i < transfers.size(); i++) {
            Summary.Transfer transfer = transfers.get(i);
            if (transfer.from() != Summary.COMPUTED) {
                nextFrom[i] = firstFrom[transfer.from()];
                firstFrom[transfer.from()] = i + 1;
                nextTo[i] = firstTo[transfer.to()];
                firstTo[transfer.to()] = i + 1;
            }
        }
    }

    private void add(int function) {
        if (!survey.isPrivate(function)) {
            isFixed.set(ports.parameter(function, 0), ports.result(function) + 1);
        }
        Summary summary = survey.summary(function);
        if (summary == null) {
            return;
        }
        transfers.addAll(summary.transfers);
        fixPortsWithoutDefault(function);
        // Both ends of a tail call must have the same results.
        if (summary.makesTailCalls || survey.program().functionType(function).results().length != 1) {
            isFixed.set(ports.result(function));
        }
        for (CallSite call : summary.calls) {
            if (call.isTail()) {
                isFixed.set(ports.result(call.callee()));
            }
        }
    }

    /** Until it is gone a dropped port carries a zero, which not every reference has. */
    private void fixPortsWithoutDefault(int function) {
        FunctionType type = survey.program().functionType(function);
        for (int i = 0; i < type.parameters().length; i++) {
            if (!ValueType.hasDefault(type.parameters()[i])) {
                isFixed.set(ports.parameter(function, i));
            }
        }
        if (!ValueType.hasDefault(Typing.resultType(type.results()))) {
            isFixed.set(ports.result(function));
        }
    }

    /** Drops the parameters and results that always hold the same constant. */
    public static void propagateConstants(Plan plan) {
        plan.graph().findConstants(plan.constants);
        for (int port = 0; port < plan.constants.length; port++) {
            if (plan.constants[port] != null) {
                plan.dropped.set(port);
            }
        }
    }

    /** Drops the parameters and results that nothing needs. */
    public static void dropUnused(Plan plan) {
        BitSet unneeded = plan.graph().findNeeded(plan.constants);
        unneeded.flip(0, plan.constants.length);
        plan.dropped.or(unneeded);
    }

    private void findConstants(@Nullable Constant[] constants) {
        BitSet varies = (BitSet) isFixed.clone();
        ArrayDeque<Summary.Transfer> pending = new ArrayDeque<>(transfers);
        while (!pending.isEmpty()) {
            Summary.Transfer transfer = pending.removeLast();
            int from = transfer.from();
            int to = transfer.to();
            Constant value = from == Summary.COMPUTED ? transfer.constant() : constants[from];
            boolean isUnreached = from != Summary.COMPUTED && value == null && !varies.get(from);
            if (isUnreached || varies.get(to) || (value != null && value.isSameAs(constants[to]))) {
                continue;
            }
            varies.set(to, value == null || constants[to] != null);
            constants[to] = varies.get(to) ? null : value;
            for (int next = firstFrom[to]; next != 0; next = nextFrom[next - 1]) {
                pending.add(transfers.get(next - 1));
            }
        }
    }

    private BitSet findNeeded(@Nullable Constant[] constants) {
        IntArrayList pending = new IntArrayList();
        for (int port = isFixed.nextSetBit(0); port >= 0; port = isFixed.nextSetBit(port + 1)) {
            pending.add(port);
        }
        for (int function = 0; function < survey.functionCount(); function++) {
            Summary summary = survey.summary(function);
            if (summary != null) {
                pending.addAll(summary.consumed);
            }
        }
        BitSet needed = new BitSet();
        while (!pending.isEmpty()) {
            int port = pending.popInt();
            if (!needed.get(port) && constants[port] == null) {
                needed.set(port);
                for (int next = firstTo[port]; next != 0; next = nextTo[next - 1]) {
                    pending.add(transfers.get(next - 1).from());
                }
            }
        }
        return needed;
    }
}
