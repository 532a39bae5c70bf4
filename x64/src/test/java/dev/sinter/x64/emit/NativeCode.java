package dev.sinter.x64.emit;

import dev.sinter.opt.Level;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.MachineFunction;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** A page of executable memory, in which one function after another is run. */
@SuppressWarnings("restricted")
public final class NativeCode implements AutoCloseable {
    private static final long PAGE = 4096;
    private static final int READ_WRITE_EXECUTE = 7;
    private static final int PRIVATE_ANONYMOUS = 0x22;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle MAP = library(
            "mmap",
            FunctionDescriptor.of(
                    ValueLayout.ADDRESS.withTargetLayout(MemoryLayout.sequenceLayout(PAGE, ValueLayout.JAVA_BYTE)),
                    ValueLayout.ADDRESS,
                    ValueLayout.JAVA_LONG,
                    ValueLayout.JAVA_INT,
                    ValueLayout.JAVA_INT,
                    ValueLayout.JAVA_INT,
                    ValueLayout.JAVA_LONG));
    private static final MethodHandle UNMAP =
            library("munmap", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.JAVA_LONG));
    private static final MethodHandle CALL =
            LINKER.downcallHandle(FunctionDescriptor.ofVoid(ValueLayout.ADDRESS), Linker.Option.critical(true));

    private final MemorySegment page =
            (MemorySegment) invoke(MAP, MemorySegment.NULL, PAGE, READ_WRITE_EXECUTE, PRIVATE_ANONYMOUS, -1, 0L);

    private static MethodHandle library(String name, FunctionDescriptor descriptor) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor);
    }

    /** Runs a function that needs no frame, constant or instance. It finds the address of the words in rdi. */
    public void run(MachineFunction function, long[] words) {
        page.copyFrom(MemorySegment.ofArray(new Emitter(Level.O2).emit(new AllocatedFunction(function, 0, 0)).bytes));
        invoke(CALL, page, MemorySegment.ofArray(words));
    }

    @Override
    public void close() {
        invoke(UNMAP, page, PAGE);
    }

    private static Object invoke(MethodHandle handle, Object... arguments) {
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
