package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.References;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Translates a function that calls {@code setjmp}, for the run-time library that LLVM's own code uses. Each such call
 * records a label and the function's invocation. {@code longjmp} throws; one handler guards all of the function's calls,
 * and if the jump is for this invocation, goes back to a switch at the function's start that resumes at the label.
 */
final class LongJumps {
    private final Emitter emit;
    private final Accesses accesses;
    private final Stack stack;
    private final Type pointer;

    /** A slot whose address tells this invocation from all others that are active. */
    private final Term invocation;

    /** The block with the switch. It takes the label, which is 0 at first, and what {@code setjmp} is to return. */
    private final int dispatch;

    private final int label;
    private final int result;
    private final int start;
    private final int handler;

    /** By label, from 1. */
    private final List<Emitter.Exit> resumptions = new ArrayList<>();

    /** Leaves the emitter in the block where the function's own code starts. */
    LongJumps(Emitter emit, Accesses accesses, Stack stack) {
        if (!emit.target().has(Feature.EXCEPTIONS)) {
            throw Refusal.unsupported(
                    "setjmp without the exception-handling feature", "compile it with -mllvm -wasm-enable-sjlj");
        }
        this.emit = emit;
        this.accesses = accesses;
        this.stack = stack;
        pointer = emit.target().pointer();
        invocation = new Term(pointer, emit.slot(Integer.BYTES, 2));
        dispatch = emit.body().addBlock();
        label = emit.body().addParameter(dispatch, ValueType.I32);
        result = emit.body().addParameter(dispatch, ValueType.I32);
        start = emit.body().addBlock();
        handler = emit.body().addBlock();
        emit.jump(new Emitter.Exit(dispatch, emit.i32(0), emit.i32(0)));
        emit.moveTo(start);
    }

    static boolean isSetjmp(Instruction call) {
        return call.op == Op.CALL && call.callee() instanceof Global function && function.isLibrary("setjmp");
    }

    Emitter.Exit handler() {
        return new Emitter.Exit(handler);
    }

    Term setjmp(Instruction call, Terms terms) {
        if (call.operands.length != 2 || !call.operands[0].type().matches(pointer) || !call.type.matches(Type.I32)) {
            throw Refusal.unsupported("a setjmp that differs from C's");
        }
        Term number = new Term(Type.I32, emit.i32(resumptions.size() + 1));
        emit.callLibrary("__wasm_setjmp", Type.VOID, terms.of(call.operands[0]), number, invocation);
        int top = stack.save();
        int again = emit.body().addBlock();
        int onward = emit.body().addBlock();
        emit.jump(new Emitter.Exit(onward, emit.i32(0)));

        resumptions.add(new Emitter.Exit(again));
        emit.moveTo(again);
        stack.restore(top);
        emit.jump(new Emitter.Exit(onward, result));
        emit.moveTo(onward);
        return new Term(Type.I32, emit.body().addParameter(onward, ValueType.I32));
    }

    /** Adds the handler and the switch, after which definitions may no longer dominate their uses. */
    void finish() {
        writeHandler();
        // The block with the highest number is searched first, so each loop keeps the header that it had.
        int first = emit.body().addBlock();
        emit.moveTo(first);
        emit.jump(new Emitter.Exit(start));
        resumptions.addFirst(new Emitter.Exit(first));
        int[] cases = new int[resumptions.size()];
        Arrays.setAll(cases, i -> i);
        emit.moveTo(dispatch);
        emit.switchOn(label, cases, resumptions);
    }

    /** The payload points to the arguments of {@code longjmp}. */
    private void writeHandler() {
        emit.moveTo(handler);
        Address arguments = Address.of(emit.catchTag(References.LONGJMP_TAG)[0]);
        stack.restoreInHandler();
        Term buffer = accesses.load(pointer, arguments, pointer.logAlignment());
        Term value = accesses.load(Type.I32, arguments.plus(pointer.size()), 2);
        int found = emit.callLibrary("__wasm_setjmp_test", Type.I32, buffer, invocation)
                .value();
        emit.exitIf(found, new Emitter.Exit(dispatch, found, value.value()));
        emit.callLibrary(References.LONGJMP, Type.VOID, buffer, value);
        emit.effect(Opcode.UNREACHABLE);
    }
}
