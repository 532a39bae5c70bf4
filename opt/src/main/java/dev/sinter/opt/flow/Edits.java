package dev.sinter.opt.flow;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntList;

/** Small changes to a body that several passes make. */
public final class Edits {
    private Edits() {}

    /** Adds an edge to a block that leads where another edge does, with the same arguments. */
    public static int copyEdge(Body body, int source, int edge) {
        int copy = body.addEdge(source, body.target(edge));
        for (int i = 0; i < body.argumentCount(edge); i++) {
            body.addArgument(copy, body.argument(edge, i));
        }
        return copy;
    }

    public static int[] edgesOf(Body body, int block) {
        int[] edges = new int[body.successorCount(block)];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = body.edge(block, i);
        }
        return edges;
    }

    public static int[] argumentsOf(Body body, int edge) {
        int[] arguments = new int[body.argumentCount(edge)];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = body.argument(edge, i);
        }
        return arguments;
    }

    /** Points an edge at a block that takes the same arguments. */
    public static void retarget(Body body, int edge, int target) {
        redirect(body, edge, target, argumentsOf(body, edge));
    }

    public static void redirect(Body body, int edge, int target, int[] arguments) {
        body.redirect(edge, target);
        for (int argument : arguments) {
            body.addArgument(edge, argument);
        }
    }

    /** The value or, if it is a constant, a copy of it before an instruction. */
    public static int availableAt(Body body, int position, int value) {
        if (!body.opcode(value).has(Traits.CONSTANT)) {
            return value;
        }
        int copy = body.copy(value);
        body.insertBefore(position, copy);
        return copy;
    }

    /** Hands all edges of one block to another, which loses its own. */
    public static void moveEdges(Body body, int from, int to) {
        body.detachEdges(to);
        for (int i = 0; i < body.successorCount(from); i++) {
            body.attachEdge(to, body.edge(from, i));
        }
        body.detachEdges(from);
    }

    /** Moves all that a block computes to the end of another, before its terminator. */
    static void moveContents(Body body, int from, int to) {
        while (body.first(from) != body.last(from)) {
            body.moveBefore(body.last(to), body.first(from));
        }
    }

    /** Ends a block that has no terminator and no edges with a jump, and returns the edge. */
    public static int appendJump(Body body, int block, int target) {
        body.append(block, body.create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
        return body.addEdge(block, target);
    }

    /** Sends edges that have one target through a new block, which does nothing yet, and returns that. */
    public static int funnel(Body body, IntList edges) {
        int first = edges.getInt(0);
        if (edges.size() == 1) {
            return body.splitEdge(first);
        }
        int target = body.target(first);
        body.setCurrentLocation(body.location(body.last(body.source(first))));
        int block = body.addBlock();
        int jump = appendJump(body, block, target);
        for (int i = 0; i < body.parameterCount(target); i++) {
            body.addArgument(jump, body.addParameter(block, body.type(body.parameter(target, i))));
        }
        for (int i = 0; i < edges.size(); i++) {
            retarget(body, edges.getInt(i), block);
        }
        return block;
    }

    /** A new operation without immediates, before an instruction. */
    public static int insert(Body body, int position, Opcode opcode, int type, int... operands) {
        body.setCurrentLocation(body.location(position));
        int instruction = body.create(opcode, type, operands.length, 0, 0);
        for (int i = 0; i < operands.length; i++) {
            body.setOperand(instruction, i, operands[i]);
        }
        body.insertBefore(position, instruction);
        return instruction;
    }

    /** A new integer constant, before an instruction. */
    public static int insertInteger(Body body, int position, int type, long bits) {
        int constant = body.create(Constants.opcode(type), type, 0, bits, 0);
        body.insertBefore(position, constant);
        return constant;
    }

    /** Replaces a comparison that has an opposite by that, and returns it. The caller tells its only user. */
    public static int negate(Body body, int comparison, Opcode opposite) {
        int negation = insert(
                body, comparison, opposite, ValueType.I32, body.operand(comparison, 0), body.operand(comparison, 1));
        body.remove(comparison);
        return negation;
    }
}
