package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * Writes single instructions, each in its shortest encoding. Registers are numbered as in {@link Registers}, an r/m
 * operand is an {@link Operand}, and a field that is not used is {@link MachineFunction#NONE}.
 */
final class Encoder {
    /** The size that selects the ymm registers. */
    static final int YMM_BYTES = 32;

    /** A reference is the position of a 32-bit field, the base of the {@link Operand} there, and its number. */
    static final int REFERENCE_ROW = 3;

    private static final int REX = 0x40;
    private static final int REX_W = 8;
    private static final int REX_R = 4;
    private static final int REX_X = 2;
    private static final int REX_B = 1;

    // In the r/m field the first calls for a SIB byte, and in that it stands for no index. The second is no base.
    private static final int SIB = 4;
    private static final int NO_BASE = 5;

    private final ByteWriter out = new ByteWriter(1024);
    private final IntArrayList references = new IntArrayList();

    ByteWriter out() {
        return out;
    }

    /** Each field holds an addend, to which the distance from the field's end to the target is yet to be added. */
    IntArrayList references() {
        return references;
    }

    void encode(Instruction instruction, int size, int reg, long rm) {
        encode(Encoding.of(instruction), size, reg, NONE, rm, 0);
    }

    void encode(Encoding encoding, int size, int reg, long rm) {
        encode(encoding, size, reg, NONE, rm, 0);
    }

    void encodeImmediate(Instruction instruction, int size, long rm, long immediate) {
        encode(Encoding.of(instruction), size, NONE, NONE, rm, immediate);
    }

    /** An instruction with no ModRM byte and no operands. */
    void encodeBare(Encoding encoding, int size) {
        prefixes(encoding, size, 0, NONE);
        out.u8(encoding.opcode());
        if (encoding.suffix() != Encoding.ABSENT) {
            out.u8(encoding.suffix());
        }
    }

    /** An instruction whose register is added to its opcode. */
    void encodeInOpcode(Encoding encoding, int size, int register) {
        prefixes(encoding, size, extension(register, REX_B), NONE);
        out.u8(encoding.opcode() + (register & 7));
    }

    /** An instruction whose opcode is followed by the distance to a symbol. */
    void encodeRelative(Encoding encoding, int symbol) {
        out.u8(encoding.opcode());
        refer(MachineFunction.SYMBOL, symbol, 0);
    }

    void encode(Encoding encoding, int size, int reg, int vvvv, long rm, long immediate) {
        int opcode = encoding.has(Trait.BYTE_FORM) && size == 1 ? encoding.opcode() & ~1 : encoding.opcode();
        int value = size == 2 ? (short) immediate : (int) immediate;
        int immediateBytes = encoding.has(Trait.IMM32) ? Math.min(size, 4) : encoding.has(Trait.IMM8) ? 1 : 0;
        if (encoding.has(Trait.SHORTENS) && size > 1 && value == (byte) value) {
            opcode |= 2;
            immediateBytes = 1;
        } else if (isShift(encoding) && value == 1) {
            opcode += 0x10;
            immediateBytes = 0;
        }
        long operand = Operand.isAddress(rm) ? Operand.shortest(rm) : rm;
        prefixes(encoding, size, rex(encoding, size, reg, operand), vvvv);
        if (operand == Registers.RAX && hasAccumulatorForm(encoding, opcode)) {
            out.u8((opcode < 0xf6 ? encoding.digit() << 3 | 4 : 0xa8) | (opcode & 1));
        } else {
            out.u8(opcode);
            modRm(encoding.digit() == Encoding.ABSENT ? reg : encoding.digit(), operand, immediateBytes);
        }
        for (int i = 0; i < immediateBytes; i++) {
            out.u8(value >> (Byte.SIZE * i));
        }
    }

    private static boolean isShift(Encoding encoding) {
        return encoding.map() == 0 && encoding.opcode() == 0xc1;
    }

    /** Arithmetic and tests with a full immediate have opcodes of their own for rax, which need no ModRM byte. */
    private static boolean hasAccumulatorForm(Encoding encoding, int opcode) {
        return encoding.has(Trait.IMM32) && ((opcode | 1) == 0x81 || (opcode | 1) == 0xf7);
    }

    /** The bits that the operands need. The prefix alone turns ah to bh into the low bytes of rsp to rdi. */
    private static int rex(Encoding encoding, int size, int reg, long rm) {
        boolean isByteSized = encoding.has(Trait.BYTE_FORM) && size == 1;
        int rex = extension(reg, REX_R) | (isByteSized && reg >= Registers.RSP ? REX : 0);
        if (Operand.isAddress(rm)) {
            return rex | extension(Operand.index(rm), REX_X) | extension(Operand.base(rm), REX_B);
        }
        boolean isByte = isByteSized || encoding.has(Trait.BYTE_SOURCE);
        return rex | extension((int) rm, REX_B) | (isByte && rm >= Registers.RSP ? REX : 0);
    }

    private static int extension(int register, int bit) {
        return register >= 0 && (register & 8) != 0 ? bit : 0;
    }

    private void prefixes(Encoding encoding, int size, int operandBits, int vvvv) {
        int rex = operandBits | (encoding.has(Trait.SIZED) && size == 8 ? REX_W : 0);
        if (encoding.has(Trait.VEX)) {
            vex(encoding, size, rex, vvvv);
            return;
        }
        if (encoding.isLocked()) {
            out.u8(Encoding.LOCK);
        }
        if (encoding.has(Trait.SIZED) && size == 2) {
            out.u8(0x66);
        }
        if (encoding.prefix() != 0) {
            out.u8(encoding.prefix());
        }
        if (rex != 0) {
            out.u8(REX | rex);
        }
        if (encoding.map() > 0) {
            out.u8(0x0f);
        }
        if (encoding.map() > 1) {
            out.u8(encoding.map() == 2 ? 0x38 : 0x3a);
        }
    }

    private void vex(Encoding encoding, int size, int rex, int vvvv) {
        int prefix = switch (encoding.prefix()) {
            case 0x66 -> 1;
            case 0xf3 -> 2;
            case 0xf2 -> 3;
            default -> 0;
        };
        int last = (vvvv == NONE ? 15 : ~vvvv & 15) << 3 | (size == YMM_BYTES ? 4 : 0) | prefix;
        if (encoding.map() == 1 && (rex & (REX_W | REX_X | REX_B)) == 0) {
            out.u8(0xc5);
            out.u8((~rex & REX_R) << 5 | last);
        } else {
            out.u8(0xc4);
            out.u8((~rex & (REX_R | REX_X | REX_B)) << 5 | encoding.map());
            out.u8((rex & REX_W) << 4 | last);
        }
    }

    private void modRm(int reg, long rm, int immediateBytes) {
        if (!Operand.isAddress(rm)) {
            fields(3, reg, (int) rm);
            return;
        }
        int base = Operand.base(rm);
        int index = Operand.index(rm);
        int displacement = Operand.displacement(rm);
        if (base < NONE) {
            fields(0, reg, NO_BASE);
            refer(base, displacement, -immediateBytes);
            return;
        }
        boolean isBare = displacement == 0 && !Operand.needsDisplacement(base);
        int mod = base == NONE || isBare ? 0 : displacement == (byte) displacement ? 1 : 2;
        if (index == NONE && (base & 7) != SIB) {
            fields(mod, reg, base);
        } else {
            fields(mod, reg, SIB);
            fields(Operand.scale(rm), index == NONE ? SIB : index, base == NONE ? NO_BASE : base);
        }
        if (mod == 1) {
            out.u8(displacement);
        } else if (mod == 2 || base == NONE) {
            out.fixed32(displacement);
        }
    }

    /** A ModRM or SIB byte. */
    private void fields(int high, int middle, int low) {
        out.u8(high << 6 | (middle & 7) << 3 | (low & 7));
    }

    private void refer(int base, int number, int addend) {
        references.add(out.size());
        references.add(base);
        references.add(number);
        out.fixed32(addend);
    }
}
