package dev.sinter.x64.machine;

import dev.sinter.x64.abi.InstrumentRecord;

/** An operand of inserted code. */
public sealed interface Argument {
    /** The program's registers that it reads, as {@link LiveRegisters} has them. */
    default long reads() {
        return 0;
    }

    record Constant(long bits) implements Argument {}

    /** A register of the program or, if it is virtual, a scratch register. */
    record InRegister(int register) implements Argument {
        @Override
        public long reads() {
            return LiveRegisters.bit(register);
        }
    }

    /** Where an instruction's memory operand is, in the terms of {@link MachineFunction#setAddress}. */
    record Address(int base, int index, int scale, int displacement) implements Argument {
        public static Address of(MachineFunction code, int at) {
            return new Address(
                    code.operand(at, MachineFunction.BASE),
                    code.operand(at, MachineFunction.INDEX),
                    code.scale(at),
                    code.displacement(at));
        }

        @Override
        public long reads() {
            return LiveRegisters.bit(base) | LiveRegisters.bit(index);
        }
    }

    /** A counter: at a displacement in the {@link InstrumentRecord}, or at an address that a scratch register holds. */
    record Counter(int base, int displacement) implements Argument {}
}
