package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.References;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.AttributeList;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.memory.Blocks;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates calls of functions, other than intrinsics. */
final class Calls {
    private final Emitter emit;
    private final Target target;
    private final Terms terms;
    private final Convention convention;
    private final Accesses accesses;
    private final Blocks blocks;
    private final Unwinding unwinding;

    /** The slots that the call at hand needs until it returns. */
    private final IntArrayList temporaries = new IntArrayList();

    Calls(Emitter emit, Terms terms, Convention convention, Accesses accesses, Blocks blocks, Unwinding unwinding) {
        this.emit = emit;
        this.target = emit.target();
        this.terms = terms;
        this.convention = convention;
        this.accesses = accesses;
        this.blocks = blocks;
        this.unwinding = unwinding;
    }

    private static @Nullable Global directCallee(Instruction call) {
        return call.callee() instanceof Global global && global.isFunction() ? global : null;
    }

    private static AttributeList declared(Instruction call) {
        Global callee = directCallee(call);
        return callee != null && callee.content.matches(call.subject) ? callee.attributes : AttributeList.NONE;
    }

    Term call(Instruction call) {
        Type type = call.type;
        boolean isIndirect = target.returnsInMemory(type);
        IntArrayList operands = new IntArrayList();
        if (isIndirect) {
            operands.add(temporary(type.size(), type.logAlignment()));
        }
        addArguments(call, operands);
        int value = invoke(call, operands);
        Term result;
        if (isIndirect) {
            result = accesses.load(type, Address.of(operands.getInt(0)), type.logAlignment());
        } else if (target.parts(type).length == 0) {
            result = new Term(type);
        } else {
            result = convention.receive(
                    new Term(type, value),
                    call.attributes.result(),
                    declared(call).result());
        }
        while (!temporaries.isEmpty()) {
            emit.effect(Opcode.STACK_END, temporaries.popInt());
        }
        return result;
    }

    /** Whether a call whose result is returned at once can take its caller's place. */
    boolean canReplace(Instruction call, Global caller) {
        Global callee = directCallee(call);
        FunctionType signature = target.signature(call.subject);
        Attributes result = caller.attributes.result();
        boolean isPlain = !call.subject.isVariadic()
                && (callee == null || target.signature(callee.content).equals(signature))
                && call.type.matches(caller.content.result())
                && (!result.has(Attributes.SIGN_EXTENDED)
                        || call.attributes.result().has(Attributes.SIGN_EXTENDED))
                && (!result.has(Attributes.ZERO_EXTENDED)
                        || call.attributes.result().has(Attributes.ZERO_EXTENDED));
        for (int i = 0; i < call.subject.parameterCount(); i++) {
            isPlain &= byValue(call, i).byValue == null;
        }
        return isPlain && target.has(Feature.TAIL_CALL);
    }

    /** A result in memory goes straight to where the caller's own caller wants it. */
    void tailCall(Instruction call) {
        IntArrayList operands = new IntArrayList();
        if (target.returnsInMemory(call.type)) {
            operands.add(emit.body().parameter(Body.ENTRY, 0));
        }
        addArguments(call, operands);
        transfer(call, target.signature(call.subject), operands, true);
    }

    private void addArguments(Instruction call, IntArrayList operands) {
        List<Term> further = new ArrayList<>();
        for (int i = 0; i < call.operands.length - 1; i++) {
            Term argument = argument(call, i);
            if (i < call.subject.parameterCount()) {
                operands.addElements(operands.size(), argument.parts());
            } else {
                further.add(argument);
            }
        }
        if (call.subject.isVariadic()) {
            operands.add(further.isEmpty() ? emit.address(0) : buffer(further));
        }
    }

    private static Attributes byValue(Instruction call, int index) {
        Attributes said = call.attributes.parameter(index);
        return said.byValue != null ? said : declared(call).parameter(index);
    }

