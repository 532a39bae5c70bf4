package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Carries each value to the uses that its definition does not dominate. They get what it computed last, or zero. The graph
 * may be irreducible, so every merge on the way gets a parameter; lowering gives them all one local.
 */
final class SsaRepair {
    /** An operand of an instruction or, where that is {@link Body#NONE}, an argument of an edge. */
    private record Use(int block, int instruction, int edge, int position) {}

    /** An argument takes memory, and every step of lowering visits it. */
    private static final int STEPS_PER_EDGE = 8;

    private final Body body;
    private final ControlFlow flow;
    private final Budget budget;
    private final Int2ObjectMap<List<Use>> strays = new Int2ObjectLinkedOpenHashMap<>();

    // By block: the last value that had to pass through it, and what stands for that value there.
    private final int[] passing;
    private final int[] copies;

    private SsaRepair(Body body) {
        this.body = body;
        flow = body.flow();
        budget = new Budget(body);
        passing = new int[body.blockCount()];
        copies = new int[body.blockCount()];
        Arrays.fill(passing, Body.NONE);
    }

    static void run(Body body) {
        SsaRepair repair = new SsaRepair(body);
        for (int block : body.flow().order()) {
            repair.findStrays(block);
        }
        for (Int2ObjectMap.Entry<List<Use>> stray : repair.strays.int2ObjectEntrySet()) {
            repair.carry(stray.getIntKey(), stray.getValue());
        }
    }

    private void findStrays(int block) {
        for (int user = body.first(block); user != Body.NONE; user = body.next(user)) {
            for (int i = 0; i < body.operandCount(user); i++) {
                note(body.operand(user, i), new Use(block, user, Body.NONE, i));
            }
        }
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                note(body.argument(edge, i), new Use(block, Body.NONE, edge, i));
            }
        }
    }

    private void note(int value, Use use) {
        if (!reaches(value, use.block)) {
            strays.computeIfAbsent(value, _ -> new ArrayList<>()).add(use);
        }
    }

    private boolean reaches(int value, int block) {
        int home = body.block(value);
        return flow.rank(home) != Body.NONE && flow.dominators().dominates(home, block);
    }

    private void carry(int value, List<Use> uses) {
        if (ValueType.isReference(body.type(value))) {
            throw Refusal.unsupported("a setjmp in a handler that throws its exception again");
        }
        IntArrayList way = blocksOnTheWay(value, uses);
        for (int block : way) {
            if (block == Body.ENTRY) {
                copies[block] = Constants.zero(body, body.type(value));
                body.insertBefore(body.last(block), copies[block]);
            } else {
                copies[block] = flow.predecessorCount(block) == 1
                        ? at(flow.predecessor(block, 0), value)
                        : body.addParameter(block, body.type(value));
            }
        }
        for (int block : way) {
            for (int i = 0; flow.predecessorCount(block) > 1 && i < flow.predecessorCount(block); i++) {
                body.addArgument(flow.incomingEdge(block, i), at(flow.predecessor(block, i), value));
            }
        }
        for (Use use : uses) {
            if (use.instruction != Body.NONE) {
                body.setOperand(use.instruction, use.position, copies[use.block]);
            } else {
                body.setArgument(use.edge, use.position, copies[use.block]);
            }
        }
    }

    /** The blocks in which the value is live although its definition does not dominate them, in reverse postorder. */
    private IntArrayList blocksOnTheWay(int value, List<Use> uses) {
        IntArrayList way = new IntArrayList();
        for (Use use : uses) {
            visit(use.block, value, way);
        }
        for (int next = 0; next < way.size(); next++) {
            int block = way.getInt(next);
            budget.spend((long) STEPS_PER_EDGE * flow.predecessorCount(block));
            for (int i = 0; i < flow.predecessorCount(block); i++) {
                visit(flow.predecessor(block, i), value, way);
            }
        }
        way.unstableSort((one, other) -> Integer.compare(flow.rank(one), flow.rank(other)));
        return way;
    }

    private void visit(int block, int value, IntArrayList way) {
        if (passing[block] != value && !reaches(value, block)) {
            passing[block] = value;
            way.add(block);
        }
    }

    private int at(int block, int value) {
        return passing[block] == value ? copies[block] : value;
    }
}
