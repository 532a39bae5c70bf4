package dev.sinter.runtime;

import dev.sinter.runtime.code.CallStack;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A WebAssembly exception. A call throws one if its code throws and does not catch; the instance stays usable. If a host
 * function throws one, or lets one pass, the code of its tag's store can catch it. It also stands for an {@code exnref}.
 */
public final class ThrownException extends WasmException {
    private final transient Tag tag;
    private final transient @Nullable Object[] payload;
    private List<String> wasmStack = List.of();

    /**
     * An exception for a host function to throw.
     *
     * @param payload boxed as {@link WasmType} says
     * @throws IllegalArgumentException if the payload is not of the tag's type
     */
    public ThrownException(Tag tag, @Nullable Object... payload) {
        this(payload.clone(), tag);
        Values.check(tag.type().payload(), this.payload);
        super.fillInStackTrace();
    }

    /** Takes over a payload that is known to fit. */
    ThrownException(@Nullable Object[] payload, Tag tag) {
        super(tag.name == null ? "uncaught exception" : "uncaught exception with tag " + tag.name);
        this.tag = tag;
        this.payload = payload;
    }

    /** Returns its tag. */
    public Tag tag() {
        return tag;
    }

    /** Returns its values, boxed as {@link WasmType} says. */
    public List<@Nullable Object> payload() {
        return Collections.unmodifiableList(Arrays.asList(payload));
    }

    /**
     * Returns the names of the functions that it had passed through when it first reached Java uncaught, as {@link
     * TrapException#wasmStack} does; until then, none. They also head its stack trace.
     */
    public List<String> wasmStack() {
        return wasmStack;
    }

    /** Does nothing, since most exceptions never leave compiled code. One that does gets its stack trace then. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    void escape(List<SourceFrame> frames) {
        if (wasmStack.isEmpty()) {
            wasmStack = frames.stream().map(SourceFrame::function).toList();
            if (getStackTrace().length == 0) {
                super.fillInStackTrace();
            }
            CallStack.prepend(this, frames);
        }
    }
}
