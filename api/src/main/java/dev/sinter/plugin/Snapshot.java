package dev.sinter.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** Makes the lists that this package returns. Plugins run in most links, where a stream would start too slowly. */
final class Snapshot {
    private Snapshot() {}

    static <T> List<T> of(int size, IntFunction<T> element) {
        List<T> list = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            list.add(element.apply(i));
        }
        return Collections.unmodifiableList(list);
    }
}
