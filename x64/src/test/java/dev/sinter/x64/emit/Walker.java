package dev.sinter.x64.emit;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import dev.sinter.x64.machine.MachineFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Takes the same random path through a sketch and through its bytes. Each mark gives the flags and r10 new values. */
final class Walker {
    static final int CASES = 5;

    private static final int MOST_MARKS = 200;
    private static final int MOST_STEPS_BETWEEN = 100;
    private static final int RETURNED = -1;
    private static final int TRAPPED = -2;

    private final MachineFunction graph;
    private final FunctionCode code;
    private final Disassembly disassembly;

    private List<Integer> seen = List.of();
    private SplittableRandom random = new SplittableRandom(0);
    private int state;
    private int steps;

    Walker(Sketch sketch) {
        graph = sketch.code;
        code = sketch.emit();
        disassembly = new Disassembly(code.bytes);
    }

    List<Integer> throughGraph(long seed) {
        start(seed);
        for (int block = 0; goesOn(); ) {
            int last = graph.end(block) - 1;
            for (int at = graph.start(block); at < last; at++) {
                see(graph.displacement(at));
            }
            switch (graph.instruction(last)) {
                case JUMP -> block = graph.successors(block)[0];
                case BRANCH ->
                    block = graph.successors(block)[holds(graph.condition(last).name()) ? 0 : 1];
                case SWITCH ->
                    block = graph.successors(block)[graph.jumpTable((int) graph.immediate(last))[state % CASES]];
                case RETURN -> see(RETURNED);
                default -> see(TRAPPED);
            }
        }
        return seen;
    }

    /** On the way, checks each instruction's frame size against what has been done to rsp. */
    List<Integer> throughBytes(long seed) {
        start(seed);
        int frameSize = 0;
        int[] table = {};
        for (long offset = 0; goesOn(); ) {
            assertThat(lastRowUpTo(code.spans, FunctionCode.SPAN_ROW, offset)[1])
                    .as("the frame at %d", offset)
                    .isEqualTo(frameSize);
            var next = disassembly.at(offset);
            offset = next.getNextIP();
            frameSize -= next.getStackPointerIncrement();
            if (next.getOp0Register() == Register.RSP) {
                frameSize += (int) next.getImmediate(1) * (next.getMnemonic() == Mnemonic.SUB ? 1 : -1);
            }
            switch (next.getMnemonic()) {
                case Mnemonic.MOV -> see(next.getMemoryDisplacement32());
                case Mnemonic.RET -> see(frameSize == -Long.BYTES ? RETURNED : frameSize);
                case Mnemonic.CALL -> see(TRAPPED);
                case Mnemonic.LEA ->
                    table = code.tables[lastRowUpTo(code.references, Encoder.REFERENCE_ROW, offset)[2]];
                case Mnemonic.JMP ->
                    offset = next.getOp0Kind() == OpKind.REGISTER ? table[state % CASES] : next.getNearBranchTarget();
                default -> {
                    if (next.isJccShortOrNear()
                            && holds(next.getOpCode()
                                    .toInstructionString()
                                    .substring(1)
                                    .split(" ", -1)[0])) {
                        offset = next.getNearBranchTarget();
                    }
                }
            }
        }
        return seen;
    }

    private static int[] lastRowUpTo(int[] rows, int width, long offset) {
        int end = 0;
        while (end < rows.length && rows[end] <= offset) {
            end += width;
        }
        return Arrays.copyOfRange(rows, end - width, end);
    }

    private void start(long seed) {
        seen = new ArrayList<>();
        random = new SplittableRandom(seed);
        steps = 0;
    }

    private boolean goesOn() {
        return steps++ < MOST_STEPS_BETWEEN && seen.size() < MOST_MARKS && (seen.isEmpty() || seen.getLast() >= 0);
    }

    private void see(int mark) {
        if (seen.size() < MOST_MARKS) {
            seen.add(mark);
        }
        state = random.nextInt(1 << 20);
        steps = 0;
    }

    private boolean holds(String condition) {
        return switch (condition) {
            case "O", "B", "E", "S", "P" -> (state >> "OBESP".indexOf(condition) & 1) != 0;
            case "NO", "NE", "NS", "NP" -> !holds(condition.substring(1));
            case "BE", "LE" -> holds(condition.substring(0, 1)) || holds("E");
            case "L" -> holds("S") != holds("O");
            case "A" -> !holds("BE");
            case "AE" -> !holds("B");
            case "G" -> !holds("LE");
            case "GE" -> !holds("L");
            case "E_AND_NP" -> holds("E") && holds("NP");
            case "NE_OR_P" -> holds("NE") || holds("P");
            default -> throw new IllegalArgumentException(condition);
        };
    }
}
