package dev.sinter.x64.machine;

import static dev.sinter.x64.machine.Form.BARE;
import static dev.sinter.x64.machine.Form.M;
import static dev.sinter.x64.machine.Form.MR;
import static dev.sinter.x64.machine.Form.RM;
import static dev.sinter.x64.machine.Form.RMV;
import static dev.sinter.x64.machine.Form.RVM;
import static dev.sinter.x64.machine.Form.RVMR;
import static dev.sinter.x64.machine.Form.SET_M;
import static dev.sinter.x64.machine.Form.TEST_MR;
import static dev.sinter.x64.machine.Form.TEST_RM;
import static dev.sinter.x64.machine.Form.TIED_M;
import static dev.sinter.x64.machine.Form.TIED_O;
import static dev.sinter.x64.machine.Form.TIED_RM;
import static dev.sinter.x64.machine.Form.VM;
import static dev.sinter.x64.machine.Trait.ARITHMETIC;
import static dev.sinter.x64.machine.Trait.BYTE_FORM;
import static dev.sinter.x64.machine.Trait.BYTE_SOURCE;
import static dev.sinter.x64.machine.Trait.CALLS;
import static dev.sinter.x64.machine.Trait.COMMUTES;
import static dev.sinter.x64.machine.Trait.CONDITIONAL;
import static dev.sinter.x64.machine.Trait.FROM_INTEGER;
import static dev.sinter.x64.machine.Trait.IMM32;
import static dev.sinter.x64.machine.Trait.IMM8;
import static dev.sinter.x64.machine.Trait.MEMORY_ONLY;
import static dev.sinter.x64.machine.Trait.READS_FLAGS;
import static dev.sinter.x64.machine.Trait.READS_RAX;
import static dev.sinter.x64.machine.Trait.READS_RCX;
import static dev.sinter.x64.machine.Trait.READS_RDX;
import static dev.sinter.x64.machine.Trait.SHORTENS;
import static dev.sinter.x64.machine.Trait.SIZED;
import static dev.sinter.x64.machine.Trait.STORES;
import static dev.sinter.x64.machine.Trait.TERMINATES;
import static dev.sinter.x64.machine.Trait.TO_INTEGER;
import static dev.sinter.x64.machine.Trait.VEX;
import static dev.sinter.x64.machine.Trait.WRITES_FLAGS;
import static dev.sinter.x64.machine.Trait.WRITES_RAX;
import static dev.sinter.x64.machine.Trait.WRITES_RDX;

import dev.sinter.x64.abi.Status;

/**
 * The instructions that code is made of. A row gives the encoding as the processor's manual writes it (prefixes, opcode,
 * and {@code /digit}), the {@link Form}, the {@link Trait}s, and how many bytes a memory operand covers: by default the
 * operand size, and 0 if there may be none. Rows with no encoding are the emitter's to spell. A name that starts with V
 * is that of a vector instruction.
 */
public enum Instruction {
    /** RESULT gets all of FIRST, which is of the same class. */
    COPY(RM, 0),
    /** RESULT gets the 64 bits of the immediate. Keeps the flags. */
    MOVE_IMMEDIATE(SET_M, 0),
    /** RESULT gets 1 if the condition holds, and otherwise 0. */
    SET(SET_M, CONDITIONAL),
    VECTOR_ZERO(SET_M, 0),
    VECTOR_ONES(SET_M, 0),
    /** As {@link #CMOV}, for vector registers. */
    VECTOR_CMOV(TIED_RM, CONDITIONAL | COMMUTES),
    /** Traps if the condition holds. The immediate is the {@link Status}. */
    TRAP_IF(BARE, CONDITIONAL),
    /** Traps if the host has raised the stack's limit. */
    POLL(BARE, WRITES_FLAGS),
    /** Calls the symbol in the immediate. */
    CALL(BARE, CALLS | WRITES_FLAGS),
    CALL_INDIRECT("ff /2", M, CALLS | WRITES_FLAGS, 8),
    /** Stands for the one of {@link AllocatedFunction#insertions} in the immediate. It changes nothing that is live. */
    INSERTED(BARE, 0),

