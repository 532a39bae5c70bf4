package dev.sinter.runtime;

import org.jspecify.annotations.Nullable;

/** An imported function of any type, with its values boxed as {@link WasmType} says. */
@FunctionalInterface
public interface HostFunction {
    /**
     * Runs on the thread that called into WebAssembly, and may call into it again.
     *
     * @param caller the instance that imported this function
     * @return the results; null will do for none
     * @throws Exception to unwind the WebAssembly code; the call from Java then throws the same object, unless it is a
     *     {@link ThrownException} that the code catches
     */
    @Nullable
    Object @Nullable [] call(Instance caller, @Nullable Object[] arguments) throws Exception;
}
