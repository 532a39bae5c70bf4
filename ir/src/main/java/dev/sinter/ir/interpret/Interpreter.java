package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Runs bodies that the verifier accepts, as an oracle for whatever transforms them; it is plain rather than fast.
 * Instances of one interpreter may share anything. It is for one thread.
 *
 * <p>Values are as {@link Evaluator} has them. A reference is a scalar: {@link #NULL}, the interpreter's number for a function, an exception or an object, or any other number below 2⁶¹ that the host picks for an external one. Objects stay within their instance.
 */
public final class Interpreter {
    public static final long NULL = 0;

    /** Calls trap beyond this depth, or once their frames hold this many values. */
    private static final int MAX_DEPTH = 10_000;

    private static final int MAX_STACK_VALUES = 1 << 24;

    private final long fuel;
    private final Consumer<Callee> watcher;

    /** The functions and exceptions to which references have been made. */
    private final List<Object> referenced = new ArrayList<>();

    private final Map<Object, Integer> references = new HashMap<>();

    /** An interpreter that gives each call from outside this many instructions. */
    public Interpreter(long fuel) {
        this(fuel, _ -> {});
    }

    /** The same, with a watcher that is told of every call as it starts. */
    public Interpreter(long fuel, Consumer<Callee> watcher) {
        this.fuel = fuel;
        this.watcher = watcher;
    }

    /**
     * Creates a program's state, applies its segments and runs its start function.
     *
     * @param bodies asked at most once for each function, when it is first called
     * @throws InputException if an import is missing or has the wrong type
     * @throws Trap if a segment does not fit or the start function traps; writes to imports until then remain
     */
    public Instance instantiate(Program program, IntFunction<Body> bodies, Host host) {
        Instance instance = new Instance(this, program, bodies, host);
        instance.initialize();
        program.start().ifPresent(start -> call(instance.function(start), List.of()));
        return instance;
    }

    /**
     * The results of a function.
     *
     * @throws Trap if it traps
     * @throws Thrown if it throws
     * @throws OutOfFuelException if it runs too long
     */
    public List<Vector> call(Callee callee, List<Vector> arguments) {
        if (arguments.size() != callee.signature().parameters().length) {
            throw new IllegalArgumentException(arguments.size() + " arguments do not fit " + callee.signature());
        }
        return List.of(new Execution().run(callee, arguments.toArray(new Vector[0])));
    }

    long reference(Object referent) {
        return references.computeIfAbsent(referent, _ -> {
            referenced.add(referent);
            return referenced.size();
        });
    }

    Object referent(long reference) {
        return referenced.get((int) reference - 1);
    }

    private Object referent(Vector reference, Trap.Kind ifNull) {
        if (reference.low() == NULL) {
            throw new Trap(ifNull);
        }
        return referent(reference.low());
    }

    /** One call from outside. Its frames are on a stack of its own, so the JVM's does not grow with them. */
    private final class Execution {
        private final Deque<Frame> frames = new ArrayDeque<>();
        private int stackValues;
        private Vector[] outcome = {};

        Vector[] run(Callee callee, Vector[] arguments) {
            enter(callee, arguments);
            for (long steps = 0; !frames.isEmpty(); steps++) {
                if (steps == fuel) {
                    throw new OutOfFuelException(fuel);
                }
                try {
                    step(frames.getLast());
                } catch (Thrown exception) {
                    unwind(exception);
                }
            }
            return outcome;
        }

        private void unwind(Thrown exception) {
            while (!frames.isEmpty() && !frames.getLast().handle(exception, Vector.scalar(reference(exception)))) {
                leave();
            }
            if (frames.isEmpty()) {
                throw exception;
            }
        }

        private void step(Frame frame) {
            switch (frame.opcode()) {
                case UNREACHABLE -> throw new Trap(Trap.Kind.UNREACHABLE);
                case JUMP -> frame.follow(0);
                case BRANCH -> frame.follow(frame.operand(0).low() != 0 ? 0 : 1);
                case SWITCH -> frame.followCase();
                case CALL, RETURN_CALL, TRY_CALL ->
                    transfer(frame, frame.instance().function((int) frame.immediate()));
                case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT -> transfer(frame, indirectCallee(frame));
                case CALL_REF, RETURN_CALL_REF, TRY_CALL_REF ->
                    transfer(
                            frame, (Callee) referent(frame.operand(frame.operandCount() - 1), Trap.Kind.NULL_FUNCTION));
                case THROW ->
                    throw new Thrown(
                            frame.instance().tag((int) frame.immediate()),
                            List.of(frame.operands(frame.operandCount())));
                case THROW_REF -> throw (Thrown) referent(frame.operand(0), Trap.Kind.NULL_REFERENCE);
                case RETURN -> {
                    leave();
                    deliver(frame.operands(frame.operandCount()));
                }
                default -> Operations.run(frame);
            }
        }

        private void transfer(Frame caller, Callee callee) {
            if (caller.opcode().isTailCall()) {
                leave();
            }
            enter(callee, caller.operands(callee.signature().parameters().length));
        }

        private void enter(Callee callee, Vector[] arguments) {
            watcher.accept(callee);
            switch (callee) {
                case Callee.OfHost host ->
                    deliver(host.action().apply(List.of(arguments)).toArray(new Vector[0]));
                case Callee.Defined defined -> {
                    if (frames.size() == MAX_DEPTH || stackValues > MAX_STACK_VALUES) {
                        throw new Trap(Trap.Kind.STACK_EXHAUSTED);
                    }
                    frames.addLast(new Frame(defined, arguments));
                    stackValues += frames.getLast().size();
                }
            }
        }

        private void leave() {
            frames.getLast().releaseSlots();
            stackValues -= frames.removeLast().size();
        }

        private void deliver(Vector[] results) {
            if (frames.isEmpty()) {
                outcome = results;
            } else {
                frames.getLast().finish(results);
            }
        }
    }

    private Callee indirectCallee(Frame frame) {
        Table table = frame.instance().table((int) frame.extra());
        long slot = frame.unsignedOperand(frame.operandCount() - 1);
        Sizes.checkRange(slot, 1, table.size(), Trap.Kind.UNDEFINED_ELEMENT);
        Callee callee = (Callee) referent(Vector.scalar(table.get(slot)), Trap.Kind.UNINITIALIZED_ELEMENT);
        Instance instance = frame.instance();
        int type = (int) frame.immediate();
        boolean hasSubtypes = instance.program().hasTypedReferences()
                && callee instanceof Callee.Defined own
                && own.instance().equals(instance);
        if (hasSubtypes
                ? !instance.heap().fits(table.get(slot), type, false)
                : !callee.signature().equals(instance.program().signature(type))) {
            throw new Trap(Trap.Kind.INDIRECT_CALL_TYPE);
        }
        return callee;
    }
}
