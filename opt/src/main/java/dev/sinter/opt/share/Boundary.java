package dev.sinter.opt.share;

import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * The values that enter and leave some stretches of a repeat. A variable or a constant is known by the offset at which
 * it first appears.
 *
 * <p>In come the operands from the stack, the variables that need an earlier value, and the constants that differ. Out
 * go the variables that some stretch leaves in a live local: one as the function's result, if neither the stack nor a
 * branch needs that, and the rest through {@link Carriers}.
 */
final class Boundary {
    private static final int NONE = Listing.NONE;

    final Repeat repeat;

    /** The variables and constants that are passed, after the operands. */
    final IntArrayList arguments = new IntArrayList();

    /** The other variables. */
    final IntArrayList temporaries = new IntArrayList();

    /** The variables that leave through globals. */
    final IntArrayList carried = new IntArrayList();

    private final Listing listing;
    private final LocalFlow flow;
    private final int model;
    private final int[] variables;
    private final IntArrayList writes = new IntArrayList();
    private int returned = NONE;

    Boundary(Repeat repeat, IntArrayList starts, LocalFlow flow) {
        this.repeat = repeat;
        this.flow = flow;
        listing = flow.listing;
        model = starts.getInt(0);
        variables = new int[repeat.length()];
        for (int offset = 0; offset < variables.length; offset++) {
            Instruction instruction = listing.at[model + offset];
            boolean continues = instruction.namesLocal() && flow.anchor(model + offset) >= model;
            variables[offset] = continues ? variables[flow.previous(model + offset) - model] : offset;
            if (instruction.writesLocal()) {
                writes.add(offset);
            }
            if (instruction.isConstant() && differs(offset, starts)) {
                arguments.add(offset);
            } else if (instruction.namesLocal() && !continues) {
                (needsEarlierValue(offset, starts) ? arguments : temporaries).add(offset);
            }
        }
        if (!writes.isEmpty()) {
            findOutputs(starts);
        }
    }

    private boolean differs(int offset, IntArrayList starts) {
        for (int i = 1; i < starts.size(); i++) {
            if (listing.at[starts.getInt(i) + offset].id() != listing.at[model + offset].id()) {
                return true;
            }
        }
        return false;
    }

    private boolean needsEarlierValue(int offset, IntArrayList starts) {
        for (int i = 0; i < starts.size(); i++) {
            if (flow.needsEarlierValue(starts.getInt(i) + offset, starts.getInt(i))) {
                return true;
            }
        }
        return false;
    }

    /** A result saves a {@code global.get} where it is wanted, and costs a {@code drop} elsewhere. */
    private void findOutputs(IntArrayList starts) {
        int[] votes = new int[variables.length];
        for (int i = 0; i < starts.size(); i++) {
            for (int variable : outputs(starts.getInt(i))) {
                if (votes[variable]++ == 0) {
                    carried.add(variable);
                }
                returned = returned == NONE || votes[variable] > votes[returned] ? variable : returned;
            }
        }
        boolean isResultFree = !repeat.hasExit() && repeat.effect().resultCount() == 0;
        if (isResultFree && returned != NONE && 3 * votes[returned] >= starts.size()) {
            carried.rem(returned);
        } else {
            returned = NONE;
        }
    }

    /** The variables that one stretch must leave in their locals. A local keeps the last variable that it held. */
    int[] outputs(int start) {
        long live = writes.isEmpty() ? 0 : flow.liveAfter(start, repeat.length(), repeat.exit());
        int[] outputs = IntArrays.EMPTY_ARRAY;
        for (int i = writes.size() - 1; i >= 0; i--) {
            long local = flow.local(start + writes.getInt(i));
            if ((live & local) != 0) {
                outputs = Arrays.copyOf(outputs, outputs.length + 1);
                outputs[outputs.length - 1] = variables[writes.getInt(i)];
                live &= ~local;
            }
        }
        return outputs;
    }

    /** The variable that the function returns, or {@link Listing#NONE}. */
    int returned() {
        return returned;
    }

    /** The variable that an instruction accesses; for any other instruction, its own offset. */
    int variable(int offset) {
        return variables[offset];
    }

    /** The start of the stretch whose instructions stand for all. */
    int model() {
        return model;
    }

    int typeOf(int variable) {
        return listing.at[model + variable].valueType();
    }

    int[] typesOf(IntArrayList members) {
        int[] types = new int[members.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = typeOf(members.getInt(i));
        }
        return types;
    }

    FunctionType signature() {
        IntArrayList parameters = new IntArrayList(repeat.effect().operands());
        parameters.addElements(parameters.size(), typesOf(arguments));
        int[] results = repeat.effect().results();
        if (repeat.hasExit() || returned != NONE) {
            results = new int[] {repeat.hasExit() ? ValueType.I32 : typeOf(returned)};
        }
        return new FunctionType(parameters.toIntArray(), results);
    }
}
