package dev.sinter.runtime.code;

import dev.sinter.runtime.Probes;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import dev.sinter.runtime.trace.Log;
import dev.sinter.runtime.trace.Tracer;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.image.Instruments;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sleds, counters and callees of an image in executable memory. Its image keeps that memory while they are used. */
public final class LoadedInstruments {
    private static final EventKind[] KINDS = EventKind.values();

    private final Instruments instruments;
    private final Pages code;
    private final long record;
    private final int firstNumber;

    /** Each takes the address of its arguments. */
    private final List<MethodHandle> callees = new ArrayList<>();

    private final Map<String, List<Instruments.Sled>> sledsByName = new HashMap<>();
    private volatile Probes.@Nullable Handler handler;

    LoadedInstruments(Instruments instruments, Pages code) {
        this.instruments = instruments;
        this.code = code;
        record = code.end();
        firstNumber = Tracer.register(instruments.functions());
        Raw.putInt(record + InstrumentRecord.FIRST_WORD, firstNumber << EventKind.BITS);
        for (Instruments.Sled sled : instruments.sleds()) {
            sledsByName
                    .computeIfAbsent(functions().get(sled.function()).name(), _ -> new ArrayList<>())
                    .add(sled);
        }
        for (Instruments.Callee callee : instruments.callees()) {
            callees.add(readingArguments(Objects.requireNonNull(callee.method())));
        }
    }

    private static MethodHandle readingArguments(MethodHandle method) {
        MethodHandle[] readers = new MethodHandle[method.type().parameterCount()];
        Arrays.setAll(readers, i -> Raw.reader(method.type().parameterType(i), (long) Long.BYTES * i));
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(method, 0, readers),
                MethodType.methodType(void.class, long.class),
                new int[readers.length]);
    }

    public long record() {
        return record;
    }

    public List<Instruments.Probed> functions() {
        return instruments.functions();
    }

    /** The sleds of the functions of one name, or with null of all, in order. */
    private List<Instruments.Sled> sleds(@Nullable String function) {
        List<Instruments.Sled> sleds = function == null ? instruments.sleds() : sledsByName.get(function);
        if (sleds == null) {
            throw new IllegalArgumentException("no function named \"" + function + "\" has probes");
        }
        return sleds;
    }

    boolean isOn(String function) {
        return isOn(sleds(function).getFirst());
    }

    private boolean isOn(Instruments.Sled sled) {
        return (byte) Raw.getInt(code.address() + sled.offset()) == (byte) Instruments.Sled.JUMP;
    }

    void switchSleds(@Nullable String function, boolean isOn) {
        List<Instruments.Sled> sleds = sleds(function);
        if (sleds.isEmpty()) {
            return;
        }
        long start = sleds.getFirst().offset() & -Pages.SIZE;
        long end = Pages.roundUp((long) sleds.getLast().offset() + Instruments.Sled.BYTES);
        code.slice(start, end - start).rewriteCode(copy -> {
            for (Instruments.Sled sled : sleds) {
                long address = copy + sled.offset() - start;
                Raw.putInt(address, (int) sled.bytes(isOn));
                Raw.putInt(address + 1, (int) (sled.bytes(isOn) >> Byte.SIZE));
            }
        });
    }

    void setHandler(Probes.@Nullable Handler listener) {
        handler = listener;
        Raw.putLong(record + InstrumentRecord.HANDLER, listener == null ? 0 : 1);
    }

    Map<String, long[]> counters() {
        Map<String, long[]> values = new LinkedHashMap<>();
        long address = record + InstrumentRecord.COUNTERS;
        for (Instruments.Counters array : instruments.counters()) {
            long[] counts = new long[array.length()];
            for (int i = 0; i < counts.length; i++, address += Long.BYTES) {
                counts[i] = Raw.getLong(address);
            }
            values.put(array.name(), counts);
        }
        return values;
    }

    public void call(int callee, long arguments) throws Throwable {
        callees.get(callee).invokeExact(arguments);
    }

    public void raise(int word) {
        Log.own().add(word + (firstNumber << EventKind.BITS));
        Probes.Handler listener = handler;
        if (listener != null) {
            listener.handle(
                    event(word & (1 << EventKind.BITS) - 1),
                    functions().get(word >>> EventKind.BITS).name());
        }
    }

    private static Probes.Event event(int kind) {
        return switch (KINDS[kind]) {
            case ENTRY -> Probes.Event.ENTRY;
            case EXIT -> Probes.Event.EXIT;
            case TAIL_CALL -> Probes.Event.TAIL_CALL;
            case UNWIND -> Probes.Event.UNWIND;
            case CUSTOM, TRAP, CALL_IN, CALL_OVER ->
                throw new IllegalArgumentException(KINDS[kind] + " has no function");
        };
    }

    /** Tells that an exception has left the function that has a call at this offset, if its probes are on. */
    public void raiseUnwound(int offset) {
        Instruments.Sled sled = instruments.sledBefore(offset);
        if (sled != null && functions().get(sled.function()).raisesEvents() && isOn(sled)) {
            raise(EventKind.UNWIND.word(sled.function()));
        }
    }

    public void raiseCustom(byte[] text) {
        Log.own().add(EventKind.CUSTOM, text);
        Probes.Handler listener = handler;
        if (listener != null) {
            listener.custom(text);
        }
    }

    void unload() {
        Tracer.unregister(firstNumber);
    }
}
