package dev.sinter.driver;

import dev.sinter.discover.PluginJar;
import dev.sinter.edit.Conversation;
import dev.sinter.ir.program.PassFailure;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.PluginException;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A plugin's classes: makes its pass, and turns whatever goes wrong there into a message that names the plugin. */
final class PluginCode {
    private final PluginJar jar;

    PluginCode(PluginJar jar) {
        this.jar = jar;
    }

    URLClassLoader open() throws IOException {
        return new URLClassLoader(new URL[] {jar.path().toUri().toURL()}, Plugin.class.getClassLoader()) {
            // Asking the parent for a class that it lacks would have it read the index of Sinter's whole jar.
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                synchronized (getClassLoadingLock(name)) {
                    boolean isHere = isOwn(name)
                            && findLoadedClass(name) == null
                            && findResource(name.replace('.', '/') + ".class") != null;
                    return isHere ? findClass(name) : super.loadClass(name, resolve);
                }
            }
        };
    }

    /** Whether a class is in the package of the plugin's. */
    private boolean isOwn(String name) {
        int length = jar.className().lastIndexOf('.') + 1;
        return name.regionMatches(0, jar.className(), 0, length) && name.indexOf('.', length) < 0;
    }

    Conversation conversation(Map<String, List<String>> options, Job.Messages messages) {
        return new Conversation(
                options,
                note -> messages.report("sinter: " + jar.name() + ": " + note + "\n"),
                warning -> messages.warn(jar.name() + ": " + warning));
    }

    <T> T instantiate(ClassLoader loader, Class<T> kind) {
        try {
            return loader.loadClass(jar.className())
                    .asSubclass(kind)
                    .getConstructor()
                    .newInstance();
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            throw failure(Objects.requireNonNullElse(thrown.getCause(), thrown));
        } catch (ClassNotFoundException missing) {
            throw jar.fault("it has no class " + jar.className(), "correct Sinter-Class in its manifest");
        } catch (ReflectiveOperationException | ClassCastException unfit) {
            throw jar.fault(
                    jar.className() + " cannot be made into a " + kind.getSimpleName(),
                    "it must be public, implement " + kind.getName()
                            + ", and have a public constructor without parameters; only a MachinePass has"
                            + " 'Sinter-Point: machine'");
        } catch (LinkageError unfit) {
            throw jar.fault(String.valueOf(unfit), "compile it for Java 25 and this release of Sinter");
        }
    }

    /** The way into a public package is not public, so that no plugin comes to depend on it. */
    static @Nullable Object enter(Class<?> owner, Object... arguments) throws InvocationTargetException {
        Class<?>[] types = new Class<?>[arguments.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = arguments[i].getClass();
        }
        try {
            Method run = owner.getDeclaredMethod("run", types);
            run.setAccessible(true);
            return run.invoke(null, arguments);
        } catch (NoSuchMethodException | IllegalAccessException impossible) {
            throw new LinkageError("the plugin interface is incomplete", impossible);
        }
    }

    /** The same method without a result, except that what it throws is the plugin's {@link #failure}. */
    MethodHandle blamed(MethodHandle method) {
        try {
            MethodHandle blame = MethodHandles.lookup()
                    .bind(this, "failure", MethodType.methodType(RuntimeException.class, Throwable.class));
            MethodHandle raise = MethodHandles.throwException(void.class, RuntimeException.class);
            return MethodHandles.catchException(method, Throwable.class, MethodHandles.filterReturnValue(blame, raise));
        } catch (NoSuchMethodException | IllegalAccessException impossible) {
            throw new LinkageError("a method of this class is out of its reach", impossible);
        }
    }

    RuntimeException failure(Throwable thrown) {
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
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (isOwn(frame.getClassName())) {
                return " at " + frame.getFileName() + ":" + frame.getLineNumber();
            }
        }
        return "";
    }
}
