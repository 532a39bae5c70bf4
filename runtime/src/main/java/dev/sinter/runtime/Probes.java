package dev.sinter.runtime;

import dev.sinter.runtime.code.LoadedImage;
import dev.sinter.runtime.code.LoadedInstruments;
import dev.sinter.x64.image.Instruments;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A module's probes, which start switched off. They belong to its code, and so to all its instances. Any thread may
 * switch them, while others run the code. A call that is under way then may raise its exit without its entry, or the
 * reverse.
 */
public final class Probes {
    /** What happened. Later releases may add kinds. */
    public enum Event {
        /** A call begins. */
        ENTRY,
        /** It returns. */
        EXIT,
        /** The function leaves by a tail call, and has no exit of its own. */
        TAIL_CALL,
        /** An exception ends the call, which has no exit of its own. */
        UNWIND
    }

    /** Hears of events, on the thread that raises them. It must not call into that thread's running store. */
    @FunctionalInterface
    public interface Handler {
        /** Takes an event of one of the {@link Probes#functions}. What it throws unwinds the WebAssembly frames. */
        void handle(Event event, String function);

        /** Takes the bytes of a custom event. */
        default void custom(byte[] text) {}
    }

    private final LoadedImage image;
    private final LoadedInstruments state;

    Probes(LoadedImage image, LoadedInstruments state) {
        this.image = image;
        this.state = state;
    }

    /** Returns the names of the functions and imports that have probes. An import is {@code MODULE.NAME}. */
    public List<String> functions() {
        return state.functions().stream().map(Instruments.Probed::name).toList();
    }

    /**
     * Switches all on or off, at one instant.
     *
     * @throws IllegalStateException if the module and all its instances are closed
     */
    public void setEnabled(boolean isOn) {
        image.switchSleds(null, isOn);
    }

    /**
     * The same for the functions of one name.
     *
     * @throws IllegalArgumentException if none of that name has probes
     */
    public void setEnabled(String function, boolean isOn) {
        image.switchSleds(Objects.requireNonNull(function), isOn);
    }

    /** Returns whether the probes of the functions of that name are on. */
    public boolean isEnabled(String function) {
        return image.areSledsOn(Objects.requireNonNull(function));
    }

    /** Sets who hears of events besides a {@link Trace}; null for nobody. */
    public void setHandler(@Nullable Handler handler) {
        image.setHandler(handler);
    }
}
