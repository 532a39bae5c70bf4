package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.opt.facts.Facts;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes integers as a constant plus a sum of other values with constant factors. Wrapping arithmetic is a ring, so two
 * values with the same sum lie a constant apart however each was computed.
 */
final class LinearForms {
    /** How many operations are seen through for one value. */
    private static final int MAX_OPERATIONS = 10;

    /** A value with its factor. A data symbol is the complement of its index. */
    record Term(int value, long factor) {}

    /** The terms are in order, and {@code operations} is how many instructions would go with the value. */
    record Form(List<Term> terms, long constant, int operations) {}

    private final Body body;
    private final Facts facts;
    private final int[] uses;

    // The form at hand.
    private List<Term> terms = List.of();
    private long constant;
    private int fuel;
    private int operations;

    LinearForms(Body body, int[] uses) {
        this.body = body;
        this.uses = uses;
        facts = Facts.of(body);
    }

    /** The form of an access's first operand plus any symbol in its offset. */
    Form ofAddress(int access) {
        terms = new ArrayList<>(2);
        constant = 0;
        fuel = MAX_OPERATIONS;
        operations = 0;
        add(body.operand(access, 0), 1, true);
        if (Immediates.symbol(body.extra(access)) != Immediates.NO_SYMBOL) {
            addTerm(~Immediates.symbol(body.extra(access)), 1);
        }
        return new Form(
                terms, body.type(body.operand(access, 0)) == ValueType.I32 ? (int) constant : constant, operations);
    }

    private void add(int value, long factor, boolean goes) {
        if (Constants.isInteger(body, value)) {
            constant += factor * body.immediate(value);
        } else if (body.opcode(value) == Opcode.DATA_ADDRESS
                && Immediates.base(body.extra(value)) == RelocationType.Base.ZERO) {
            constant += factor * body.immediate(value);
            addTerm(~Immediates.symbol(body.extra(value)), factor);
        } else if (fuel > 0 && isLinear(value)) {
            fuel--;
            operations += goes ? 1 : 0;
            addOperands(value, factor, goes);
        } else {
            addTerm(value, factor);
        }
    }

    private boolean isLinear(int value) {
        return switch (body.opcode(value)) {
            case I32_ADD, I64_ADD, I32_SUB, I64_SUB -> true;
            case I32_MUL, I64_MUL, I32_SHL, I64_SHL -> Constants.isInteger(body, body.operand(value, 1));
            case I32_OR, I64_OR -> Constants.isInteger(body, body.operand(value, 1)) && isDisjoint(value);
            default -> false;
        };
    }

    private boolean isDisjoint(int or) {
        long bits = body.immediate(body.operand(or, 1));
        return (facts.table().zeros(facts.row(body.operand(or, 0))) & bits) == bits;
    }

    private void addOperands(int value, long factor, boolean goes) {
        int left = body.operand(value, 0);
        int right = body.operand(value, 1);
        long scale = switch (body.opcode(value)) {
            case I32_MUL, I64_MUL -> body.immediate(right);
            case I32_SHL -> 1 << body.immediate(right);
            case I64_SHL -> 1L << body.immediate(right);
            default -> {
                add(right, Addresses.isDifference(body, value) ? -factor : factor, goes && hasOneUse(right));
                yield 1;
            }
        };
        add(left, factor * scale, goes && hasOneUse(left));
    }

    private boolean hasOneUse(int value) {
        return value < uses.length && uses[value] == 1;
    }

    private void addTerm(int value, long factor) {
        int position = 0;
        while (position < terms.size() && terms.get(position).value < value) {
            position++;
        }
        if (position < terms.size() && terms.get(position).value == value) {
            terms.set(position, new Term(value, terms.get(position).factor + factor));
        } else {
            terms.add(position, new Term(value, factor));
        }
    }
}