    private Term argument(Instruction call, int index) {
        Value value = call.operands[index];
        Attributes copied = byValue(call, index);
        Type content = copied.byValue;
        if (content == null || !value.type().matches(target.pointer())) {
            return convention.send(
                    terms.of(value),
                    call.attributes.parameter(index),
                    declared(call).parameter(index));
        }
        int alignment = copied.alignment == 0 ? content.logAlignment() : Long.numberOfTrailingZeros(copied.alignment);
        int copy = temporary(content.size(), alignment);
        Term size = new Term(target.pointer(), emit.address(content.size()));
        blocks.copy(Address.of(copy), terms.address(value), size, alignment, Blocks.Manner.PLAIN);
        return new Term(target.pointer(), copy);
    }

    /** Each part lies at its natural alignment, and the first of an argument at that of the whole. */
    private int buffer(List<Term> arguments) {
        List<Term> parts = new ArrayList<>();
        LongArrayList offsets = new LongArrayList();
        long end = 0;
        int largest = 1;
        for (Term argument : arguments) {
            int alignment = Convention.variadicAlignment(argument.type());
            for (int part : argument.parts()) {
                Type type = typeOf(part);
                alignment = Math.max(alignment, type.alignment());
                largest = Math.max(largest, alignment);
                parts.add(new Term(type, part));
                offsets.add(Type.roundUp(end, alignment));
                end = offsets.topLong() + type.size();
                alignment = 1;
            }
        }
        int buffer = temporary(end, Integer.numberOfTrailingZeros(largest));
        for (int i = 0; i < parts.size(); i++) {
            accesses.store(
                    parts.get(i),
                    Address.of(buffer).plus(offsets.getLong(i)),
                    parts.get(i).type().logAlignment());
        }
        return buffer;
    }

    private Type typeOf(int part) {
        return switch (emit.type(part)) {
            case ValueType.I32 -> Type.I32;
            case ValueType.I64 -> Type.I64;
            case ValueType.F32 -> Type.FLOAT;
            case ValueType.F64 -> Type.DOUBLE;
            default -> Type.vector(2, Type.I64);
        };
    }

    private int temporary(long size, int alignment) {
        temporaries.add(emit.temporary(size, alignment));
        return temporaries.topInt();
    }

    private int invoke(Instruction call, IntArrayList operands) {
        Global callee = directCallee(call);
        FunctionType used = target.signature(call.subject);
        FunctionType declared = callee == null || callee.lacksPrototype() ? used : target.signature(callee.content);
        return declared.equals(used) ? transfer(call, used, operands, false) : miscall(call, used, declared, operands);
    }

    /**
     * A call through a cast, to a function that the file declares otherwise. As in an object file, spare arguments and
     * results are dropped, missing ones are made up, and if those that remain differ in type the call traps.
     */
    private int miscall(Instruction call, FunctionType used, FunctionType declared, IntArrayList operands) {
        int[] wanted = declared.parameters();
        boolean resultsAgree = used.results().length == 0
                || declared.results().length == 0
                || used.results()[0] == declared.results()[0];
        int shared = Math.min(wanted.length, operands.size());
        if (resultsAgree && Arrays.equals(wanted, 0, shared, used.parameters(), 0, shared)) {
            IntArrayList adapted = new IntArrayList();
            for (int i = 0; i < wanted.length; i++) {
                adapted.add(i < shared ? operands.getInt(i) : emit.constant(wanted[i], 0));
            }
            int value = transfer(call, declared, adapted, false);
            if (declared.results().length > 0) {
                return value;
            }
        } else {
            emit.trap();
        }
        return used.results().length == 0 ? Body.NONE : emit.constant(used.results()[0], 0);
    }

    private int transfer(Instruction call, FunctionType signature, IntArrayList operands, boolean isTail) {
        Global callee = directCallee(call);
        References references = emit.references();
        int[] results = isTail ? new int[0] : signature.results();
        List<Emitter.Exit> handlers = unwinding.handlers(call);
        if (callee != null) {
            Opcode opcode = isTail ? Opcode.RETURN_CALL : Opcode.CALL;
            return emit.call(opcode, results, references.callee(callee, signature), 0, operands.toIntArray(), handlers);
        }
        operands.add(terms.value(call.callee()));
        Opcode opcode = isTail ? Opcode.RETURN_CALL_INDIRECT : Opcode.CALL_INDIRECT;
        return emit.call(
                opcode, results, references.type(signature), references.table(), operands.toIntArray(), handlers);
    }
}
