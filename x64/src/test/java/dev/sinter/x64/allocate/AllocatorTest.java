package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AllocatorTest {
    private static final int SEEDS = Integer.getInteger("sinter.seeds", 300);

    private final MachineFunction code = new MachineFunction(0);

    @ParameterizedTest
    @EnumSource(names = {"O0", "O1", "O2"})
    void randomCodePassesTheChecker(Level level) {
        Allocator allocator = new Allocator(level);
        for (int seed = 0; seed < SEEDS; seed++) {
            MachineFunction random = RandomCode.of(seed);
            assertThatCode(() -> allocator.allocate(random, true))
                    .as("seed " + seed)
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aLoopsVariablesNeedNoCopies() {
        code.startBlock(1);
        int start = argument(Registers.RDI);
        int counter = register();
        int next = register();
        jump(1, start);
        code.setParameters(code.startBlock(10), counter);
        code.setImmediate(code.add(Instruction.SUB_IMMEDIATE, 4, next, counter, NONE), 1);
        branch(2, 3);
        code.startBlock(9);
        jump(1, next);
        code.startBlock(1);
        returnValue(next);

        assertThat(allocate(1)).containsExactly("rdi = sub_immediate.32 rdi, 1", "branch.o");
        assertThat(allocate(2)).containsExactly("jump");
    }

    @Test
    void aValueCrossesACallInACalleeSavedRegister() {
        code.startBlock(1);
        int value = argument(Registers.RDI);
        code.add(Instruction.CALL, 0);
        returnValue(value);

        assertThat(allocate(0)).containsExactly("rbx = copy rdi", "call 0", "rax = copy rbx", "return");
    }

    @Test
    void aConstantIsMadeAgainRatherThanSpilled() {
        code.startBlock(1);
        int zero = code.addRegister(RegisterClass.VECTOR);
        code.markRecomputable(code.add(Instruction.VECTOR_ZERO, 0, zero, NONE, NONE));
        code.add(Instruction.VPTEST, 0, NONE, zero, zero);
        code.add(Instruction.CALL, 0);
        code.add(Instruction.VPTEST, 0, NONE, zero, zero);
        code.add(Instruction.RETURN, 0);

        assertThat(allocate(0)).filteredOn(line -> line.contains("vector_zero")).hasSize(2);
        assertThat(new Allocator(Level.O2).allocate(code, true).spillBytes()).isZero();
    }

    /** Twenty values are used before and after a loop that uses ten others and, seldom, calls. */
    @Test
    void spillsStayOutOfTheHotPath() {
        code.startBlock(1);
        int[] idle = IntStream.range(0, 20).map(this::load).toArray();
        int[] busy = IntStream.range(20, 30).map(this::load).toArray();
        compareAll(idle);
        jump(1);
        code.startBlock(100);
        compareAll(busy);
        branch(2, 3);
        code.startBlock(1);
        code.add(Instruction.CALL, 0);
        jump(4);
        code.startBlock(99);
        jump(4);
        code.startBlock(100);
        branch(5, 6);
        code.startBlock(99);
        jump(1);
        code.startBlock(1);
        compareAll(idle);
        returnValue(busy[0]);

        assertThat(allocate(2)).anyMatch(line -> line.contains("rsp"));
        for (int hot : new int[] {1, 3, 4, 5}) {
            assertThat(allocate(hot)).noneMatch(line -> line.contains("rsp") || line.contains("copy"));
        }
    }

    private List<String> allocate(int block) {
        MachineFunction allocated = new Allocator(Level.O2).allocate(code, true).code();
        return IntStream.range(allocated.start(block), allocated.end(block))
                .mapToObj(at -> MachinePrinter.instruction(allocated, at))
                .toList();
    }

    private int register() {
        return code.addRegister(RegisterClass.INTEGER);
    }

    private int argument(int physical) {
        int value = register();
        code.addCopy(value, physical);
        return value;
    }

    private int load(int field) {
        int value = register();
        code.setAddress(code.add(Instruction.MOV, 4, value, NONE, NONE), Registers.INSTANCE, NONE, 0, 4 * field);
        return value;
    }

    private void compareAll(int[] values) {
        for (int value : values) {
            code.add(Instruction.TEST, 4, NONE, value, value);
        }
    }

    private void jump(int target, int... arguments) {
        code.add(Instruction.JUMP, 0);
        code.setSuccessors(code.blockCount() - 1, target);
        code.setArguments(code.blockCount() - 1, arguments);
    }

    private void branch(int taken, int otherwise) {
        code.add(Instruction.BRANCH, 0);
        code.setSuccessors(code.blockCount() - 1, taken, otherwise);
    }

    private void returnValue(int value) {
        code.addCopy(Registers.RAX, value);
        code.setArgumentRegisters(code.add(Instruction.RETURN, 0), Registers.bit(Registers.RAX));
    }
}
