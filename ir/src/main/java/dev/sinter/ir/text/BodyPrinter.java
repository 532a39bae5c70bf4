package dev.sinter.ir.text;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** Prints the reachable blocks of one body in the order of their numbers, numbering blocks and values afresh. */
final class BodyPrinter {
    private final Body body;
    private final Program program;
    private final OperationPrinter operations;
    private final int[] blocks;
    private final int[] blockNumbers;
    private final int[] valueNumbers;

    BodyPrinter(Body body, Program program, OperationPrinter operations) {
        this.body = body;
        this.program = program;
        this.operations = operations;
        blocks = body.flow().order().clone();
        Arrays.sort(blocks);
        blockNumbers = new int[body.blockCount()];
        valueNumbers = new int[body.valueCount()];
        Arrays.fill(valueNumbers, Body.NONE);
        int count = 0;
        for (int number = 0; number < blocks.length; number++) {
            int block = blocks[number];
            blockNumbers[block] = number;
            for (int i = 0; i < body.parameterCount(block); i++) {
                valueNumbers[body.parameter(block, i)] = count++;
            }
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                if (body.type(value) != ValueType.VOID && body.type(value) != ValueType.TUPLE) {
                    valueNumbers[value] = count++;
                }
            }
        }
    }

    String parameters(int block) {
        List<String> parameters = new ArrayList<>();
        for (int i = 0; i < body.parameterCount(block); i++) {
            parameters.add(typed(body.parameter(block, i)));
        }
        return OperationPrinter.parenthesized(parameters);
    }

    void printBlocks(StringBuilder out, IntFunction<String> notes) {
        for (int block : blocks) {
            if (block != Body.ENTRY) {
                out.append(label(block));
                out.append(body.parameterCount(block) == 0 ? "" : parameters(block))
                        .append(":\n");
            }
            for (int i = 0; i < body.parameterCount(block); i++) {
                String note = notes.apply(body.parameter(block, i));
                out.append(note.isEmpty() ? "" : "  ; " + name(body.parameter(block, i)) + ": " + note + "\n");
            }
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                if (body.opcode(value) != Opcode.RESULT) {
                    String note = notes.apply(value);
                    out.append("  ")
                            .append(results(value))
                            .append(operation(block, value))
                            .append(note.isEmpty() ? "" : "  ; " + note)
                            .append('\n');
                }
            }
        }
    }

    private String results(int value) {
        return switch (body.type(value)) {
            case ValueType.VOID -> "";
            case ValueType.TUPLE -> pickedResults(value);
            default -> (Operation.needsType(body.opcode(value)) ? typed(value) : name(value)) + " = ";
        };
    }

    private String pickedResults(int call) {
        FunctionType type = Typing.of(body.opcode(call), body.immediate(call), body.extra(call), program);
        String[] picked = new String[Objects.requireNonNull(type).results().length];
        Arrays.fill(picked, "_");
        int result = Handlers.firstResult(body, call);
        for (; result != Body.NONE && body.opcode(result) == Opcode.RESULT; result = body.next(result)) {
            picked[(int) body.immediate(result)] = name(result);
        }
        return String.join(", ", picked) + " = ";
    }

    private String operation(int block, int value) {
        List<String> operands = new ArrayList<>();
        for (int i = 0; i < body.operandCount(value); i++) {
            operands.add(name(body.operand(value, i)));
        }
        Opcode opcode = body.opcode(value);
        List<String> edges = new ArrayList<>();
        if (opcode == Opcode.SWITCH) {
            addCases(block, value, edges);
        } else if (opcode.has(Traits.TERMINATES)) {
            for (int i = 0; i < body.successorCount(block); i++) {
                edges.add(edge(body.edge(block, i)));
            }
        }
        String operation = operations.print(opcode, body.immediate(value), body.extra(value), operands);
        return edges.isEmpty()
                ? operation
                : operation + (opcode == Opcode.JUMP ? " " : ", ") + String.join(", ", edges);
    }

    private void addCases(int block, int terminator, List<String> operands) {
        StringJoiner[] cases = new StringJoiner[body.successorCount(block)];
        Arrays.setAll(cases, _ -> new StringJoiner(" | "));
        int last = body.caseCount(terminator) - 1;
        for (int i = 0; i <= last; i++) {
            cases[body.caseSuccessor(terminator, i)].add(i == last ? "default" : Integer.toString(i));
        }
        for (int i = 0; i < cases.length; i++) {
            operands.add(cases[i] + " => " + edge(body.edge(block, i)));
        }
    }

    private String edge(int edge) {
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < body.argumentCount(edge); i++) {
            arguments.add(name(body.argument(edge, i)));
        }
        return label(body.target(edge)) + (arguments.isEmpty() ? "" : OperationPrinter.parenthesized(arguments));
    }

    private String label(int block) {
        return "b" + blockNumbers[block];
    }

    private String typed(int value) {
        return name(value) + ": " + ValueType.text(body.type(value));
    }

    private String name(int value) {
        boolean isPlaced = value >= 0 && value < valueNumbers.length && valueNumbers[value] != Body.NONE;
        return isPlaced ? "%" + valueNumbers[value] : "%undefined." + value;
    }
}
