package dev.sinter.bitcode.memory;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Update;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Atomic operations. All of WebAssembly's are sequentially consistent; without the feature there is only one thread. */
public final class Atomics {
    private final Emitter emit;
    private final Operations operations;
    private final Accesses accesses;
    private final boolean isReal;

    public Atomics(Operations operations, Accesses accesses) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.accesses = accesses;
        this.isReal = emit.target().has(Feature.ATOMICS);
    }

    public void fence() {
        if (isReal) {
            emit.effect(Opcode.ATOMIC_FENCE);
        }
    }

    public Term load(Type type, Address address) {
        return isReal
                ? result(access("load", "", type, address), type)
                : accesses.load(type, address, type.logAlignment());
    }

    public void store(Term value, Address address) {
        if (isReal) {
            access("store", "", value.type(), address, bits(value).value());
        } else {
            accesses.store(value, address, value.type().logAlignment());
        }
    }

    /** Gives the old value, and whether it was the expected one. */
    public Term exchange(Type result, Address address, Term expected, Term replacement) {
        Type type = expected.type();
        Term old = isReal
                ? result(access("rmw", ".cmpxchg", type, address, expected.value(), replacement.value()), type)
                : load(type, address);
        Term matches = operations.compare(Comparison.EQ, old, expected);
        if (!isReal) {
            store(operations.select(matches, replacement, old), address);
        }
        return Term.join(result, old, matches);
    }

    /** Gives the old value. {@code change} computes the new one from it, for where no instruction does. */
    public Term update(Update update, Address address, Term operand, UnaryOperator<Term> change) {
        Type type = operand.type();
        if (!isReal) {
            Term old = load(type, address);
            store(change.apply(old), address);
            return old;
        }
        if (update != Update.NAND && update.compareTo(Update.XOR) <= 0) {
            String name = "." + update.name().toLowerCase(Locale.ROOT);
            return result(access("rmw", name, type, address, bits(operand).value()), type);
        }
        int first = access("load", "", type, address);
        int loop = emit.body().addBlock();
        int expected = emit.body().addParameter(loop, emit.type(first));
        emit.jump(new Emitter.Exit(loop, first));
        emit.moveTo(loop);
        Term old = result(expected, type);
        int found = access(
                "rmw",
                ".cmpxchg",
                type,
                address,
                expected,
                bits(change.apply(old)).value());
        emit.exitIf(emit.op(Word.NE, found, expected), new Emitter.Exit(loop, found));
        return old;
    }

    private Term bits(Term value) {
        return operations.bitcast(value, integerFor(value.type()));
    }

    private Term result(int value, Type type) {
        return operations.bitcast(
                new Term(integerFor(type), operations.extensions().note(value, type.bits(), false)), type);
    }

    private static Type integerFor(Type type) {
        if (!type.isNumeric()
                || type.bits() < Byte.SIZE
                || type.bits() > Long.SIZE
                || Integer.bitCount(type.bits()) != 1) {
            throw Refusal.unsupported("an atomic operation on " + type);
        }
        return Type.integer(type.bits());
    }

    private int access(String kind, String operation, Type type, Address address, int... operands) {
        Type integer = integerFor(type);
        boolean isNarrow = integer.bits() < Integer.SIZE;
        String name =
                (isNarrow ? Type.I32 : integer) + ".atomic." + kind + (isNarrow ? Integer.toString(integer.bits()) : "")
                        + operation + (isNarrow && !kind.equals("store") ? "_u" : "");
        return emit.access(Opcodes.named(name), address, integer.logAlignment(), 0, operands);
    }
}
