package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.memory.Blocks;
import dev.sinter.bitcode.stream.Refusal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Translates calls of LLVM's intrinsics. Those about memory and the stack are here, and each other family has a class. */
public final class Intrinsics {
    private final Emitter emit;
    private final Operations operations;
    private final Accesses accesses;
    private final Blocks blocks;
    private final Supplier<Term> furtherArguments;
    private final IntegerIntrinsics integers;
    private final FloatIntrinsics floats;
    private final Type pointer;

    public Intrinsics(Operations operations, Accesses accesses, Blocks blocks, Supplier<Term> furtherArguments) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.accesses = accesses;
        this.blocks = blocks;
        this.furtherArguments = furtherArguments;
        this.integers = new IntegerIntrinsics(operations);
        this.floats = new FloatIntrinsics(operations, accesses);
        this.pointer = emit.target().pointer();
    }

    public IntegerIntrinsics integers() {
        return integers;
    }

    public FloatIntrinsics floats() {
        return floats;
    }

    public Term translate(IntrinsicCall call) {
        Term result;
        if (call.name().startsWith(WasmIntrinsics.PREFIX)) {
            result = new WasmIntrinsics(operations, floats).translate(call);
        } else if (call.name().startsWith(Reductions.PREFIX)) {
            result = new Reductions(operations, integers, floats).translate(call);
        } else {
            result = perform(call) ? Term.NOTHING : compute(call);
            result = result != null ? result : integers.translate(call);
            result = result != null ? result : new BitIntrinsics(operations).translate(call);
            result = result != null ? result : floats.translate(call);
            result = result != null ? result : new LaneIntrinsics(operations).translate(call);
        }
        if (result == null && call.name().startsWith("coro.")) {
            throw Refusal.unsupported(
                    "a coroutine that the compiler has left whole", "compile this file with -flto=full");
        }
        if (result == null) {
            throw Refusal.unsupported("the intrinsic " + call.fullName());
        }
        call.require(result.type().matches(call.type()));
        return result;
    }

    /** The result of a question to the compiler, if the instruction is one. What it has not found out by now is unknown. */
    public static Constant.@Nullable Bits answer(Instruction call) {
        if (!call.type.isInteger()) {
            return null;
        }
        if (call.intrinsic().equals("is.constant")) {
            return Constant.Bits.of(call.type, call.operands[0] instanceof Constant.Bits ? 1 : 0);
        }
        return call.intrinsic().equals("objectsize")
                        && call.operands.length > 2
                        && call.operands[1] instanceof Constant.Bits wantsLeast
                ? Constant.Bits.of(call.type, wantsLeast.unsigned() == 0 ? -1 : 0)
                : null;
    }

    /** Returns whether the call is one of those that have only an effect. */
    private boolean perform(IntrinsicCall call) {
        Blocks.Manner manner = call.name().endsWith(".inline")
                ? Blocks.Manner.INLINE
                : call.name().equals("memmove") ? Blocks.Manner.MOVING : Blocks.Manner.PLAIN;
        switch (call.name()) {
            case "memcpy", "memcpy.inline", "memmove" -> {
                int alignment = Math.min(call.expect("-:ppn?").alignment(0), call.alignment(1));
                blocks.copy(call.address(0), call.address(1), call.argument(2), alignment, manner);
            }
            case "memset", "memset.inline" -> {
                Term value = operations.resize(call.expect("-:pnn?").argument(1), Type.I8, false);
                blocks.fill(call.address(0), value, call.argument(2), call.alignment(0), manner);
            }
            case "va_start" ->
                accesses.store(furtherArguments.get(), call.expect("-:p").address(0), pointer.logAlignment());
            case "va_copy" -> {
                Term next = accesses.load(pointer, call.expect("-:pp").address(1), pointer.logAlignment());
                accesses.store(next, call.address(0), pointer.logAlignment());
            }
            case "stackrestore" ->
                emit.setStackPointer(call.expect("-:p").argument(0).value());
            case "trap", "debugtrap", "ubsantrap" -> emit.trap();
            default -> {
                return false;
            }
        }
        return true;
    }

    private @Nullable Term compute(IntrinsicCall call) {
        return switch (call.name()) {
            case "expect",
                    "expect.with.probability",
                    "annotation",
                    "ptr.annotation",
                    "arithmetic.fence",
                    "ssa.copy",
                    "launder.invariant.group",
                    "strip.invariant.group",
                    "threadlocal.address" -> call.expect("t:t.").argument(0);
            case "invariant.start", "readcyclecounter", "readsteadycounter" -> emit.zero(call.type());
            case "allow.runtime.check", "allow.ubsan.check", "get.rounding", "flt.rounds" ->
                operations.constant(call.expect("n:.").type(), 1);
            case "is.constant", "objectsize" -> {
                Constant.Bits answer = answer(call.call());
                yield answer == null ? null : operations.constant(answer.type(), answer.bits());
            }
            case "ptrmask" -> operations.binary(Op.AND, call.expect("i:ii").argument(0), call.argument(1));
            case "stacksave", "stackaddress" -> new Term(pointer, emit.readGlobal(Emitter.STACK_POINTER, true));
            case "frameaddress" ->
                call.expect("p:n").literal(0) == 0 ? new Term(pointer, emit.slot(1, 4)) : emit.zero(pointer);
            case "thread.pointer" -> new Term(pointer, emit.readGlobal(Emitter.THREAD_BASE, true));
            case "load.relative" -> {
                Term table = call.expect("p:pn").argument(0);
                Term entry = operations.binary(Op.ADD, table, operations.resize(call.argument(1), pointer, true));
                yield operations.binary(
                        Op.ADD, table, accesses.loadExtended(Type.I32, pointer, true, Address.of(entry.value()), 2));
            }
            default -> null;
        };
    }
}
