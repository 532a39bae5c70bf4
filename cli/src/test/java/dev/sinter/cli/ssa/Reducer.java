package dev.sinter.cli.ssa;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.ir.text.Printer;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Shrinks the last function of a program, one edit at a time, for as long as a test still fails on it. */
final class Reducer {
    private final ParsedProgram parsed;
    private final Body body;

    private Reducer(String text) {
        parsed = Parser.parse("reduced", text);
        body = parsed.body(parsed.program().functions().size() - 1);
    }

    static String reduce(String text, Predicate<String> fails) {
        String smallest = text;
        for (String before = ""; !before.equals(smallest); ) {
            before = smallest;
            for (int value = new Reducer(smallest).body.valueCount() - 1; value >= 0; value--) {
                smallest = simplify(smallest, value, fails);
            }
        }
        return smallest;
    }

    private static String simplify(String text, int value, Predicate<String> fails) {
        for (int variant = 0; ; variant++) {
            Reducer reducer = new Reducer(text);
            if (value >= reducer.body.valueCount() || !reducer.edit(value, variant)) {
                return text;
            }
            String candidate = new Printer(reducer.parsed.program()).program(reducer.parsed::body);
            if (fails.test(candidate)) {
                return candidate;
            }
        }
    }

    /** Applies one of the ways to do without a value, and says whether there was such a way. */
    private boolean edit(int value, int variant) {
        int block = body.block(value);
        if (body.opcode(value).has(Traits.TERMINATES)) {
            boolean hasChoice = body.successorCount(block) > 1 && variant < body.successorCount(block);
            if (hasChoice) {
                keepOneEdge(block, body.edge(block, variant));
            }
            return hasChoice;
        }
        boolean isParameter = body.opcode(value) == Opcode.PARAMETER;
        if (isParameter ? block == Body.ENTRY : body.opcode(body.next(value)) == Opcode.RESULT) {
            return false;
        }
        int[] substitutes = substitutes(value);
        if (variant >= Math.max(1, substitutes.length)) {
            return false;
        }
        if (substitutes.length > 0) {
            replaceUses(value, substitutes[variant]);
        }
        if (isParameter) {
            body.retainParameters(block, parameter -> parameter != value);
        } else {
            body.remove(value);
        }
        return true;
    }

    /** The function's parameters and the value's operands, as far as they have its type. */
    private int[] substitutes(int value) {
        return IntStream.concat(
                        IntStream.range(0, body.parameterCount(Body.ENTRY)).map(i -> body.parameter(Body.ENTRY, i)),
                        IntStream.range(0, body.operandCount(value)).map(i -> body.operand(value, i)))
                .filter(other -> body.type(other) == body.type(value))
                .toArray();
    }

    private void keepOneEdge(int block, int edge) {
        body.remove(body.last(block));
        body.append(block, body.create(Opcode.JUMP, ValueType.VOID, 0, 0, 0));
        body.detachEdges(block);
        body.attachEdge(block, edge);
    }

    private void replaceUses(int value, int substitute) {
        for (int user = 0; user < body.valueCount(); user++) {
            for (int i = 0; i < body.operandCount(user); i++) {
                if (body.operand(user, i) == value) {
                    body.setOperand(user, i, substitute);
                }
            }
        }
        for (int edge = 0; edge < body.edgeCount(); edge++) {
            for (int i = 0; i < body.argumentCount(edge); i++) {
                if (body.argument(edge, i) == value) {
                    body.setArgument(edge, i, substitute);
                }
            }
        }
    }
}
