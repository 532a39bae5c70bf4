package dev.sinter.cli.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** The text of one generated function, and the values that are at hand at its end. */
final class Listing {
    record Value(LlvmType type, String name) {
        @Override
        public String toString() {
            return type + " " + name;
        }
    }

    static final int POOL_SIZE = 1024;

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final List<Value> values = new ArrayList<>();
    private int names;

    Listing(Random random) {
        this.random = random;
        line("%buffer = alloca [1024 x i8], align 16");
    }

    String fresh() {
        return "v" + names++;
    }

    void line(String line) {
        text.append("  ").append(line).append('\n');
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not among the dependencies.
    String untyped(String format, Object... arguments) {
        String name = "%" + fresh();
        line(name + " = " + format.formatted(arguments));
        return name;
    }

    Value define(LlvmType type, String format, Object... arguments) {
        return new Value(type, untyped(format, arguments));
    }

    Value binary(String operation, Value left, String right) {
        return define(left.type, "%s %s, %s", operation, left, right);
    }

    Value convert(String operation, Value value, LlvmType to) {
        return define(to, "%s %s to %s", operation, value, to);
    }

    Value compare(String predicate, Value left, String right) {
        return define(
                left.type.asIntegers(1), "%s %s %s, %s", left.type.isFloat() ? "fcmp" : "icmp", predicate, left, right);
    }

    Value select(Value condition, Value ifTrue, String ifFalse) {
        return define(ifTrue.type, "select %s, %s, %s %s", condition, ifTrue, ifTrue.type, ifFalse);
    }

    /** LLVM's parser declares an intrinsic that is only called. */
    Value intrinsic(LlvmType result, String name, Object... arguments) {
        return define(result, "call %s @llvm.%s(%s)", result, name, list(List.of(arguments)));
    }

    static String list(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    /** An earlier result, whose spare bits may be in any state; or a constant; or something from the pool. */
    Value any(LlvmType type) {
        List<Value> earlier =
                values.stream().filter(value -> value.type.equals(type)).toList();
        if (!earlier.isEmpty() && random.nextInt(3) > 0) {
            return earlier.get(earlier.size() - 1 - random.nextInt(Math.min(earlier.size(), 4)));
        }
        if (random.nextInt(5) == 0) {
            long[] edges = {0, 1, -1, 2, 7, type.bits() - 1L, 64, 1L << (type.bits() - 1), random.nextLong()};
            long edge = edges[random.nextInt(edges.length)];
            int spare = Math.max(Long.SIZE - type.bits(), 0);
            return new Value(type, type.isFloat() ? type.real((byte) edge / 2.0) : type.all(edge << spare >> spare));
        }
        LlvmType stored = type.isFloat() || type.bits() % Byte.SIZE == 0
                ? type
                : type.asIntegers(Math.ceilDiv(type.bits(), Byte.SIZE) * Byte.SIZE);
        String address =
                untyped("getelementptr inbounds i8, ptr @pool, i32 %d", random.nextInt((POOL_SIZE - 256) / 8) * 8);
        Value loaded = define(stored, "load volatile %s, ptr %s, align 1", stored, address);
        return stored.equals(type) ? settled(loaded) : convert("trunc", loaded, type);
    }

    /** Any NaN becomes one and the same, since their bits are not defined. */
    Value settled(Value value) {
        return value.type.isFloat()
                ? select(compare("ord", value, value.name), value, value.type.real(Double.NaN))
                : value;
    }

    /** Has the result printed under its name's number, and keeps it for later. */
    void show(Value result) {
        Value value = settled(result);
        values.add(value);
        int width = Math.ceilDiv(value.type.bits(), Byte.SIZE) * Byte.SIZE;
        Value whole = width == value.type.bits()
                ? value
                : convert(random.nextBoolean() ? "zext" : "sext", value, value.type.asIntegers(width));
        line("store volatile " + whole + ", ptr %buffer, align 16");
        line("call void @show(i32 %d, ptr %%buffer, i32 %d)".formatted(names, whole.type.totalBits() / Byte.SIZE));
    }

    /** The type of a recent result, so that operations feed each other; or a new one. */
    LlvmType type() {
        return values.isEmpty() || random.nextInt(3) == 0
                ? LlvmType.random(random)
                : values.get(values.size() - 1 - random.nextInt(Math.min(values.size(), 3))).type;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
