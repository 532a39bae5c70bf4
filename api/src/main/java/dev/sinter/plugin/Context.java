package dev.sinter.plugin;

import static java.util.Objects.requireNonNull;

import dev.sinter.api.Level;
import dev.sinter.edit.Invocation;
import dev.sinter.edit.Workbench;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A plugin's options, and its way to talk to the user. */
public final class Context {
    private final Invocation invocation;
    private final List<Program> programs = new ArrayList<>();

    private Context(Invocation invocation) {
        this.invocation = invocation;
    }

    /** Where the driver comes in. */
    static Workbench run(Invocation invocation) {
        Context context = new Context(invocation);
        Workbench bench = invocation.bench();
        Level level = Level.valueOf("O" + Character.toUpperCase(invocation.level()));
        List<String> passes = List.copyOf(bench.program().history().passes());
        Program result = invocation.plugin().run(context.wrap(bench), level, passes, context);
        if (!context.programs.contains(result)) {
            throw new IllegalStateException("it must return its program, or one from copy or read");
        }
        Workbench chosen = result.bench();
        context.programs.forEach(Program::close);
        chosen.settle();
        return chosen;
    }

    Program wrap(Workbench bench) {
        programs.add(new Program(bench, this));
        return programs.getLast();
    }

    char level() {
        return invocation.level();
    }

    /**
     * The values that {@code --plugin-option} gives a key, in order. Giving the key alone gives it an empty one.
     *
     * @throws IllegalArgumentException if the manifest does not list the key
     */
    public List<String> options(String key) {
        return invocation.user().options(key);
    }

    /** The last of the key's {@link #options}. */
    public Optional<String> option(String key) {
        return invocation.user().option(key);
    }

    /** Whether no other plugin follows in this command, and so none can add calls of what this one specialises. */
    public boolean isLast() {
        return invocation.isLast();
    }

    /**
     * The lines of a user's UTF-8 file, without a byte-order mark or line ends. If it cannot be read, the link ends with
     * the reason.
     */
    public List<String> readLines(String file) {
        return UserFiles.text(UserFiles.path(file)).lines().toList();
    }

    /** A finished module as a program, which the plugin may return. If it is invalid, the link ends with the reason. */
    public Program read(String name, byte[] module) {
        return wrap(invocation.bench().read(new Source(name, module.clone())));
    }

    /** Tells the user something, in a line that has the plugin's name. */
    public void note(String message) {
        invocation.user().notes().accept(requireNonNull(message));
    }

    /** Gives the user a warning that has the plugin's name. */
    public void warn(String message) {
        invocation.user().warnings().accept(requireNonNull(message));
    }
}
