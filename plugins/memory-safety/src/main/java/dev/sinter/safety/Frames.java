package dev.sinter.safety;

import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Global;
import dev.sinter.plugin.StackSlot;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Guards one function's stack. The stack's shadow is clear but for the guards of the frames that are live, so code that is
 * not checked can use the stack as it likes.
 */
final class Frames {
    /** A frame that has guards, and the value that is its lowest address. */
    record Guarded(FrameLayout layout, Value bottom) {}

    private final Support support;
    private final Function function;
    private final Body body;
    private final Origins origins;
    private final Set<Value> proven;
    private final Global pointer;
    private final List<Value> slots;
    private final List<Value> writes;
    private final Set<Value> exposed = new HashSet<>();
    private final VariableArrays arrays;

    /** Looks at a body that has not been changed yet. */
    Frames(Support support, Function function, Body body, Origins origins, Set<Value> proven) {
        this.support = support;
        this.function = function;
        this.body = body;
        this.origins = origins;
        this.proven = proven;
        pointer = support.program().stackPointer().orElseThrow();
        slots = body.entry().instructions().stream()
                .filter(value -> value.slot().isPresent())
                .toList();
        writes = body.instructions().stream()
                .filter(value -> ObjectFrame.writes(value, pointer))
                .toList();
        arrays = new VariableArrays(support, function, body, pointer, writes);
        Stream.concat(slots.stream(), origins.frame().map(ObjectFrame::bottom).stream())
                .filter(this::isExposed)
                .forEach(exposed::add);
    }

