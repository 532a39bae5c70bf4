package dev.sinter.runtime;

import dev.sinter.runtime.wasi.Exit;
import dev.sinter.runtime.wasi.Session;
import dev.sinter.runtime.wasi.Setup;
import dev.sinter.runtime.wasi.WasiFunction;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A function of WASI, which works on its caller's own session. */
record WasiBinding(Setup setup, WasiFunction function) implements Binding {
    private static final String MEMORY = "memory";

    /** Starts the instance's session, unless another of its imports has. */
    void open(Instance instance, CompiledModule module) {
        if (instance.wasi != null) {
            return;
        }
        boolean hasMemory = module.exports().get(MEMORY) instanceof ExternType.Memory;
        try {
            instance.wasi = new Session(
                    setup,
                    instance.store().state,
                    () -> hasMemory ? instance.memory(MEMORY).segment() : MemorySegment.NULL);
        } catch (IOException noFolder) {
            throw new LinkException(String.valueOf(noFolder.getMessage()));
        }
        instance.store().wasiSessions.add(instance.wasi);
    }

    @Override
    public boolean fits(ExternType.Function type) {
        return function.type().equals(type);
    }

    @Override
    public void call(Instance caller, ImportedFunction imported) {
        try {
            Objects.requireNonNull(caller.wasi).call(function);
        } catch (Exit exit) {
            throw new Wasi.ExitException(exit.code);
        }
    }

    @Override
    public String toString() {
        return function.type().toString();
    }
}
