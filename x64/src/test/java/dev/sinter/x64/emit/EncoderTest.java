package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.THIRD;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.InstructionInfo;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedMemory;
import com.github.icedland.iced.x86.info.UsedRegister;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A disassembler finds in each row's bytes the instruction, operands and effects that the table claims. */
class EncoderTest {
    private static final int SAMPLES = 100;
    private static final int[] DISPLACEMENTS = {0, 0, 1, -1, 127, 128, -128, -129, Integer.MAX_VALUE, Integer.MIN_VALUE
    };
    private static final long[] IMMEDIATES = {0, 1, 2, -1, 127, 128, -128, -129, 255, 0xffff, 0x8000_0000L, 0xffff_ffffL
    };

    /** The manual names the operands of these in the other order. */
    private static final Set<Instruction> REVERSED = Set.of(Instruction.XCHG, Instruction.LOCK_XADD);

    private final SplittableRandom random = new SplittableRandom(1);

    static Stream<Instruction> rows() {
        return Stream.of(Instruction.values()).filter(row -> !row.encoding().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void theBytesMeanWhatTheRowSays(Instruction row) {
        for (int size : sizes(row)) {
            for (int sample = 0; sample < SAMPLES; sample++) {
                Sketch sketch = sample(row, size);
                Disassembly disassembly =
                        new Disassembly(sketch.end(Instruction.RETURN).emit().bytes);
                // A call has the stack check before it and the way to the trap after it.
                assertThat(disassembly.all()).hasSize(row.has(Trait.CALLS) ? 5 : 2);
                var decoded = List.copyOf(disassembly.all()).get(row.has(Trait.CALLS) ? 2 : 0);
                try {
                    check(sketch.code, decoded);
                } catch (AssertionError failure) {
                    throw new AssertionError(
                            MachinePrinter.instruction(sketch.code, 0) + " became " + Disassembly.text(decoded)
                                    + failure.getMessage(),
                            failure);
                }
            }
        }
    }

    private static List<Integer> sizes(Instruction row) {
        return row.has(Trait.BYTE_FORM) ? List.of(1, 2, 4, 8) : List.of(4, 8);
    }

    private Sketch sample(Instruction row, int size) {
        Sketch sketch = new Sketch().add(row, size, NONE, NONE, NONE);
        sketch.with(IMMEDIATES[random.nextInt(IMMEDIATES.length)]).when(Condition.ofOrdinal(random.nextInt(16)));
        boolean hasAddress = row.has(Trait.MEMORY_ONLY)
                || (row.memoryBytes(size) > 0 && row.form().rm() != NONE && random.nextBoolean());
        for (int slot : slots(row)) {
            if (hasAddress && slot == row.form().rm()) {
                int index = random.nextBoolean() ? NONE : (Registers.RSP + 1 + random.nextInt(15)) % 16;
                int base = index != NONE && random.nextInt(4) == 0 ? NONE : random.nextInt(16);
                int scale = index == NONE ? 0 : random.nextInt(4);
                sketch.code.setAddress(0, base, index, scale, DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)]);
            } else {
                // A register's class is not in the encoding, so those of either must do.
                boolean isVector = slot == THIRD || (row.has(Trait.VEX) && random.nextBoolean());
                sketch.code.setOperand(0, slot, random.nextInt(16) + (isVector ? Registers.XMM0 : 0));
            }
        }
        return sketch;
    }

    /** The operands that a row names, in the manual's order. */
    private static List<Integer> slots(Instruction row) {
        Form form = row.form();
        List<Integer> slots = IntStream.rangeClosed(RESULT, THIRD)
                .filter(slot -> slot == form.reg()
                        || slot == form.vvvv()
                        || slot == form.rm()
                        || (slot == RESULT && form == Form.TIED_O)
                        || (slot == THIRD && form == Form.RVMR))
                .boxed()
                .toList();
        return REVERSED.contains(row) ? slots.reversed() : slots;
    }

    private static void check(MachineFunction code, com.github.icedland.iced.x86.Instruction decoded) {
        Instruction row = code.instruction(0);
        assertThat(Disassembly.text(decoded) + " ").startsWith(mnemonic(code) + " ");
        List<Integer> slots = slots(row);
        boolean hasImmediate = row.has(Trait.IMM8 | Trait.IMM32);
        assertThat(decoded.getOpCount()).isEqualTo(slots.size() + (hasImmediate || row.has(Trait.READS_RCX) ? 1 : 0));
        List<Integer> widths = new ArrayList<>();
        for (int position = 0; position < slots.size(); position++) {
            if (code.hasAddress(0) && slots.get(position) == row.form().rm()) {
                assertThat(decoded.getOpKind(position)).isEqualTo(OpKind.MEMORY);
                checkAddress(code, decoded);
                widths.add(MemorySize.getSize(decoded.getMemorySize()));
            } else {
                int register = decoded.getOpRegister(position);
                assertThat(number(register) % 16).isEqualTo(code.operand(0, slots.get(position)) % 16);
                widths.add(Register.getSize(register));
            }
        }
        if (row.has(Trait.SIZED) && !widths.isEmpty()) {
            assertThat(widths).contains(code.size(0));
        }
        if (hasImmediate) {
            int bytes = row.has(Trait.IMM8) ? 1 : code.size(0);
            assertThat((decoded.getImmediate(slots.size()) ^ (int) code.immediate(0)) << (64 - 8 * bytes))
                    .isZero();
        }
        checkEffects(code, decoded);
    }

