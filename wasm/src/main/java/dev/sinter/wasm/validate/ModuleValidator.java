package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.ExternalType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Validates a module against Wasm 3.0 with atomics and legacy exceptions. No feature has to be switched on; those in
 * use are the result.
 *
 * <p>{@link #validate} does it all on one thread. To share the work, call {@link #validateDeclarations}, then {@link
 * #validateBodies} from any number of threads, and {@link #finish} once they have all returned. The outcome is the same.
 */
public final class ModuleValidator {
    private final List<WasmModule.Function> functions;
    private final Source source;
    private final ModuleDeclarations declarations;
    private final Set<Feature> features;

    /** Bodies are claimed in order, so when one fails, all those before it are checked or being checked. */
    private final AtomicInteger nextBody = new AtomicInteger();

    private long listedValues;
    private int firstFailedBody = Integer.MAX_VALUE;
    private @Nullable InputException failure;

    private ModuleValidator(WasmModule module, Source source) {
        this.functions = module.functions();
        this.source = source;
        this.declarations = new ModuleDeclarations(module);
        this.features = new SectionRules(module, source, declarations).check();
    }

    /** Returns the features that a module uses, or throws its first fault. The source is what it was read from. */
    public static Set<Feature> validate(WasmModule module, Source source) {
        return validateDeclarations(module, source).finish();
    }

    /** Checks everything but the function bodies. */
    public static ModuleValidator validateDeclarations(WasmModule module, Source source) {
        return new ModuleValidator(module, source);
    }

    /** Checks bodies that no other thread has taken, until none is left. A fault is kept for {@link #finish}. */
    public void validateBodies() {
        CodeValidator validator = new CodeValidator(declarations);
        long values = 0;
        for (int body = nextBody.getAndIncrement(); body < functions.size(); body = nextBody.getAndIncrement()) {
            WasmModule.Function function = functions.get(body);
            try {
                validator.validate(declarations.signature(function.typeIndex()), function.code());
                values += validator.listedValues();
            } catch (InputException fault) {
                nextBody.set(functions.size());
                fail(body, fault);
            }
        }
        synchronized (this) {
            features.addAll(validator.features());
            listedValues += values;
        }
    }

    private synchronized void fail(int body, InputException fault) {
        if (body < firstFailedBody) {
            int imported = declarations.count(ExternalType.Kind.FUNCTION) - functions.size();
            firstFailedBody = body;
            failure = CodeValidator.within(fault, "function " + (imported + body));
        }
    }

    /** Checks any bodies that are left; returns the features in use, or throws the fault of the first bad function. */
    public synchronized Set<Feature> finish() {
        validateBodies();
        if (failure != null) {
            throw failure;
        }
        if (!functions.isEmpty()) {
            int start = functions.getFirst().code().bytes().start();
            int end = functions.getLast().code().bytes().end();
            InputLimits.check(source, start, TypeStack.LISTED_VALUES, listedValues, InputLimits.values(end - start));
        }
        return features;
    }
}
