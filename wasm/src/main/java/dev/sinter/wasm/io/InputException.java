package dev.sinter.wasm.io;

import java.util.List;

/** A fault in what the user supplied. Its message is complete: it names the place, the cause and the remedy. */
public final class InputException extends RuntimeException {
    /** What stands between a message's cause and its remedy. */
    public static final String HINT = "\n  hint: ";

    private final List<String> messages;

    /** A fault that {@code cause} describes in full, place included. */
    public InputException(String cause) {
        this(List.of(cause));
    }

    /** Several faults that were found together. */
    public InputException(List<String> messages) {
        super(String.join("\n", messages));
        this.messages = List.copyOf(messages);
    }

    public InputException(String cause, String remedy) {
        this(withHint(cause, remedy));
    }

    public static String withHint(String cause, String remedy) {
        return cause + HINT + remedy;
    }

    public List<String> messages() {
        return messages;
    }
}
