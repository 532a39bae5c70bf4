package dev.sinter.runtime.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a store may use. {@link Long#MAX_VALUE} bytes, like a null time, are no cap. */
public record Quota(
        long memoryBytes,
        long tableBytes,
        long stackBytes,
        @Nullable Duration time) {}
