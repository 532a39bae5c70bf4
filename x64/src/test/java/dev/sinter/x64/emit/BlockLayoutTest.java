package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Instruction.BRANCH;
import static dev.sinter.x64.machine.Instruction.JUMP;
import static dev.sinter.x64.machine.Instruction.RETURN;
import static dev.sinter.x64.machine.Instruction.SWITCH;
import static dev.sinter.x64.machine.Instruction.TRAP;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Mnemonic;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Registers;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of blocks and the jumps between them. Each block that is not empty starts by showing its number. */
class BlockLayoutTest {
    private static final int MARK_BYTES = 6;

    /** The blocks' numbers and the jumps' mnemonics, in order. */
    private static String outline(Sketch sketch) {
        return sketch.lines().stream()
                .filter(line -> !line.startsWith("nop") && !line.startsWith("xchg"))
                .map(line -> line.startsWith("mov") ? line.replaceAll(".*\\+(\\d+)].*", "$1") : line.split(" ", -1)[0])
                .collect(Collectors.joining(" "));
    }

    @Test
    void theLikelySideFollowsAndTheColdOneIsLast() {
        Sketch sketch = new Sketch()
                .end(BRANCH, 1, 2)
                .when(Condition.L)
                .block(0.001f)
                .mark(1)
                .end(JUMP, 5)
                .block(1)
                .mark(2)
                .end(BRANCH, 3, 4)
                .when(Condition.L)
                .block(0.2f)
                .mark(3)
                .end(JUMP, 5)
                .block(0.8f)
                .mark(4)
                .end(JUMP, 5)
                .block(1)
                .mark(5)
                .end(RETURN);
        assertThat(outline(sketch)).isEqualTo("jl 2 jl 4 jmp 3 5 ret 1 jmp");
    }

    @Test
    void aLoopIsTogetherAndEndsInItsTest() {
        Sketch sketch = new Sketch()
                .end(JUMP, 1)
                .block(10)
                .mark(1)
                .end(BRANCH, 2, 3)
                .when(Condition.E)
                .block(1)
                .mark(2)
                .end(RETURN)
                .block(9)
                .mark(3)
                .end(JUMP, 4)
                .block(9)
                .end(JUMP, 1);
        assertThat(outline(sketch)).isEqualTo("jmp 3 1 jne 2 ret");
    }

    @Test
    void aSmallLoopIsWithinOneCacheLine() {
        for (int before = 0; before < 40; before++) {
            Sketch sketch = new Sketch();
            IntStream.range(0, before).forEach(_ -> sketch.mark(100));
            sketch.end(JUMP, 1)
                    .block(10)
                    .mark(1)
                    .mark(1)
                    .mark(1)
                    .end(BRANCH, 1, 2)
                    .block(1)
                    .end(RETURN);
            FunctionCode code = sketch.emit();
            long top = new Disassembly(code.bytes).at(code.bytes.length - 3).getNearBranchTarget();
            assertThat(code.alignment).isEqualTo(64);
            assertThat(top / 64).isEqualTo((code.bytes.length - 2) / 64);
            assertThat(top).isIn((long) MARK_BYTES * before, ((long) MARK_BYTES * before + 63) & -64);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 127, 2", "true, 128, 6", "false, 126, 2", "false, 127, 6"})
    void aJumpIsShortExactlyIfItReaches(boolean isForward, int between, int length) {
        Assembler assembler = new Assembler(1);
        if (isForward) {
            assembler.jump(Condition.E, 0);
        } else {
            assembler.bind(0);
        }
        IntStream.range(0, between).forEach(_ -> assembler.encoder().encodeBare(Encodings.RET, 8));
        if (isForward) {
            assembler.bind(0);
        } else {
            assembler.jump(Condition.E, 0);
        }
        byte[] bytes = assembler.finish(1, 0, new long[0]).bytes;
        assertThat(bytes).hasSize(between + length);
        assertThat(new Disassembly(bytes).at(isForward ? 0 : between).getNearBranchTarget())
                .isEqualTo(isForward ? bytes.length : 0);
    }

    @Test
    void deepLoopsNeedNoRecursion() {
        int depth = 50_000;
        Sketch sketch = new Sketch().end(JUMP, 1);
        for (int block = 1; block <= 2 * depth; block++) {
            sketch.block(2).mark(block);
            if (block <= depth) {
                sketch.end(JUMP, block + 1);
            } else {
                sketch.end(BRANCH, 2 * depth + 1 - block, block + 1);
            }
        }
        Disassembly code = new Disassembly(sketch.block(1).end(RETURN).emit().bytes);
        assertThat(code.all().stream()
                        .filter(each -> each.getMnemonic() == Mnemonic.MOV)
                        .map(each -> each.getMemoryDisplacement32()))
                .hasSize(2 * depth)
                .isSorted();
    }

    @Test
    void everyPathThroughARandomGraphIsKept() {
        for (int seed = 0; seed < 1000; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Sketch sketch = randomGraph(random);
            Walker walker = new Walker(sketch);
            for (int walk = 0; walk < 10; walk++) {
                long choices = random.nextLong();
                assertThat(walker.throughBytes(choices)).as("seed %d", seed).isEqualTo(walker.throughGraph(choices));
            }
        }
    }

    /** Any graph at all, with cycles that have several entries and cycles of empty blocks. */
    private static Sketch randomGraph(SplittableRandom random) {
        int count = 2 + random.nextInt(1 << random.nextInt(7));
        Sketch sketch = new Sketch().frame(8 * random.nextInt(3), random.nextInt() & Registers.CALLEE_SAVED);
        for (int block = 0; block < count; block++) {
            if (block > 0) {
                sketch.block((float) Math.pow(2, random.nextInt(-4, 5)));
            }
            int near = block;
            int[] targets = random.ints(4, -5, 6)
                    .map(step -> 1 + Math.floorMod(near + step, count - 1))
                    .toArray();
            int kind = random.nextInt(20);
            for (int marks = kind < 4 ? 0 : 1 + random.nextInt(random.nextInt(1, 20)); marks > 0; marks--) {
                sketch.mark(block);
            }
            switch (kind) {
                case 0, 4 -> sketch.end(RETURN);
                case 1, 2, 3, 5, 6, 7 -> sketch.end(JUMP, targets[0]);
                case 8 -> sketch.end(TRAP).with(1);
                case 9 ->
                    sketch.end(SWITCH, targets)
                            .with(sketch.code.addJumpTable(
                                    random.ints(Walker.CASES, 0, 4).toArray()));
                default -> sketch.end(BRANCH, targets[0], targets[1]).when(Condition.ofOrdinal(random.nextInt(18)));
            }
        }
        return sketch;
    }
}
