package dev.sinter.x64.select;

import static dev.sinter.rules.Selection.ABSENT;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.Registers;

/** The operations that need rax and rdx: division, wide products, and compare-and-exchange. */
final class Accumulator {
    private final Body body;
    private final Builder builder;

    Accumulator(Body body, Builder builder) {
        this.body = body;
        this.builder = builder;
    }

    /** Gives the operand with the value that was in memory. */
    int compareAndExchange(int instruction) {
        int size = body.opcode(instruction).width();
        int address = builder.access(instruction);
        builder.copyTo(Registers.RAX, builder.value(body.operand(instruction, 1), false), Operands.lowBytes(size));
        builder.add(Instruction.LOCK_CMPXCHG, size, address, builder.value(body.operand(instruction, 2), false), 0);
        int found = builder.copyOf(Registers.RAX);
        return switch (size) {
            case Byte.BYTES -> builder.add(Instruction.MOVZX_BYTE, 0, found, ABSENT, 0);
            case Short.BYTES -> builder.add(Instruction.MOVZX_WORD, 0, found, ABSENT, 0);
            // An exchange that succeeds does not write eax, and so does not clear what is above it.
            case Integer.BYTES -> builder.add(Instruction.MOV, size, found, ABSENT, 0);
            default -> found;
        };
    }

    /** Gives the operand with what the division leaves in a register: the quotient in rax, or the remainder in rdx. */
    int divide(int instruction, Instruction division, int result) {
        int size = Operands.sizeOf(body.type(instruction));
        builder.copyTo(Registers.RAX, builder.value(body.operand(instruction, 0), false), Operands.lowBytes(size));
        if (division == Instruction.IDIV) {
            builder.add(Instruction.CDQ, size, ABSENT, ABSENT, 0);
        } else {
            builder.copyTo(Registers.RDX, builder.constant(ValueType.I64, 0, 0), Operands.ALL_BITS);
        }
        int divisor = builder.value(body.operand(instruction, 1), true);
        builder.add(division, size, divisor, ABSENT, 0);
        return builder.copyOf(result);
    }

    /** Gives the operand with the upper half of a product of 128 bits. */
    int multiplyHigh(int instruction, Instruction multiplication) {
        // rax is overwritten, which costs a constant nothing.
        int consumed = Constants.isInteger(body, body.operand(instruction, 1)) ? 1 : 0;
        builder.copyTo(Registers.RAX, builder.value(body.operand(instruction, consumed), false), Operands.ALL_BITS);
        builder.add(
                multiplication, Long.BYTES, builder.value(body.operand(instruction, 1 - consumed), true), ABSENT, 0);
        return builder.copyOf(Registers.RDX);
    }
}
