package dev.sinter.api;

import dev.sinter.wasm.io.InputException;
import java.util.List;

/** The inputs are damaged, do not fit together, or cannot be compiled. */
public final class LinkFailedException extends RuntimeException {
    private final List<Diagnostic> errors;

    LinkFailedException(InputException fault) {
        super(fault.getMessage());
        errors = fault.messages().stream()
                .map(text -> new Diagnostic(Diagnostic.Severity.ERROR, text))
                .toList();
    }

    /** Each fault that was found; there is one at least. */
    public List<Diagnostic> errors() {
        return errors;
    }
}
