package dev.sinter.runtime.code;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.Probes;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.image.Symbol;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An image in executable memory. It is unloaded when its module and every store that uses it have let go. */
public final class LoadedImage {
    private final Linkage linkage;
    private final Spans spans;
    private final List<Symbol> symbols;

    /** The code, and then any {@link InstrumentRecord}. */
    private final Pages pages;

    private final Pages code;
    private final @Nullable LoadedInstruments instruments;
    private final Pages data;
    private final long enter;
    private final long initialiser;
    private int users = 1;

    public LoadedImage(Image image) {
        CodeRegion region = CodeRegion.get();
        linkage = image.linkage();
        spans = image.spans();
        symbols = image.symbols();
        Instruments added = image.instruments();
        data = Pages.map(image.data().length, Pages.Access.WRITE);
        try {
            Raw.put(data.address(), image.data());
            data.allow(Pages.Access.READ);
            pages = region.add(image.code(), image.offsetOf(Routine.FAULT), added == null ? 0 : added.recordBytes());
        } catch (LimitException e) {
            data.unmap();
            throw e;
        }
        code = pages.slice(0, Image.recordOffset(image.code().length));
        instruments = added == null ? null : new LoadedInstruments(added, code);
        enter = code.address() + image.offsetOf(Routine.ENTER);
        initialiser = code.address() + image.initialiser();
    }

    public Linkage linkage() {
        return linkage;
    }

    public long data() {
        return data.address();
    }

    public long enter() {
        return enter;
    }

    public long initialiser() {
        return initialiser;
    }

    public Spans spans() {
        return spans;
    }

    public Pages code() {
        return code;
    }

    public @Nullable LoadedInstruments instruments() {
        return instruments;
    }

    /** Those of the functions of one name, or with null of all. */
    public synchronized void switchSleds(@Nullable String function, boolean isOn) {
        requireLoaded();
        Objects.requireNonNull(instruments).switchSleds(function, isOn);
    }

    public synchronized boolean areSledsOn(String function) {
        requireLoaded();
        return Objects.requireNonNull(instruments).isOn(function);
    }

    public synchronized void setHandler(Probes.@Nullable Handler handler) {
        requireLoaded();
        Objects.requireNonNull(instruments).setHandler(handler);
    }

    public synchronized Map<String, long[]> counters() {
        requireLoaded();
        return instruments == null ? Map.of() : instruments.counters();
    }

    public synchronized void writePerfMap() {
        requireLoaded();
        PerfMap.add(code.address(), symbols);
    }

    private void requireLoaded() {
        if (users == 0) {
            throw new IllegalStateException("the module is closed");
        }
    }

    public synchronized void retain() {
        requireLoaded();
        users++;
    }

    public synchronized void release() {
        if (--users == 0) {
            CodeRegion.get().remove(pages);
            data.unmap();
            if (instruments != null) {
                instruments.unload();
            }
        }
    }
}