    // Terminators. None has a virtual register as an operand.
    /** Goes to the only successor. No other terminator passes arguments. */
    JUMP(BARE, TERMINATES),
    /** Goes to the first successor if the condition holds, and otherwise to the second. */
    BRANCH(BARE, TERMINATES | CONDITIONAL),
    /** Goes where the jump table in the immediate says for r10, which is within the table. Clobbers r10 and r11. */
    SWITCH(BARE, TERMINATES | WRITES_FLAGS),
    RETURN(BARE, TERMINATES),
    /**
     * Calls the symbol in the immediate. A return takes the first edge, along which the result is still in its register.
     * An exception takes the second, with the stack and the callee-saved registers as a return would leave them.
     */
    TRY_CALL(BARE, TERMINATES | CALLS | WRITES_FLAGS),
    /** The same for the code at r11. */
    TRY_CALL_INDIRECT(BARE, TERMINATES | CALLS | WRITES_FLAGS),
    /** Leaves the frame and jumps to the symbol in the immediate. */
    TAIL_CALL(BARE, TERMINATES),
    /** Leaves the frame and jumps to r11. */
    TAIL_CALL_INDIRECT(BARE, TERMINATES),
    /** The immediate is the {@link Status}. */
    TRAP(BARE, TERMINATES),

    // Moves. A load of 4 bytes or fewer clears the upper half, as every 32-bit result does.
    MOV("8b", RM, SIZED),
    MOV_STORE("89", MR, SIZED | BYTE_FORM | STORES),
    MOV_STORE_IMMEDIATE("c7 /0", SET_M, SIZED | BYTE_FORM | IMM32 | STORES),
    MOVZX_BYTE("0f b6", RM, BYTE_SOURCE, 1),
    MOVZX_WORD("0f b7", RM, 0, 2),
    MOVSX_BYTE("0f be", RM, SIZED | BYTE_SOURCE, 1),
    MOVSX_WORD("0f bf", RM, SIZED, 2),
    MOVSXD("63", RM, SIZED, 4),
    MOVBE("0f 38 f0", RM, SIZED | MEMORY_ONLY),
    MOVBE_STORE("0f 38 f1", MR, SIZED | MEMORY_ONLY | STORES),
    LEA("8d", RM, SIZED | MEMORY_ONLY, 0),
    CMOV("0f 40", TIED_RM, SIZED | CONDITIONAL | COMMUTES),