    /** Whether an address that is made from a variable's has any use but an access that is proven to be within it. */
    private boolean isExposed(Value variable) {
        for (Deque<Value> pending = new ArrayDeque<>(List.of(variable)); !pending.isEmpty(); ) {
            Value address = pending.remove();
            for (Value user : address.users()) {
                if (origins.resolve(user).base().equals(variable)) {
                    pending.add(user);
                } else if (!isMarker(user)
                        && !ObjectFrame.writes(user, pointer)
                        && !(proven.contains(user) && user.operands().lastIndexOf(address) == 0)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isMarker(Value value) {
        return value.operation().equals("stack.begin") || value.operation().equals("stack.end");
    }

    Optional<Guarded> guard() {
        Optional<ObjectFrame> frame = origins.frame().filter(_ -> slots.isEmpty());
        if (frame.isPresent() && frame.get().isPlain() && arrays.isEmpty()) {
            return guardPlain(frame.get());
        }
        arrays.guard();
        if (!slots.isEmpty()) {
            return guardSlots();
        }
        if (frame.isEmpty() && arrays.isEmpty()) {
            return Optional.empty();
        }
        // Nothing is known of what lies below the frame's top, so the function runs as it is, below one guard.
        FrameLayout layout = new FrameLayout(frame.isEmpty());
        layout.markTop();
        layout.close();
        long own = frame.map(ObjectFrame::size).orElse(0L);
        return Optional.of(new Guarded(layout, open(layout, FrameLayout.ALIGNMENT, 0, own, true).bottom));
    }

    private Optional<Guarded> guardPlain(ObjectFrame frame) {
        FrameLayout layout = new FrameLayout(false);
        if (!exposed.contains(frame.bottom())) {
            Builder at = start();
            checkRoom(
                    support, function, at, at.get(pointer), at.constant(support.address(), frame.size()), frame.size());
            return Optional.empty();
        }
        long offset = layout.placeGuarded(frame.size(), FrameLayout.ALIGNMENT);
        layout.close();
        writes.forEach(Value::remove);
        Opened opened = open(layout, FrameLayout.ALIGNMENT, frame.size(), 0, !writes.isEmpty());
        frame.bottom().replaceWith(opened.at.op("add", opened.bottom, offset));
        return Optional.of(new Guarded(layout, opened.bottom));
    }

    /** Slots that share bytes would need their guards to come and go, so none do. */
    private Optional<Guarded> guardSlots() {
        FrameLayout layout = new FrameLayout(true);
        Map<Value, Long> offsets = new LinkedHashMap<>();
        long alignment = FrameLayout.ALIGNMENT;
        for (Value value :
                slots.stream().sorted(Comparator.comparing(exposed::contains)).toList()) {
            StackSlot slot = value.slot().orElseThrow();
            offsets.put(
                    value,
                    exposed.contains(value)
                            ? layout.placeGuarded(slot.size(), slot.alignment())
                            : layout.place(slot.size(), slot.alignment()));
            alignment = Math.max(alignment, slot.alignment());
        }
        if (layout.guarded().isEmpty() && !arrays.isEmpty()) {
            layout.markTop();
        }
        layout.close();
        Opened opened = open(layout, alignment, bytesLiveAtOnce(), 0, true);
        offsets.forEach((slot, offset) -> {
            slot.users().stream().filter(Frames::isMarker).forEach(Value::remove);
            slot.replaceWith(opened.at.op("add", opened.bottom, offset));
        });
        slots.forEach(Value::remove);
        return layout.guarded().isEmpty() ? Optional.empty() : Optional.of(new Guarded(layout, opened.bottom));
    }

    /** A lower bound on the frame that the slots would have had: those that never end, and the most that one block begins. */
    private long bytesLiveAtOnce() {
        Set<Value> lasting = new HashSet<>(slots);
        long most = 0;
        for (Block block : body.blocks()) {
            Set<Value> live = new HashSet<>();
            long bytes = 0;
            for (Value marker :
                    block.instructions().stream().filter(Frames::isMarker).toList()) {
                Value slot = marker.operand(0);
                lasting.remove(slot);
                if (marker.operation().equals("stack.begin")) {
                    bytes += live.add(slot) ? sizeOf(slot) : 0;
                } else {
                    bytes -= live.remove(slot) ? sizeOf(slot) : 0;
                }
                most = Math.max(most, bytes);
            }
        }
        return most + lasting.stream().mapToLong(Frames::sizeOf).sum();
    }

    private static long sizeOf(Value slot) {
        return slot.slot().orElseThrow().size();
    }

    /** A builder at the function's start, before an instruction that stays there whatever becomes of the slots. */
    private Builder start() {
        return body.entry().atStart().constant(Type.I32, 0).before();
    }

    private record Opened(Builder at, Value bottom) {}

    /**
     * Makes a frame at the function's start, and takes it down at each return. What the frame takes beyond the program's
     * own needs lowers the stack's limit, so the program runs out of stack where it would have without guards.
     *
     * @param needed the bytes of it that the program would have taken
     * @param below the bytes that the function's own code then takes
     */
    private Opened open(FrameLayout layout, long alignment, long needed, long below, boolean movesPointer) {
        Builder at = start();
        Value top = at.get(pointer);
        long extent = layout.size() + alignment - FrameLayout.ALIGNMENT;
        layout.setGrowth(Math.ceilDiv(extent + below, Math.max(needed + below, FrameLayout.ALIGNMENT)));
        Value limit = at.get(support.stackLimit);
        Value floor = at.get(support.stackFloor);
        Value hasSlack = at.op("gt_u", at.op("sub", limit, floor), extent - needed);
        at.set(support.stackLimit, at.op("select", at.op("sub", limit, extent - needed), floor, hasSlack));
        checkRoom(support, function, at, top, at.constant(support.address(), extent + below), needed + below);
        Value bottom = at.op("sub", top, layout.size());
        bottom = alignment > FrameLayout.ALIGNMENT ? at.op("and", bottom, -alignment) : bottom;
        if (movesPointer) {
            at.set(pointer, bottom);
        }
        writeShadow(at, bottom, layout, true);
        for (Block block : body.blocks()) {
            if (block.terminator().returns()) {
                Builder end = block.atEnd();
                if (!arrays.isEmpty()) {
                    support.call(end, "move_stack", top);
                }
                writeShadow(end, bottom, layout, false);
                end.set(support.stackLimit, limit);
                if (movesPointer) {
                    end.set(pointer, top);
                }
            }
        }
        return new Opened(at, bottom);
    }

    /** A stack pointer below the limit belongs to another stack, which is not checked. */
    static void checkRoom(Support support, Function function, Builder at, Value top, Value bytes, long reported) {
        Builder full = at.when(at.op("lt_u", at.op("sub", top, at.get(support.stackLimit)), bytes));
        Value shown = reported > 0 ? full.constant(Type.I64, reported) : bytes;
        support.call(full, "exhausted", full.constant(Type.I32, support.id(function)), shown);
        full.trap();
    }

    /** Each store takes as many units as it can without leaving the frame. */
    private void writeShadow(Builder at, Value bottom, FrameLayout layout, boolean isPoisoned) {
        NavigableMap<Long, Integer> poison = layout.poison();
        Value index = support.shadowIndex(at, bottom);
        for (Long unit = poison.ceilingKey(0L); unit != null; ) {
            int count = (int) Long.highestOneBit(Math.min(layout.size() / FrameLayout.ALIGNMENT - unit, 4));
            long bits = 0;
            for (int i = 0; i < count && isPoisoned; i++) {
                bits |= (long) poison.getOrDefault(unit + i, 0) << (Short.SIZE * i);
            }
            String store = count == 4 ? "i64.store" : count == 2 ? "i64.store32" : "i64.store16";
            at.access(
                    store,
                    support.shadow(),
                    support.shadowStart() + Short.BYTES * unit,
                    index,
                    at.constant(Type.I64, bits));
            unit = poison.ceilingKey(unit + count);
        }
    }
}
