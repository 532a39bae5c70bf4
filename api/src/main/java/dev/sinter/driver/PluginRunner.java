package dev.sinter.driver;

import dev.sinter.discover.PluginJar;
import dev.sinter.edit.Invocation;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.ProducersRecord;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.opt.PassFailure;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.PluginException;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Loads a plugin's classes, runs it, and turns whatever goes wrong into a message that names it. */
final class PluginRunner {
    private final PluginJar jar;
    private final List<PluginJar> successors;
    private final Job.Messages messages;

    /** {@code successors} are the plugins that will run after it. */
    PluginRunner(PluginJar jar, List<PluginJar> successors, Job.Messages messages) {
        this.jar = jar;
        this.successors = successors;
        this.messages = messages;
    }

    /** Returns the program that the plugin returned. */
    Workbench run(Workbench bench, char level, Map<String, List<String>> options) {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.path().toUri().toURL()}, Plugin.class.getClassLoader())) {
            Workbench result = invoke(new Invocation(
                    instantiate(loader),
                    bench,
                    level,
                    options,
                    successors.isEmpty(),
                    note -> messages.report("sinter: " + jar.name() + ": " + note + "\n"),
                    warning -> messages.warn(jar.name() + ": " + warning)));
            conclude(result, result.takeEdited() || !result.equals(bench));
            return result;
        } catch (IOException cause) {
            throw UserFiles.cannotRead(jar.path(), cause);
        }
    }

    private Plugin instantiate(ClassLoader loader) {
        try {
            return loader.loadClass(jar.className())
                    .asSubclass(Plugin.class)
                    .getConstructor()
                    .newInstance();
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            throw failure(Objects.requireNonNullElse(thrown.getCause(), thrown));
        } catch (ClassNotFoundException missing) {
            throw jar.fault("it has no class " + jar.className(), "correct Sinter-Class in its manifest");
        } catch (ReflectiveOperationException | ClassCastException unfit) {
            throw jar.fault(
                    jar.className() + " cannot be made into a Plugin",
                    "it must be public, implement " + Plugin.class.getName()
                            + ", and have a public constructor without parameters");
        } catch (LinkageError unfit) {
            throw jar.fault(String.valueOf(unfit), "compile it for Java 25 and this release of Sinter");
        }
    }

    /** The way into the public package is not public, so that no plugin comes to depend on it. */
    private Workbench invoke(Invocation invocation) {
        try {
            Method run = Context.class.getDeclaredMethod("run", Invocation.class);
            run.setAccessible(true);
            return (Workbench) run.invoke(null, invocation);
        } catch (InvocationTargetException thrown) {
            throw failure(Objects.requireNonNull(thrown.getCause()));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("the plugin interface is incomplete", impossible);
        }
    }

    private RuntimeException failure(Throwable thrown) {
        return switch (thrown) {
            case OutOfMemoryError exhausted -> throw exhausted;
            case InputException inInput -> inInput;
            case PassFailure ours -> ours;
            case PluginException refusal ->
                new InputException(jar.name() + ": " + refusal.getMessage(), refusal.hint());
            default ->
                new InputException(
                        "the plugin " + jar.name() + " in " + jar.path() + " failed" + place(thrown) + ": " + thrown,
                        "tell its author; --no-plugin=" + jar.name() + " leaves it out");
        };
    }

    /** The innermost frame in the package of the plugin's class. */
    private String place(Throwable thrown) {
        String prefix = jar.className().substring(0, jar.className().lastIndexOf('.') + 1);
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String name = frame.getClassName();
            if (name.startsWith(prefix) && name.indexOf('.', prefix.length()) < 0) {
                return " at " + frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return "";
    }

    private void conclude(Workbench result, boolean isChanged) {
        Program program = result.program();
        program.history().plugins().add(jar.name());
        program.history().passes().add(jar.name());
        releaseSymbols(program);
        MergedProgram link = result.link();
        if (isChanged) {
            ProducersRecord.addPlugin(program, jar.name());
        }
        if (isChanged && link != null) {
            result.setLink(link.compacted("the plugin " + jar.name(), messages::warn));
        }
    }

    /** They were kept only so that plugins could find them. */
    private void releaseSymbols(Program program) {
        Set<String> done = new HashSet<>(jar.symbols());
        for (PluginJar successor : successors) {
            successor.symbols().forEach(done::remove);
        }
        List<History.Loan> loans = program.history().loans();
        Set<String> names = new HashSet<>();
        for (History.Loan loan : List.copyOf(loans)) {
            if (done.contains(loan.symbol()) && loans.remove(loan) && !loan.isKeptAnyway()) {
                names.add(loan.member());
            }
        }
        for (History.Loan loan : loans) {
            names.remove(loan.member());
        }
        for (int function = 0; function < program.functions().size(); function++) {
            String name = program.functions().get(function).name();
            if (name != null && names.contains(name) && !program.isLaidOut()) {
                program.kept(IndexSpace.FUNCTION).clear(function);
            }
        }
        for (DataSymbol symbol : program.dataSymbols()) {
            if (symbol instanceof DataSymbol.InObject place && names.contains(place.name())) {
                program.kept(IndexSpace.OBJECT).clear(place.object());
            }
        }
    }
}
