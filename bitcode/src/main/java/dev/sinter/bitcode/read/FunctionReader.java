package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.AttributeList;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.DebugLocation;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a function's body: its blocks, and the instructions that pass control. */
final class FunctionReader {
    private static final int DECLARE_BLOCKS = 1;
    private static final int RET = 10;
    private static final int BR = 11;
    private static final int SWITCH = 12;
    private static final int INVOKE = 13;
    private static final int UNREACHABLE = 15;
    private static final int PHI = 16;
    private static final int INDIRECTBR = 31;
    private static final int SAME_DEBUG_LOCATION = 33;
    private static final int CALL = 34;
    private static final int DEBUG_LOCATION = 35;
    private static final int RESUME = 39;
    private static final int LANDINGPAD = 47;
    private static final int CLEANUPRET = 48;
    private static final int CATCHRET = 49;
    private static final int CATCHPAD = 50;
    private static final int CLEANUPPAD = 51;
    private static final int CATCHSWITCH = 52;
    private static final int OPERAND_BUNDLE = 55;
    private static final int CALLBR = 57;
    private static final int BLOCK_ADDRESS_USERS = 60;
    private static final int FIRST_DEBUG_RECORD = 61;
    private static final int LAST_DEBUG_RECORD = 66;

    // A call's flags.
    private static final int TAIL = 1;
    private static final int MUST_TAIL = 1 << 14;
    private static final int HAS_FLOAT_FLAGS = 1 << 17;
    private static final int CONVENTION_MASK = 0x3ff;

    /** Swift's adds hidden parameters. Those below it are all the same in WebAssembly. */
    private static final int SWIFT_CONVENTION = 16;

    private static final int FAST_THREAD_LOCAL_CONVENTION = 17;

    private final Tables tables;
    private final Type signature;
    private final LocalValues values;
    private final OperationReader operations;
    private final PadReader pads;
    private final List<List<Instruction>> blocks = new ArrayList<>();
    private List<Instruction> current = new ArrayList<>();
    private int blockCount;
    private boolean unwinds;

    /** What a bundle has said of the next call. */
    private @Nullable Value funclet;

    private final DebugScopes scopes;
    private DebugLocation location = DebugLocation.NONE;

    /** What the last record for an instruction has made. Its location comes after it. */
    private final List<Instruction> latest = new ArrayList<>();

    private FunctionReader(Type signature, Tables tables) {
        this.tables = tables;
        this.signature = signature;
        this.values = new LocalValues(tables);
        this.scopes = new DebugScopes(tables.metadata());
        this.operations = new OperationReader(tables, values);
        this.pads = new PadReader(values, this::target);
    }

    static Procedure read(Block block, Type signature, Tables tables) {
        return new FunctionReader(signature, tables).read(block.open());
    }

    private Procedure read(BlockReader in) {
        List<Instruction> arguments = new ArrayList<>();
        for (int i = 0; i < signature.parameterCount(); i++) {
            arguments.add(values.add(signature.parameter(i), Op.ARGUMENT));
        }
        for (BlockReader.Entry entry = in.next(); entry != BlockReader.Entry.END; entry = in.next()) {
            if (entry == BlockReader.Entry.RECORD) {
                read(in.record());
            } else if (in.block().id() == LlvmReader.CONSTANTS_BLOCK) {
                values.readConstants(in.block());
            } else if (in.block().id() == LlvmReader.METADATA_BLOCK) {
                scopes.add(in.block());
            }
        }
        if (blocks.isEmpty() || blocks.size() != blockCount || !current.isEmpty()) {
            throw Refusal.malformed("the body does not have the blocks that it declares");
        }
        values.finish();
        Procedure procedure = new Procedure(arguments, blocks, values.instructionCount(), scopes);
        if (unwinds) {
            PadReader.checkEdges(procedure);
        }
        return procedure;
    }

    private void locate(Fields record) {
        if (record.code() == DEBUG_LOCATION) {
            location = new DebugLocation(
                    (int) record.next(), (int) record.next(), (int) record.next(), (int) record.next());
        }
        for (Instruction instruction : latest) {
            instruction.location = location;
        }
    }

    private void read(Fields record) {
        if (record.code() == DEBUG_LOCATION || record.code() == SAME_DEBUG_LOCATION) {
            locate(record);
            return;
        }
        latest.clear();
        switch (record.code()) {
            case DECLARE_BLOCKS -> blockCount = blockCount != 0 ? blockCount : (int) record.next();
            case OPERAND_BUNDLE -> funclet = record.next() == tables.funcletTag() ? values.typed(record) : funclet;
            case BLOCK_ADDRESS_USERS -> {}
            case PHI -> append(phi(record));
            case CALL -> append(call(record));
            case INVOKE -> invoke(record);
            case RET -> append(ret(record));
            case BR -> branch(record);
            case SWITCH -> switchOn(record);
            case INDIRECTBR -> indirectBranch(record);
            case UNREACHABLE -> terminate(Op.UNREACHABLE, new int[0]);
            case RESUME -> terminate(Op.RESUME, new int[0]);
            case LANDINGPAD -> append(values.add(tables.type(record), Op.LANDINGPAD));
            case CATCHSWITCH -> append(pads.catchSwitch(record));
            case CATCHPAD -> append(pads.catchPad(record));
            case CLEANUPPAD -> append(values.add(Type.TOKEN, Op.CLEANUPPAD));
            case CLEANUPRET -> append(pads.cleanupReturn(record));
            case CATCHRET -> {
                record.skip(1);
                terminate(Op.BR, new int[] {target(record)});
            }
            case CALLBR -> throw Refusal.unsupported("callbr (asm goto)");
            default -> {
                if (record.code() < FIRST_DEBUG_RECORD || record.code() > LAST_DEBUG_RECORD) {
                    append(operations.read(record));
                }
            }
        }
    }

