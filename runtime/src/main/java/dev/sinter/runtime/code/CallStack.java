package dev.sinter.runtime.code;

import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.image.Spans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the functions on a stack that a trap has left behind. */
public final class CallStack {
    /** As many as the JVM keeps of its own. */
    private static final int MAX_FRAMES = 1024;

    private CallStack() {}

    /** The functions from the one at {@code address} outwards, inlined ones too, up to the host's last call. */
    public static List<String> walk(Collection<LoadedImage> images, long address, long stackPointer) {
        List<String> names = new ArrayList<>();
        LoadedImage image = holder(images, address);
        while (image != null && names.size() < MAX_FRAMES) {
            Spans spans = image.spans();
            int span = spans.find((int) (address - image.code().address()));
            for (int origin = spans.origins()[span]; origin != Spans.NONE; origin = spans.callers()[origin]) {
                names.add(spans.names().get(origin));
            }
            if (spans.frameSizes()[span] == Spans.OUTERMOST) {
                break;
            }
            stackPointer += spans.frameSizes()[span];
            address = Raw.getLong(stackPointer) - 1;
            stackPointer += Long.BYTES;
            image = holder(images, address);
        }
        return names;
    }

    private static @Nullable LoadedImage holder(Collection<LoadedImage> images, long address) {
        for (LoadedImage image : images) {
            if (address >= image.code().address() && address < image.code().end()) {
                return image;
            }
        }
        return null;
    }
}
