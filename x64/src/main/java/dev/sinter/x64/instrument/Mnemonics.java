package dev.sinter.x64.instrument;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;
import static dev.sinter.x64.machine.MachineFunction.THIRD;

import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Instructions as passes know them: by the names in Intel's manual, with their operands in its order. Several rows of
 * {@link Instruction} share a name, and the operands choose among them.
 */
public final class Mnemonics {
    private static final Map<String, List<Instruction>> INSERTABLE = findInsertable();

    private Mnemonics() {}

    /** Without any condition. */
    public static String of(Instruction row) {
        String name = row.name().toLowerCase(Locale.ROOT);
        return switch (row) {
            case COPY, MOVE_IMMEDIATE -> "mov";
            case VECTOR_ZERO -> "vxorps";
            case VECTOR_ONES -> "vpcmpeqd";
            case VECTOR_CMOV -> "cmov";
            case JUMP -> "jmp";
            case BRANCH -> "j";
            case RETURN -> "ret";
            case TRAP_IF -> "trap";
            case TRY_CALL, TRY_CALL_INDIRECT -> "call";
            case TAIL_CALL, TAIL_CALL_INDIRECT -> "tail_call";
            case MOVZX_BYTE, MOVZX_WORD, MOVSX_BYTE, MOVSX_WORD ->
                name.substring(0, name.indexOf('_')) + Byte.SIZE * row.memoryBytes(0);
            case LOCK_XADD, LOCK_CMPXCHG -> name.replace('_', ' ');
            default -> name.indexOf('_') < 0 ? name : name.substring(0, name.indexOf('_'));
        };
    }

    /** With its condition, as in {@code jne}. */
    public static String of(MachineFunction code, int at) {
        Instruction row = code.instruction(at);
        return row.has(Trait.CONDITIONAL) ? of(row) + suffix(code.condition(at)) : of(row);
    }

    static String suffix(Condition condition) {
        return condition.name().toLowerCase(Locale.ROOT);
    }

    /** The rows of a name that a pass may insert. */
    public static List<Instruction> insertable(String name) {
        return INSERTABLE.getOrDefault(name, List.of());
    }

    /** None of them leaves the straight line, can trap, or touches a register that it does not name. */
    private static Map<String, List<Instruction>> findInsertable() {
        Map<String, List<Instruction>> rows = new HashMap<>();
        for (Instruction row : Instruction.values()) {
            boolean isSpelled = row == Instruction.MOVE_IMMEDIATE || row == Instruction.SET;
            boolean isPlain = !row.encoding().isEmpty()
                    && row.form() != Form.BARE
                    && row != Instruction.XCHG
                    && (row.implicitReads() | row.clobbers()) == 0;
            if (isSpelled || isPlain) {
                rows.computeIfAbsent(of(row), _ -> new ArrayList<>()).add(row);
            }
        }
        return rows;
    }

    /** The slots of the operands before any immediate. */
    public static int[] slots(Instruction row) {
        return switch (row.form()) {
            case BARE -> new int[0];
            case M -> new int[] {FIRST};
            case SET_M, TIED_M, TIED_O -> new int[] {RESULT};
            case RM, MR, VM -> new int[] {RESULT, FIRST};
            case TIED_RM -> row == Instruction.LOCK_XADD ? new int[] {SECOND, RESULT} : new int[] {RESULT, SECOND};
            case TEST_RM, TEST_MR -> new int[] {FIRST, SECOND};
            case RVM, RMV -> new int[] {RESULT, FIRST, SECOND};
            case RVMR -> new int[] {RESULT, FIRST, SECOND, THIRD};
        };
    }
}
