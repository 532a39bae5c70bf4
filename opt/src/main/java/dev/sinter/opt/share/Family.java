package dev.sinter.opt.share;

import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Functions of one shape that are to become one, and what that saves.
 *
 * <p>A <i>column</i> is the members' instructions at one position. A column of differing constants becomes a parameter.
 * One of differing calls or offsets becomes a call of a <i>selector</i>, which runs the instruction of the member whose
 * number it is passed. Equal columns share their parameter or selector.
 */
final class Family {
    /** A member's number must fit in one byte. */
    private static final int MAX_MEMBERS = 64;

    private static final int MAX_PARAMETERS = 16;
    private static final int ENGINE_PARAMETERS = 1000;

    /** The members' instructions are the same. */
    static final int UNIFORM = -1;

    /** A selector's test of the number, {@code local.get, i32.const, i32.eq, if}, with its {@code return, end}. */
    private static final int CASE_SIZE = 9;

    final List<Decoded> members;

    /** For each position, the first position with an equal column, or {@link #UNIFORM}. */
    final int[] columns;

    /** The first positions of the distinct columns of constants, and of the others. */
    final IntArrayList parameters = new IntArrayList();

    final IntArrayList selectors = new IntArrayList();

    Family(Decoded founder) {
        members = List.of(founder);
        columns = new int[founder.instructions().size()];
        Arrays.fill(columns, UNIFORM);
    }

    /** A family with one more member. */
    Family(Family smaller, Decoded newcomer) {
        members = new ArrayList<>(smaller.members);
        members.add(newcomer);
        columns = new int[smaller.columns.length];
        Long2IntOpenHashMap firsts = new Long2IntOpenHashMap();
        for (int position = 0; position < columns.length; position++) {
            int founders = instruction(0, position).id();
            int newcomers = newcomer.instructions().get(position).id();
            int before = smaller.columns[position];
            if (before == UNIFORM && founders == newcomers) {
                columns[position] = UNIFORM;
                continue;
            }
            long column = (long) (before == UNIFORM ? ~founders : before) << Integer.SIZE | newcomers;
            columns[position] = firsts.getOrDefault(column, position);
            if (columns[position] == position) {
                firsts.put(column, position);
                (instruction(0, position).isConstant() ? parameters : selectors).add(position);
            }
        }
    }

    Instruction instruction(int member, int position) {
        return members.get(member).instructions().get(position);
    }

    /** Whether engines would accept the function with more parameters. */
    static boolean hasRoom(Decoded function, FunctionType signature) {
        return signature.parameters().length + MAX_PARAMETERS <= ENGINE_PARAMETERS
                && function.locals().length + MAX_PARAMETERS <= InputLimits.LOCALS;
    }

    /** Whether engines would accept a selector for an instruction, which takes its operands and one more. */
    static boolean hasRoomForSelector(FunctionType effect) {
        return effect.parameters().length < ENGINE_PARAMETERS;
    }

    boolean isWithinLimits() {
        return members.size() <= MAX_MEMBERS && parameters.size() < MAX_PARAMETERS;
    }

    /** The members' type, with a parameter for each column of constants and then, if need be, for the number. */
    FunctionType signature(FunctionType original) {
        FunctionType signature = original;
        for (int position : parameters.toIntArray()) {
            signature = signature.withParameter(instruction(0, position).valueType());
        }
        return selectors.isEmpty() ? signature : signature.withParameter(ValueType.I32);
    }

    FunctionType selectorSignature(int position) {
        return Objects.requireNonNull(instruction(0, position).effect()).withParameter(ValueType.I32);
    }

    /** The bytes that push a member's further arguments. */
    int argumentSize(int member) {
        int size = selectors.isEmpty() ? 0 : 2;
        for (int i = 0; i < parameters.size(); i++) {
            size += instruction(member, parameters.getInt(i)).size();
        }
        return size;
    }

    /** The bytes of the merged function and its selectors. */
    int sharedSize(FunctionType original, Prices prices) {
        int body = members.getFirst().size();
        for (int position = 0; position < columns.length; position++) {
            Instruction instruction = instruction(0, position);
            if (columns[position] != UNIFORM) {
                body += ByteSizes.LOCAL_ACCESS
                        + (instruction.isConstant() ? 0 : prices.ofCalls(1))
                        - instruction.size();
            }
        }
        int size = prices.ofFunction(signature(original), body);
        for (int position : selectors.toIntArray()) {
            FunctionType signature = selectorSignature(position);
            int selector = 2 - CASE_SIZE;
            for (int member = 0; member < members.size(); member++) {
                int operands = ByteSizes.LOCAL_ACCESS * (signature.parameters().length - 1);
                selector += CASE_SIZE + operands + instruction(member, position).size();
            }
            size += prices.ofFunction(signature, selector);
        }
        return size;
    }
}
