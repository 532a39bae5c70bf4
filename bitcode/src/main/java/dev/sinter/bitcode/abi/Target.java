package dev.sinter.bitcode.abi;

import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/** The WebAssembly that a file was compiled for, and so how its values travel between functions. */
public final class Target {
    public static final int VECTOR_BITS = 128;

    /** An aggregate in a register is a row of values, each with its own instructions. */
    private static final int MAX_PARTS = 65_536;

    private static final int[] NONE = {};
    private static final int[] ONE_I32 = {ValueType.I32};
    private static final int[] ONE_I64 = {ValueType.I64};
    private static final int[] ONE_F32 = {ValueType.F32};
    private static final int[] ONE_F64 = {ValueType.F64};

    private final Type pointer;
    private final Set<String> features;
    private final boolean hasVectors;
    private final Settings settings;

    public Target(Type pointer, Set<String> features) {
        this(pointer, features, Settings.DEFAULT);
    }

    private Target(Type pointer, Set<String> features, Settings settings) {
        this.settings = settings;
        this.pointer = pointer;
        this.features = features;
        this.hasVectors = has(Feature.SIMD);
    }

    public Type pointer() {
        return pointer;
    }

    public Settings settings() {
        return settings;
    }

    public boolean is64() {
        return pointer.bits() == Long.SIZE;
    }

    public int addressType() {
        return is64() ? ValueType.I64 : ValueType.I32;
    }

    /** The features' names, of which compilers know more than {@link Feature} does. */
    public Set<String> features() {
        return features;
    }

    public boolean has(Feature feature) {
        return features.contains(feature.text());
    }

    /** Whether there are {@code memory.copy} and {@code memory.fill}. */
    public boolean copiesMemory() {
        return has(Feature.BULK_MEMORY) || features.contains("bulk-memory-opt");
    }

    /** Without both of these features, thread-local data is like any other. */
    public boolean hasThreads() {
        return has(Feature.ATOMICS) && has(Feature.BULK_MEMORY);
    }

    /** The same target in a link with these settings. */
    public Target with(Settings link) {
        if (!link.sharesMemory()) {
            return new Target(pointer, features, link);
        }
        Set<String> more = new TreeSet<>(features);
        more.add(Feature.ATOMICS.text());
        more.add(Feature.BULK_MEMORY.text());
        return new Target(pointer, more, link);
    }

    /** Whether a vector's lanes lie side by side in {@code v128}s, from the first byte on, and not each by itself. */
    public boolean isPacked(Type type) {
        if (!hasVectors || !type.isVector()) {
            return false;
        }
        int bits = type.scalar().bits();
        boolean fitsLane = type.scalar().isFloat()
                ? bits == Float.SIZE || bits == Double.SIZE
                : bits >= Byte.SIZE && bits <= Long.SIZE && Integer.bitCount(bits) == 1;
        int lanes = type.lanes();
        if (bits == 1) {
            return Integer.bitCount(lanes) == 1 && lanes > 1 && lanes <= VECTOR_BITS / Byte.SIZE;
        }
        // LLVM adds lanes to make a power of two, but passes the result whole only if it is then exactly one v128.
        return fitsLane && (Integer.bitCount(lanes) == 1 || 2 * Integer.highestOneBit(lanes) * bits == VECTOR_BITS);
    }

    /** The width of a packed vector's lanes. Booleans are all ones or all zeros, in lanes that fill one v128. */
    public static int laneBits(Type vector) {
        int bits = vector.scalar().bits();
        return bits > 1 ? bits : VECTOR_BITS / vector.lanes();
    }

    /**
     * The types of the values that stand for one of this type. An integer takes the low bits of an i32, or of as many
     * i64s as it needs, the least significant first. So does a float for which WebAssembly has no type.
     */
    public int[] parts(Type type) {
        if (type.isInteger() || type.isFloat()) {
            int bits = type.bits();
            if (type.isFloat() && (bits == Float.SIZE || bits == Double.SIZE)) {
                return bits == Float.SIZE ? ONE_F32 : ONE_F64;
            }
            return bits <= Integer.SIZE ? ONE_I32 : bits <= Long.SIZE ? ONE_I64 : row(ValueType.I64, bits, Long.SIZE);
        }
        if (type.kind() == Type.Kind.VOID) {
            return NONE;
        }
        IntArrayList parts = new IntArrayList();
        addParts(type, parts, MAX_PARTS);
        return parts.toIntArray();
    }

    /** Returns what is left of the budget, to which members without any parts count too. */
    private int addParts(Type type, IntArrayList parts, int budget) {
        if (budget == 0) {
            throw Refusal.unsupported("a value with more than " + MAX_PARTS + " members");
        }
        int left = budget - 1;
        if (isPacked(type)) {
            parts.addElements(parts.size(), row(ValueType.V128, laneBits(type) * type.lanes(), VECTOR_BITS));
        } else if (type.isVector() || type.isAggregate()) {
            for (long i = 0; i != type.count(); i++) {
                left = addParts(type.member(i), parts, left);
            }
        } else if (type.isNumeric()) {
            parts.addElements(parts.size(), parts(type));
        } else {
            throw Refusal.unsupported("a value of the type " + type);
        }
        return left;
    }

    private static int[] row(int type, int bits, int bitsEach) {
        int[] row = new int[Math.ceilDiv(bits, bitsEach)];
        Arrays.fill(row, type);
        return row;
    }

    /** Whether a result is stored through a first parameter that the caller adds. */
    public boolean returnsInMemory(Type result) {
        return parts(result).length > 1;
    }

    /** A variadic function's further arguments lie in a buffer, whose address comes last. */
    public FunctionType signature(Type function) {
        IntArrayList parameters = new IntArrayList();
        boolean isIndirect = returnsInMemory(function.result());
        if (isIndirect) {
            parameters.add(addressType());
        }
        int budget = MAX_PARTS;
        for (int i = 0; i < function.parameterCount() && parameters.size() <= InputLimits.PARAMETERS; i++) {
            budget = addParts(function.parameter(i), parameters, budget);
        }
        if (function.isVariadic()) {
            parameters.add(addressType());
        }
        if (parameters.size() > InputLimits.PARAMETERS) {
            throw Refusal.unsupported(
                    "a function of more than " + InputLimits.PARAMETERS + " parameters", "pass them in a structure");
        }
        return new FunctionType(parameters.toIntArray(), isIndirect ? NONE : parts(function.result()));
    }
}
