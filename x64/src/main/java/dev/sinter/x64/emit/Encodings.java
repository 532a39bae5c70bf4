package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.Trait.BYTE_SOURCE;
import static dev.sinter.x64.machine.Trait.SIZED;
import static dev.sinter.x64.machine.Trait.VEX;

import dev.sinter.x64.machine.Instruction;

/** The instructions that only emission uses, and that so have no row in {@link Instruction}. */
final class Encodings {
    static final Encoding PUSH = Encoding.parse("50", 0);
    static final Encoding POP = Encoding.parse("58", 0);
    static final Encoding PUSH_MEMORY = Encoding.parse("ff /6", 0);
    static final Encoding POP_MEMORY = Encoding.parse("8f /0", 0);
    static final Encoding PUSH_IMMEDIATE = Encoding.parse("68", 0);
    static final Encoding PUSH_FLAGS = Encoding.parse("9c", 0);
    static final Encoding POP_FLAGS = Encoding.parse("9d", 0);
    static final Encoding MOV_IMMEDIATE = Encoding.parse("b8", SIZED);
    static final Encoding SETCC = Encoding.parse("0f 90 /0", BYTE_SOURCE);
    static final Encoding CALL = Encoding.parse("e8", 0);
    static final Encoding JMP = Encoding.parse("e9", 0);
    static final Encoding JMP_INDIRECT = Encoding.parse("ff /4", 0);
    static final Encoding RET = Encoding.parse("c3", 0);
    static final Encoding RET_AND_POP = Encoding.parse("c2", 0);
    static final Encoding RDTSC = Encoding.parse("0f 31", 0);
    static final Encoding REP_STOSB = Encoding.parse("f3 aa", 0);
    static final Encoding VMOVAPS = Encoding.parse("0f 28", VEX);
    static final Encoding VMOVAPS_STORE = Encoding.parse("0f 29", VEX);
    static final Encoding VZEROUPPER = Encoding.parse("0f 77", VEX);

    private Encodings() {}
}
