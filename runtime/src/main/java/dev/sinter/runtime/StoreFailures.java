package dev.sinter.runtime;

import dev.sinter.runtime.store.Failures;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.List;

/** Makes a store's traps, and moves its exceptions between their Java form and its slots. */
record StoreFailures(Store store) implements Failures {
    @Override
    public TrapException trap(TrapException.Kind kind, List<SourceFrame> frames) {
        return new TrapException(kind, frames);
    }

    @Override
    public ThrownException read(long address) {
        Tag tag = store.tagAt(address);
        return new ThrownException(store.values.readSlots(tag.type().payload()), tag);
    }

    @Override
    public long write(ThrownException exception) {
        Tag tag = exception.tag();
        store.values.writeSlots(tag.type().payload(), exception.payload().toArray());
        return tag.address();
    }

    @Override
    public boolean isOwn(ThrownException exception) {
        return exception.tag().store == store;
    }

    @Override
    public void escape(ThrownException exception, List<SourceFrame> frames) {
        exception.escape(frames);
    }
}
