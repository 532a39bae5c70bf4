package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A function's stack variables. Each of a fixed size is a slot, which the optimiser may turn into values before it lays
 * out the frame. Others are cut from the stack as the function runs.
 */
final class Stack {
    private static final int LOG_STACK_ALIGNMENT = 4;

    /** The shortest array that plain {@code -fstack-protector} guards. */
    private static final int SHORTEST_GUARDED = 8;

    private final Emitter emit;
    private final Operations operations;
    private final Accesses accesses;
    private final Usage usage;
    private final Attributes function;
    private final Type pointer;

    /** The slots whose lifetimes may be marked, by their instructions' numbers. */
    private final Int2IntOpenHashMap slots = new Int2IntOpenHashMap();

    /** The words after arrays that must still hold the guard's value at a return. */
    private final List<Address> canaries = new ArrayList<>();

    /** The stack pointer below the frame, if it is needed. */
    private final int top;

    Stack(Operations operations, Accesses accesses, Usage usage, Attributes function) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.accesses = accesses;
        this.usage = usage;
        this.function = function;
        this.pointer = emit.target().pointer();
        this.top = usage.movesStack() || usage.hasHandlers() ? emit.readGlobal(Emitter.STACK_POINTER, true) : Body.NONE;
    }

    Term allocate(Instruction variable, Term count) {
        if (!Usage.isFixedVariable(variable)) {
            return cut(
                    operations.binary(Op.MUL, operations.resize(count, pointer, false), variable.subject.size()),
                    variable.alignment);
        }
        long size = Type.array(operations.knownValue(count), variable.subject).size();
        if (!isGuarded(variable.subject, size)) {
            int slot = emit.slot(size, variable.alignment);
            slots.put(variable.number, slot);
            return new Term(pointer, slot);
        }
        int slot = emit.slot(size + pointer.size(), variable.alignment);
        canaries.add(Address.of(slot).plus(size));
        accesses.store(guard(), canaries.getLast(), 0);
        return new Term(pointer, slot);
    }

    private Term cut(Term size, int alignment) {
        int lowered = emit.op(Word.SUB, emit.readGlobal(Emitter.STACK_POINTER, true), size.value());
        int aligned = emit.withConstant(Word.AND, lowered, -1L << Math.max(alignment, LOG_STACK_ALIGNMENT));
        emit.setStackPointer(aligned);
        return new Term(pointer, aligned);
    }

    void markLifetime(Instruction mark) {
        if (usage.hasPlainLifetimes()
                && Usage.variableOf(mark) instanceof Instruction variable
                && slots.containsKey(variable.number)) {
            emit.effect(
                    mark.intrinsic().endsWith("start") ? Opcode.STACK_BEGIN : Opcode.STACK_END,
                    slots.get(variable.number));
        }
    }

    /** What must precede a return or a tail call. */
    void leave() {
        for (Address canary : canaries) {
            Emitter.Exit intact = new Emitter.Exit(emit.body().addBlock());
            emit.exitIf(
                    operations
                            .compare(Comparison.EQ, accesses.load(pointer, canary, 0), guard())
                            .value(),
                    intact);
            emit.callLibrary("__stack_chk_fail", Type.VOID);
            emit.effect(Opcode.UNREACHABLE);
            emit.moveTo(intact.block());
        }
        restore(top);
    }

    /** The stack pointer as it is now, for {@link #restore}. */
    int save() {
        return usage.movesStack() ? emit.readGlobal(Emitter.STACK_POINTER, true) : top;
    }

    /** Undoes the function's own moves of the stack pointer. */
    void restore(int saved) {
        if (usage.movesStack()) {
            emit.setStackPointer(saved);
        }
    }

    /** Where the stack pointer varies, a handler takes it as its last parameter. */
    Emitter.Exit toHandler(Emitter.Exit exit) {
        if (!usage.movesStack()) {
            return exit;
        }
        int[] arguments = Arrays.copyOf(exit.arguments(), exit.arguments().length + 1);
        arguments[arguments.length - 1] = save();
        return new Emitter.Exit(exit.block(), arguments);
    }

    /** Frees the frames of the functions that an exception has left. */
    void restoreInHandler() {
        emit.setStackPointer(
                usage.movesStack()
                        ? emit.body().addParameter(emit.block(), emit.target().addressType())
                        : top);
    }

    /** Slots have no order, so under a stack protector each variable that holds an array has a canary of its own. */
    private boolean isGuarded(Type type, long size) {
        boolean isStrong = function.has(Attributes.STACK_PROTECT_STRONG) || function.has(Attributes.STACK_PROTECT_ALL);
        return (isStrong || (function.has(Attributes.STACK_PROTECT) && size >= SHORTEST_GUARDED))
                && (type.holdsArray() || size > type.size());
    }

    private Term guard() {
        Address guard = emit.variable(emit.references().libraryVariable("__stack_chk_guard"), false, false);
        return accesses.load(pointer, guard, pointer.logAlignment());
    }
}
