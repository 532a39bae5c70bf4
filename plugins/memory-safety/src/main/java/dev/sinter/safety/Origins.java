package dev.sinter.safety;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.MemoryAccess;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds what the addresses in one body are made from, and proves accesses to lie within objects that cannot go away. */
final class Origins {
    /** An address as a constant distance from another value. */
    record Pointer(Value base, long offset) {}

    /** A greater constant is more likely an address than a distance. */
    private static final long MAX_STEP = 1 << 20;

    private static final int MAX_STEPS = 8;
    private static final int STACK_ALIGNMENT = 16;

    private final Map<Value, Long> sizes = new HashMap<>();
    private final Map<Value, Long> alignments = new HashMap<>();
    private final Optional<ObjectFrame> frame;

    /** {@code extents} has the bytes at each of the first parameters. */
    Origins(Body body, Program program, long[] extents) {
        List<Value> parameters = body.entry().parameters();
        for (int i = 0; i < extents.length; i++) {
            sizes.put(parameters.get(i), extents[i]);
        }
        for (Value value : body.entry().instructions()) {
            value.slot().ifPresent(slot -> {
                sizes.put(value, slot.size());
                alignments.put(value, slot.alignment());
            });
        }
        frame = program.stackPointer().flatMap(pointer -> ObjectFrame.find(body, pointer));
        frame.filter(found -> !found.isRealigned()).ifPresent(found -> {
            sizes.put(found.bottom(), found.size());
            alignments.put(found.bottom(), (long) STACK_ALIGNMENT);
        });
    }

    Optional<ObjectFrame> frame() {
        return frame;
    }

    Pointer resolve(Value address) {
        return resolve(address, MAX_STEPS);
    }

    private Pointer resolve(Value address, int steps) {
        String operation = address.operation();
        boolean isOr = operation.equals("i32.or") || operation.equals("i64.or");
        if (steps == 0 || sizes.containsKey(address) || !(isOr || isSum(address) || isDifference(address))) {
            return new Pointer(address, 0);
        }
        int constant = address.operand(1).integer().isPresent() || isDifference(address) ? 1 : 0;
        OptionalLong step = address.operand(constant).integer();
        if (step.isEmpty() || step.getAsLong() > MAX_STEP || step.getAsLong() < -MAX_STEP) {
            return new Pointer(address, 0);
        }
        Pointer inner = resolve(address.operand(1 - constant), steps - 1);
        long amount = step.getAsLong();
        // Compilers add to an aligned address with "or".
        if (isOr && (amount < 0 || amount >= alignments.getOrDefault(inner.base, 1L) || (amount & inner.offset) != 0)) {
            return new Pointer(address, 0);
        }
        return new Pointer(inner.base, inner.offset + (isDifference(address) ? -amount : amount));
    }

    static boolean isSum(Value value) {
        return value.operation().equals("i32.add") || value.operation().equals("i64.add");
    }

    static boolean isDifference(Value value) {
        return value.operation().equals("i32.sub") || value.operation().equals("i64.sub");
    }

    /** How many bytes are certain to be in bounds at an address. */
    long bytesAt(Pointer pointer) {
        Optional<Value.Place> place = pointer.base.place();
        return place.isPresent()
                ? bytesAt(place.get().data().size(), place.get().offset() + pointer.offset)
                : bytesAt(sizes.getOrDefault(pointer.base, 0L), pointer.offset);
    }

    private static long bytesAt(long size, long offset) {
        return offset < 0 ? 0 : Math.max(size - offset, 0);
    }

    boolean proves(Value instruction, MemoryAccess access) {
        Value address = instruction.operand(0);
        if (access.data().isPresent()) {
            return admits(bytesAt(access.data().get().size(), access.offset()), address, instruction, access);
        }
        if (access.offset() < 0 || access.offset() > MAX_STEP) {
            return false;
        }
        Pointer pointer = resolve(address);
        long offset = pointer.offset + access.offset();
        if (!isSum(pointer.base) || sizes.containsKey(pointer.base)) {
            return bytesAt(new Pointer(pointer.base, offset)) >= access.size();
        }
        for (int side = 0; side < 2; side++) {
            Pointer array = resolve(pointer.base.operand(side));
            long bytes = bytesAt(new Pointer(array.base, array.offset + offset));
            if (admits(bytes, pointer.base.operand(1 - side), instruction, access)) {
                return true;
            }
        }
        return false;
    }

    /** Whether an index is never too large for so many bytes. */
    private static boolean admits(long bytes, Value index, Value instruction, MemoryAccess access) {
        if (bytes < access.size()) {
            return false;
        }
        long greatest = index.integer()
                .orElseGet(() -> index.rangeIn(instruction.block()).greatest());
        return greatest >= 0 && greatest <= bytes - access.size();
    }
}
