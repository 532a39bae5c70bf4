package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.Context;
import dev.sinter.opt.facts.Facts;
import dev.sinter.opt.memory.Forwarder;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a function's pure values through the {@link EGraph} in one walk down the dominator tree, and folds the
 * branches that this decides.
 *
 * <p>Effects stay where they are, unless the {@link Forwarder} knows what they give. Each pure instruction is replaced,
 * in its own place, by the cheapest expression equal to it. The front end chose those places for short live ranges, so
 * only passes that can price a move make one. What the replacements leave unused is for dead-code removal.
 */
public final class Simplifier {
    private static final int NONE = Body.NONE;

    /** How many comparisons with zero, one inside the other, a branch absorbs. */
    private static final int MAX_TESTS_ABSORBED = 2;

    private final Body body;

    /** The graph as it was before any branch folded. Its dominance relations stay true, though more may now hold. */
    private final ControlFlow flow;

    private final EGraph graph;
    private final Nodes nodes;
    private final Elaborator elaborator;
    private final Substitution substitution;
    private final @Nullable Forwarder forwarder;
    private final int[] uses;

    /** One more than the class of each original value, once it has one. */
    private final int[] classes;

    private final boolean[] isDeadEdge;

    private Simplifier(Body body, Context context) {
        this.body = body;
        flow = body.flow();
        graph = new EGraph(body.valueCount(), context.rules().rewrites(), new Costs(context.goal()), Facts.of(body));
        nodes = graph.nodes();
        elaborator = new Elaborator(body, graph, flow.dominators());
        substitution = new Substitution(body);
        forwarder = context.skipped().contains(Forwarder.NAME)
                ? null
                : new Forwarder(body, context, graph, this::classOf, substitution);
        uses = Uses.count(body);
        classes = new int[body.valueCount()];
        isDeadEdge = new boolean[body.edgeCount()];
    }

    public static void run(Body body, Context context) {
        Simplifier simplifier = new Simplifier(body, context);
        for (int block : simplifier.flow.dominators().preorder()) {
            simplifier.visit(block);
        }
        // Arguments wait until now because the walk needs the classes of the original values.
        for (int block : simplifier.flow.order()) {
            simplifier.substitution.applyToArguments(block);
        }
    }

    private void visit(int block) {
        if (block != Body.ENTRY && !isEntered(block)) {
            killEdges(block, NONE);
            return;
        }
        int first = body.start(block);
        for (int i = 0; block != Body.ENTRY && i < body.parameterCount(block); i++) {
            int agreed = agreedArgument(block, i);
            if (agreed != NONE && isAtHand(agreed, block)) {
                replace(body.parameter(block, i), agreed, first);
            }
        }
        for (int instruction = first, next; instruction != NONE; instruction = next) {
            next = body.next(instruction);
            visitInstruction(instruction);
        }
    }