    // Integer arithmetic. The _TO rows update memory.
    ADD("03", TIED_RM, ARITHMETIC | COMMUTES),
    ADD_IMMEDIATE("81 /0", TIED_M, ARITHMETIC | IMM32 | SHORTENS),
    ADD_TO("01", MR, ARITHMETIC | MEMORY_ONLY | STORES),
    OR("0b", TIED_RM, ARITHMETIC | COMMUTES),
    OR_IMMEDIATE("81 /1", TIED_M, ARITHMETIC | IMM32 | SHORTENS),
    OR_TO("09", MR, ARITHMETIC | MEMORY_ONLY | STORES),
    ADC_IMMEDIATE("81 /2", TIED_M, ARITHMETIC | IMM32 | SHORTENS | READS_FLAGS),
    SBB_IMMEDIATE("81 /3", TIED_M, ARITHMETIC | IMM32 | SHORTENS | READS_FLAGS),
    AND("23", TIED_RM, ARITHMETIC | COMMUTES),
    AND_IMMEDIATE("81 /4", TIED_M, ARITHMETIC | IMM32 | SHORTENS),
    AND_TO("21", MR, ARITHMETIC | MEMORY_ONLY | STORES),
    SUB("2b", TIED_RM, ARITHMETIC),
    SUB_IMMEDIATE("81 /5", TIED_M, ARITHMETIC | IMM32 | SHORTENS),
    SUB_TO("29", MR, ARITHMETIC | MEMORY_ONLY | STORES),
    XOR("33", TIED_RM, ARITHMETIC | COMMUTES),
    XOR_IMMEDIATE("81 /6", TIED_M, ARITHMETIC | IMM32 | SHORTENS),
    XOR_TO("31", MR, ARITHMETIC | MEMORY_ONLY | STORES),
    NEG("f7 /3", TIED_M, ARITHMETIC),
    NOT("f7 /2", TIED_M, SIZED | BYTE_FORM),
    IMUL("0f af", TIED_RM, SIZED | WRITES_FLAGS | COMMUTES),
    IMUL_IMMEDIATE("69", RM, SIZED | WRITES_FLAGS | IMM32 | SHORTENS),
    MUL_WIDE("f7 /4", M, SIZED | WRITES_FLAGS | READS_RAX | WRITES_RAX | WRITES_RDX),
    IMUL_WIDE("f7 /5", M, SIZED | WRITES_FLAGS | READS_RAX | WRITES_RAX | WRITES_RDX),
    DIV("f7 /6", M, SIZED | WRITES_FLAGS | READS_RAX | READS_RDX | WRITES_RAX | WRITES_RDX),
    IDIV("f7 /7", M, SIZED | WRITES_FLAGS | READS_RAX | READS_RDX | WRITES_RAX | WRITES_RDX),
    CDQ("99", BARE, SIZED | READS_RAX | WRITES_RDX, 0),
    SHL_IMMEDIATE("c1 /4", TIED_M, ARITHMETIC | IMM8),
    SHR_IMMEDIATE("c1 /5", TIED_M, ARITHMETIC | IMM8),
    SAR_IMMEDIATE("c1 /7", TIED_M, ARITHMETIC | IMM8),
    ROL("d3 /0", TIED_M, ARITHMETIC | READS_RCX),
    ROR("d3 /1", TIED_M, ARITHMETIC | READS_RCX),
    RORX("f2 0f 3a f0", RM, VEX | SIZED | IMM8),
    SHLX("66 0f 38 f7", RMV, VEX | SIZED),
    SHRX("f2 0f 38 f7", RMV, VEX | SIZED),
    SARX("f3 0f 38 f7", RMV, VEX | SIZED),
    ANDN("0f 38 f2", RVM, VEX | SIZED | WRITES_FLAGS),
    BZHI("0f 38 f5", RMV, VEX | SIZED | WRITES_FLAGS),
    BLSR("0f 38 f3 /1", VM, VEX | SIZED | WRITES_FLAGS),
    BLSMSK("0f 38 f3 /2", VM, VEX | SIZED | WRITES_FLAGS),
    BLSI("0f 38 f3 /3", VM, VEX | SIZED | WRITES_FLAGS),
    POPCNT("f3 0f b8", RM, SIZED | WRITES_FLAGS),
    TZCNT("f3 0f bc", RM, SIZED | WRITES_FLAGS),
    LZCNT("f3 0f bd", RM, SIZED | WRITES_FLAGS),
    BSWAP("0f c8", TIED_O, SIZED, 0),

    // Comparisons.
    CMP("3b", TEST_RM, ARITHMETIC),
    CMP_MEMORY("39", TEST_MR, ARITHMETIC),
    CMP_IMMEDIATE("81 /7", M, ARITHMETIC | IMM32 | SHORTENS),
    TEST("85", TEST_MR, ARITHMETIC | COMMUTES),
    TEST_IMMEDIATE("f7 /0", M, ARITHMETIC | IMM32),
    BT("0f a3", TEST_MR, SIZED | WRITES_FLAGS, 0),
    BT_IMMEDIATE("0f ba /4", M, SIZED | WRITES_FLAGS | IMM8),

    // Atomics. XCHG also exchanges two registers, RESULT and SECOND, in allocated code.
    XCHG("87", TIED_RM, SIZED | BYTE_FORM | STORES),
    LOCK_XADD("f0 0f c1", TIED_RM, ARITHMETIC | MEMORY_ONLY | STORES),
    LOCK_CMPXCHG("f0 0f b1", MR, ARITHMETIC | MEMORY_ONLY | STORES | READS_RAX | WRITES_RAX),
    MFENCE("0f ae f0", BARE, STORES, 0),