    private void append(Instruction instruction) {
        if (instruction.op.isPad() && !current.isEmpty() && current.getLast().op != Op.PHI) {
            throw Refusal.malformed("a " + instruction.op + " is not at the start of its block");
        }
        unwinds |= instruction.op.isPad() || instruction.unwindTarget() != Instruction.CALLER;
        instruction.block = blocks.size();
        current.add(instruction);
        latest.add(instruction);
        if (instruction.op.isTerminator()) {
            blocks.add(current);
            current = new ArrayList<>();
        }
    }

    private void terminate(Op op, int[] targets, Value... operands) {
        Instruction terminator = values.add(Type.VOID, op, operands);
        terminator.indices = targets;
        append(terminator);
    }

    private int target(Fields record) {
        int block = record.index(blockCount, "block");
        if (block == 0) {
            throw record.malformed("a branch goes to the entry");
        }
        return block;
    }

    private Instruction phi(Fields record) {
        if (blocks.isEmpty() || (!current.isEmpty() && current.getLast().op != Op.PHI)) {
            throw record.malformed("a phi is not at the start of its block");
        }
        Type type = tables.type(record);
        Value[] incoming = new Value[record.remaining() / 2];
        int[] predecessors = new int[incoming.length];
        for (int i = 0; i < incoming.length; i++) {
            incoming[i] = values.incoming(type, record);
            predecessors[i] = record.index(blockCount, "block");
        }
        Instruction phi = values.add(type, Op.PHI, incoming);
        phi.indices = predecessors;
        return phi;
    }

    private Instruction ret(Fields record) {
        if (!record.hasMore()) {
            Shapes.require(signature.result().kind() == Type.Kind.VOID, Op.RET, signature.result());
            return values.add(Type.VOID, Op.RET);
        }
        Value result = values.typed(record);
        Shapes.requireSame(Op.RET, signature.result(), result);
        return values.add(Type.VOID, Op.RET, result);
    }

    private void branch(Fields record) {
        if (record.remaining() == 1) {
            terminate(Op.BR, new int[] {target(record)});
        } else {
            terminate(Op.BR, new int[] {target(record), target(record)}, values.of(Type.BOOLEAN, record));
        }
    }

    private void switchOn(Fields record) {
        Type type = tables.type(record);
        Shapes.require(type.isInteger() && record.remaining() >= 2, Op.SWITCH, type);
        Value[] operands = new Value[record.remaining() / 2];
        int[] targets = new int[operands.length];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = i == 0 ? values.of(type, record) : values.absolute(type, record);
            targets[i] = target(record);
            if (i > 0 && !(operands[i] instanceof Constant.Bits)) {
                throw record.malformed("a case of a switch is not a number");
            }
        }
        terminate(Op.SWITCH, targets, operands);
    }

    private void indirectBranch(Fields record) {
        record.skip(1);
        Value address = values.of(tables.pointer(), record);
        int[] targets = new int[record.remaining()];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = target(record);
        }
        terminate(targets.length == 0 ? Op.UNREACHABLE : Op.INDIRECTBR, targets, address);
    }

    private Instruction call(Fields record) {
        AttributeList attributes = tables.attributes(record);
        long flags = record.next();
        long floatFlags = (flags & HAS_FLOAT_FLAGS) != 0 ? record.next() : 0;
        Instruction call = call(record, attributes, flags >>> 1);
        call.flags = ((flags & TAIL) != 0 ? Instruction.TAIL : 0)
                | ((flags & MUST_TAIL) != 0 ? Instruction.MUST_TAIL : 0)
                | OperationReader.floatFlags(floatFlags);
        return call;
    }

    private void invoke(Fields record) {
        AttributeList attributes = tables.attributes(record);
        long convention = record.next();
        int[] targets = {target(record), target(record)};
        append(call(record, attributes, convention));
        terminate(Op.INVOKE, targets);
    }

    private Instruction call(Fields record, AttributeList attributes, long flags) {
        long convention = flags & CONVENTION_MASK;
        if (convention >= SWIFT_CONVENTION && convention != FAST_THREAD_LOCAL_CONVENTION) {
            throw Refusal.unsupported(
                    convention == SWIFT_CONVENTION ? "swiftcc" : "the calling convention " + convention);
        }
        Type type = tables.functionType(record);
        Value callee = values.typed(record);
        Shapes.requireSame("a callee", tables.pointer(), callee);
        List<Value> operands = new ArrayList<>();
        for (int i = 0; i < type.parameterCount(); i++) {
            Type parameter = type.parameter(i);
            if (parameter.matches(Type.METADATA)) {
                record.skip(1);
                operands.add(new Constant.Undefined(parameter));
            } else {
                operands.add(values.of(parameter, record));
            }
        }
        while (type.isVariadic() && record.hasMore()) {
            operands.add(values.typed(record));
        }
        operands.add(callee);
        Instruction call = values.add(type.result(), Op.CALL, operands.toArray(new Value[0]));
        call.subject = type;
        call.attributes = attributes;
        call.funclet = funclet;
        funclet = null;
        return call;
    }
}
