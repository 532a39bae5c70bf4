package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RBX;
import static dev.sinter.x64.machine.Registers.RCX;
import static dev.sinter.x64.machine.Registers.RDI;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import it.unimi.dsi.fastutil.ints.IntList;
import org.junit.jupiter.api.Test;

/** Allocations made by hand, of a function that keeps its argument across a call and returns it negated. */
class AllocationCheckerTest {
    private static final int CALL = 1;
    private static final int NEGATE = 2;
    private static final int RETURN = 4;

    private final MachineFunction input = new MachineFunction(0);
    private final Output output;

    AllocationCheckerTest() {
        int argument = input.addRegister(RegisterClass.INTEGER);
        int negated = input.addRegister(RegisterClass.INTEGER);
        input.startBlock(1);
        input.addCopy(argument, RDI);
        input.add(Instruction.CALL, 0);
        input.add(Instruction.NEG, 4, negated, argument, NONE);
        input.addCopy(RAX, negated);
        input.setArgumentRegisters(input.add(Instruction.RETURN, 0), Registers.bit(RAX));
        output = new Output(input);
        output.code().startBlock(1);
    }

    @Test
    void acceptsASpill() {
        throughSlot(8, 0);
        assertThatCode(() -> finish(RAX, RAX, 0)).doesNotThrowAnyException();
    }

    @Test
    void refusesASpillThatDropsTheUpperHalf() {
        throughSlot(4, 0);
        assertThatThrownBy(() -> finish(RAX, RAX, 0)).hasMessageContaining("reads the wrong value");
    }

    @Test
    void refusesASlotOutsideTheFrame() {
        throughSlot(8, 8);
        assertThatThrownBy(() -> finish(RAX, RAX, 0)).hasMessageContaining("outside the frame");
    }

    @Test
    void refusesAClobberedRegister() {
        output.addFromInput(CALL);
        assertThatThrownBy(() -> finish(RDI, RDI, 0)).hasMessageContaining("reads the wrong value");
    }

    @Test
    void refusesAnUnsavedRegister() {
        throughRbx();
        assertThatThrownBy(() -> finish(RBX, RBX, 0)).hasMessageContaining("not saved");
    }

    @Test
    void refusesUntiedOperands() {
        throughRbx();
        assertThatThrownBy(() -> finish(RCX, RBX, Registers.bit(RBX))).hasMessageContaining("untied");
    }

    @Test
    void refusesAMissingCopy() {
        throughRbx();
        assertThatThrownBy(() -> finish(RBX, RBX, Registers.bit(RBX))).hasMessageContaining("wrong value in rax");
    }

    @Test
    void letsOnlyAReturnBringAResult() {
        assertThatCode(() -> checkResultAlong(0)).doesNotThrowAnyException();
        assertThatThrownBy(() -> checkResultAlong(1)).hasMessageContaining("wrong value in rax");
    }

    /** A call whose two edges lead to returns, of which one passes rax on. */
    private static void checkResultAlong(int edge) {
        MachineFunction code = new MachineFunction(0);
        code.startBlock(1);
        code.add(Instruction.TRY_CALL, 0);
        code.setSuccessors(0, 1, 2);
        for (int side = 0; side < 2; side++) {
            code.startBlock(1);
            code.setArgumentRegisters(code.add(Instruction.RETURN, 0), side == edge ? Registers.bit(RAX) : 0);
        }
        AllocationChecker.check(code, new AllocatedFunction(code, 0, 0), IntList.of(0, 1, 2));
    }

    private void throughRbx() {
        output.add(Instruction.COPY, RBX, RDI, NONE);
        output.addFromInput(CALL);
    }

    private void throughSlot(int storedBytes, int offset) {
        int store = output.addInPlaceOf(NONE, Instruction.MOV_STORE, storedBytes);
        output.code().setOperand(store, MachineFunction.FIRST, RDI);
        output.code().setAddress(store, Registers.RSP, NONE, 0, offset);
        output.addFromInput(CALL);
        output.code().setAddress(output.add(Instruction.MOV, RAX, NONE, NONE), Registers.RSP, NONE, 0, offset);
    }

    private void finish(int result, int operand, int saved) {
        int negate = output.addFromInput(NEGATE);
        output.setResult(negate, result);
        output.code().setOperand(negate, MachineFunction.FIRST, operand);
        output.addFromInput(RETURN);
        AllocationChecker.check(input, new AllocatedFunction(output.code(), 8, saved), output.origins());
    }
}
