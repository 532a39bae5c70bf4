package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/**
 * The values that a function's records can name: the module's, then its own arguments, constants and results. A record
 * counts back from the number that its own result would have.
 */
final class LocalValues {
    private final Tables tables;
    private final List<Value> own = new ArrayList<>();

    /** The instructions that have been named but not yet read. */
    private final Int2ObjectMap<Instruction> awaited = new Int2ObjectOpenHashMap<>();

    private int instructionCount;

    LocalValues(Tables tables) {
        this.tables = tables;
    }

    int instructionCount() {
        return instructionCount;
    }

    private int count() {
        return tables.values().size() + own.size();
    }

    private Value get(int id) {
        return id < tables.values().size()
                ? tables.values().get(id)
                : own.get(id - tables.values().size());
    }

    void readConstants(Block block) {
        own.addAll(ConstantReader.read(block, tables, this::get, count()));
    }

    /** The next instruction, which if it has a result takes the next number. */
    Instruction add(Type type, Op op, Value... operands) {
        if (type.kind() == Type.Kind.VOID) {
            return new Instruction(instructionCount++, type).define(op, operands);
        }
        Instruction instruction = awaited.isEmpty() ? null : awaited.remove(count());
        instruction = instruction != null ? instruction : new Instruction(instructionCount++, type);
        Shapes.requireSame("a use before the definition", type, instruction);
        own.add(instruction);
        return instruction.define(op, operands);
    }

    /** An operand that is followed by its type if it is yet to be defined. */
    Value typed(Fields record) {
        int id = count() - (int) record.next();
        return id >= 0 && id < count() ? get(id) : await(id, tables.type(record), record);
    }

    /** An operand whose type follows from others. */
    Value of(Type type, Fields record) {
        return at(count() - (int) record.next(), type, record);
    }

    Value incoming(Type type, Fields record) {
        return at(count() - (int) record.signed(), type, record);
    }

    Value absolute(Type type, Fields record) {
        return at((int) record.next(), type, record);
    }

    private Value at(int id, Type type, Fields record) {
        Value value = id >= 0 && id < count() ? get(id) : await(id, type, record);
        Shapes.requireSame("an operand", type, value);
        return value;
    }

    private Value await(int id, Type type, Fields record) {
        if (id < 0) {
            throw record.malformed("an operand is out of range");
        }
        Instruction instruction = awaited.get(id);
        if (instruction == null) {
            instruction = new Instruction(instructionCount++, type);
            awaited.put(id, instruction);
        }
        return instruction;
    }

    void finish() {
        if (!awaited.isEmpty()) {
            throw Refusal.malformed("an operand is never defined");
        }
    }
}
