package dev.sinter.prover.meaning;

import dev.sinter.ir.eval.Vector;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Split;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The operations on vectors, in terms of those on their lanes. An instance holds one operation's arguments. */
final class Vectors {
    private final Mnemonic mnemonic;
    private final List<Bits> arguments;
    private final int width;
    private final int count;

    private Vectors(Mnemonic mnemonic, List<Bits> arguments) {
        this.mnemonic = mnemonic;
        this.arguments = arguments;
        this.width = mnemonic.width();
        this.count = Vector.BITS / width;
    }

    static Bits result(Mnemonic mnemonic, List<Bits> arguments, Bits wish) {
        return new Vectors(mnemonic, arguments).result(wish);
    }

    private Bits result(Bits wish) {
        Bits a = arguments.getFirst();
        Bits last = arguments.getLast();
        int first = mnemonic.has("high") ? count : 0;
        return switch (mnemonic.verb()) {
            case "splat" -> each(_ -> a.slice(0, width));
            case "extract" -> pick(last, laneNumber()).resize(Math.max(width, Integer.SIZE), mnemonic.isSigned());
            case "replace" -> each(i -> laneNumber().is(i).choose(last.slice(0, width), lane(1, i)));
            case "swizzle" -> each(i -> pick(a, lane(1, i)));
            case "bitselect" -> a.and(last).or(arguments.get(1).and(last.not()));
            case "any" -> a.is(0).not().toBits(Integer.SIZE);
            case "all" -> each(i -> lane(0, i).is(0).toBits(1)).is(0).toBits(Integer.SIZE);
            case "bitmask" -> each(i -> lane(0, i).slice(width - 1, 1)).resize(Integer.SIZE, false);
            case "narrow" -> each(i -> Integers.saturate(lane(2 * i / count, i % (count / 2)), mnemonic.isSigned()));
            case "extend" -> each(i -> widened(0, first + i));
            case "extmul" -> each(i -> product(first + i));
            case "extadd" -> each(i -> widened(0, 2 * i).add(widened(0, 2 * i + 1)));
            case "dot" -> each(i -> product(2 * i).add(product(2 * i + 1)));
            case "shl", "shr" -> each(i -> Integers.result(mnemonic, lane(0, i), last));
            case "eq", "ne", "lt", "gt", "le", "ge" ->
                each(i -> onLanes(i, wish).slice(0, 1).resize(width, true));
            default -> each(i -> i < Vector.BITS / mnemonic.sourceWidth() ? onLanes(i, wish) : zero());
        };
    }

    private Bits onLanes(int index, Bits wish) {
        return Operations.scalar(
                mnemonic, lane(0, index), lane(arguments.size() - 1, index), wish.slice(index * width, width));
    }

    private Bits laneNumber() {
        Bits number = arguments.getFirst().slice(0, Integer.numberOfTrailingZeros(count));
        number.formula().suggest(Split.Kind.VALUE, number);
        return number;
    }

    /** The lane with a number, or zero if there is none. */
    private Bits pick(Bits vector, Bits number) {
        Bits picked = zero();
        for (int i = 0; i < count; i++) {
            picked = number.is(i).choose(vector.slice(i * width, width), picked);
        }
        return picked;
    }

    private Bits lane(int argument, int index) {
        return arguments.get(argument).slice(index * mnemonic.sourceWidth(), mnemonic.sourceWidth());
    }

    private Bits widened(int argument, int index) {
        return lane(argument, index).resize(width, mnemonic.isSigned());
    }

    private Bits product(int index) {
        return widened(0, index).multiply(widened(1, index));
    }

    private Bits zero() {
        return arguments.getFirst().formula().literal(0, width);
    }

    private Bits each(IntFunction<Bits> lane) {
        return Bits.join(IntStream.range(0, count).mapToObj(lane).toList());
    }
}
