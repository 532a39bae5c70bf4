package dev.sinter.cli;

import dev.sinter.wasm.io.InputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;

/** The entry point: chooses a command, and turns whatever stops it into a message and an exit status. */
public final class Main {
    static final int SUCCESS = 0;
    static final int BAD_INPUT = 1;

    /** {@code EX_SOFTWARE} in sysexits.h. */
    static final int INTERNAL_ERROR = 70;

    private Main() {}

    public static void main(String[] arguments) {
        Console console = new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("sinter.terminal"));
        int status = run(List.of(arguments), console);
        console.progress().end();
        // System.exit first sets up a logger, which a successful link need not wait for.
        if (status != SUCCESS) {
            System.exit(status);
        }
    }

    static int run(List<String> arguments, Console console) {
        String command = arguments.isEmpty() ? "" : arguments.getFirst();
        try {
            // Links are many and short, so they go past picocli, whose reflection takes longer than a small link.
            if (command.equals("link")) {
                LinkCommand.run(arguments.subList(1, arguments.size()), console);
                return SUCCESS;
            }
            if (command.equals("wasm-opt")) {
                WasmOptCommand.run(arguments.subList(1, arguments.size()), console);
                return SUCCESS;
            }
            return Commands.run(arguments, console);
        } catch (InputException fault) {
            console.error(fault);
            return BAD_INPUT;
        } catch (OutOfMemoryError exhausted) {
            console.error(new InputException(
                    "out of memory: " + exhausted.getMessage(),
                    "use fewer --threads, or a larger heap, as with SINTER_JAVA_OPTIONS=-Xmx16g"));
            return BAD_INPUT;
        } catch (RuntimeException | Error bug) {
            console.internalError(bug, command.equals("link"));
            return INTERNAL_ERROR;
        }
    }
}
