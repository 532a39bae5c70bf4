package dev.sinter.runtime.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls between Java and C functions. */
@SuppressWarnings("restricted")
public final class Foreign {
    private static final Linker LINKER = Linker.nativeLinker();

    /** A function ignores the registers that it has no use for, so one handle serves all, and only one is linked. */
    private static final MethodHandle CALL = LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private Foreign() {}

    /** The address of a function of the C library. */
    public static long find(String name) {
        return LINKER.defaultLookup().findOrThrow(name).address();
    }

    /** Calls a function of up to three integers or pointers. Only the bits of its result's type are defined. */
    public static long call(long function, long first, long second, long third) {
        return call(function, first, second, third, 0, 0, 0);
    }

    public static long call(long function, long first, long second, long third, long fourth, long fifth, long sixth) {
        try {
            return (long)
                    CALL.invokeExact(MemorySegment.ofAddress(function), first, second, third, fourth, fifth, sixth);
        } catch (Throwable thrown) {
            throw rethrow(thrown);
        }
    }

    /** Makes {@code int (long, int)} a C function, for good. If the target throws, the JVM ends. */
    public static long expose(MethodHandle target) {
        return LINKER.upcallStub(target, FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT), Arena.global())
                .address();
    }

    /** Throws anything as it is, a checked exception too. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
