package dev.sinter.machine;

import dev.sinter.x64.instrument.Place;
import dev.sinter.x64.machine.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere to insert code. Insertions at one point run in the order in which they were made, and each finds the
 * program's registers as the program left them. One that is not safe is refused with an {@link
 * IllegalArgumentException}, which gives the reason.
 */
public final class Site {
    final MachineProgram program;
    final Place place;

    Site(MachineProgram program, Place place) {
        program.requireOpen();
        this.program = program;
        this.place = place;
    }

    /** Calls a function with constants, registers that hold a value here, or the address of the access next to it. */
    public void call(Callee callee, Operand... arguments) {
        program.requireOpen();
        if (!callee.program.equals(program)) {
            throw place.refusal(callee + " was declared by another pass");
        }
        if (arguments.length != callee.parameters.size()) {
            throw place.refusal(callee + " takes " + callee.parameters.size() + " arguments, not " + arguments.length);
        }
        List<Argument> passed = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            Argument argument = convert(arguments[i], callee.parameters.get(i));
            if (argument == null) {
                throw place.refusal("argument " + (i + 1) + " of " + callee + " is of type " + callee.parameters.get(i)
                        + ", and cannot be " + describe(arguments[i]));
            }
            passed.add(argument);
        }
        place.call(callee.target, passed);
    }

    private @Nullable Argument convert(Operand operand, Class<?> type) {
        boolean isFloat = type == float.class || type == double.class;
        if (operand instanceof Constant(Number value)) {
            long number = value.longValue();
            boolean fits =
                    value instanceof Long && (type == long.class || number == (int) number || number >>> 32 == 0);
            long bits = type == float.class
                    ? Float.floatToRawIntBits(value.floatValue())
                    : type == double.class ? Double.doubleToRawLongBits(value.doubleValue()) : number;
            return isFloat || fits ? new Argument.Constant(bits) : null;
        }
        Argument argument = resolve(operand, null);
        boolean fits = operand instanceof Register register
                ? register.isVector() == isFloat
                : argument instanceof Argument.Address && type == long.class;
        return fits ? argument : null;
    }

    private static String describe(Operand operand) {
        return switch (operand) {
            case Register register -> register.name().toLowerCase(Locale.ROOT);
            case Constant constant -> constant.value().toString();
            case Given given -> given.what();
        };
    }

    Argument resolve(Operand operand, @Nullable Assembly user) {
        return switch (operand) {
            case Register register
            when register == Register.FLAGS ->
                throw place.refusal("the flags are no operand; read them with an instruction such as sete");
            case Register register -> place.register(register.ordinal());
            case Constant(Number value) when value instanceof Long -> new Argument.Constant(value.longValue());
            case Constant constant -> throw place.refusal("no instruction takes the constant " + constant.value());
            case Given given
            when given.owner() != null && !given.owner().equals(user) ->
                throw place.refusal(given.what() + " lasts only as long as the instructions that asked for it");
            case Given given -> given.meaning().apply(this);
        };
    }

    /** Adds 1 to a counter, in line. Threads that do so at once may lose counts; {@code lock xadd} does not. */
    public void count(Operand counter) {
        program.requireOpen();
        if (!(resolve(counter, null) instanceof Argument.Counter cell)) {
            throw place.refusal(describe(counter) + " is not a counter");
        }
        place.count(cell);
    }

    /** Inserts the instructions that {@code writer} adds. */
    public void assemble(Consumer<Assembly> writer) {
        program.requireOpen();
        Assembly assembly = new Assembly(this);
        writer.accept(assembly);
        place.run(assembly.finish());
    }

    /**
     * Inserts a no-operation of five bytes, and returns the site behind it. What is inserted there runs only while the
     * function's probes are switched on.
     */
    public Site sled() {
        program.requireOpen();
        return new Site(program, place.sled());
    }
}
