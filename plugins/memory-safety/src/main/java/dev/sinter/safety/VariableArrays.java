package dev.sinter.safety;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Edge;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Global;
import dev.sinter.plugin.MemoryAccess;
import dev.sinter.plugin.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Guards what {@code alloca} and variable-length arrays take from the stack, and follows every other move of its pointer. */
final class VariableArrays {
    private final Support support;
    private final Function function;
    private final Global pointer;
    private final List<Value> writes;

    /** For each array, the subtraction that makes room for it, and its address, which may be that rounded down. */
    private final Map<Value, Value> arrays = new LinkedHashMap<>();

    /** The other ways down, such as {@code alloca} with a constant size. */
    private final List<Value> steps = new ArrayList<>();

    VariableArrays(Support support, Function function, Body body, Global pointer, List<Value> writes) {
        this.support = support;
        this.function = function;
        this.pointer = pointer;
        this.writes = writes;
        List<Value> reads = body.instructions().stream()
                .filter(value -> ObjectFrame.reads(value, pointer))
                .toList();
        // A function that never puts the pointer back, such as Emscripten's stackAlloc, allocates for its caller.
        boolean restores = writes.isEmpty() || writes.stream().anyMatch(write -> !lowers(write.operand(0)));
        Set<Value> seen = new HashSet<>(reads);
        for (Deque<Value> pending = new ArrayDeque<>(restores ? reads : List.of()); !pending.isEmpty(); ) {
            Value top = pending.remove();
            for (Value user : top.users()) {
                if (isLowering(user, top) && seen.add(user)) {
                    pending.add(user);
                    consider(user);
                }
                reloads(user, top).filter(seen::add).forEach(pending::add);
                for (Edge edge :
                        user.block().terminator().equals(user) ? user.block().outgoing() : List.<Edge>of()) {
                    int position = edge.arguments().indexOf(top);
                    if (position >= 0 && seen.add(edge.target().parameters().get(position))) {
                        pending.add(edge.target().parameters().get(position));
                    }
                }
            }
        }
    }

    /** Code that is not optimised saves the pointer in its frame when an array's scope begins. */
    private static Stream<Value> reloads(Value user, Value top) {
        Optional<MemoryAccess> store = user.access().filter(MemoryAccess::writes);
        if (store.isEmpty() || !user.operands().getLast().equals(top)) {
            return Stream.empty();
        }
        return user.operand(0).users().stream()
                .filter(load -> load.type() == top.type()
                        && load.access()
                                .filter(access -> access.offset() == store.get().offset())
                                .isPresent());
    }

    private static boolean lowers(Value value) {
        return !value.operands().isEmpty() && isLowering(value, value.operand(0));
    }

    private static boolean isLowering(Value value, Value top) {
        boolean hasNegativeConstant =
                value.operands().size() == 2 && value.operand(1).integer().orElse(0) < 0;
        return (Origins.isDifference(value)
                        ? !hasNegativeConstant
                        : (isMask(value) || Origins.isSum(value)) && hasNegativeConstant)
                && value.operand(0).equals(top);
    }

    private static boolean isMask(Value value) {
        return (value.operation().equals("i32.and") || value.operation().equals("i64.and"))
                && value.operand(1).integer().orElse(1) % FrameLayout.ALIGNMENT == 0;
    }

    /** A difference is an array if it becomes the stack pointer. A function that calls none never sets that, but rounds the size. */
    private void consider(Value difference) {
        List<Value> users = difference.users();
        Value address = users.size() == 1 && isMask(users.getFirst()) ? users.getFirst() : difference;
        boolean isArray = writes.isEmpty()
                ? isMask(difference.operand(1))
                        && difference.operand(0).access().isEmpty()
                : address.users().stream().anyMatch(user -> ObjectFrame.writes(user, pointer));
        if (isArray && difference.operand(1).integer().isEmpty()) {
            arrays.put(difference, address);
        } else if (!isMask(difference)) {
            steps.add(difference);
        }
    }

    boolean isEmpty() {
        return arrays.isEmpty();
    }

    void guard() {
        for (Value write : writes) {
            support.call(write.before(), "move_stack", write.operand(0));
        }
        // Compilers end an array's scope without setting the pointer, so its guard may lie where a step leads.
        for (Value step : isEmpty() ? List.<Value>of() : steps) {
            support.call(step.before(), "move_stack", step.operand(0));
        }
        arrays.forEach((difference, address) -> {
            Value top = difference.operand(0);
            Value size = difference.operand(1);
            Builder before = difference.before();
            Value lowered = before.op("sub", top, FrameLayout.GUARD);
            Frames.checkRoom(support, function, before, top, before.constant(top.type(), FrameLayout.GUARD), 0);
            Frames.checkRoom(support, function, before, lowered, size, 0);
            difference.setOperand(0, lowered);
            Builder after = address.after();
            support.call(after, "guard_array", address, unrounded(after, size), top);
            after.set(pointer, address);
        });
    }

    /** An object file has rounded the size up. Its mask may also drop high bits that mean nothing. */
    private static Value unrounded(Builder at, Value size) {
        boolean isRounded = isMask(size)
                && Long.lowestOneBit(size.operand(1).integer().orElse(0)) == FrameLayout.ALIGNMENT
                && Origins.isSum(size.operand(0))
                && size.operand(0).operand(1).integer().orElse(0) == FrameLayout.ALIGNMENT - 1;
        Value exact = isRounded ? size.operand(0).operand(0) : size;
        return at.op("select", exact, size, at.op("lt_u", exact, size));
    }
}
