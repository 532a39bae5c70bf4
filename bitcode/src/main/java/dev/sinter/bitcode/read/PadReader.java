package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Reads the instructions that start and end exception handlers, and checks the edges that lead to them. */
final class PadReader {
    private final LocalValues values;
    private final ToIntFunction<Fields> targets;

    PadReader(LocalValues values, ToIntFunction<Fields> targets) {
        this.values = values;
        this.targets = targets;
    }

    /** Which pad encloses it does not matter, since every edge says where it unwinds to. */
    Instruction catchSwitch(Fields record) {
        record.skip(1);
        if (record.next() != 1) {
            throw Refusal.unsupported("a catchswitch with several handlers");
        }
        Instruction choice = values.add(Type.TOKEN, Op.CATCHSWITCH);
        int handler = targets.applyAsInt(record);
        choice.indices = record.hasMore() ? new int[] {handler, targets.applyAsInt(record)} : new int[] {handler};
        return choice;
    }

    Instruction catchPad(Fields record) {
        List<Value> operands = new ArrayList<>(List.of(values.of(Type.TOKEN, record)));
        record.skip(1);
        while (record.hasMore()) {
            operands.add(values.typed(record));
        }
        return values.add(Type.TOKEN, Op.CATCHPAD, operands.toArray(new Value[0]));
    }

    Instruction cleanupReturn(Fields record) {
        Instruction leave = values.add(Type.VOID, Op.CLEANUPRET, values.of(Type.TOKEN, record));
        leave.indices = record.hasMore() ? new int[] {targets.applyAsInt(record)} : new int[0];
        return leave;
    }

    /** Also makes a branch of each invoke that has a landing pad, to which WebAssembly never unwinds. */
    static void checkEdges(Procedure procedure) {
        require(!procedure.head(0).op.isPad());
        for (List<Instruction> block : procedure.blocks()) {
            Instruction last = block.getLast();
            if (last.op == Op.INVOKE && procedure.head(last.unwindTarget()).op == Op.LANDINGPAD) {
                last.define(Op.BR).indices = new int[] {last.indices[0]};
            }
            for (int i = 0; i < last.indices.length; i++) {
                Op head = procedure.head(last.indices[i]).op;
                if (i == last.indices.length - 1 && last.unwindTarget() != Instruction.CALLER) {
                    require(head == Op.CATCHSWITCH || head == Op.CLEANUPPAD);
                } else {
                    require(last.op == Op.CATCHSWITCH ? head == Op.CATCHPAD : !head.isPad());
                }
            }
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw Refusal.malformed("an edge does not suit the exception handler that it leads to, or leads to none");
        }
    }
}
