package dev.sinter.runtime;

import dev.sinter.runtime.wasi.Setup;
import dev.sinter.runtime.wasi.WasiFunction;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * WASI preview 1, and what a module sees through it. At first that is the process's standard streams, the clocks and
 * random numbers, with no arguments, environment or folders. It needs Linux 5.8.
 *
 * {@snippet :
 * int exitCode = new Wasi().arguments("sort", "data/names").folder(Path.of("/srv/data"), "data").run(module);
 * }
 *
 * <p>Each instance has descriptors of its own, which are closed with it. Standard streams are never closed. Strings
 * reach the module as UTF-8, and one with a null character is an {@link IllegalArgumentException}.
 */
public final class Wasi {
    /** The module called {@code proc_exit}. This comes out of the call that was running. */
    public static final class ExitException extends RuntimeException {
        private final int code;

        ExitException(int code) {
            super("the program exited with code " + code);
            this.code = code;
        }

        /** Returns all 32 bits of the exit code. */
        public int code() {
            return code;
        }
    }

    private static final String START = "_start";

    private final List<String> arguments = new ArrayList<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final List<Setup.Folder> folders = new ArrayList<>();
    private @Nullable InputStream input;
    private @Nullable OutputStream output;
    private @Nullable OutputStream errors;

    /** Starts with the defaults. */
    public Wasi() {}

    /** Adds arguments. A program takes the first of all for its own name. Returns this builder. */
    public Wasi arguments(String... words) {
        for (String word : words) {
            arguments.add(checked(word));
        }
        return this;
    }

    /**
     * Sets an environment variable. Returns this builder.
     *
     * @throws IllegalArgumentException if the name is empty or contains {@code =}
     */
    public Wasi environment(String name, String value) {
        if (name.isEmpty() || name.contains("=")) {
            throw new IllegalArgumentException("not the name of a variable: \"" + name + "\"");
        }
        environment.put(name, checked(name + "=" + Objects.requireNonNull(value)));
        return this;
    }

    /**
     * Lets the module read and write all that is beneath a folder, which it knows as {@code guest}. Instantiation opens
     * the folder, or else throws {@link LinkException}. Returns this builder.
     *
     * @throws UnsupportedOperationException if the path is not of the default file system
     */
    public Wasi folder(Path host, String guest) {
        folders.add(new Setup.Folder(host.toFile().getAbsolutePath(), checked(guest)));
        return this;
    }

    /** Sets the standard input. A time cap cannot end a read that blocks in it. Returns this builder. */
    public Wasi input(InputStream stream) {
        input = Objects.requireNonNull(stream);
        return this;
    }

    /** Sets the standard output, which is flushed after each write. Returns this builder. */
    public Wasi output(OutputStream stream) {
        output = Objects.requireNonNull(stream);
        return this;
    }

    /** Sets the standard error, which is flushed after each write. Returns this builder. */
    public Wasi errors(OutputStream stream) {
        errors = Objects.requireNonNull(stream);
        return this;
    }

    /**
     * Defines the functions of {@code wasi_snapshot_preview1}, with this builder's settings as they are now. They work
     * on the memory that their caller exports as {@code memory}. Returns the imports.
     */
    public Imports addTo(Imports imports) {
        Setup setup = new Setup(
                List.copyOf(arguments), List.copyOf(environment.values()), List.copyOf(folders), input, output, errors);
        for (WasiFunction function : WasiFunction.values()) {
            imports.define(WasiFunction.MODULE, function.importName(), new WasiBinding(setup, function));
        }
        return imports;
    }

    /** As {@link #run(CompiledModule, Caps)}, with the default caps. */
    public int run(CompiledModule command) {
        return run(command, Caps.DEFAULT);
    }

    /**
     * Instantiates a command, calls its {@code _start} and closes it. Returns its exit code.
     *
     * @throws LinkException if it has no such function, imports more than WASI, or a folder cannot be opened
     * @throws TrapException if it traps
     */
    public int run(CompiledModule command, Caps caps) {
        if (!(command.exports().get(START) instanceof ExternType.Function type
                && type.parameters().isEmpty()
                && type.results().isEmpty())) {
            throw new LinkException(
                    "the module is no WASI command: it exports no function _start without parameters and results"
                            + "\n  hint: link it with a main function, or instantiate it and call its exports from Java");
        }
        try (Instance instance = command.instantiate(addTo(new Imports()), caps)) {
            instance.function(START).call();
            return 0;
        } catch (ExitException exit) {
            return exit.code();
        }
    }

    private static String checked(String text) {
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("a null character in \"" + text.replace("\0", "\\0") + "\"");
        }
        return text;
    }
}