    // Moves to, from and within vector registers.
    VMOVSS("f3 0f 10", RM, VEX | MEMORY_ONLY, 4),
    VMOVSS_STORE("f3 0f 11", MR, VEX | MEMORY_ONLY | STORES, 4),
    VMOVSD("f2 0f 10", RM, VEX | MEMORY_ONLY, 8),
    VMOVSD_STORE("f2 0f 11", MR, VEX | MEMORY_ONLY | STORES, 8),
    VMOVSD_MERGE("f2 0f 10", RVM, VEX, 0),
    VMOVUPS("0f 10", RM, VEX, 16),
    VMOVUPS_STORE("0f 11", MR, VEX | STORES, 16),
    VMOVLHPS("0f 16", RVM, VEX, 0),
    VMOVD_IN("66 0f 6e", RM, VEX | SIZED | FROM_INTEGER),
    VMOVD_OUT("66 0f 7e", MR, VEX | SIZED | TO_INTEGER),
    VMOVMSKPS("0f 50", RM, VEX | TO_INTEGER, 0),
    VMOVMSKPD("66 0f 50", RM, VEX | TO_INTEGER, 0),
    VPMOVMSKB("66 0f d7", RM, VEX | TO_INTEGER, 0),
    VPEXTRB("66 0f 3a 14", MR, VEX | IMM8 | TO_INTEGER, 1),
    VPEXTRW("66 0f 3a 15", MR, VEX | IMM8 | TO_INTEGER, 2),
    VPEXTRD("66 0f 3a 16", MR, VEX | SIZED | IMM8 | TO_INTEGER),
    VPINSRB("66 0f 3a 20", RVM, VEX | IMM8 | FROM_INTEGER, 1),
    VPINSRW("66 0f c4", RVM, VEX | IMM8 | FROM_INTEGER, 2),
    VPINSRD("66 0f 3a 22", RVM, VEX | SIZED | IMM8 | FROM_INTEGER),
    VINSERTPS("66 0f 3a 21", RVM, VEX | IMM8, 0),
    VPBROADCASTB("66 0f 38 78", RM, VEX, 1),
    VPBROADCASTW("66 0f 38 79", RM, VEX, 2),
    VPBROADCASTD("66 0f 38 58", RM, VEX, 4),
    VPBROADCASTQ("66 0f 38 59", RM, VEX, 8),
    VPMOVSXBW("66 0f 38 20", RM, VEX, 8),
    VPMOVSXWD("66 0f 38 23", RM, VEX, 8),
    VPMOVSXDQ("66 0f 38 25", RM, VEX, 8),
    VPMOVZXBW("66 0f 38 30", RM, VEX, 8),
    VPMOVZXWD("66 0f 38 33", RM, VEX, 8),
    VPMOVZXDQ("66 0f 38 35", RM, VEX, 8),
    VPSHUFB("66 0f 38 00", RVM, VEX, 16),
    VPSHUFD("66 0f 70", RM, VEX | IMM8, 16),
    VSHUFPS("0f c6", RVM, VEX | IMM8, 16),
    VPALIGNR("66 0f 3a 0f", RVM, VEX | IMM8, 16),
    VPBLENDW("66 0f 3a 0e", RVM, VEX | IMM8, 16),
    VBLENDVPS("66 0f 3a 4a", RVMR, VEX, 16),
    VBLENDVPD("66 0f 3a 4b", RVMR, VEX, 16),
    VPBLENDVB("66 0f 3a 4c", RVMR, VEX, 16),
    VPUNPCKLBW("66 0f 60", RVM, VEX, 16),
    VPUNPCKLWD("66 0f 61", RVM, VEX, 16),
    VPUNPCKLDQ("66 0f 62", RVM, VEX, 16),
    VPUNPCKLQDQ("66 0f 6c", RVM, VEX, 16),
    VPUNPCKHBW("66 0f 68", RVM, VEX, 16),
    VPUNPCKHWD("66 0f 69", RVM, VEX, 16),
    VPUNPCKHDQ("66 0f 6a", RVM, VEX, 16),
    VPUNPCKHQDQ("66 0f 6d", RVM, VEX, 16),
    VPACKSSWB("66 0f 63", RVM, VEX, 16),
    VPACKSSDW("66 0f 6b", RVM, VEX, 16),
    VPACKUSWB("66 0f 67", RVM, VEX, 16),
    VPACKUSDW("66 0f 38 2b", RVM, VEX, 16),

