package dev.sinter.ir.text;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.text.Token.Kind;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one function's blocks. Names are resolved at the end, so values and blocks may be used before they stand. */
final class BodyParser {
    /** The name of a value, with its type if one is written. */
    record Binding(Token name, int type) {
        static final int UNTYPED = ValueType.VOID;
    }

    private final Cursor in;
    private final Program program;
    private final Body body;
    private final OperationParser operations;
    private final Map<String, Integer> values = new HashMap<>();
    private final Map<String, Integer> blocks = new HashMap<>();
    private final List<Runnable> resolutions = new ArrayList<>();
    private int block = Body.ENTRY;

    BodyParser(Cursor in, Program program, FunctionType signature) {
        this.in = in;
        this.program = program;
        body = new Body(signature, 0);
        operations = new OperationParser(in);
    }

    /** Reads from the line after the opening brace to the closing one. */
    Body parse(List<Token> parameters) {
        for (int i = 0; i < parameters.size(); i++) {
            define(parameters.get(i), body.parameter(Body.ENTRY, i));
        }
        while (!in.take("}")) {
            if (in.at(Kind.WORD) && (in.peek(1).is(":") || in.peek(1).is("("))) {
                startBlock();
            } else {
                instruction();
            }
            in.endLine();
        }
        resolutions.forEach(Runnable::run);
        return body;
    }

    private void startBlock() {
        Token name = in.expect(Kind.WORD, "a block");
        block = body.addBlock();
        if (blocks.putIfAbsent(name.text(), block) != null) {
            throw in.error(name, "block " + name + " is defined twice");
        }
        if (in.peek().is("(")) {
            for (Binding parameter : in.list("(", this::parameter, ")")) {
                define(parameter.name(), body.addParameter(block, parameter.type()));
            }
        }
        in.expect(":");
    }

    private Binding parameter() {
        Token name = in.value();
        in.expect(":");
        return new Binding(name, in.valueType());
    }

    private List<Binding> bindings() {
        List<Binding> bindings = new ArrayList<>();
        if (in.at(Kind.VALUE) || in.peek().is("_")) {
            do {
                Token name = in.peek().is("_") ? in.expect(Kind.WORD, "'_'") : in.value();
                bindings.add(new Binding(name, in.take(":") ? in.valueType() : Binding.UNTYPED));
            } while (in.take(","));
            in.expect("=");
        }
        return bindings;
    }

    private void instruction() {
        List<Binding> bindings = bindings();
        Token start = in.peek();
        Operation operation = operations.parse();
        int[] results = resultTypes(start, operation, bindings);
        if (!bindings.isEmpty() && bindings.size() != results.length) {
            throw in.error(start, start + " has " + results.length + " results, not " + bindings.size());
        }
        int value = operation.opcode() == Opcode.SWITCH ? switchOn(start, operation) : create(operation, results);
        body.append(block, value);
        for (int i = 0; i < operation.operands().size(); i++) {
            int position = i;
            resolutions.add(() ->
                    body.setOperand(value, position, value(operation.operands().get(position))));
        }
        if (operation.opcode() == Opcode.JUMP) {
            edge();
        } else if (operation.opcode() == Opcode.BRANCH) {
            for (int i = 0; i < 2; i++) {
                in.expect(",");
                edge();
            }
        } else if (operation.opcode().isTryCall() || operation.opcode().isThrow()) {
            if (operation.opcode().isTryCall()) {
                in.expect(",");
                edge();
            }
            while (in.take(",")) {
                edge();
            }
        }
        for (int i = 0; i < bindings.size(); i++) {
            bind(bindings.get(i), value, results, i);
        }
    }

