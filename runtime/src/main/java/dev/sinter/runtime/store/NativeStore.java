package dev.sinter.runtime.store;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.WasmException;
import dev.sinter.runtime.code.CallStack;
import dev.sinter.runtime.code.LoadedImage;
import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Platform;
import dev.sinter.runtime.os.Raw;
import dev.sinter.runtime.trace.Log;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.abi.StoreRecord;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A store's record and stack, and all that must be freed with them. Its users hold its {@link #lock}.
 *
 * <p>One mapping has, from the bottom up: a guard page, the stack's slack, the stack and the record.
 */
public final class NativeStore {
    private final StoreLock lock = new StoreLock();
    private final long record;
    private final long stackLimit;
    private final int number;
    private final Budget memoryBudget;
    private final Budget tableBudget;
    private final @Nullable Alarm alarm;
    private final ExceptionHeap heap;
    private final Failures failures;
    private final Unwinder unwinder;

    private final List<Pages> mappings = new ArrayList<>();
    private final Set<LoadedImage> images = new LinkedHashSet<>();
    private final List<NativeInstance> instances = new ArrayList<>();
    private final Long2ObjectMap<LinearMemory> memories = new Long2ObjectOpenHashMap<>();

    private long enter;

    /** Null unless an image is instrumented. */
    private @Nullable InsertedCalls insertedCalls;

    /** What the host is unwinding for. */
    private @Nullable Throwable thrown;

    public NativeStore(Quota quota, Failures failures) {
        Platform.require();
        long host = HostCalls.address();
        long stackBytes = Context.STACK_SLACK + Pages.roundUp(quota.stackBytes());
        long usable = stackBytes + Pages.roundUp(StoreRecord.BYTES);
        Pages pages = map(Pages.SIZE + usable, Pages.Access.NONE);
        try {
            pages.slice(Pages.SIZE, usable).allow(Pages.Access.WRITE);
        } catch (LimitException e) {
            pages.unmap();
            throw e;
        }
        stackLimit = pages.address() + Pages.SIZE + Context.STACK_SLACK;
        record = pages.address() + Pages.SIZE + stackBytes;
        memoryBudget = new Budget(quota.memoryBytes());
        tableBudget = new Budget(quota.tableBytes());
        alarm = quota.time() == null ? null : new Alarm(quota.time(), stackLimit);
        heap = new ExceptionHeap(record, tableBudget);
        this.failures = failures;
        unwinder = new Unwinder(this, record, failures);
        number = HostCalls.register(this);
        Raw.putLong(record + StoreRecord.HOST, host);
        Raw.putLong(record + StoreRecord.STACK_POINTER, record);
        Raw.putInt(record + StoreRecord.OWNER, number);
    }

    public StoreLock lock() {
        return lock;
    }

    public ExceptionHeap heap() {
        return heap;
    }

    Unwinder unwinder() {
        return unwinder;
    }

    Set<LoadedImage> images() {
        return images;
    }

    /** The address of a slot. */
    public long slot(int index) {
        return record + StoreRecord.SLOTS + (long) index * StoreRecord.SLOT_BYTES;
    }

    /** Zeroed memory that lasts as long as the store. */
    public long allocate(long bytes) {
        charge(Pages.roundUp(bytes));
        return map(bytes, Pages.Access.WRITE).address();
    }

    /** Code grows tables without asking, so all their room counts from the start. */
    void charge(long bytes) {
        if (!tableBudget.take(bytes)) {
            throw new LimitException("no room for " + bytes + " bytes of tables and globals\n"
                    + "  hint: give each table a maximum, or raise the store's table cap, which is " + tableBudget.cap()
                    + " bytes");
        }
    }

    private Pages map(long bytes, Pages.Access access) {
        Pages pages = Pages.map(bytes, access);
        mappings.add(pages);
        return pages;
    }

    /** A memory that any module can import. */
    public LinearMemory newMemory(Limits limits) {
        LinearMemory memory = LinearMemory.standalone(limits, memoryBudget);
        own(memory);
        return memory;
    }

    /** Keeps a shared memory, which another store may have made, for as long as this store lasts. */
    public void share(LinearMemory memory) {
        if (!holds(memory)) {
            memory.retain();
            own(memory);
        }
    }

    private boolean holds(LinearMemory memory) {
        return memory.equals(memories.get(memory.record()));
    }