    private static String mnemonic(MachineFunction code) {
        Instruction row = code.instruction(0);
        boolean isWide = code.size(0) == 8;
        String name =
                row.name().toLowerCase(Locale.ROOT).replace("lock_", "lock ").replaceAll("_.*", "");
        return switch (name) {
            case "cmov" -> name + code.condition(0).name().toLowerCase(Locale.ROOT);
            case "cdq" -> isWide ? "cqo" : name;
            case "vmovd", "vpextrd", "vpinsrd" -> isWide ? name.replaceAll("d$", "q") : name;
            default -> name;
        };
    }

    /** The number of the whole register, which tells spl from ah. */
    private static int number(int register) {
        int whole = Register.getFullRegister(register);
        return Register.getNumber(whole) + (Register.isGPR(whole) ? 0 : Registers.XMM0);
    }

    /** Compares addresses as sums of multiples of registers, since the encoder may spell them otherwise. */
    private static void checkAddress(MachineFunction code, com.github.icedland.iced.x86.Instruction decoded) {
        Map<Integer, Integer> expected = new HashMap<>();
        expected.merge(code.operand(0, MachineFunction.BASE), 1, Integer::sum);
        expected.merge(code.operand(0, MachineFunction.INDEX), 1 << code.scale(0), Integer::sum);
        expected.remove(NONE);
        Map<Integer, Integer> actual = new HashMap<>();
        actual.merge(decoded.getMemoryBase() - Register.RAX, 1, Integer::sum);
        actual.merge(decoded.getMemoryIndex() - Register.RAX, decoded.getMemoryIndexScale(), Integer::sum);
        actual.remove(Register.NONE - Register.RAX);
        assertThat(actual).isEqualTo(expected);
        assertThat(decoded.getMemoryDisplacement64()).isEqualTo(code.displacement(0));
        assertThat(MemorySize.getSize(decoded.getMemorySize()))
                .as("the size in memory")
                .isEqualTo(code.instruction(0).memoryBytes(code.size(0)));
    }

    /** The table may claim more than an instruction does, but no less. */
    private static void checkEffects(MachineFunction code, com.github.icedland.iced.x86.Instruction decoded) {
        Instruction row = code.instruction(0);
        assertThat(decoded.getRflagsModified() == 0 || row.has(Trait.WRITES_FLAGS))
                .as("writes flags")
                .isTrue();
        assertThat(decoded.getRflagsRead() == 0 || row.has(Trait.READS_FLAGS | Trait.CONDITIONAL))
                .as("reads flags")
                .isTrue();
        if (row.has(Trait.CALLS) || (row == Instruction.XCHG && !code.hasAddress(0))) {
            return;
        }
        InstructionInfo info = new InstructionInfoFactory().getInfo(decoded);
        int read = row.implicitReads();
        for (int slot = row.form().isTied() ? RESULT : FIRST; slot < MachineFunction.OPERANDS; slot++) {
            read |= bit(code.operand(0, slot));
        }
        int written = row.clobbers() | bit(code.operand(0, RESULT));
        for (UsedRegister used : info.getUsedRegisters()) {
            int bit = bit(number(used.getRegister()));
            assertThat(bit & (writes(used.getAccess()) ? written : read))
                    .as("uses %s", number(used.getRegister()))
                    .isNotZero();
        }
        for (UsedMemory used : info.getUsedMemory()) {
            // Such a row updates memory only when its result is there.
            boolean mayStore = row.has(Trait.STORES) || row.form().rm() == RESULT;
            assertThat(!writes(used.getAccess()) || mayStore).as("stores").isTrue();
        }
    }

    private static int bit(int register) {
        return register == NONE ? 0 : 1 << register % 16;
    }

    private static boolean writes(int access) {
        return access != OpAccess.READ && access != OpAccess.COND_READ;
    }

    /** Each line has the result, then the base, index, scale and displacement, then the immediate. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            ADD_IMMEDIATE,  4,  1, -1, -1,  0, 0,  127, 83c17f
            ADD_IMMEDIATE,  4,  1, -1, -1,  0, 0,  128, 81c180000000
            ADD_IMMEDIATE,  8,  0, -1, -1,  0, 0,  128, 480580000000
            SHL_IMMEDIATE,  4,  2, -1, -1,  0, 0,    1, d1e2
            NOT,            1,  3, -1, -1,  0, 0,    0, f6d3
            NOT,            1,  6, -1, -1,  0, 0,    0, 40f6d6
            MOV,            4,  0,  3, -1,  0, -128, 0, 8b4380
            MOV,            4,  0,  5,  1,  0, 0,    0, 8b0429
            MOV,            4,  0,  1,  4,  0, 0,    0, 8b040c
            LEA,            4,  0, -1,  1,  0, 1,    0, 8d4101
            LEA,            4,  0, -1,  1,  1, 0,    0, 8d0409
            VMOVUPS,        4, 25,  0, -1,  0, 0,    0, c5781008
            """)
    void theEncodingIsTheShortest(
            Instruction row,
            int size,
            int result,
            int base,
            int index,
            int scale,
            int displacement,
            int immediate,
            String bytes) {
        Sketch sketch = new Sketch().add(row, size, result, NONE, NONE).with(immediate);
        sketch.code.setAddress(0, base, index, scale, displacement);
        assertThat(HexFormat.of().formatHex(sketch.end(Instruction.RETURN).emit().bytes))
                .isEqualTo(bytes + "c3");
    }
}