    private int[] resultTypes(Token start, Operation operation, List<Binding> bindings) {
        Opcode opcode = operation.opcode();
        if (opcode.has(Traits.TERMINATES) && !opcode.isTryCall()) {
            return new int[0];
        }
        if (opcode == Opcode.REF_IS_NULL) {
            return new int[] {ValueType.I32};
        }
        if (Operation.needsType(opcode)) {
            if (bindings.isEmpty() || bindings.getFirst().type() == Binding.UNTYPED) {
                throw in.error(start, start + " needs the type of its result, as in '%x: i32 = " + opcode + " ...'");
            }
            return new int[] {bindings.getFirst().type()};
        }
        boolean isAccess = opcode.immediate() == Immediate.ACCESS || opcode.immediate() == Immediate.LANE_ACCESS;
        if (opcode.concernsSlots()) {
            if (program.stackPointer().isEmpty()) {
                throw in.error(start, start + " needs a global that is marked 'stack_pointer'");
            }
            program.setHasStackSlots(true);
        }
        if ((isAccess || opcode.concernsSlots()) && program.memories().isEmpty()) {
            throw in.error(start, start + " needs a memory; declare one, as in 'memory @m: min=1'");
        }
        if (!Typing.namesFit(opcode, operation.immediate(), operation.extra(), program)) {
            throw in.error(start, start + " names a type of the wrong kind, or a field that it lacks");
        }
        FunctionType type = Typing.of(opcode, operation.immediate(), operation.extra(), program);
        if (type == null) {
            throw in.error(start, start + " is not an instruction of the SSA form");
        }
        return type.results();
    }

    private int create(Operation operation, int[] results) {
        int type = Typing.resultType(operation.opcode(), results);
        return body.create(
                operation.opcode(), type, operation.operands().size(), operation.immediate(), operation.extra());
    }

    private void bind(Binding binding, int instruction, int[] results, int index) {
        if (binding.type() != Binding.UNTYPED && binding.type() != results[index]) {
            throw in.error(binding.name(), binding.name() + " has type " + ValueType.text(results[index]));
        }
        if (binding.name().is("_")) {
            return;
        }
        int value = instruction;
        if (body.type(instruction) == ValueType.TUPLE) {
            value = body.create(Opcode.RESULT, results[index], 1, index, 0);
            body.setOperand(value, 0, instruction);
            place(value, instruction);
        }
        define(binding.name(), value);
    }

    private void place(int result, int tuple) {
        if (!body.opcode(tuple).isTryCall()) {
            body.append(block, result);
            return;
        }
        resolutions.add(() -> {
            int next = body.successor(body.block(tuple), 0);
            int position = body.first(next);
            while (position != Body.NONE && body.opcode(position) == Opcode.RESULT) {
                position = body.next(position);
            }
            if (position == Body.NONE) {
                body.append(next, result);
            } else {
                body.insertBefore(position, result);
            }
        });
    }

    private int switchOn(Token start, Operation operation) {
        if (operation.operands().size() != 1) {
            throw in.error(start, "a switch needs one operand");
        }
        Map<String, Integer> successors = new HashMap<>();
        while (in.take(",")) {
            do {
                Token label = in.expect(Kind.WORD, "a case");
                if (successors.put(label.text(), body.successorCount(block)) != null) {
                    throw in.error(label, "case " + label + " is given twice");
                }
            } while (in.take("|"));
            in.expect("=>");
            edge();
        }
        int[] cases = new int[Math.max(1, successors.size())];
        for (int i = 0; i < cases.length; i++) {
            String label = i == cases.length - 1 ? "default" : Integer.toString(i);
            Integer successor = successors.get(label);
            if (successor == null) {
                throw in.error(start, "the switch lacks case '" + label + "'");
            }
            cases[i] = successor;
        }
        return body.createSwitch(Body.NONE, cases);
    }

    private void edge() {
        Token target = in.expect(Kind.WORD, "a block");
        List<Token> arguments = in.peek().is("(") ? in.list("(", in::value, ")") : List.of();
        int edge = body.addEdge(block, Body.NONE);
        resolutions.add(() -> {
            body.redirect(edge, resolve(blocks, "block", target));
            arguments.forEach(argument -> body.addArgument(edge, value(argument)));
        });
    }

    private void define(Token name, int value) {
        if (values.putIfAbsent(name.text(), value) != null) {
            throw in.error(name, "value " + name + " is defined twice");
        }
    }

    private int value(Token name) {
        return resolve(values, "value", name);
    }

    private int resolve(Map<String, Integer> defined, String what, Token name) {
        Integer number = defined.get(name.text());
        if (number == null) {
            throw in.error(name, what + " " + name + " is not defined");
        }
        return number;
    }
}
