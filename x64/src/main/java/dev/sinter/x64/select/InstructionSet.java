package dev.sinter.x64.select;

import dev.sinter.rules.typed.Target;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Form;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Trait;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of instructions as the rule language sees it. */
final class InstructionSet implements Target {
    /** What only the selector's Java may ask for. */
    private static final int FIXED = Trait.CALLS | Trait.TERMINATES | Trait.READS_RAX | Trait.WRITES_RDX;

    private final Map<String, Signature> signatures = new HashMap<>();

    InstructionSet() {
        for (Instruction instruction : Instruction.values()) {
            if (!instruction.has(FIXED) && instruction != Instruction.COPY && instruction != Instruction.INSERTED) {
                signatures.put(instruction.name(), describe(instruction));
            }
        }
    }

    @Override
    public @Nullable Signature instruction(String name) {
        return signatures.get(name);
    }

    @Override
    public List<String> conditions() {
        return Arrays.stream(Condition.values()).map(Condition::name).toList();
    }

    private static Signature describe(Instruction instruction) {
        Form form = instruction.form();
        int operands = switch (form) {
            case BARE, SET_M -> 0;
            case RM, MR, M, TIED_M, TIED_O, VM -> 1;
            case TIED_RM, TEST_RM, TEST_MR, RVM, RMV -> 2;
            case RVMR -> 3;
        };
        boolean takesAddress = instruction.memoryBytes(Long.BYTES) != 0 || instruction.has(Trait.MEMORY_ONLY);
        return new Signature(
                instruction.name(),
                instruction.ordinal(),
                sizes(instruction),
                operands + (instruction.has(Trait.READS_RCX) ? 1 : 0),
                takesAddress && form.rm() != MachineFunction.NONE ? form.rm() - MachineFunction.FIRST : Signature.NONE,
                properties(instruction));
    }

    private static List<Integer> sizes(Instruction instruction) {
        if (!instruction.has(Trait.SIZED)) {
            return List.of();
        }
        if (instruction.has(Trait.BYTE_FORM)) {
            return List.of(1, 2, 4, 8);
        }
        return instruction.has(Trait.VEX) ? List.of(4, 8) : List.of(2, 4, 8);
    }

    private static Set<Property> properties(Instruction instruction) {
        RegisterClass result = Operands.resultClass(instruction);
        Map<Property, Boolean> answers = Map.of(
                Property.GIVES_INTEGER,
                result == RegisterClass.INTEGER,
                Property.GIVES_VECTOR,
                result == RegisterClass.VECTOR,
                Property.UPDATES,
                instruction.form() == Form.TIED_M,
                Property.NEEDS_ADDRESS,
                instruction.has(Trait.MEMORY_ONLY | Trait.STORES) && instruction.form() != Form.BARE,
                Property.TAKES_IMMEDIATE,
                instruction.has(Trait.IMM8 | Trait.IMM32) || instruction == Instruction.MOVE_IMMEDIATE,
                Property.TAKES_CONDITION,
                instruction.has(Trait.CONDITIONAL),
                Property.READS_FLAGS,
                instruction.has(Trait.READS_FLAGS),
                Property.WRITES_FLAGS,
                instruction.has(Trait.WRITES_FLAGS));
        return answers.keySet().stream().filter(answers::get).collect(Collectors.toUnmodifiableSet());
    }
}
