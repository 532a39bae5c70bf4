package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.x64.instrument.Mnemonics;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What passes are told of each instruction that they may insert is what a disassembler says. */
class MnemonicsTest {
    static Stream<Instruction> insertableRows() {
        return EncoderTest.rows()
                .filter(row -> Mnemonics.insertable(Mnemonics.of(row)).contains(row));
    }

    @ParameterizedTest
    @MethodSource("insertableRows")
    void theNameAndTheKindsOfRegistersAreRight(Instruction row) {
        Sketch sketch = new Sketch().add(row, 4, NONE, NONE, NONE).with(2);
        int[] slots = Mnemonics.slots(row);
        List<String> operands = new ArrayList<>();
        for (int slot : slots) {
            if (slot == row.form().rm() && row.has(Trait.MEMORY_ONLY)) {
                sketch.code.setAddress(0, Registers.RAX, NONE, 0, 0);
                operands.add(".*\\[rax]");
            } else {
                boolean isVector = row.takesVector(slot);
                sketch.code.setOperand(0, slot, 8 + slot + (isVector ? Registers.XMM0 : 0));
                operands.add((isVector ? "xmm" : "r") + (8 + slot) + "[bwd]?");
            }
        }
        operands.addAll(row.has(Trait.IMM8 | Trait.IMM32) ? List.of("2") : List.of());
        String name = Mnemonics.of(sketch.code, 0).replaceAll("^(mov[sz]x)\\d+$", "$1");

        assertThat(new Disassembly(sketch.end(Instruction.RETURN).emit().bytes)
                        .lines()
                        .getFirst())
                .matches(name + " " + String.join(", ", operands));
    }
}
