package dev.sinter.machine;

import static java.util.Objects.requireNonNull;

import dev.sinter.edit.MachineInvocation;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.instrument.Instrumentation;
import dev.sinter.x64.instrument.Workpiece;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of a module on their way to x86-64, and what inserted code can call and count in. */
public final class MachineProgram {
    private static final Pattern C_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Map<Class<?>, Integer> NUMBERS = Map.of(
            int.class,
            ValueType.I32,
            long.class,
            ValueType.I64,
            float.class,
            ValueType.F32,
            double.class,
            ValueType.F64);

    /** The arguments wait on a stack whose slack is not without end. */
    private static final int MOST_PARAMETERS = 64;

    private final Instrumentation added;
    private final MachineInvocation invocation;
    private final List<MachineFunction> functions = new ArrayList<>();
    private boolean isOver;

    private MachineProgram(Instrumentation added, MachineInvocation invocation) {
        this.added = added;
        this.invocation = invocation;
        for (Workpiece function : added.functions()) {
            functions.add(new MachineFunction(this, function));
        }
    }

    /** Where the driver comes in. */
    static void run(Instrumentation added, MachineInvocation invocation) {
        MachineProgram program = new MachineProgram(added, invocation);
        try {
            invocation.pass().run(program);
        } finally {
            program.isOver = true;
        }
    }

    void requireOpen() {
        if (isOver) {
            throw new IllegalStateException("the pass is over, and its program can no longer be changed");
        }
    }

    /** Those that the module defines and that inlining has left, in its order. */
    public List<MachineFunction> functions() {
        return Collections.unmodifiableList(functions);
    }

    /** Whether the code will run in this JVM, and so calls Java methods; otherwise it calls C functions. */
    public boolean runsInJvm() {
        return invocation.runsInJvm();
    }

    /**
     * A C function without a result, which the executable or the object's host defines.
     *
     * @param parameters {@code int}, {@code long}, {@code float} or {@code double}: in C, {@code int32_t}, {@code
     *     int64_t}, {@code float} and {@code double}
     */
    public Callee cFunction(String name, Class<?>... parameters) {
        if (runsInJvm()) {
            throw new IllegalArgumentException(
                    "code in the JVM cannot call the C function " + name + "; use javaMethod if runsInJvm");
        }
        if (!C_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not a C identifier");
        }
        return declare(name, List.of(parameters), null);
    }

    /** The one public method of that name, as {@link #javaMethod(MethodHandle)} takes it. It may be static. */
    public Callee javaMethod(Object receiver, String name) {
        List<Method> methods = Stream.of(receiver.getClass().getMethods())
                .filter(method -> method.getName().equals(name))
                .toList();
        if (methods.size() != 1) {
            throw new IllegalArgumentException(receiver.getClass().getName() + " has " + methods.size()
                    + " public methods named " + name + ", and must have one");
        }
        Method method = methods.getFirst();
        try {
            method.trySetAccessible();
            MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
            return javaMethod(name, Modifier.isStatic(method.getModifiers()) ? handle : handle.bindTo(receiver));
        } catch (IllegalAccessException hidden) {
            throw new IllegalArgumentException(method + " is out of reach; pass a method handle", hidden);
        }
    }

    /**
     * A method without a result that takes {@code int}, {@code long}, {@code float} or {@code double}. It runs on the
     * thread of the code that calls it. What it throws unwinds that code, as a host function's exception does.
     */
    public Callee javaMethod(MethodHandle method) {
        return javaMethod("a method " + method.type(), method);
    }

    private Callee javaMethod(String name, MethodHandle method) {
        if (!runsInJvm()) {
            throw new IllegalArgumentException(
                    "an executable or object cannot call " + name + " in Java; use cFunction unless runsInJvm");
        }
        if (method.type().returnType() != void.class) {
            throw new IllegalArgumentException(name + " has a result, which inserted code has no place for");
        }
        return declare(
                name, method.type().parameterList(), invocation.asCallee().apply(method));
    }

    private Callee declare(String name, List<Class<?>> parameters, @Nullable MethodHandle method) {
        requireOpen();
        if (parameters.size() > MOST_PARAMETERS || !NUMBERS.keySet().containsAll(parameters)) {
            throw new IllegalArgumentException(name + " must take at most " + MOST_PARAMETERS
                    + " of int, long, float and double, and nothing else");
        }
        int[] types = parameters.stream()
                .mapToInt(type -> requireNonNull(NUMBERS.get(type)))
                .toArray();
        return new Callee(this, name, parameters, added.declare(new Instruments.Callee(name, types, method)));
    }

    /** The counter of that name, which starts at 0. */
    public Operand counter(String name) {
        return counters(name, 1).get(0);
    }

    /** The array of counters of that name, which start at 0. A program has 67 million counters at most. */
    public Counters counters(String name, int length) {
        requireOpen();
        return new Counters(this, added.counters(requireNonNull(name), length), length);
    }

    /** As {@link dev.sinter.plugin.Context#options}. A pass that is no plugin has no keys. */
    public List<String> options(String key) {
        return invocation.user().options(key);
    }

    /** The last of the key's {@link #options}. */
    public Optional<String> option(String key) {
        return invocation.user().option(key);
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
