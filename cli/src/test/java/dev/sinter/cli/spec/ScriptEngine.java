package dev.sinter.cli.spec;

import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.WasmModule;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What runs the modules of one script, and offers them the module {@code spectest}. Values are as the interpreter has
 * them; a script's external reference is one more than its number.
 *
 * @param <I> an instance
 */
public interface ScriptEngine<I> {
    /** Prepares a valid module, and returns what instantiates it. */
    Supplier<I> load(Source source, WasmModule module, Set<Feature> features);

    /** Lets later modules import from an instance. */
    void register(String name, I instance);

    /** Calls an exported function, or reads an exported global. */
    List<Vector> perform(I instance, String export, List<Vector> arguments);

    Class<? extends RuntimeException> trap();

    Class<? extends RuntimeException> exception();

    Class<? extends RuntimeException> linkFailure();
}