    private boolean isEntered(int block) {
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            if (!isDeadEdge[flow.incomingEdge(block, p)]
                    && !flow.dominators().dominates(block, flow.predecessor(block, p))) {
                return true;
            }
        }
        return false;
    }

    /** The class that every live edge gives a parameter, or NONE. Retreating edges are not known yet. */
    private int agreedArgument(int block, int index) {
        int agreed = NONE;
        for (int p = flow.predecessorCount(block) - 1; p >= 0; p--) {
            int edge = flow.incomingEdge(block, p);
            if (isDeadEdge[edge]) {
                continue;
            }
            if (flow.isRetreating(edge) || (agreed != NONE && classOf(body.argument(edge, index)) != agreed)) {
                return NONE;
            }
            agreed = classOf(body.argument(edge, index));
        }
        return agreed;
    }

    /** Anything else would be computed a second time. If it has become the only value, flow clean-up will find it. */
    private boolean isAtHand(int eclass, int block) {
        return nodes.opcode(eclass).has(Traits.CONSTANT) || elaborator.available(graph.best(eclass), block) != NONE;
    }

    private void visitInstruction(int instruction) {
        Opcode opcode = body.opcode(instruction);
        if (body.isMovable(instruction)) {
            visitPure(instruction);
        } else if (opcode == Opcode.BRANCH) {
            visitBranch(instruction);
        } else if (opcode == Opcode.SWITCH) {
            visitSwitch(instruction);
        } else if (opcode.traits() == Traits.TRAPS) {
            visitTrapping(instruction);
        } else {
            visitEffect(instruction);
        }
    }

    private void visitEffect(int instruction) {
        if (forwarder == null) {
            substitution.applyToOperands(instruction);
            return;
        }
        int eclass = forwarder.visit(instruction);
        if (eclass != NONE) {
            replace(instruction, eclass, instruction);
            body.remove(instruction);
        }
    }

    private void visitPure(int instruction) {
        int node = graph.intern(
                body.opcode(instruction),
                body.type(instruction),
                operandClass(instruction, 0),
                operandClass(instruction, 1),
                operandClass(instruction, 2),
                body.immediate(instruction),
                body.extra(instruction));
        int eclass = graph.classOf(node);
        if (graph.best(eclass) == node && elaborator.available(node, body.block(instruction)) == NONE) {
            substitution.applyToOperands(instruction);
            elaborator.adopt(node, instruction);
            setClass(instruction, eclass);
        } else {
            replace(instruction, eclass, instruction);
            body.remove(instruction);
        }
    }

    private void visitTrapping(int instruction) {
        int eclass = graph.replaceTrapping(
                body.opcode(instruction),
                body.type(instruction),
                operandClass(instruction, 0),
                operandClass(instruction, 1));
        if (eclass != NONE) {
            replace(instruction, eclass, instruction);
            body.remove(instruction);
        } else {
            substitution.applyToOperands(instruction);
        }
    }

    private void replace(int value, int eclass, int position) {
        substitution.replace(value, elaborator.elaborate(eclass, position));
        setClass(value, eclass);
    }

    private void setClass(int value, int eclass) {
        classes[value] = eclass + 1;
        if (uses[value] > 1) {
            graph.markShared(eclass);
        }
    }

    private int classOf(int value) {
        if (classes[value] == 0) {
            setClass(value, graph.leaf(value, body.type(value)));
        }
        return classes[value] - 1;
    }

    private int operandClass(int instruction, int index) {
        return index < body.operandCount(instruction) ? classOf(body.operand(instruction, index)) : NONE;
    }

    /** A branch is itself a comparison with zero, in either sense, so it absorbs one that only it uses. */
    private void visitBranch(int branch) {
        int block = body.block(branch);
        int condition = operandClass(branch, 0);
        if (Folder.isLiteral(nodes, condition)) {
            jumpAlong(branch, nodes.immediate(condition) != 0 ? 0 : 1);
            return;
        }
        int test = uses[body.operand(branch, 0)] == 1 ? zeroTestIn(condition) : NONE;
        for (int absorbed = 0; test != NONE && absorbed < MAX_TESTS_ABSORBED; absorbed++) {
            if (nodes.opcode(test) == Opcode.I32_EQZ) {
                body.swapEdges(block);
            }
            condition = tested(test);
            test = graph.isShared(condition) ? NONE : zeroTestIn(condition);
        }
        body.setOperand(branch, 0, elaborator.elaborate(condition, branch));
    }

    /** A member of the class that compares with zero an i32 that is no dearer than the class, or NONE. */
    private int zeroTestIn(int eclass) {
        for (int i = 0; i < graph.memberCount(eclass); i++) {
            int node = graph.member(eclass, i);
            if (tested(node) != NONE && graph.costAsOperand(tested(node)) <= graph.cost(eclass)) {
                return node;
            }
        }
        return NONE;
    }

    /** The class that a node compares with zero, or NONE. */
    private int tested(int node) {
        Opcode opcode = nodes.opcode(node);
        if (opcode == Opcode.I32_EQZ || (opcode == Opcode.I32_NE && isZero(nodes.operand(node, 1)))) {
            return nodes.operand(node, 0);
        }
        return opcode == Opcode.I32_NE && isZero(nodes.operand(node, 0)) ? nodes.operand(node, 1) : NONE;
    }

    private boolean isZero(int eclass) {
        return nodes.opcode(eclass) == Opcode.I32_CONST && nodes.immediate(eclass) == 0;
    }

    private void visitSwitch(int instruction) {
        int selector = operandClass(instruction, 0);
        if (Folder.isLiteral(nodes, selector)) {
            jumpAlong(instruction, body.successorFor(instruction, (int) nodes.immediate(selector)));
        } else {
            substitution.applyToOperands(instruction);
        }
    }

    private void jumpAlong(int terminator, int successor) {
        int block = body.block(terminator);
        int edge = body.edge(block, successor);
        killEdges(block, edge);
        body.replaceByJump(block, edge);
    }

    private void killEdges(int block, int spared) {
        for (int i = 0; i < body.successorCount(block); i++) {
            isDeadEdge[body.edge(block, i)] = body.edge(block, i) != spared;
        }
    }
}
