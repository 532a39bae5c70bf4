package dev.sinter.safety;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Global;
import dev.sinter.plugin.Value;
import java.util.List;
import java.util.Optional;

/**
 * The frame that a compiler has made by subtracting a constant from the stack pointer, first thing in a function.
 *
 * @param top the value that reads the stack pointer
 * @param bottom the difference
 * @param isRealigned whether the variables lie at some multiple of a large alignment below that
 * @param isPlain whether the stack pointer is only ever set to the frame's bottom and top
 */
record ObjectFrame(Value top, Value bottom, long size, boolean isRealigned, boolean isPlain) {
    /** A function that lowers the stack pointer for good has no frame. */
    static Optional<ObjectFrame> find(Body body, Global pointer) {
        Optional<Value> top = body.entry().instructions().stream()
                .filter(value -> reads(value, pointer))
                .findFirst();
        for (Value bottom : top.map(Value::users).orElse(List.of())) {
            long size = -step(bottom);
            if (size > 0 && size % 16 == 0 && bottom.block().equals(body.entry())) {
                return describe(body, pointer, top.orElseThrow(), bottom, size);
            }
        }
        return Optional.empty();
    }

    private static Optional<ObjectFrame> describe(Body body, Global pointer, Value top, Value bottom, long size) {
        boolean isRealigned = bottom.users().stream()
                .anyMatch(user -> user.operation().endsWith(".and")
                        && user.operand(1).integer().orElse(0) < 0);
        List<Value> uses = body.instructions().stream()
                .filter(value -> value.global().equals(Optional.of(pointer)) && !value.equals(top))
                .toList();
        boolean restores = uses.stream().anyMatch(use -> !reads(use, pointer) && isTop(use.operand(0), top, size));
        boolean returns =
                body.blocks().stream().anyMatch(block -> block.terminator().returns());
        if (!restores && returns && !uses.isEmpty()) {
            return Optional.empty();
        }
        boolean isPlain = !isRealigned
                && top.users().stream().allMatch(user -> user.equals(bottom) || uses.contains(user))
                && uses.stream()
                        .allMatch(use -> !reads(use, pointer)
                                && (use.operand(0).equals(bottom) || isTop(use.operand(0), top, size)));
        return Optional.of(new ObjectFrame(top, bottom, size, isRealigned, isPlain));
    }

    /** The sum may start from the result of a call that returns its argument, as {@code memset} does. */
    private static boolean isTop(Value value, Value top, long size) {
        return value.equals(top) || step(value) == size;
    }

    static boolean reads(Value value, Global pointer) {
        return value.global().equals(Optional.of(pointer)) && value.operands().isEmpty();
    }

    static boolean writes(Value value, Global pointer) {
        return value.global().equals(Optional.of(pointer)) && !value.operands().isEmpty();
    }

    /** The constant that a value adds to its first operand, or 0. */
    private static long step(Value value) {
        return Origins.isSum(value) || Origins.isDifference(value)
                ? value.operand(1).integer().orElse(0) * (Origins.isSum(value) ? 1 : -1)
                : 0;
    }
}
