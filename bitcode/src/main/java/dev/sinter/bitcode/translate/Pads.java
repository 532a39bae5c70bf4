package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.References;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.intrinsic.IntrinsicCall;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the instructions and intrinsics with which C++ and Rust catch and throw. */
final class Pads {
    /** The values that a pad's token stands for, each {@link Body#NONE} if that kind of pad has none. */
    private record Caught(int exception, int payload, int selector) {}

    /** The tags, by the numbers that {@code llvm.wasm.throw} has for them. */
    private static final List<String> TAGS = List.of(References.CPP_TAG, References.LONGJMP_TAG);

    private final Emitter emit;
    private final Terms terms;
    private final Accesses accesses;
    private final Edges edges;
    private final Stack stack;
    private final Unwinding unwinding;
    private final Type pointer;
    private final ExceptionTable table = new ExceptionTable();
    private final Int2ObjectOpenHashMap<Caught> tokens = new Int2ObjectOpenHashMap<>(0);

    /** The table's reference, once a handler has needed it. */
    private int tableReference = Body.NONE;

    Pads(Emitter emit, Terms terms, Accesses accesses, Edges edges, Stack stack, Unwinding unwinding) {
        this.emit = emit;
        this.terms = terms;
        this.accesses = accesses;
        this.edges = edges;
        this.stack = stack;
        this.unwinding = unwinding;
        this.pointer = emit.target().pointer();
    }

    /** Must come before any block is translated. */
    void tabulate(Procedure procedure, Usage usage) {
        for (int block : usage.order()) {
            if (procedure.head(block).op == Op.CATCHPAD) {
                table.add(procedure.head(block));
            }
        }
    }

    void cleanupPad(Instruction pad) {
        tokens.put(pad.number, new Caught(catchAnything(), Body.NONE, Body.NONE));
    }

    private int catchAnything() {
        int exception = emit.catchAll();
        stack.restoreInHandler();
        return exception;
    }

    void cleanupReturn(Instruction leave) {
        int exception = caught(leave.operands[0], false).exception;
        emit.raise(Opcode.THROW_REF, 0, exception, unwinding.handlers(leave.block, leave.unwindTarget()));
    }

    void catchSwitch(Instruction choice) {
        if (unwinding.isRelay(choice.block)) {
            int exception = catchAnything();
            int handler = emit.body().addBlock();
            emit.raise(Opcode.THROW_REF, 0, exception, unwinding.startingWith(new Emitter.Exit(handler), choice.block));
            emit.moveTo(handler);
        }
        int[] results = emit.catchTag(References.CPP_TAG);
        stack.restoreInHandler();
        tokens.put(choice.number, new Caught(results[1], results[0], Body.NONE));
        emit.jump(edges.to(choice.indices[0]));
    }

    void catchPad(Instruction pad) {
        Caught caught = caught(pad.operands[0], true);
        int index = table.index(pad);
        int selector = index == ExceptionTable.ABSENT ? emit.i32(0) : askPersonality(index, caught.payload);
        tokens.put(pad.number, new Caught(caught.exception, caught.payload, selector));
    }

    /** The context has three words: the handler's index, the function's table, and the answer. */
    private int askPersonality(int index, int payload) {
        if (tableReference == Body.NONE) {
            tableReference = emit.references().exceptionTable(table.translate(emit.target()));
        }
        Address context = emit.variable(emit.references().libraryVariable("__wasm_lpad_context"), true, false);
        int alignment = pointer.logAlignment();
        accesses.store(new Term(Type.I32, emit.i32(index)), context, alignment);
        Term tableAddress = new Term(pointer, emit.value(emit.variable(tableReference, false, true)));
        accesses.store(tableAddress, context.plus(pointer.size()), alignment);
        emit.callLibrary("_Unwind_CallPersonality", Type.I32, new Term(pointer, payload));
        return accesses.load(Type.I32, context.plus(2 * pointer.size()), alignment)
                .value();
    }

    /** Null if the intrinsic is not about exceptions. */
    @Nullable
    Term translate(IntrinsicCall intrinsic) {
        Instruction call = intrinsic.call();
        return switch (call.intrinsic()) {
            case "wasm.get.exception" -> {
                intrinsic.expect("p:?");
                yield new Term(pointer, caught(call.operands[0], true).payload);
            }
            case "wasm.get.ehselector" -> {
                intrinsic.expect("n:?").require(call.type.matches(Type.I32));
                int selector = caught(call.operands[0], true).selector;
                intrinsic.require(selector != Body.NONE);
                yield new Term(Type.I32, selector);
            }
            case "eh.typeid.for" -> {
                intrinsic.expect("n:p").require(call.type.matches(Type.I32));
                yield new Term(Type.I32, emit.i32(table.selector(call.operands[0])));
            }
            case "wasm.throw" -> {
                long tag = intrinsic.expect("-:np").literal(0);
                intrinsic.require(tag >= 0 && tag < TAGS.size());
                yield raise(
                        call, Opcode.THROW, emit.references().tag(TAGS.get((int) tag)), terms.value(call.operands[1]));
            }
            case "wasm.rethrow" -> {
                intrinsic.expect("-:");
                yield raise(call, Opcode.THROW_REF, 0, caught(call.funclet, false).exception);
            }
            default -> null;
        };
    }

    /** What follows the call goes into a block that is never reached. */
    private Term raise(Instruction call, Opcode opcode, int tag, int operand) {
        emit.raise(opcode, tag, operand, unwinding.handlers(call));
        emit.moveTo(emit.body().addBlock());
        return Term.NOTHING;
    }

    private Caught caught(@Nullable Value token, boolean needsPayload) {
        Caught caught = token instanceof Instruction pad ? tokens.get(pad.number) : null;
        if (caught == null || (needsPayload && caught.payload == Body.NONE)) {
            throw Refusal.malformed("an exception is used outside its handler");
        }
        terms.noteUse(emit.body().block(caught.selector != Body.NONE ? caught.selector : caught.exception));
        return caught;
    }
}
