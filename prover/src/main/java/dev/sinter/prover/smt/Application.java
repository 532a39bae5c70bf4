package dev.sinter.prover.smt;

import java.util.List;
import java.util.stream.Collectors;

/**
 * One of SMT-LIB's functions applied to {@link Bits}, {@link Condition}s or the names of other terms.
 *
 * @param width that of the result, or 0 if it is no bit vector
 */
public record Application(String sort, int width, String function, List<Object> arguments) {
    Bits bits(int index) {
        return (Bits) arguments.get(index);
    }

    @Override
    public String toString() {
        return arguments.stream().map(String::valueOf).collect(Collectors.joining(" ", "(" + function + " ", ")"));
    }
}
