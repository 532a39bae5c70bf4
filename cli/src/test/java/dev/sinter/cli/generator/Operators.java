package dev.sinter.cli.generator;

import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The operations of the opcode table, sorted by what the generator asks for. */
final class Operators {

    private static final Set<Immediate> ON_VALUES = Set.of(Immediate.NONE, Immediate.LANE);
    private static final Set<Immediate> ON_MEMORY = Set.of(Immediate.ACCESS, Immediate.LANE_ACCESS);
    private static final List<Opcode> TYPED = Arrays.stream(Opcode.values())
            .filter(opcode -> opcode.isEncodable() && opcode.signature() != null)
            .filter(opcode -> opcode.feature() != Feature.GARBAGE_COLLECTION)
            .toList();

    private static final Map<Integer, Map<String, Opcode>> INTEGER = Map.of(I32, named("i32."), I64, named("i64."));

    /** Keyed by result type and by the dearest ingredient that the operation needs. */
    private static final Map<List<?>, List<Opcode>> COMPUTATIONS =
            grouped(opcode -> ON_VALUES.contains(opcode.immediate()));

    private static final Map<List<?>, List<Opcode>> ACCESSES = grouped(
            opcode -> ON_MEMORY.contains(opcode.immediate()) && !opcode.text().startsWith("memory."));

    private Operators() {}

    /** The operation on an integer type that has this name after the type's, such as {@code add}. */
    static Opcode integer(int type, String name) {
        return Objects.requireNonNull(Objects.requireNonNull(INTEGER.get(type)).get(name));
    }

    static List<Opcode> computations(int result, Ingredient ingredient) {
        return COMPUTATIONS.getOrDefault(List.of(result, ingredient), List.of());
    }

    /** Loads, or for the type {@code VOID} stores. */
    static List<Opcode> accesses(int result, Ingredient ingredient) {
        return ACCESSES.getOrDefault(List.of(result, ingredient), List.of());
    }

    static int[] operands(Opcode opcode) {
        return Objects.requireNonNull(opcode.signature()).parameters();
    }

    static Ingredient ingredientOf(int type) {
        return switch (type) {
            case I64 -> Ingredient.WIDE_INTEGERS;
            case F32, F64 -> Ingredient.FLOATS;
            case V128 -> Ingredient.VECTORS;
            default -> Ingredient.BASICS;
        };
    }

    private static Map<String, Opcode> named(String prefix) {
        return TYPED.stream()
                .filter(opcode -> opcode.text().startsWith(prefix))
                .collect(Collectors.toMap(opcode -> opcode.text().substring(prefix.length()), opcode -> opcode));
    }

    private static Map<List<?>, List<Opcode>> grouped(Predicate<Opcode> wanted) {
        return TYPED.stream().filter(wanted).collect(Collectors.groupingBy(Operators::key));
    }

    private static List<?> key(Opcode opcode) {
        int[] results = Objects.requireNonNull(opcode.signature()).results();
        int result = results.length == 0 ? VOID : results[0];
        Ingredient dearest = switch (opcode.feature()) {
            case ATOMICS -> Ingredient.ATOMICS;
            case RELAXED_SIMD -> Ingredient.RELAXED_VECTORS;
            default -> ingredientOf(result);
        };
        for (int operand : operands(opcode)) {
            dearest = Collections.max(List.of(dearest, ingredientOf(operand)));
        }
        return List.of(result, dearest);
    }
}
