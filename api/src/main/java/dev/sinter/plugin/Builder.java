package dev.sinter.plugin;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds instructions before one instruction, wherever that moves. They have its {@linkplain Value#source source}.
 * Operands' types are checked by {@link Function#setBody}.
 *
 * <p>{@link #jump}, {@link #branch}, {@link #switchOn}, {@link #returnWith} and {@link #trap} need the builder to stand
 * before a terminator. They replace that, and the builder then stands before the new one.
 */
public final class Builder {

    private final Body body;
    private Value position;

    Builder(Body body, Value position) {
        this.body = body;
        this.position = position;
    }

    Value add(Opcode opcode, int type, long immediate, long extra, Value... operands) {
        body.edit().setCurrentLocation(body.ssa().location(position.idIn(body)));
        int value = body.edit().create(opcode, type, operands.length, immediate, extra);
        for (int i = 0; i < operands.length; i++) {
            body.value(value).setOperand(i, operands[i]);
        }
        position.block();
        body.edit().insertBefore(position.idIn(body), value);
        return body.value(value);
    }

    private Value typed(Opcode opcode, long immediate, long extra, Value... operands) {
        FunctionType type = requireNonNull(Typing.of(opcode, immediate, extra, body.members.bench.program()));
        return add(opcode, Typing.resultType(type.results()), immediate, extra, operands);
    }

    private static Opcode opcode(String name, Immediate... kinds) {
        Opcode opcode = Opcode.named(name);
        if (opcode == null || !opcode.isEncodable() || !List.of(kinds).contains(opcode.immediate())) {
            throw new IllegalArgumentException("this method makes no operation '" + name + "'");
        }
        return opcode;
    }

    // Values.

    /** A number with these bits, of which a type of 32 takes the low ones. */
    public Value constant(Type type, long bits) {
        return switch (type) {
            case I32, F32 -> add(Constants.opcode(type.code()), type.code(), bits << Integer.SIZE >> Integer.SIZE, 0);
            case I64, F64 -> add(Constants.opcode(type.code()), type.code(), bits, 0);
            default -> throw new IllegalArgumentException(type + " is not the type of a number");
        };
    }

    /**
     * An operation that has no immediates, such as {@code i64.extend_i32_u} or {@code select}. A name like {@code add} gets
     * its type from the first operand.
     */
    public Value op(String operation, Value... operands) {
        if (operation.equals("select") && operands.length > 0) {
            return add(Opcode.SELECT, operands[0].type().code(), 0, 0, operands);
        }
        String name = operation.contains(".") || operands.length == 0
                ? operation
                : ValueType.text(operands[0].type().code()) + "." + operation;
        Opcode opcode = opcode(name, Immediate.NONE);
        if (opcode.signature() == null || opcode == Opcode.NOP) {
            throw new IllegalArgumentException("this method makes no operation '" + name + "'");
        }
        return typed(opcode, 0, 0, operands);
    }

    /** The same, on a value and a constant of its type. */
    public Value op(String operation, Value left, long right) {
        return op(operation, left, constant(left.type(), right));
    }

    /** A load, store or atomic operation other than on one lane, such as {@code i32.store8}. The address comes first. */
    public Value access(String operation, Memory memory, long offset, Value... operands) {
        Opcode opcode = opcode(operation, Immediate.ACCESS);
        int alignment = opcode.feature() == Feature.ATOMICS ? Integer.numberOfTrailingZeros(opcode.width()) : 0;
        return typed(opcode, offset, Immediates.access(memory.indexIn(body.members), alignment, 0), operands);
    }

    /** {@code memory.size}, {@code memory.grow}, {@code memory.fill}, or {@code memory.copy} within one memory. */
    public Value onMemory(String operation, Memory memory, Value... operands) {
        Opcode opcode = opcode(operation, Immediate.MEMORY, Immediate.TWO_MEMORIES);
        int index = memory.indexIn(body.members);
        return typed(opcode, index, opcode == Opcode.MEMORY_COPY ? index : 0, operands);
    }

    /** Reads a global. */
    public Value get(Global global) {
        return typed(Opcode.GLOBAL_GET, global.indexIn(body.members), 0);
    }

    /** Writes a mutable global. */
    public void set(Global global, Value value) {
        typed(Opcode.GLOBAL_SET, global.indexIn(body.members), 0, value);
    }

    /** Calls a function, and returns its results. */
    public List<Value> call(Function callee, Value... arguments) {
        Value call = typed(Opcode.CALL, callee.indexIn(body.members), 0, arguments);
        List<Type> types = callee.signature().results();
        if (types.size() == 1) {
            return List.of(call);
        }
        List<Value> results = new ArrayList<>();
        for (Type type : types) {
            results.add(add(Opcode.RESULT, type.code(), results.size(), 0, call));
        }
        return List.copyOf(results);
    }

    /** The address {@code offset} bytes from the start of data that is not thread-local. */
    public Value addressOf(Data data, long offset) {
        if (data.object().has(DataObject.THREAD_LOCAL)) {
            throw new IllegalArgumentException(data + " is thread-local");
        }
        return symbol(body.members.symbols().startOf(data.indexIn(body.members)), offset);
    }

    /**
     * An address that layout will decide.
     *
     * @throws IllegalStateException if the program is a finished module
     */
    public Value addressOf(Landmark landmark) {
        if (body.members.bench.program().isLaidOut()) {
            throw new IllegalStateException("a finished module has no landmarks");
        }
        return symbol(body.members.symbols().of(DataSymbol.Landmark.valueOf(landmark.name())), 0);
    }

    private Value symbol(int symbol, long addend) {
        Type type = body.members.memories().getFirst().addressType();
        return add(Opcode.DATA_ADDRESS, type.code(), addend, Immediates.symbol(symbol, RelocationType.Base.ZERO));
    }

    // Control.

    /**
     * Splits the block here, and returns a builder for code that runs only if the condition is not zero. That code then
     * comes back here, unless it is given another terminator. The instructions from here on move to a new block, in time
     * that grows with their number; so to split a long block often, work backwards.
     */
    public Builder when(Value condition) {
        var ssa = body.edit();
        int head = position.block().idIn(body);
        ssa.setCurrentLocation(ssa.location(position.idIn(body)));
        Block guarded = body.addBlock();
        int tail = ssa.addBlock();
        for (int value = position.idIn(body), next; value >= 0; value = next) {
            next = ssa.next(value);
            if (!StackSlots.isSlot(ssa, value)) {
                ssa.remove(value);
                ssa.append(tail, value);
            }
        }
        Edits.moveEdges(ssa, head, tail);
        ssa.append(head, ssa.create(Opcode.UNREACHABLE, ValueType.VOID, 0, 0, 0));
        body.block(head).atEnd().branch(condition, guarded, body.block(tail));
        Builder builder = guarded.atEnd();
        builder.jump(body.block(tail));
        return builder;
    }

    // Terminators.

    /** Goes on at a block, with an argument for each of its parameters. */
    public void jump(Block target, Value... arguments) {
        terminate(Opcode.JUMP);
        addEdge(target).redirect(target, arguments);
    }

    /** Goes one of two ways. {@link Edge#redirect} gives the edges arguments, if their targets have parameters. */
    public void branch(Value condition, Block ifNotZero, Block ifZero) {
        terminate(Opcode.BRANCH, condition);
        addEdge(ifNotZero);
        addEdge(ifZero);
    }

    /** A {@code switch} whose {@link Value#cases} lead where these edges do, with their arguments. */
    public void switchOn(Value selector, List<Edge> cases) {
        if (cases.isEmpty()) {
            throw new IllegalArgumentException("a switch needs a case");
        }
        Map<Edge, Integer> edges = new LinkedHashMap<>();
        int[] successors = new int[cases.size()];
        for (int i = 0; i < successors.length; i++) {
            edges.putIfAbsent(cases.get(i), edges.size());
            successors[i] = requireNonNull(edges.get(cases.get(i)));
        }
        int block = terminate(Opcode.UNREACHABLE);
        var ssa = body.edit();
        int terminator = ssa.createSwitch(selector.idIn(body), successors);
        ssa.remove(position.idIn(body));
        ssa.append(block, terminator);
        position = body.value(terminator);
        body.noteUse(selector.idIn(body), terminator);
        for (Edge edge : edges.keySet()) {
            addEdge(edge.target()).redirect(edge.target(), edge.arguments().toArray(Value[]::new));
        }
    }

    /** Returns a value for each of the function's results. */
    public void returnWith(Value... results) {
        terminate(Opcode.RETURN, results);
    }

    /** Ends the block with {@code unreachable}. */
    public void trap() {
        terminate(Opcode.UNREACHABLE);
    }

    private int terminate(Opcode opcode, Value... operands) {
        Block block = position.block();
        if (!block.terminator().equals(position)) {
            throw new IllegalStateException("the builder stands before " + position + ", which is no terminator");
        }
        Value terminator = add(opcode, ValueType.VOID, 0, 0, operands);
        body.edit().remove(position.idIn(body));
        body.edit().detachEdges(block.idIn(body));
        position = terminator;
        return block.idIn(body);
    }

    private Edge addEdge(Block target) {
        return new Edge(body, body.edit().addEdge(position.block().idIn(body), target.idIn(body)));
    }
}
