package dev.sinter.x64.machine;

import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.image.Instruments;
import java.util.List;

/**
 * Code that was added to an allocated function. It says what is to happen, and the emitter makes sure that nothing else
 * does. Sets of registers are as {@link LiveRegisters} has them.
 */
public sealed interface Insertion {
    /** The program's registers that it reads. */
    long reads();

    /** Calls an {@link InsertedCall#TARGET}. */
    record Call(int target, List<Argument> arguments) implements Insertion {
        @Override
        public long reads() {
            long reads = 0;
            for (Argument argument : arguments) {
                reads |= argument.reads();
            }
            return reads;
        }
    }

    /** Instructions that write only their virtual registers, counters and the flags. */
    record Code(MachineFunction code, long reads) implements Insertion {}

    /** What happens only while the sleds of one of {@link Instruments#functions} are switched on. */
    record Sled(int function, List<Insertion> body) implements Insertion {
        @Override
        public long reads() {
            return readsOf(body);
        }
    }

    /** Raises an event with an {@linkplain EventKind#word word}. It may stand only where the flags are dead. */
    record Event(int word) implements Insertion {
        @Override
        public long reads() {
            return 0;
        }
    }

    /** All that stands between two instructions, and the registers that are live there. */
    record Group(List<Insertion> insertions, long live) {}

    static long readsOf(List<Insertion> insertions) {
        long reads = 0;
        for (Insertion insertion : insertions) {
            reads |= insertion.reads();
        }
        return reads;
    }
}
