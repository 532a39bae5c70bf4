package dev.sinter.opt.share;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * A function that replaces stretches: its body, the code around each call, and the sizes of both. The body runs the
 * same instructions in the same order, so every trap stays where it was. If a stretch can branch out, the function
 * returns whether its caller is to do so.
 */
final class Outline {
    /** An instruction with a local, a global, a label or a block's type. */
    private static final int SHORT = 2;

    private static final int NONE = Listing.NONE;

    private final Boundary boundary;
    private final Repeat repeat;
    private final Listing listing;

    Outline(Boundary boundary, Listing listing) {
        this.boundary = boundary;
        this.repeat = boundary.repeat;
        this.listing = listing;
    }

    /** The size of {@link #body}. */
    int bodySize() {
        int model = boundary.model();
        int size = 2
                + listing.bytes(model, model + repeat.length())
                + SHORT * repeat.effect().operandCount();
        for (int i = 0; i < boundary.arguments.size(); i++) {
            size += SHORT - listing.at[model + boundary.arguments.getInt(i)].size();
        }
        int groups = 0;
        for (int type : boundary.typesOf(boundary.temporaries)) {
            groups |= 1 << (ValueType.I32 - type);
        }
        size += SHORT
                * (Integer.bitCount(groups) + 2 * boundary.carried.size() + (boundary.returned() == NONE ? 0 : 1));
        return !repeat.hasExit() ? size : size + (boundary.carried.isEmpty() ? 4 : 6) * SHORT;
    }

    /** The function's code, given a global for each variable that is carried. */
    Code body(int[] globals) {
        int[] parameters = boundary.signature().parameters();
        int[] locals = new int[repeat.length()];
        Splicer out = Splicer.withLocals(numberLocals(parameters, locals), parameters.length);
        if (repeat.hasExit()) {
            writeWithExit(locals, out);
        } else {
            writeStretch(locals, out);
        }
        for (int i = 0; i < globals.length; i++) {
            out.write(Opcode.LOCAL_GET, locals[boundary.carried.getInt(i)]);
            out.refer(Opcode.GLOBAL_SET, globals[i]);
        }
        if (boundary.returned() != NONE) {
            out.write(Opcode.LOCAL_GET, locals[boundary.returned()]);
        }
        out.write(Opcode.END);
        return out.finish();
    }

    /** Gives a local to each variable and each constant that is passed, and returns the types of all locals. */
    private int[] numberLocals(int[] parameters, int[] locals) {
        Arrays.fill(locals, NONE);
        for (int i = 0; i < boundary.arguments.size(); i++) {
            locals[boundary.arguments.getInt(i)] = repeat.effect().operandCount() + i;
        }
        IntArrayList types = new IntArrayList(parameters);
        for (int type = ValueType.I32; type >= ValueType.V128; type--) {
            for (int variable : boundary.temporaries.toIntArray()) {
                if (boundary.typeOf(variable) == type) {
                    locals[variable] = types.size();
                    types.add(type);
                }
            }
        }
        return types.toIntArray();
    }

    /** Leaves 1 if the stretch branches out, and 0 if it does not. */
    private void writeWithExit(int[] locals, Splicer out) {
        boolean hasSequel = !boundary.carried.isEmpty();
        if (hasSequel) {
            out.write(Opcode.BLOCK, ValueType.I32);
        }
        out.write(Opcode.BLOCK, ValueType.VOID);
        writeStretch(locals, out);
        out.write(Opcode.I32_CONST, 0);
        if (hasSequel) {
            out.write(Opcode.BR, 1);
        } else {
            out.write(Opcode.RETURN);
        }
        out.write(Opcode.END);
        out.write(Opcode.I32_CONST, 1);
        if (hasSequel) {
            out.write(Opcode.END);
        }
    }

    private void writeStretch(int[] locals, Splicer out) {
        out.passParameters(repeat.effect().operandCount());
        int model = boundary.model();
        for (int offset = 0; offset < repeat.length(); offset++) {
            Instruction instruction = listing.at[model + offset];
            Opcode opcode = instruction.opcode();
            int local = locals[boundary.variable(offset)];
            if (local != NONE) {
                out.write(instruction.namesLocal() ? opcode : Opcode.LOCAL_GET, local);
            } else if (opcode.immediate() == Immediate.LABEL && listing.partner(model + offset) < model) {
                out.write(opcode, instruction.index() - exitLabel(model));
            } else {
                out.copy(instruction);
            }
        }
    }

    /** The outer label, as seen from just outside the stretch. */
    private int exitLabel(int start) {
        return listing.at[start + repeat.exit()].index() - repeat.exitNesting();
    }

    /** The size of what {@link #writeCall} writes, less the call itself. */
    int sizeAroundCall(int start) {
        int size = repeat.hasExit() ? listing.at[start + repeat.exit()].size() : boundary.returned() == NONE ? 0 : 1;
        for (int i = 0; i < boundary.arguments.size(); i++) {
            size += listing.at[start + boundary.arguments.getInt(i)].size();
        }
        for (int variable : boundary.outputs(start)) {
            size += listing.at[start + variable].size() + (variable == boundary.returned() ? -1 : SHORT);
        }
        return size;
    }

    /** Writes what replaces the stretch at {@code start}. */
    void writeCall(int start, int function, int[] globals, Splicer out) {
        for (int i = 0; i < boundary.arguments.size(); i++) {
            Instruction instruction = listing.at[start + boundary.arguments.getInt(i)];
            if (instruction.writesLocal()) {
                out.write(Opcode.LOCAL_GET, instruction.index());
            } else {
                out.copy(instruction);
            }
        }
        out.refer(Opcode.CALL, function);
        boolean dropsResult = boundary.returned() != NONE;
        for (int variable : boundary.outputs(start)) {
            if (variable == boundary.returned()) {
                dropsResult = false;
            } else {
                out.refer(Opcode.GLOBAL_GET, globals[boundary.carried.indexOf(variable)]);
            }
            out.write(Opcode.LOCAL_SET, listing.at[start + variable].index());
        }
        if (dropsResult) {
            out.write(Opcode.DROP);
        } else if (repeat.hasExit()) {
            out.write(Opcode.BR_IF, exitLabel(start));
        }
    }
}