    void own(LinearMemory memory) {
        memories.put(memory.record(), memory);
    }

    void own(Pages pages) {
        mappings.add(pages);
    }

    /** Keeps an image loaded for as long as this store lasts. */
    public void use(LoadedImage image) {
        if (!images.contains(image)) {
            image.retain();
            images.add(image);
            enter = image.enter();
            if (image.instruments() != null) {
                insertedCalls = insertedCalls == null ? new InsertedCalls(this, record) : insertedCalls;
                insertedCalls.add(image.instruments());
            }
        }
    }

    InsertedCalls insertedCalls() {
        return Objects.requireNonNull(insertedCalls);
    }

    /** Fills in what an instance's context says about its store. */
    void add(NativeInstance instance) {
        Raw.putLong(instance.address() + Context.STACK_LIMIT, stackLimit);
        Raw.putLong(instance.address() + Context.STORE, record);
        Raw.putInt(instance.address() + Context.OWNER, instances.size());
        instances.add(instance);
        if (alarm != null) {
            alarm.watch(instance.address());
        }
    }

    NativeInstance instanceAt(long address) {
        return instances.get(Raw.getInt(address + Context.OWNER));
    }

    public LinearMemory memoryAt(long memoryRecord) {
        return memories.get(memoryRecord);
    }

    /** The signature of a descriptor, which is among those of the module that made it. */
    public FunctionType typeOf(long descriptor) {
        long id = Raw.getLong(descriptor + Descriptor.TYPE);
        for (FunctionType type : instanceAt(Raw.getLong(descriptor + Descriptor.INSTANCE))
                .linkage()
                .types()) {
            if (Descriptor.typeOf(type) == id) {
                return type;
            }
        }
        throw new IllegalStateException("a function has a type that its module lacks");
    }

    Budget memoryBudget() {
        return memoryBudget;
    }

    /** How long the running call may go on, or {@link Long#MAX_VALUE} if there is no cap. */
    public long nanosecondsLeft() {
        return alarm == null ? Long.MAX_VALUE : alarm.nanosecondsLeft();
    }

    /** Runs compiled code, with its arguments and results in the slots. */
    public void call(long instance, long entry, long code) {
        if (alarm != null) {
            callInTime(alarm, instance, entry, code);
        } else {
            enter(instance, entry, code);
        }
    }

    private void callInTime(Alarm alarm, long instance, long entry, long code) {
        boolean isOutermost = alarm.start();
        try {
            enter(instance, entry, code);
        } finally {
            alarm.stop(isOutermost);
        }
    }

    private void enter(long instance, long entry, long code) {
        Log log = insertedCalls == null ? null : insertedCalls.beginCall();
        int status = (int) Foreign.call(enter, instance, entry, code);
        Throwable failure = status == Status.OK ? null : failure(status);
        if (log != null) {
            boolean isOfCode = status != Status.HOST || failure instanceof ThrownException;
            InsertedCalls.endCall(log, isOfCode && failure instanceof WasmException cause ? cause : null);
        }
        if (failure != null) {
            throw Foreign.rethrow(failure);
        }
    }

    /** Returns the status with which to unwind to the caller, who then throws this. */
    int unwindFor(Throwable cause) {
        thrown = cause;
        return Status.HOST;
    }

    boolean isOutOfTime() {
        return alarm != null && alarm.hasRung();
    }

    private Throwable failure(int status) {
        if (status == Status.HOST) {
            Throwable cause = Objects.requireNonNull(thrown);
            thrown = null;
            return cause;
        }
        List<SourceFrame> stack = CallStack.walk(
                images,
                Raw.getLong(record + StoreRecord.TRAP_ADDRESS),
                Raw.getLong(record + StoreRecord.TRAP_STACK_POINTER));
        return failures.trap(Statuses.kind(status, isOutOfTime()), stack);
    }

    /** The one method for which the lock is not held. Returns whether the store was open. */
    public boolean close() {
        if (!lock.close()) {
            return false;
        }
        HostCalls.unregister(number);
        if (alarm != null) {
            alarm.cancel();
        }
        for (LinearMemory memory : memories.values()) {
            memory.release();
        }
        for (Pages pages : mappings) {
            pages.unmap();
        }
        for (LoadedImage image : images) {
            image.release();
        }
        instances.clear();
        heap.clear();
        return true;
    }
}
