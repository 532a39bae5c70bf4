package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Instruction.COPY;
import static dev.sinter.x64.machine.Instruction.MOV;
import static dev.sinter.x64.machine.Instruction.MOVE_IMMEDIATE;
import static dev.sinter.x64.machine.Instruction.RETURN;
import static dev.sinter.x64.machine.Instruction.SET;
import static dev.sinter.x64.machine.Instruction.TAIL_CALL_INDIRECT;
import static dev.sinter.x64.machine.Instruction.TRAP_IF;
import static dev.sinter.x64.machine.Instruction.VECTOR_CMOV;
import static dev.sinter.x64.machine.Instruction.VUCOMISD;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.R12;
import static dev.sinter.x64.machine.Registers.R8;
import static dev.sinter.x64.machine.Registers.R9;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.RBP;
import static dev.sinter.x64.machine.Registers.RBX;
import static dev.sinter.x64.machine.Registers.RSI;
import static dev.sinter.x64.machine.Registers.XMM0;
import static dev.sinter.x64.machine.Registers.bit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.x64.machine.Condition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How frames, traps and the instructions with no row are spelled. A call that is not linked goes to its own end. */
class EmitterTest {
    @Test
    void aCopyToItselfIsNothing() {
        assertThat(new Sketch()
                        .add(COPY, 8, RAX, RAX, NONE)
                        .add(COPY, 8, R8, RSI, NONE)
                        .add(COPY, 8, XMM0, XMM0 + 9, NONE)
                        .add(COPY, 8, XMM0 + 9, XMM0 + 1, NONE)
                        .add(MOV, 4, RAX, RAX, NONE)
                        .end(RETURN)
                        .lines())
                .containsExactly("mov r8, rsi", "vmovaps xmm0, xmm9", "vmovaps xmm9, xmm1", "mov eax, eax", "ret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0           | xor r9d, r9d
            4294967295  | mov r9d, -1
            -2147483648 | mov r9, -2147483648
            -2147483649 | mov r9, -2147483649
            4294967296  | mov r9, 4294967296
            """)
    void anImmediateFillsItsRegister(long value, String text) {
        assertThat(new Sketch()
                        .add(MOVE_IMMEDIATE, 8, R9, NONE, NONE)
                        .with(value)
                        .end(RETURN)
                        .lines())
                .containsExactly(text, "ret");
    }

    @Test
    void whatStandsBetweenATestAndItsUseKeepsTheFlags() {
        assertThat(new Sketch()
                        .add(VUCOMISD, 8, NONE, XMM0, XMM0 + 1)
                        .add(MOVE_IMMEDIATE, 8, RAX, NONE, NONE)
                        .add(SET, 4, RSI, NONE, NONE)
                        .when(Condition.E_AND_NP)
                        .add(VECTOR_CMOV, 8, XMM0, XMM0, XMM0 + 1)
                        .when(Condition.E_AND_NP)
                        .end(RETURN)
                        .lines())
                .containsExactly(
                        "vucomisd xmm0, xmm1",
                        "mov eax, 0",
                        "sete sil",
                        "movzx esi, sil",
                        "jnp 24",
                        "mov esi, 0",
                        "jne 32",
                        "jp 32",
                        "vmovaps xmm0, xmm1",
                        "ret");
    }

    @Test
    void aSmallLeafHasNoStackCheck() {
        assertThat(new Sketch().frame(16, bit(RBX) | bit(R12)).end(RETURN).lines())
                .containsExactly("push rbx", "push r12", "sub rsp, 16", "add rsp, 16", "pop r12", "pop rbx", "ret");
    }

    @Test
    void aLargeFrameIsCountedBeforeItIsMade() {
        assertThat(new Sketch().frame(100_000, bit(RBX)).end(RETURN).lines())
                .startsWith("lea rax, [rsp-100008]", "cmp rax, [r15-8]", "jb 31", "push rbx");
    }

    @Test
    void aTailCallCanBeInterrupted() {
        assertThat(new Sketch().frame(0, bit(RBP)).end(TAIL_CALL_INDIRECT).lines())
                .containsExactly("cmp rsp, [r15-8]", "jb 11", "push rbp", "pop rbp", "jmp r11", "call 16");
    }

    @Test
    void eachTestHasACallOfItsOwnWhateverItsLocation() {
        Sketch sketch = new Sketch().add(TRAP_IF, 1).add(TRAP_IF, 2).add(TRAP_IF, 1);
        sketch.code.setCurrentLocation(7);
        assertThat(sketch.add(TRAP_IF, 1).end(RETURN).lines())
                .containsExactly("jo 9", "jo 14", "jo 19", "jo 24", "ret", "call 14", "call 19", "call 24", "call 29");
    }
}
