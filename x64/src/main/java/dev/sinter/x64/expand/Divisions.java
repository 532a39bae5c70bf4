package dev.sinter.x64.expand;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.facts.FactTable;
import dev.sinter.opt.facts.Facts;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Keeps from integer divisions the operands on which the processor's instruction would fault. */
final class Divisions {
    private static final int BY_ZERO = 1;
    private static final int OVERFLOW = 2;

    private Divisions() {}

    /** Whether {@link #check} takes the operation. */
    static boolean includes(Opcode opcode) {
        return switch (opcode) {
            case I32_DIV_S, I32_DIV_U, I32_REM_S, I32_REM_U, I64_DIV_S, I64_DIV_U, I64_REM_S, I64_REM_U -> true;
            default -> false;
        };
    }

    /** Writes the checks that the facts leave necessary. It asks all its questions before it changes the body. */
    static void check(Builder out, IntArrayList divisions, Facts facts) {
        int[] dangers = new int[divisions.size()];
        for (int i = 0; i < dangers.length; i++) {
            dangers[i] = dangers(out.body(), divisions.getInt(i), facts);
        }
        for (int i = 0; i < dangers.length; i++) {
            check(out, divisions.getInt(i), dangers[i]);
        }
    }

    private static int dangers(Body body, int division, Facts facts) {
        FactTable table = facts.table();
        int divisor = facts.rowIn(body.operand(division, 1), body.block(division));
        int dangers = table.umin(divisor) == 0 ? BY_ZERO : 0;
        if (isSigned(body.opcode(division)) && table.umax(divisor) == -1) {
            int dividend = facts.rowIn(body.operand(division, 0), body.block(division));
            long least = least(body.type(division));
            if (Long.compareUnsigned(table.umin(dividend), least) <= 0
                    && Long.compareUnsigned(least, table.umax(dividend)) <= 0) {
                dangers |= OVERFLOW;
            }
        }
        return dangers;
    }

    private static void check(Builder out, int division, int dangers) {
        Body body = out.body();
        int type = body.type(division);
        int divisor = body.operand(division, 1);
        out.moveBefore(division);
        if ((dangers & BY_ZERO) != 0) {
            out.trapIf(out.compute(Opcode.I32_EQZ, Opcode.I64_EQZ, divisor), Trap.Kind.DIVISION_BY_ZERO);
        }
        if ((dangers & OVERFLOW) == 0) {
            return;
        }
        if (isSignedRemainder(body.opcode(division))) {
            // Every remainder by -1 is 0, as it is by 1.
            int isMinusOne = out.compute(Opcode.I32_EQ, Opcode.I64_EQ, divisor, out.constant(type, -1));
            body.setOperand(division, 1, out.select(isMinusOne, out.constant(type, 1), divisor));
            return;
        }
        // One branch serves both operands: each term is 0 only for its part of the fatal pair.
        int first =
                out.compute(Opcode.I32_ADD, Opcode.I64_ADD, body.operand(division, 0), out.constant(type, least(type)));
        int second = out.compute(Opcode.I32_ADD, Opcode.I64_ADD, divisor, out.constant(type, 1));
        int either = out.compute(Opcode.I32_OR, Opcode.I64_OR, first, second);
        out.trapIf(out.compute(Opcode.I32_EQZ, Opcode.I64_EQZ, either), Trap.Kind.INTEGER_OVERFLOW);
    }

    private static long least(int type) {
        return type == ValueType.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    private static boolean isSigned(Opcode opcode) {
        return opcode == Opcode.I32_DIV_S || opcode == Opcode.I64_DIV_S || isSignedRemainder(opcode);
    }

    private static boolean isSignedRemainder(Opcode opcode) {
        return opcode == Opcode.I32_REM_S || opcode == Opcode.I64_REM_S;
    }
}