    // Floating point.
    VADDSS("f3 0f 58", RVM, VEX | COMMUTES, 4),
    VADDSD("f2 0f 58", RVM, VEX | COMMUTES, 8),
    VADDPS("0f 58", RVM, VEX | COMMUTES, 16),
    VADDPD("66 0f 58", RVM, VEX | COMMUTES, 16),
    VMULSS("f3 0f 59", RVM, VEX | COMMUTES, 4),
    VMULSD("f2 0f 59", RVM, VEX | COMMUTES, 8),
    VMULPS("0f 59", RVM, VEX | COMMUTES, 16),
    VMULPD("66 0f 59", RVM, VEX | COMMUTES, 16),
    VSUBSS("f3 0f 5c", RVM, VEX, 4),
    VSUBSD("f2 0f 5c", RVM, VEX, 8),
    VSUBPS("0f 5c", RVM, VEX, 16),
    VSUBPD("66 0f 5c", RVM, VEX, 16),
    VMINSS("f3 0f 5d", RVM, VEX, 4),
    VMINSD("f2 0f 5d", RVM, VEX, 8),
    VMINPS("0f 5d", RVM, VEX, 16),
    VMINPD("66 0f 5d", RVM, VEX, 16),
    VDIVSS("f3 0f 5e", RVM, VEX, 4),
    VDIVSD("f2 0f 5e", RVM, VEX, 8),
    VDIVPS("0f 5e", RVM, VEX, 16),
    VDIVPD("66 0f 5e", RVM, VEX, 16),
    VMAXSS("f3 0f 5f", RVM, VEX, 4),
    VMAXSD("f2 0f 5f", RVM, VEX, 8),
    VMAXPS("0f 5f", RVM, VEX, 16),
    VMAXPD("66 0f 5f", RVM, VEX, 16),
    VSQRTSS("f3 0f 51", RVM, VEX, 4),
    VSQRTSD("f2 0f 51", RVM, VEX, 8),
    VSQRTPS("0f 51", RM, VEX, 16),
    VSQRTPD("66 0f 51", RM, VEX, 16),
    VCMPSS("f3 0f c2", RVM, VEX | IMM8, 4),
    VCMPSD("f2 0f c2", RVM, VEX | IMM8, 8),
    VCMPPS("0f c2", RVM, VEX | IMM8, 16),
    VCMPPD("66 0f c2", RVM, VEX | IMM8, 16),
    VROUNDSS("66 0f 3a 0a", RVM, VEX | IMM8, 4),
    VROUNDSD("66 0f 3a 0b", RVM, VEX | IMM8, 8),
    VROUNDPS("66 0f 3a 08", RM, VEX | IMM8, 16),
    VROUNDPD("66 0f 3a 09", RM, VEX | IMM8, 16),
    VANDPS("0f 54", RVM, VEX | COMMUTES, 16),
    VORPS("0f 56", RVM, VEX | COMMUTES, 16),
    VXORPS("0f 57", RVM, VEX | COMMUTES, 16),
    VUCOMISS("0f 2e", TEST_RM, VEX | WRITES_FLAGS, 4),
    VUCOMISD("66 0f 2e", TEST_RM, VEX | WRITES_FLAGS, 8),
    VCVTSI2SS("f3 0f 2a", RVM, VEX | SIZED | FROM_INTEGER),
    VCVTSI2SD("f2 0f 2a", RVM, VEX | SIZED | FROM_INTEGER),
    VCVTTSS2SI("f3 0f 2c", RM, VEX | SIZED | TO_INTEGER, 4),
    VCVTTSD2SI("f2 0f 2c", RM, VEX | SIZED | TO_INTEGER, 8),
    VCVTSS2SD("f3 0f 5a", RVM, VEX, 4),
    VCVTSD2SS("f2 0f 5a", RVM, VEX, 8),
    VCVTPS2PD("0f 5a", RM, VEX, 8),
    VCVTPD2PS("66 0f 5a", RM, VEX, 16),
    VCVTDQ2PS("0f 5b", RM, VEX, 16),
    VCVTDQ2PD("f3 0f e6", RM, VEX, 8),
    VCVTTPS2DQ("f3 0f 5b", RM, VEX, 16),
    VCVTTPD2DQ("66 0f e6", RM, VEX, 16),

