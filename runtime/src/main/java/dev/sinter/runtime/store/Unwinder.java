package dev.sinter.runtime.store;

import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.code.CallStack;
import dev.sinter.runtime.code.LoadedImage;
import dev.sinter.runtime.os.Raw;
import dev.sinter.x64.abi.HostCall;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.abi.StoreRecord;
import dev.sinter.x64.image.Spans;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Objects;

/** Serves the exception in flight in one store: takes it to its landing, and makes it an object or the reverse. */
final class Unwinder {

    private final NativeStore store;
    private final long record;
    private final Failures failures;

    /** An address in each frame that the exception in flight has reached, from where it was thrown. */
    private final LongArrayList trail = new LongArrayList(0);

    Unwinder(NativeStore store, long record, Failures failures) {
        this.store = store;
        this.record = record;
        this.failures = failures;
    }

    /** {@link Service#CAPTURE}. */
    int capture() {
        if (Raw.getLong(record + StoreRecord.EXCEPTION) == 0) {
            Raw.putLong(record + StoreRecord.EXCEPTION, store.heap().add(inFlight()));
        }
        return Status.OK;
    }

    private ThrownException inFlight() {
        long reference = Raw.getLong(record + StoreRecord.EXCEPTION);
        return reference == 0
                ? failures.read(Raw.getLong(record + StoreRecord.TAG))
                : store.heap().get(reference);
    }

    /** {@link Service#RESTORE}. */
    int restore(long reference) {
        if (reference != Raw.getLong(record + StoreRecord.EXCEPTION)) {
            Raw.putLong(record + StoreRecord.EXCEPTION, reference);
            Raw.putLong(record + StoreRecord.LANDED, 0);
        }
        Raw.putLong(record + StoreRecord.TAG, failures.write(store.heap().get(reference)));
        return Status.OK;
    }

    /** Takes what an imported function has thrown. */
    int throwFromHost(ThrownException exception) {
        if (!failures.isOwn(exception)) {
            throw exception;
        }
        restore(store.heap().add(exception));
        return unwind();
    }

    /**
     * {@link Service#THROW}.
     *
     * @throws ThrownException if there is no landing before the latest call from Java
     */
    int unwind() {
        long call = Raw.getLong(record + StoreRecord.STACK_POINTER);
        boolean isOnTrail = Raw.getLong(record + StoreRecord.LANDED) == call + HostCall.BYTES;
        if (!isOnTrail) {
            trail.clear();
        }
        for (long returnSlot = call + HostCall.RETURN_ADDRESS; ; isOnTrail = false) {
            long address = Raw.getLong(returnSlot) - 1;
            LoadedImage image = Objects.requireNonNull(CallStack.holder(store.images(), address));
            Spans spans = image.spans();
            int offset = (int) (address - image.code().address());
            int span = spans.find(offset);
            if (spans.frameSizes()[span] == Spans.OUTERMOST) {
                throw uncaught();
            }
            if (!isOnTrail && trail.size() < CallStack.MAX_FRAMES) {
                trail.add(address);
            }
            int landing = spans.landings().find(offset + 1);
            if (landing != Spans.NONE) {
                return land(call, returnSlot, image.code().address() + landing);
            }
            if (image.instruments() != null) {
                store.insertedCalls().unwound(image.instruments(), offset);
            }
            returnSlot += Long.BYTES + spans.frameSizes()[span];
            recoverRegisters(call, returnSlot, spans.saved()[span]);
        }
    }

    /** Gives the host's call the registers that a frame has saved for its caller. */
    private static void recoverRegisters(long call, long returnSlot, int saved) {
        long source = returnSlot;
        for (int rest = saved; rest != 0; rest &= rest - 1) {
            source -= Long.BYTES;
            long depth = Long.BYTES * (1L + Integer.numberOfTrailingZeros(rest));
            Raw.putLong(call + HostCall.RETURN_ADDRESS - depth, Raw.getLong(source));
        }
    }

    private int land(long call, long returnSlot, long landing) {
        long moved = returnSlot - HostCall.RETURN_ADDRESS;
        Raw.copy(call, moved, HostCall.RETURN_ADDRESS);
        Raw.putLong(returnSlot, landing);
        Raw.putLong(record + StoreRecord.STACK_POINTER, moved);
        Raw.putLong(record + StoreRecord.LANDED, moved + HostCall.BYTES);
        return Status.OK;
    }

    private ThrownException uncaught() {
        Raw.putLong(record + StoreRecord.LANDED, 0);
        ThrownException exception = inFlight();
        failures.escape(exception, CallStack.at(store.images(), trail));
        return exception;
    }
}
