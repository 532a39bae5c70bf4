package dev.sinter.runtime.code;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Spans;

/** An image in executable memory. It is unloaded when its module and every store that uses it have let go. */
public final class LoadedImage {
    private final Linkage linkage;
    private final Spans spans;
    private final Pages code;
    private final Pages data;
    private final long enter;
    private final long initialiser;
    private int users = 1;

    public LoadedImage(Image image) {
        CodeRegion region = CodeRegion.get();
        linkage = image.linkage();
        spans = image.spans();
        data = Pages.map(image.data().length, Pages.Access.WRITE);
        try {
            Raw.put(data.address(), image.data());
            data.allow(Pages.Access.READ);
            code = region.add(image.code(), image.offsetOf(Routine.FAULT));
        } catch (LimitException e) {
            data.unmap();
            throw e;
        }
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

    Spans spans() {
        return spans;
    }

    Pages code() {
        return code;
    }

    public synchronized void retain() {
        if (users == 0) {
            throw new IllegalStateException("the module is closed");
        }
        users++;
    }

    public synchronized void release() {
        if (--users == 0) {
            CodeRegion.get().remove(code);
            data.unmap();
        }
    }
}