    // Packed integers.
    VPAND("66 0f db", RVM, VEX | COMMUTES, 16),
    VPANDN("66 0f df", RVM, VEX, 16),
    VPOR("66 0f eb", RVM, VEX | COMMUTES, 16),
    VPXOR("66 0f ef", RVM, VEX | COMMUTES, 16),
    VPADDB("66 0f fc", RVM, VEX | COMMUTES, 16),
    VPADDW("66 0f fd", RVM, VEX | COMMUTES, 16),
    VPADDD("66 0f fe", RVM, VEX | COMMUTES, 16),
    VPADDQ("66 0f d4", RVM, VEX | COMMUTES, 16),
    VPADDSB("66 0f ec", RVM, VEX | COMMUTES, 16),
    VPADDSW("66 0f ed", RVM, VEX | COMMUTES, 16),
    VPADDUSB("66 0f dc", RVM, VEX | COMMUTES, 16),
    VPADDUSW("66 0f dd", RVM, VEX | COMMUTES, 16),
    VPSUBB("66 0f f8", RVM, VEX, 16),
    VPSUBW("66 0f f9", RVM, VEX, 16),
    VPSUBD("66 0f fa", RVM, VEX, 16),
    VPSUBQ("66 0f fb", RVM, VEX, 16),
    VPSUBSB("66 0f e8", RVM, VEX, 16),
    VPSUBSW("66 0f e9", RVM, VEX, 16),
    VPSUBUSB("66 0f d8", RVM, VEX, 16),
    VPSUBUSW("66 0f d9", RVM, VEX, 16),
    VPAVGB("66 0f e0", RVM, VEX | COMMUTES, 16),
    VPAVGW("66 0f e3", RVM, VEX | COMMUTES, 16),
    VPMULLW("66 0f d5", RVM, VEX | COMMUTES, 16),
    VPMULHW("66 0f e5", RVM, VEX | COMMUTES, 16),
    VPMULHUW("66 0f e4", RVM, VEX | COMMUTES, 16),
    VPMULUDQ("66 0f f4", RVM, VEX | COMMUTES, 16),
    VPMADDWD("66 0f f5", RVM, VEX | COMMUTES, 16),
    VPMINUB("66 0f da", RVM, VEX | COMMUTES, 16),
    VPMAXUB("66 0f de", RVM, VEX | COMMUTES, 16),
    VPMINSW("66 0f ea", RVM, VEX | COMMUTES, 16),
    VPMAXSW("66 0f ee", RVM, VEX | COMMUTES, 16),
    VPCMPEQB("66 0f 74", RVM, VEX | COMMUTES, 16),
    VPCMPEQW("66 0f 75", RVM, VEX | COMMUTES, 16),
    VPCMPEQD("66 0f 76", RVM, VEX | COMMUTES, 16),
    VPCMPGTB("66 0f 64", RVM, VEX, 16),
    VPCMPGTW("66 0f 65", RVM, VEX, 16),
    VPCMPGTD("66 0f 66", RVM, VEX, 16),
    VPCMPEQQ("66 0f 38 29", RVM, VEX | COMMUTES, 16),
    VPCMPGTQ("66 0f 38 37", RVM, VEX, 16),
    VPMULLD("66 0f 38 40", RVM, VEX | COMMUTES, 16),
    VPMULDQ("66 0f 38 28", RVM, VEX | COMMUTES, 16),
    VPMULHRSW("66 0f 38 0b", RVM, VEX | COMMUTES, 16),
    VPMADDUBSW("66 0f 38 04", RVM, VEX, 16),
    VPMINSB("66 0f 38 38", RVM, VEX | COMMUTES, 16),
    VPMINSD("66 0f 38 39", RVM, VEX | COMMUTES, 16),
    VPMINUW("66 0f 38 3a", RVM, VEX | COMMUTES, 16),
    VPMINUD("66 0f 38 3b", RVM, VEX | COMMUTES, 16),
    VPMAXSB("66 0f 38 3c", RVM, VEX | COMMUTES, 16),
    VPMAXSD("66 0f 38 3d", RVM, VEX | COMMUTES, 16),
    VPMAXUW("66 0f 38 3e", RVM, VEX | COMMUTES, 16),
    VPMAXUD("66 0f 38 3f", RVM, VEX | COMMUTES, 16),
    VPABSB("66 0f 38 1c", RM, VEX, 16),
    VPABSW("66 0f 38 1d", RM, VEX, 16),
    VPABSD("66 0f 38 1e", RM, VEX, 16),
    VPSLLW("66 0f f1", RVM, VEX, 16),
    VPSLLW_IMMEDIATE("66 0f 71 /6", VM, VEX | IMM8, 0),
    VPSLLD("66 0f f2", RVM, VEX, 16),
    VPSLLD_IMMEDIATE("66 0f 72 /6", VM, VEX | IMM8, 0),
    VPSLLQ("66 0f f3", RVM, VEX, 16),
    VPSLLQ_IMMEDIATE("66 0f 73 /6", VM, VEX | IMM8, 0),
    VPSRLW("66 0f d1", RVM, VEX, 16),
    VPSRLW_IMMEDIATE("66 0f 71 /2", VM, VEX | IMM8, 0),
    VPSRLD("66 0f d2", RVM, VEX, 16),
    VPSRLD_IMMEDIATE("66 0f 72 /2", VM, VEX | IMM8, 0),
    VPSRLQ("66 0f d3", RVM, VEX, 16),
    VPSRLQ_IMMEDIATE("66 0f 73 /2", VM, VEX | IMM8, 0),
    VPSRAW("66 0f e1", RVM, VEX, 16),
    VPSRAW_IMMEDIATE("66 0f 71 /4", VM, VEX | IMM8, 0),
    VPSRAD("66 0f e2", RVM, VEX, 16),
    VPSRAD_IMMEDIATE("66 0f 72 /4", VM, VEX | IMM8, 0),
    VPTEST("66 0f 38 17", TEST_RM, VEX | WRITES_FLAGS, 16);

