package dev.sinter.safety;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The new body of one function of a {@link Family}. heap.c has the functions that it calls. */
final class Wrapper {
    private final Support support;
    private final Function function;
    private final Allocator allocator;
    private final Function original;
    private final Body body;
    private final List<Value> parameters;
    private final Builder at;
    private final Value family;

    Wrapper(Support support, Function function, Allocator allocator, Function original) {
        this.support = support;
        this.function = function;
        this.allocator = allocator;
        this.original = original;
        body = function.newBody();
        parameters = body.entry().parameters();
        at = body.entry().atEnd();
        family = at.constant(Type.I32, allocator.family().ordinal());
    }

    /** Only a program that has {@code free} can have a quarantine. */
    void write(boolean hasQuarantine) {
        if (allocator.family() == Family.BULK) {
            checkAndCall();
        } else {
            if (allocator.has(Allocator.Role.MEASURED)) {
                at.returnWith(support.addressFrom(at, "usable_size", parameters.getFirst()));
            } else if (!allocator.allocates()) {
                release();
            } else if (allocator.has(Allocator.Role.OUTPUT)) {
                allocateThroughPointer();
            } else {
                allocate(hasQuarantine && allocator.family() == Family.LIBRARY);
            }
            CallStack.push(support, body, function, Optional.empty());
        }
        function.setBody(body);
    }

    private Value parameter(Allocator.Role role) {
        return parameters.get(allocator.roles().indexOf(role));
    }

    private Value zero(Builder where) {
        return where.constant(support.address(), 0);
    }

    private void checkAndCall() {
        Value size = parameter(Allocator.Role.SIZE);
        if (allocator.has(Allocator.Role.SOURCE)) {
            support.checkRange(at, parameter(Allocator.Role.SOURCE), size, function, false);
        }
        support.checkRange(at, parameter(Allocator.Role.TARGET), size, function, true);
        at.returnWith(at.call(original, parameters.toArray(Value[]::new)).getFirst());
    }

    private void release() {
        Value block = parameter(Allocator.Role.POINTER);
        if (allocator.family() == Family.LIBRARY) {
            support.call(at, "release", block);
        } else {
            Builder then =
                    at.when(support.call(at, "may_release", block, family).getFirst());
            List<Value> results = then.call(original, arguments(then, block));
            support.call(then, "resized", block, zero(then), zero(then), family);
            then.returnWith(results.toArray(Value[]::new));
        }
        at.returnWith(function.signature().results().stream()
                .map(type -> at.constant(type, 0))
                .toArray(Value[]::new));
    }

    private void allocate(boolean hasQuarantine) {
        Value size = allocator.has(Allocator.Role.COUNT)
                ? support.addressFrom(at, "product", parameter(Allocator.Role.COUNT), parameter(Allocator.Role.SIZE))
                : parameter(Allocator.Role.SIZE);
        if (allocator.has(Allocator.Role.POINTER)) {
            resize(parameter(Allocator.Role.POINTER), size, hasQuarantine);
            return;
        }
        if (allocator.takesAnyBlock()) {
            returnUnlessNull(support.addressFrom(at, "reuse", size));
        }
        Value room = padded(at, size);
        callUntilGranted(
                arguments(at, room), (then, block) -> support.call(then, "allocated", block, size, room, family));
    }

    private void resize(Value old, Value size, boolean hasQuarantine) {
        Builder refused = at.when(
                at.op("eqz", support.call(at, "may_release", old, family).getFirst()));
        refused.returnWith(zero(refused));
        if (!hasQuarantine) {
            callUntilGranted(
                    arguments(at, padded(at, size)),
                    (then, block) -> support.call(then, "resized", old, block, size, family));
            return;
        }
        returnUnlessNull(support.addressFrom(at, "resize", old, size));
        Value room = support.addressFrom(at, "padded_to_grow", old, size);
        callUntilGranted(
                new Value[] {zero(at), room}, (then, block) -> support.call(then, "replaced", old, block, size, room));
    }

    private void returnUnlessNull(Value block) {
        at.when(at.op("ne", block, 0)).returnWith(block);
    }

    private Value padded(Builder where, Value size) {
        return support.addressFrom(where, "padded", size, family);
    }

    private void allocateThroughPointer() {
        Value output = parameter(Allocator.Role.OUTPUT);
        Value size = parameter(Allocator.Role.SIZE);
        support.checkRange(at, output, at.constant(support.address(), support.addressSize()), function, true);
        Value room = padded(at, size);
        callUntilGranted(arguments(at, room), (then, error) -> {
            Builder granted = then.when(then.op("eqz", error));
            support.call(granted, "allocated", support.loadAddress(granted, output), size, room, family);
        });
    }

    /** The quarantine must not make an allocation fail, so the C library's is tried again once that is empty. */
    private void callUntilGranted(Value[] arguments, BiConsumer<Builder, Value> record) {
        Value result = at.call(original, arguments).getFirst();
        if (allocator.family() == Family.LIBRARY) {
            Builder failed = at.when(allocator.has(Allocator.Role.OUTPUT) ? result : at.op("eqz", result));
            Builder again = failed.when(support.call(failed, "drain").getFirst());
            Value second = again.call(original, arguments).getFirst();
            record.accept(again, second);
            again.returnWith(second);
        }
        record.accept(at, result);
        at.returnWith(result);
    }

    /** The original's arguments, with room for a guard in each size. With no block, an old size may mean anything. */
    private Value[] arguments(Builder where, Value room) {
        Value[] arguments = new Value[parameters.size()];
        Arrays.setAll(arguments, i -> switch (allocator.roles().get(i)) {
            case COUNT -> where.constant(support.address(), 1);
            case SIZE -> room;
            case OLD_SIZE ->
                where.op(
                        "select",
                        parameters.get(i),
                        padded(where, parameters.get(i)),
                        where.op("eqz", parameter(Allocator.Role.POINTER)));
            default -> parameters.get(i);
        });
        return arguments;
    }
}
