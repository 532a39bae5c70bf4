package dev.sinter.safety;

import dev.sinter.plugin.Assumption;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Landmark;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Signature;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives globals their guards, and writes the start function, which tells the run-time half where layout has put things. */
final class StartUp {
    private static final int NULL_ZONE = 1024;

    /** All that is poisoned where low memory may be in use. */
    private static final int SMALL_NULL_ZONE = 16;

    private static final int ALIGNMENT = 16;
    private static final int MIN_GUARD = 32;
    private static final int MAX_GUARD = 1024;

    /** Engines are slow on huge functions. */
    private static final int GLOBALS_PER_FUNCTION = 1000;

    private final Support support;
    private final Program program;

    StartUp(Support support) {
        this.support = support;
        this.program = support.program();
    }

    /** {@code stackSize} is what the program had before the plugin added to it. */
    void write(Tables tables, long stackSize) {
        support.shadow().write(support.shadowStart(), tables.bytes());
        List<Function> placers = new ArrayList<>();
        for (int first = 0; first < tables.globals().size(); first += GLOBALS_PER_FUNCTION) {
            placers.add(placer(tables.globals(), first));
        }
        Optional<Function> own = program.start();
        program.setStart(support.add("start", Signature.of(), (at, _) -> {
            Value nullEnd = nullEnd(at);
            support.call(
                    at,
                    "start",
                    nullEnd,
                    program.isLink() ? at.addressOf(Landmark.HEAP_START) : at.constant(Type.I64, 0));
            if (support.guardsStack()) {
                placeStack(at, nullEnd, stackSize);
            }
            placers.forEach(at::call);
            own.ifPresent(at::call);
            return List.of();
        }));
    }

    private Value nullEnd(Builder at) {
        Value size = at.constant(
                support.address(), program.assumes(Assumption.UNUSED_LOW_MEMORY) ? NULL_ZONE : SMALL_NULL_ZONE);
        if (!program.isLink()) {
            return size;
        }
        Value data = at.addressOf(Landmark.DATA_START);
        return at.op("select", size, data, at.op("lt_u", size, data));
    }

    private void placeStack(Builder at, Value nullEnd, long stackSize) {
        Value low = at.addressOf(Landmark.STACK_LOW);
        Value floor = at.op("select", nullEnd, low, at.op("lt_u", low, nullEnd));
        Value top = support.addressFrom(at, "place_stack", floor, at.addressOf(Landmark.STACK_HIGH));
        at.set(program.stackPointer().orElseThrow(), top);
        at.set(support.stackFloor, floor);
        at.set(support.stackLimit, at.op("sub", top, stackSize));
    }

    private Function placer(List<Data> globals, int first) {
        Function placer = support.add("place_globals", Signature.of(), (at, _) -> {
            for (int index = first; index < Math.min(first + GLOBALS_PER_FUNCTION, globals.size()); index++) {
                Data global = globals.get(index);
                int guard = Math.min(MIN_GUARD + global.size() / Byte.SIZE, MAX_GUARD);
                // Layout would leave bytes that are not poisoned between objects that do not fill their alignment.
                guard += -(global.size() + guard) & (ALIGNMENT - 1);
                global.pad(guard);
                global.align(ALIGNMENT);
                support.call(
                        at,
                        "place_global",
                        at.constant(Type.I32, index),
                        at.addressOf(global, 0),
                        at.constant(Type.I32, guard));
            }
            return List.of();
        });
        placer.markCold();
        return placer;
    }
}
