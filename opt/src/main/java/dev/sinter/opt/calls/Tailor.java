package dev.sinter.opt.calls;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.opt.flow.DeadCode;
import dev.sinter.opt.flow.FlowCleaner;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.Objects;

/**
 * Carries out a {@link Plan} on one function. Signatures change only after the passes, which therefore see the calls
 * that were surveyed; until then a dropped port carries a constant that nothing depends on.
 */
public final class Tailor {
    private static final int NONE = Body.NONE;

    private final Plan plan;
    private final Program program;
    private final Ports ports;
    private final BodyCodec codec;
    private final int function;

    public Tailor(Plan plan, int function, BodyCodec codec) {
        this.plan = plan;
        this.program = plan.survey.program();
        this.ports = plan.survey.ports();
        this.codec = codec;
        this.function = function;
    }

    /** The function's body, for the caller to change. */
    public Body lift() {
        Body held = plan.survey.body(function);
        if (held == null || plan.inlinedCounts[function] > 0) {
            return liftInput(function);
        }
        plan.survey.release(function);
        return held;
    }

    private Body liftInput(int index) {
        return codec.lift(
                program.functionType(index),
                Objects.requireNonNull(program.functions().get(index).code()));
    }

    /** Inlines, and cuts the dependences on dropped ports. Returns whether the body absorbed any other. */
    public boolean prepare(Body body) {
        boolean inlines = !plan.inlined.get(function).isEmpty();
        if (inlines) {
            Inliner.run(plan, function, body, this::bodyToCopy);
        }
        Substitution substitution = new Substitution(body);
        for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
            cutOff(body, body.parameter(Body.ENTRY, i), ports.parameter(function, i), substitution);
        }
        for (int instruction : usersOfDroppedPorts(body)) {
            boolean isReturn = body.opcode(instruction) == Opcode.RETURN;
            int callee = (int) body.immediate(instruction);
            for (int i = 0; i < body.operandCount(instruction); i++) {
                int port = isReturn ? ports.result(function) : ports.parameter(callee, i);
                if (plan.dropped.get(port)) {
                    body.setOperand(
                            instruction, i, standIn(body, port, body.type(body.operand(instruction, i)), instruction));
                }
            }
            int result = body.opcode(instruction).isTryCall() ? Handlers.result(body, instruction, 0) : instruction;
            if (!isReturn && result != NONE) {
                cutOff(body, result, ports.result(callee), substitution);
            }
        }
        substitution.apply();
        if (inlines) {
            FlowCleaner.run(body);
        }
        return inlines;
    }

    private Body bodyToCopy(int callee) {
        Body held = plan.survey.body(callee);
        return held != null ? held : liftInput(callee);
    }

    /** Replaces the parameter or call's result that comes from a port, if that is dropped. */
    private void cutOff(Body body, int value, int port, Substitution substitution) {
        if (plan.dropped.get(port)) {
            int position = body.opcode(value) == Opcode.PARAMETER ? body.first(Body.ENTRY) : body.next(value);
            substitution.replace(value, standIn(body, port, body.type(value), position));
        }
    }

    /** Inserts the port's constant, or a zero if nothing needs the port. */
    private int standIn(Body body, int port, int type, int position) {
        Constant constant = plan.constants[port];
        int standIn = constant == null ? Constants.zero(body, type) : constant.create(body);
        body.insertBefore(position, standIn);
        return standIn;
    }

    /** The calls of functions that have a variant, and the returns if they lose their value. */
    private int[] usersOfDroppedPorts(Body body) {
        if (!mayUseDroppedPorts()) {
            return IntArrays.EMPTY_ARRAY;
        }
        IntArrayList found = new IntArrayList();
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                Opcode opcode = body.opcode(value);
                boolean isCall = opcode.asPlainCall() == Opcode.CALL;
                if (isCall
                        ? hasVariant((int) body.immediate(value))
                        : opcode == Opcode.RETURN && plan.dropsResult(function)) {
                    found.add(value);
                }
            }
        }
        return found.toIntArray();
    }

    /** The summary tells, unless other bodies bring their calls. A call that becomes direct reaches no variant. */
    private boolean mayUseDroppedPorts() {
        if (!plan.inlined.get(function).isEmpty()) {
            return !plan.dropped.isEmpty();
        }
        List<CallSite> calls = plan.survey.calls(function);
        for (int i = 0; i < calls.size(); i++) {
            if (hasVariant(calls.get(i).callee())) {
                return true;
            }
        }
        return plan.dropsResult(function);
    }

    private boolean hasVariant(int index) {
        return plan.variant(index) != index;
    }

    /** Gives the body its variant's signature, and redirects its calls. Returns whether anything changed. */
    public boolean finish(Body body) {
        boolean hasNewCalls = plan.directCalls != null && plan.directCalls.run(body);
        int[] users = usersOfDroppedPorts(body);
        if (!hasNewCalls && users.length == 0 && !hasVariant(function)) {
            return false;
        }
        Substitution substitution = new Substitution(body);
        for (int instruction : users) {
            body.setCurrentLocation(body.location(instruction));
            if (body.opcode(instruction) == Opcode.RETURN) {
                body.insertBefore(instruction, body.create(Opcode.RETURN, ValueType.VOID, 0, 0, 0));
            } else {
                callVariant(body, instruction, substitution);
            }
            body.remove(instruction);
        }
        substitution.apply();
        DeadCode.remove(body);
        // A body's first values are its parameters.
        body.retainParameters(Body.ENTRY, parameter -> !plan.dropsParameter(function, parameter));
        body.setSignature(program.functionType(plan.variant(function)));
        return true;
    }

    private void callVariant(Body body, int call, Substitution substitution) {
        int callee = (int) body.immediate(call);
        int variant = plan.variant(callee);
        int type = plan.dropsResult(callee) ? ValueType.VOID : body.type(call);
        int replacement = body.create(
                body.opcode(call), type, program.functionType(variant).parameters().length, variant, 0);
        for (int i = 0, kept = 0; i < body.operandCount(call); i++) {
            if (!plan.dropsParameter(callee, i)) {
                body.setOperand(replacement, kept++, body.operand(call, i));
            }
        }
        body.insertBefore(call, replacement);
        substitution.replace(call, replacement);
    }

    /** A body for the variant of a function that keeps its input code, which it calls. */
    public Body forwarder() {
        // The original's probes see each call.
        Function variant = program.functions().get(plan.variant(function));
        variant.setPromises(variant.promises().without(Promises.WATCHED));
        FunctionType original = program.functionType(function);
        Body body = new Body(program.functionType(plan.variant(function)), original.parameters().length);
        int call = body.create(
                Opcode.CALL, Typing.resultType(original.results()), original.parameters().length, function, 0);
        body.append(Body.ENTRY, call);
        for (int i = 0, kept = 0; i < original.parameters().length; i++) {
            int argument = plan.dropsParameter(function, i)
                    ? standIn(body, ports.parameter(function, i), original.parameters()[i], call)
                    : body.parameter(Body.ENTRY, kept++);
            body.setOperand(call, i, argument);
        }
        int[] results = body.signature().results().length == 1
                ? new int[] {call}
                : Handlers.pickResults(body, Body.ENTRY, call, body.signature().results());
        int leave = body.create(Opcode.RETURN, ValueType.VOID, results.length, 0, 0);
        for (int i = 0; i < results.length; i++) {
            body.setOperand(leave, i, results[i]);
        }
        body.append(Body.ENTRY, leave);
        return body;
    }
}
