package dev.sinter.runtime.code;

import dev.sinter.runtime.os.Raw;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.x64.image.Spans;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the functions and lines on a stack that a trap has left behind. */
public final class CallStack {
    /** As many as the JVM keeps of its own. */
    public static final int MAX_FRAMES = 1024;

    private CallStack() {}

    /** The functions from the one at {@code address} outwards, inlined ones too, up to the host's last call. */
    public static List<SourceFrame> walk(Collection<LoadedImage> images, long address, long stackPointer) {
        List<SourceFrame> frames = new ArrayList<>();
        LoadedImage image = holder(images, address);
        while (image != null && frames.size() < MAX_FRAMES) {
            Spans spans = image.spans();
            int span = spans.find((int) (address - image.code().address()));
            addFrames(spans, span, frames);
            if (spans.frameSizes()[span] == Spans.OUTERMOST) {
                break;
            }
            stackPointer += spans.frameSizes()[span];
            address = Raw.getLong(stackPointer) - 1;
            stackPointer += Long.BYTES;
            image = holder(images, address);
        }
        return frames;
    }

    /** The functions at these addresses of compiled code, inlined ones too. */
    public static List<SourceFrame> at(Collection<LoadedImage> images, LongList addresses) {
        List<SourceFrame> frames = new ArrayList<>();
        for (long address : addresses) {
            LoadedImage image = Objects.requireNonNull(holder(images, address));
            addFrames(
                    image.spans(),
                    image.spans().find((int) (address - image.code().address())),
                    frames);
        }
        return frames;
    }

    private static void addFrames(Spans spans, int span, List<SourceFrame> frames) {
        for (int origin = spans.origins()[span]; origin != Spans.NONE; origin = spans.callers()[origin]) {
            frames.add(spans.frames().get(origin));
        }
    }

    /** Starts a stack trace with these frames. */
    public static void prepend(Throwable failure, List<SourceFrame> frames) {
        List<StackTraceElement> trace = new ArrayList<>();
        for (SourceFrame frame : frames) {
            trace.add(
                    frame.line() > 0
                            ? new StackTraceElement("wasm", frame.function(), frame.file(), frame.line())
                            : new StackTraceElement("wasm", frame.function(), null, -1));
        }
        Collections.addAll(trace, failure.getStackTrace());
        failure.setStackTrace(trace.toArray(new StackTraceElement[0]));
    }

    public static @Nullable LoadedImage holder(Collection<LoadedImage> images, long address) {
        for (LoadedImage image : images) {
            if (address >= image.code().address() && address < image.code().end()) {
                return image;
            }
        }
        return null;
    }
}
