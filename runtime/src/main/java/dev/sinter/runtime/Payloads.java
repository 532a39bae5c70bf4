package dev.sinter.runtime;

import dev.sinter.runtime.store.Unwinder;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.List;

/** Moves exceptions between their Java form and a store's slots. */
record Payloads(Store store) implements Unwinder.Exceptions {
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
