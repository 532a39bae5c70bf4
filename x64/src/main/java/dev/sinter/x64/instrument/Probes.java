package dev.sinter.x64.instrument;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.EventImport;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import java.util.List;

/** The pass behind {@code --probes}: a sled at a function's entry, and before each of its returns and tail calls. */
final class Probes {
    private Probes() {}

    static void insert(Program program, Workpiece function, int subject) {
        if (EventImport.matches(program, function.symbol())) {
            boolean is64 = program.functionType(function.symbol()).parameters()[0] == ValueType.I64;
            function.before(0).add(new Insertion.Sled(subject, List.of(customEvent(is64))));
            return;
        }
        MachineFunction code = function.code();
        function.before(0).addFirst(sled(EventKind.ENTRY, subject));
        for (int block = 0; block < code.blockCount(); block++) {
            int last = code.end(block) - 1;
            switch (code.instruction(last)) {
                case RETURN -> function.before(last).add(sled(EventKind.EXIT, subject));
                case TAIL_CALL, TAIL_CALL_INDIRECT -> function.before(last).add(sled(EventKind.TAIL_CALL, subject));
                default -> {}
            }
        }
    }

    private static Insertion sled(EventKind kind, int subject) {
        return new Insertion.Sled(subject, List.of(new Insertion.Event(kind.word(subject))));
    }

    private static Insertion customEvent(boolean is64) {
        return new Insertion.Call(
                InsertedCall.CUSTOM_EVENT,
                List.of(
                        new Argument.InRegister(Registers.integerArgument(0)),
                        new Argument.InRegister(Registers.integerArgument(1)),
                        new Argument.Constant(is64 ? -1 : LiveRegisters.of(-1))));
    }
}
