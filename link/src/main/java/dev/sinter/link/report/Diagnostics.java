package dev.sinter.link.report;

import dev.sinter.link.demangle.Demangler;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.LinkOptions.Severity;
import dev.sinter.wasm.io.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes warnings on at once, and gathers errors so that the user sees them all together. */
public final class Diagnostics {
    private final LinkOptions.Reports options;
    private final Consumer<String> warnings;
    private final Consumer<String> output;
    private final List<String> errors = new ArrayList<>();

    public Diagnostics(LinkOptions.Reports options, Consumer<String> warnings, Consumer<String> output) {
        this.options = options;
        this.warnings = warnings;
        this.output = output;
    }

    /** A symbol as the user wants to read it. */
    public String display(String symbol) {
        return options.demangles() ? Demangler.demangle(symbol) : symbol;
    }

    public void printLine(String line) {
        output.accept(line + "\n");
    }

    public void warn(String message) {
        if (options.fatalWarnings()) {
            errors.add(message);
        } else {
            warnings.accept(message);
        }
    }

    /** A warning that wasm-ld would not give. It is never fatal, or a driver's --fatal-warnings would fail sound links. */
    public void advise(String cause, String remedy) {
        warnings.accept(InputException.withHint(cause, remedy));
    }

    public void error(String cause, String remedy) {
        report(Severity.ERROR, cause, remedy);
    }

    public void report(Severity severity, String cause, String remedy) {
        String message = InputException.withHint(cause, remedy);
        switch (severity) {
            case IGNORE -> {}
            case WARNING -> warn(message);
            case ERROR -> errors.add(message);
        }
    }

    /** Ends the link if there has been an error. */
    public void stopOnErrors() {
        if (errors.isEmpty()) {
            return;
        }
        int shown = options.errorLimit() == 0 ? errors.size() : (int) Math.min(options.errorLimit(), errors.size());
        List<String> messages = new ArrayList<>(errors.subList(0, shown));
        if (shown < errors.size()) {
            messages.add((errors.size() - shown) + " more not shown; --error-limit=0 shows all");
        }
        throw new InputException(messages);
    }
}
