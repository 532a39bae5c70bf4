package dev.sinter.wasm.type;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Parameters and results, each a {@link ValueType}. Nothing writes to the arrays. */
public record FunctionType(int[] parameters, int[] results) implements CompositeType {
    public static final FunctionType NOTHING = new FunctionType(new int[0], new int[0]);

    /** This type with one more parameter, at the end. */
    public FunctionType withParameter(int type) {
        int[] longer = Arrays.copyOf(parameters, parameters.length + 1);
        longer[parameters.length] = type;
        return new FunctionType(longer, results);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionType that
                && Arrays.equals(parameters, that.parameters)
                && Arrays.equals(results, that.results);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(parameters) + Arrays.hashCode(results);
    }

    @Override
    public String toString() {
        return list(parameters) + " -> " + (results.length == 1 ? ValueType.text(results[0]) : list(results));
    }

    private static String list(int[] types) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int type : types) {
            text.add(ValueType.text(type));
        }
        return text.toString();
    }
}
