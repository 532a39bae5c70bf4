package dev.sinter.trace;

import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.EventKind;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Consumer;

/** A line for each event: the microseconds, the thread, the kind, and the function or text. */
final class EventLines implements EventListener {
    private final Consumer<CharSequence> out;

    EventLines(Consumer<CharSequence> out) {
        this.out = out;
    }

    @Override
    public void crossed(int thread, long time, EventKind kind, Subject function) {
        happened(thread, time, kind, function.name());
    }

    @Override
    public void happened(int thread, long time, EventKind kind, String text) {
        out.accept(BigDecimal.valueOf(time, 3).toPlainString() + " " + thread + " "
                + kind.name().toLowerCase(Locale.ROOT).replace('_', '-')
                + (text.isEmpty() ? "" : " " + Printable.of(text))
                + "\n");
    }

    @Override
    public void skipped(int thread) {
        out.accept("- " + thread + " gap\n");
    }
}
