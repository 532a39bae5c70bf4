package dev.sinter.plugin;

import dev.sinter.wasm.type.FunctionType;
import java.util.List;

/** The types that a function takes and gives. */
public record Signature(List<Type> parameters, List<Type> results) {
    /** Copies the lists. */
    public Signature {
        parameters = List.copyOf(parameters);
        results = List.copyOf(results);
    }

    /** A signature with no result. */
    public static Signature of(Type... parameters) {
        return new Signature(List.of(parameters), List.of());
    }

    /** The same parameters with one result. */
    public Signature returning(Type result) {
        return new Signature(parameters, List.of(result));
    }

    static Signature of(FunctionType type) {
        return new Signature(types(type.parameters()), types(type.results()));
    }

    private static List<Type> types(int[] codes) {
        return Snapshot.of(codes.length, i -> Type.of(codes[i]));
    }

    FunctionType type() {
        return new FunctionType(
                parameters.stream().mapToInt(Type::code).toArray(),
                results.stream().mapToInt(Type::code).toArray());
    }
}
