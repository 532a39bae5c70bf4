package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Traits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Runs bodies that the verifier accepts, as an oracle for whatever transforms them; it is plain rather than fast.
 * Instances of one interpreter may share anything. It is for one thread.
 *
 * <p>Values are as {@link Evaluator} has them. A reference is a scalar: {@link #NULL}, the interpreter's number for a
 * function, or any other number that the host picks for an external one.
 */
public final class Interpreter {
    public static final long NULL = 0;

    /** Calls trap beyond this depth, or once their frames hold this many values. */
    private static final int MAX_DEPTH = 10_000;

    private static final int MAX_STACK_VALUES = 1 << 24;

    private final long fuel;
    private final List<Callee> referenced = new ArrayList<>();
    private final Map<Callee, Integer> references = new HashMap<>();

    /** An interpreter that gives each call from outside this many instructions. */
    public Interpreter(long fuel) {
        this.fuel = fuel;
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
     * @throws OutOfFuelException if it runs too long
     */
    public List<Vector> call(Callee callee, List<Vector> arguments) {
        if (arguments.size() != callee.signature().parameters().length) {
            throw new IllegalArgumentException(arguments.size() + " arguments do not fit " + callee.signature());
        }
        return List.of(new Execution().run(callee, arguments.toArray(new Vector[0])));
    }

    long reference(Callee callee) {
        return references.computeIfAbsent(callee, _ -> {
            referenced.add(callee);
            return referenced.size();
        });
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
                step(frames.getLast());
            }
            return outcome;
        }

        private void step(Frame frame) {
            switch (frame.opcode()) {
                case UNREACHABLE -> throw new Trap(Trap.Kind.UNREACHABLE);
                case JUMP -> frame.follow(0);
                case BRANCH -> frame.follow(frame.operand(0).low() != 0 ? 0 : 1);
                case SWITCH -> frame.followCase();
                case CALL, RETURN_CALL -> transfer(frame, frame.instance().function((int) frame.immediate()));
                case CALL_INDIRECT, RETURN_CALL_INDIRECT -> transfer(frame, indirectCallee(frame));
                case RETURN -> {
                    leave();
                    deliver(frame.operands(frame.operandCount()));
                }
                default -> Operations.run(frame);
            }
        }

        private void transfer(Frame caller, Callee callee) {
            if (caller.opcode().has(Traits.TERMINATES)) {
                leave();
            }
            enter(callee, caller.operands(callee.signature().parameters().length));
        }

        private void enter(Callee callee, Vector[] arguments) {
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
        if (table.get(slot) == NULL) {
            throw new Trap(Trap.Kind.UNINITIALIZED_ELEMENT);
        }
        Callee callee = referenced.get((int) table.get(slot) - 1);
        if (!callee.signature().equals(frame.instance().program().signature((int) frame.immediate()))) {
            throw new Trap(Trap.Kind.INDIRECT_CALL_TYPE);
        }
        return callee;
    }
}