    private static final Instruction[] ALL = values();
    private static final int OPERAND_SIZE = -1;

    private final String encoding;
    private final Form form;
    private final int traits;
    private final int memoryBytes;

    Instruction(Form form, int traits) {
        this("", form, traits, 0);
    }

    Instruction(String encoding, Form form, int traits) {
        this(encoding, form, traits, OPERAND_SIZE);
    }

    Instruction(String encoding, Form form, int traits, int memoryBytes) {
        this.encoding = encoding;
        this.form = form;
        this.traits = traits;
        this.memoryBytes = memoryBytes;
    }

    public static Instruction ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    public String encoding() {
        return encoding;
    }

    public Form form() {
        return form;
    }

    public boolean has(int anyOfTraits) {
        return (traits & anyOfTraits) != 0;
    }

    /** Whether a register in this slot is a vector register. */
    public boolean takesVector(int slot) {
        boolean isInteger = slot == MachineFunction.RESULT ? has(TO_INTEGER) : slot == form.rm() && has(FROM_INTEGER);
        return name().charAt(0) == 'V' && !isInteger;
    }

    /** The bytes that a memory operand covers at this operand size, or 0 if none is ever accessed. */
    public int memoryBytes(int size) {
        return memoryBytes == OPERAND_SIZE ? size : memoryBytes;
    }

    /** The registers that the instruction reads without naming them. */
    public int implicitReads() {
        return this == SWITCH
                ? Registers.bit(Registers.R10)
                : maskIf(READS_RAX, Registers.RAX)
                        | maskIf(READS_RCX, Registers.RCX)
                        | maskIf(READS_RDX, Registers.RDX);
    }

    /** The registers that the instruction writes without naming them. */
    public int clobbers() {
        if (has(CALLS)) {
            return Registers.CALLER_SAVED;
        }
        return this == SWITCH
                ? Registers.bit(Registers.R10) | Registers.bit(Registers.R11)
                : maskIf(WRITES_RAX, Registers.RAX) | maskIf(WRITES_RDX, Registers.RDX);
    }

    private int maskIf(int trait, int register) {
        return has(trait) ? Registers.bit(register) : 0;
    }
}
