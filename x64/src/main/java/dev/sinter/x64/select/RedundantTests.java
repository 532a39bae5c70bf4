package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;

/** Follows the flags through a block as it is written, to leave out comparisons that would tell nothing new. */
final class RedundantTests {
    private final MachineFunction written;

    /** The instruction that last wrote the flags. */
    private int setter = NONE;

    RedundantTests(MachineFunction written) {
        this.written = written;
    }

    void forget() {
        setter = NONE;
    }

    /** Whether a row of a draft must be written next. Whatever reads its flags follows it there. */
    boolean admits(MachineFunction draft, int at) {
        if (!draft.instruction(at).has(Trait.WRITES_FLAGS)) {
            return true;
        }
        if (setter != NONE
                && draft.operand(at, RESULT) == NONE
                && Registers.isVirtual(draft.operand(at, FIRST))
                && !draft.hasAddress(at)
                && draft.size(at) == written.size(setter)
                && (repeatsComparison(draft, at) || testsResult(draft, at))) {
            return false;
        }
        setter = written.count();
        return true;
    }

    private boolean repeatsComparison(MachineFunction draft, int at) {
        return switch (draft.instruction(at)) {
            case CMP, CMP_IMMEDIATE, TEST, TEST_IMMEDIATE, VUCOMISS, VUCOMISD ->
                draft.instruction(at) == written.instruction(setter)
                        && draft.operand(at, FIRST) == written.operand(setter, FIRST)
                        && draft.operand(at, SECOND) == written.operand(setter, SECOND)
                        && draft.immediate(at) == written.immediate(setter);
            default -> false;
        };
    }

    private boolean testsResult(MachineFunction draft, int at) {
        int tested = draft.operand(at, FIRST);
        return draft.instruction(at) == Instruction.TEST
                && draft.operand(at, SECOND) == tested
                && written.operand(setter, RESULT) == tested
                && setterGivesZeroAndSign()
                && isOnlyZeroOrSignRead(draft, at);
    }

    private boolean setterGivesZeroAndSign() {
        return switch (written.instruction(setter)) {
            case SHL_IMMEDIATE, SHR_IMMEDIATE, SAR_IMMEDIATE ->
                (written.immediate(setter) & Operands.countBits(written.size(setter))) != 0;
            case ADD, ADD_IMMEDIATE, SUB, SUB_IMMEDIATE, NEG -> true;
            case AND, AND_IMMEDIATE, OR, OR_IMMEDIATE, XOR, XOR_IMMEDIATE, ANDN, BLSR, BLSI -> true;
            default -> false;
        };
    }

    private static boolean isOnlyZeroOrSignRead(MachineFunction draft, int test) {
        int reader = test + 1;
        while (!draft.instruction(reader).has(Trait.CONDITIONAL | Trait.READS_FLAGS)) {
            reader++;
        }
        Condition condition = draft.condition(reader);
        return draft.instruction(reader).has(Trait.CONDITIONAL)
                && (condition == Condition.E
                        || condition == Condition.NE
                        || condition == Condition.S
                        || condition == Condition.NS);
    }
}
