package dev.sinter.opt.egraph;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Dominance;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.opt.Context;
import dev.sinter.opt.facts.Facts;
import dev.sinter.rules.Matcher;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.util.Arrays;

/**
 * Applies the rules, constant folding and value numbering to each operation as the SSA form is built.
 *
 * <p>It makes the {@link Simplifier}'s choices with less knowledge. Users cannot be counted yet, so a value that is
 * kept in a variable passes for shared. A variable's value is opaque where paths merge, and in a loop that began after
 * it was written. A constant enters the graph only if an operation needs it there.
 */
public final class StreamingSimplifier implements Rewriter {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Matcher rules;
    private final IdleShapes idle;
    private final EGraph graph;
    private final Elaborator elaborator;

    /** One more than the class of each value, once it has one. */
    private int[] classes;

    private StreamingSimplifier(Body body, Dominance dominance, int expectedValues, Context context, IdleShapes idle) {
        this.body = body;
        this.rules = context.rules().rewrites();
        this.idle = idle;
        graph = new EGraph(expectedValues, (_, node) -> match(node), new Costs(context.goal()), Facts.local(body));
        elaborator = new Elaborator(body, graph, dominance);
        classes = new int[expectedValues];
    }

    /** A factory for one thread. */
    public static Rewriter.Factory factory(Context context) {
        IdleShapes idle = new IdleShapes();
        return (body, dominance, expectedValues) ->
                new StreamingSimplifier(body, dominance, expectedValues, context, idle);
    }

    private void match(int node) {
        idle.rewrite(rules, graph, node, body);
    }

    @Override
    public int rewrite(int instruction) {
        Opcode opcode = body.opcode(instruction);
        int type = body.type(instruction);
        int count = body.operandCount(instruction);
        int a = classOf(body.operand(instruction, 0));
        int b = count > 1 ? classOf(body.operand(instruction, 1)) : NONE;
        if (!opcode.isPure()) {
            int eclass = graph.replaceTrapping(opcode, type, a, b);
            return eclass == NONE ? instruction : replace(instruction, eclass);
        }
        int c = count > 2 ? classOf(body.operand(instruction, 2)) : NONE;
        int node = graph.intern(opcode, type, a, b, c, body.immediate(instruction), body.extra(instruction));
        int eclass = graph.classOf(node);
        if (graph.best(eclass) != node || elaborator.available(node, body.block(instruction)) != NONE) {
            return replace(instruction, eclass);
        }
        elaborator.adopt(node, instruction);
        setClass(instruction, eclass);
        return instruction;
    }

    @Override
    public void share(int value) {
        if (value < classes.length && classes[value] != 0) {
            graph.markShared(classes[value] - 1);
        }
    }

    private int replace(int instruction, int eclass) {
        int value = elaborator.elaborate(eclass, instruction);
        body.remove(instruction);
        setClass(value, eclass);
        return value;
    }

    private void setClass(int value, int eclass) {
        if (value >= classes.length) {
            classes = Arrays.copyOf(classes, 2 * value + 1);
        }
        classes[value] = eclass + 1;
    }

    private int classOf(int value) {
        if (value >= classes.length || classes[value] == 0) {
            Opcode opcode = body.opcode(value);
            int type = body.type(value);
            setClass(
                    value,
                    opcode.has(Traits.CONSTANT)
                            ? graph.intern(opcode, type, NONE, NONE, NONE, body.immediate(value), body.extra(value))
                            : graph.leaf(value, type));
        }
        return classes[value] - 1;
    }
}
