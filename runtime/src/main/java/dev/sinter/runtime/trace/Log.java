package dev.sinter.runtime.trace;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.StoreRecord;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One thread's events. The thread appends to it without a lock, from compiled code and from here; all else is done
 * under the lock of its {@link Tracer}. Its memory lasts as long as the thread can reach it, so a trace can end while
 * the thread is in the middle of an event.
 */
public final class Log {
    private static final ThreadLocal<Log> OWN = ThreadLocal.withInitial(Log::new);

    final Thread thread = Thread.currentThread();
    private final MemorySegment fields = Arena.ofAuto().allocate(2L * Long.BYTES, Long.BYTES);

    /** The trace that it last joined. */
    @Nullable
    Tracer tracer;

    /** A flight recorder fills its two halves by turns. */
    private MemorySegment buffer = MemorySegment.NULL;

    private long halfBytes;

    // What has yet to be written: from here to the cursor, and before that a range in the other half.
    private long unwritten;
    private MemorySegment older = MemorySegment.NULL;
    private boolean hasGap;

    private Log() {}

    public static Log own() {
        return OWN.get();
    }

    /** For {@link StoreRecord#LOG}. */
    public long address() {
        return fields.address();
    }

    /** Records an event, if a trace is under way. */
    public void add(int word) {
        add(word, MemorySegment.NULL);
    }

    public void add(EventKind kind, byte[] text) {
        int length = Math.min(text.length, EventKind.MOST_TEXT_BYTES);
        add(kind.word(length), MemorySegment.ofArray(text).asSlice(0, length));
    }

    private void add(int word, MemorySegment text) {
        int bytes = EventKind.BYTES + EventKind.padded((int) text.byteSize());
        if (cursor() + bytes > fields.get(JAVA_LONG, EventKind.LOG_END) && !Tracer.makeRoom(this)) {
            return;
        }
        MemorySegment event = buffer.asSlice(cursor() - buffer.address(), bytes).fill((byte) 0);
        event.set(JAVA_LONG_UNALIGNED, 0, Clock.ticks());
        event.set(JAVA_INT_UNALIGNED, Long.BYTES, word);
        event.asSlice(EventKind.BYTES).copyFrom(text);
        VarHandle.releaseFence();
        fields.set(JAVA_LONG, EventKind.LOG_CURSOR, cursor() + bytes);
    }

    private long cursor() {
        return fields.get(JAVA_LONG, EventKind.LOG_CURSOR);
    }

    void join(Tracer joined, int events, int halves) {
        buffer = Arena.ofAuto().allocate((long) halves * events * EventKind.BYTES);
        halfBytes = buffer.byteSize() / halves;
        tracer = joined;
        older = MemorySegment.NULL;
        hasGap = false;
        fill(buffer.address());
    }

    /** Goes on in the other half, or from the start if there is one. What is not written by then is lost. */
    void turn() {
        hasGap |= older.byteSize() > 0;
        older = newer();
        long end = fields.get(JAVA_LONG, EventKind.LOG_END);
        fill(end == buffer.address() + buffer.byteSize() ? buffer.address() : end);
    }

    private void fill(long half) {
        unwritten = half;
        fields.set(JAVA_LONG, EventKind.LOG_CURSOR, half);
        fields.set(JAVA_LONG, EventKind.LOG_END, half + halfBytes);
    }

    /** Sends the thread to the tracer with its next event. */
    void leave() {
        fields.set(JAVA_LONG, EventKind.LOG_END, 0);
    }

    private MemorySegment newer() {
        MemorySegment events = buffer.asSlice(unwritten - buffer.address(), cursor() - unwritten);
        VarHandle.acquireFence();
        return events;
    }

    void writeTo(TraceWriter file) {
        MemorySegment newer = newer();
        if (older.byteSize() + newer.byteSize() > 0) {
            file.writeEvents((int) thread.threadId(), hasGap, older, newer);
        }
        unwritten += newer.byteSize();
        older = MemorySegment.NULL;
        hasGap = false;
    }
}
