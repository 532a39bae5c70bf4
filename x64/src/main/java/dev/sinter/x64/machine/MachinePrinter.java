package dev.sinter.x64.machine;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Machine code as text, for people and for tests. Nothing parses it. */
public final class MachinePrinter {
    private MachinePrinter() {}

    public static String print(MachineFunction code) {
        return print(new AllocatedFunction(code, 0, 0));
    }

    public static String print(AllocatedFunction function) {
        MachineFunction code = function.code();
        StringBuilder text = new StringBuilder();
        for (int block = 0; block < code.blockCount(); block++) {
            text.append('b')
                    .append(block)
                    .append(registers(code.parameters(block)))
                    .append(":\n");
            for (int at = code.start(block); at < code.end(block); at++) {
                if (code.instruction(at) == Instruction.INSERTED) {
                    print(function.insertions().get((int) code.immediate(at)).insertions(), "  + ", text);
                } else {
                    text.append("  ").append(instruction(code, at)).append('\n');
                }
            }
            text.setLength(text.length() - 1);
            for (int successor : code.successors(block)) {
                text.append(" b").append(successor);
            }
            text.append(registers(code.arguments(block))).append('\n');
        }
        return text.toString();
    }

    private static void print(List<Insertion> insertions, String margin, StringBuilder text) {
        for (Insertion insertion : insertions) {
            switch (insertion) {
                case Insertion.Call call ->
                    text.append(margin).append("call ").append(call.target()).append('\n');
                case Insertion.Event event ->
                    text.append(margin).append("event ").append(event.word()).append('\n');
                case Insertion.Sled sled -> print(sled.body(), margin + "sled: ", text);
                case Insertion.Code own -> {
                    for (int at = 0; at < own.code().count(); at++) {
                        text.append(margin).append(instruction(own.code(), at)).append('\n');
                    }
                }
            }
        }
    }

    public static String instruction(MachineFunction code, int at) {
        Instruction instruction = code.instruction(at);
        int result = code.operand(at, MachineFunction.RESULT);
        String head = (result == MachineFunction.NONE ? "" : Registers.name(result) + " = ")
                + instruction.name().toLowerCase(Locale.ROOT)
                + (instruction.has(Trait.CONDITIONAL)
                        ? "." + code.condition(at).name().toLowerCase(Locale.ROOT)
                        : "")
                + (instruction.has(Trait.SIZED) ? "." + Byte.SIZE * code.size(at) : "");
        StringJoiner operands = new StringJoiner(", ", head + " ", "").setEmptyValue(head);
        for (int slot = MachineFunction.RESULT; slot <= MachineFunction.THIRD; slot++) {
            if (slot == instruction.form().rm() && code.hasAddress(at)) {
                operands.add(address(code, at));
            } else if (slot != MachineFunction.RESULT && code.operand(at, slot) != MachineFunction.NONE) {
                operands.add(Registers.name(code.operand(at, slot)));
            }
        }
        if (hasImmediate(instruction)) {
            operands.add(Long.toString(code.immediate(at)));
        }
        return operands.toString();
    }

    private static boolean hasImmediate(Instruction instruction) {
        return switch (instruction) {
            case MOVE_IMMEDIATE, TRAP, TRAP_IF, CALL, TRY_CALL, TAIL_CALL -> true;
            default -> instruction.has(Trait.IMM8 | Trait.IMM32);
        };
    }

    private static String address(MachineFunction code, int at) {
        int base = code.operand(at, MachineFunction.BASE);
        int index = code.operand(at, MachineFunction.INDEX);
        int displacement = code.displacement(at);
        if (base == MachineFunction.POOL) {
            return "[0x%x:0x%x]".formatted(code.constant(displacement, 1), code.constant(displacement, 0));
        }
        if (base == MachineFunction.SYMBOL || base == MachineFunction.RECORD) {
            return (base == MachineFunction.SYMBOL ? "[symbol " : "[record + ") + displacement + "]";
        }
        StringJoiner terms = new StringJoiner(" + ", "[", "]");
        if (base != MachineFunction.NONE) {
            terms.add(Registers.name(base));
        }
        if (index != MachineFunction.NONE) {
            terms.add(Registers.name(index) + (code.scale(at) == 0 ? "" : "*" + (1 << code.scale(at))));
        }
        return (displacement == 0 ? terms : terms.add(Integer.toString(displacement))).toString();
    }

    private static String registers(int[] registers) {
        StringJoiner names = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (int register : registers) {
            names.add(Registers.name(register));
        }
        return names.toString();
    }
}
