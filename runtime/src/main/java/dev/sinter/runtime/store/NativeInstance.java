package dev.sinter.runtime.store;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.code.LoadedImage;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Raw;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.image.Linkage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instance's context and the memories that it defines. Its store frees them. */
public final class NativeInstance {
    /** The imported functions that Java serves. */
    public interface Host {
        /** Takes the arguments from the store's slots, and leaves the results there. */
        void call(int function) throws Throwable;
    }

    private final NativeStore store;
    private final LoadedImage image;
    private final Host host;
    private final long address;

    /** Takes an image that the store uses. All that is left before {@link #initialise} is to fill in the imports' cells. */
    public NativeInstance(NativeStore store, LoadedImage image, Host host) {
        this.store = store;
        this.image = image;
        this.host = host;
        address = mapContext();
        for (Linkage.Memory memory : linkage().memories()) {
            if (!memory.isAtInstance()) {
                mapMemory(memory);
            }
        }
        Raw.putLong(address + Context.DATA, image.data());
        store.add(this);
    }

    /** The context and the memory at the instance are reserved together, and then have an owner each. */
    private long mapContext() {
        int contextBytes = linkage().contextBytes();
        Linkage.Memory memory = memoryAtInstance();
        if (memory == null) {
            return store.allocate(contextBytes) + contextBytes;
        }
        store.charge(contextBytes);
        Limits limits = memory.type().limits();
        long memoryBytes = LinearMemory.reservation(limits, linkage().bounds(), store.memoryBudget());
        Pages both = Pages.map(contextBytes + memoryBytes, Pages.Access.NONE);
        Pages context = both.slice(0, contextBytes);
        try {
            context.allow(Pages.Access.WRITE);
            Pages reserved = both.slice(contextBytes, memoryBytes);
            store.own(new LinearMemory(limits, reserved, context.end() + memory.offset(), store.memoryBudget()));
        } catch (LimitException e) {
            both.unmap();
            throw e;
        }
        store.own(context);
        return context.end();
    }

    private Linkage.@Nullable Memory memoryAtInstance() {
        List<Linkage.Memory> memories = linkage().memories();
        return !memories.isEmpty() && memories.getFirst().isAtInstance() ? memories.getFirst() : null;
    }

    private void mapMemory(Linkage.Memory declared) {
        Limits limits = declared.type().limits();
        if (limits.shared()) {
            link(declared.offset(), store.newMemory(limits).record());
        } else {
            store.own(LinearMemory.withRecord(
                    limits, linkage().bounds(), address + declared.offset(), store.memoryBudget()));
        }
    }

    public Linkage linkage() {
        return image.linkage();
    }

    long address() {
        return address;
    }

    public void link(int cell, long target) {
        Raw.putLong(address + cell, target);
    }

    /** Fills a tag's cell with its own address, and returns that. */
    public long defineTag(int cell) {
        link(cell, address + cell);
        return address + cell;
    }

    public void initialise() {
        for (Linkage.Export root : linkage().roots()) {
            store.heap().addRoot(locate(root), root.type() instanceof TableType);
        }
        store.call(address, image.initialiser(), 0);
    }

    /** Where an export's descriptor, record or value is. */
    public long locate(Linkage.Export export) {
        return export.isIndirect() ? Raw.getLong(address + export.offset()) : address + export.offset();
    }

    /** The record of its first memory, or 0 if it has none. */
    long firstMemory() {
        for (Linkage.Import wanted : linkage().imports()) {
            if (wanted.type() instanceof MemoryType) {
                return Raw.getLong(address + wanted.offset());
            }
        }
        if (linkage().memories().isEmpty()) {
            return 0;
        }
        Linkage.Memory first = linkage().memories().getFirst();
        return first.type().limits().shared() ? Raw.getLong(address + first.offset()) : address + first.offset();
    }

    void callImport(int function) throws Throwable {
        host.call(function);
    }
}
