package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.intrinsic.Intrinsics;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Update;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.memory.Atomics;
import dev.sinter.wasm.code.Opcode;

/** Translates loads, stores and atomic instructions. A load takes in its only user, if one instruction does both. */
final class MemoryInstructions {
    private final Emitter emit;
    private final Operations operations;
    private final Terms terms;
    private final Usage usage;
    private final Accesses accesses;
    private final Atomics atomics;
    private final Intrinsics intrinsics;
    private final ConstantStores constants;

    MemoryInstructions(Operations operations, Terms terms, Usage usage, Accesses accesses, Intrinsics intrinsics) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.terms = terms;
        this.usage = usage;
        this.accesses = accesses;
        this.atomics = new Atomics(operations, accesses);
        this.intrinsics = intrinsics;
        this.constants = new ConstantStores(operations, accesses);
    }

    /** Writes the stores that are being held back. */
    void flush() {
        constants.flush();
    }

    void translate(Instruction instruction) {
        if (instruction.op == Op.FENCE) {
            if (instruction.has(Instruction.ATOMIC)) {
                atomics.fence();
            }
            return;
        }
        Address address = terms.address(instruction.operands[0]);
        constants.makeWayFor(instruction, address);
        switch (instruction.op) {
            case LOAD -> load(instruction, address);
            case STORE -> store(instruction, address);
            case CMPXCHG -> exchange(instruction, address);
            default -> update(instruction, address);
        }
    }

    private void store(Instruction store, Address address) {
        if (store.has(Instruction.ATOMIC)) {
            atomics.store(terms.of(store.operands[1]), address);
        } else if (!constants.hold(store, address)) {
            accesses.store(terms.of(store.operands[1]), address, store.alignment);
        }
    }

    private void exchange(Instruction exchange, Address address) {
        Term expected = terms.of(exchange.operands[1]);
        terms.define(exchange, atomics.exchange(exchange.type, address, expected, terms.of(exchange.operands[2])));
    }

    private void update(Instruction access, Address address) {
        Term operand = terms.of(access.operands[1]);
        terms.define(
                access, atomics.update(access.update, address, operand, old -> updated(access.update, old, operand)));
    }

    private void load(Instruction load, Address address) {
        if (load.has(Instruction.ATOMIC)) {
            terms.define(load, atomics.load(load.type, address));
        } else if (!loadForUser(load, address)) {
            terms.define(load, loadAlone(load, address));
        }
    }

    private Term loadAlone(Instruction load, Address address) {
        return Accesses.isExtensible(load.type)
                ? accesses.loadExtended(load.type, load.type, usage.prefersSign(load), address, load.alignment)
                : accesses.load(load.type, address, load.alignment);
    }

    private boolean loadForUser(Instruction load, Address address) {
        Instruction user = usage.soleUser(load);
        if (user == null) {
            return false;
        }
        boolean isExtension = user.op == Op.ZEXT || user.op == Op.SEXT;
        if (isExtension && Accesses.isExtensible(load.type) && user.type.bits() <= Long.SIZE) {
            terms.define(
                    user, accesses.loadExtended(load.type, user.type, user.op == Op.SEXT, address, load.alignment));
            return true;
        }
        if (!emit.target().isPacked(user.type) || user.type.bits() != Target.VECTOR_BITS) {
            return false;
        }
        Opcode opcode = null;
        if (isExtension && load.type.bits() == Long.SIZE) {
            opcode = Opcode.named("v128.load" + load.type.scalar().bits() + "x" + load.type.lanes()
                    + (user.op == Op.SEXT ? "_s" : "_u"));
        } else if (user.op == Op.INSERTELEMENT
                && user.operands[0] instanceof Constant.Undefined
                && load.equals(user.operands[1])) {
            opcode = Opcode.named("v128.load" + load.type.bits() + "_splat");
        }
        if (opcode != null) {
            terms.define(user, new Term(user.type, emit.access(opcode, address, load.alignment, 0)));
        }
        return opcode != null;
    }

    private Term updated(Update update, Term old, Term operand) {
        return switch (update) {
            case XCHG -> operand;
            case ADD, SUB, AND, OR, XOR, FADD, FSUB -> operations.binary(Op.valueOf(update.name()), old, operand);
            case NAND -> operations.not(operations.binary(Op.AND, old, operand));
            case MAX -> intrinsics.integers().extreme("smax", old, operand);
            case MIN -> intrinsics.integers().extreme("smin", old, operand);
            case UMAX -> intrinsics.integers().extreme("umax", old, operand);
            case UMIN -> intrinsics.integers().extreme("umin", old, operand);
            case FMAX, FMAXIMUM -> intrinsics.floats().extreme("max", update == Update.FMAX, old, operand);
            case FMIN, FMINIMUM -> intrinsics.floats().extreme("min", update == Update.FMIN, old, operand);
            case UINC_WRAP ->
                operations.select(
                        operations.compare(Comparison.UGE, old, operand),
                        emit.zero(old.type()),
                        operations.binary(Op.ADD, old, 1));
            case UDEC_WRAP -> intrinsics.integers().extreme("umin", operations.binary(Op.SUB, old, 1), operand);
            case USUB_COND, USUB_SAT ->
                operations.select(
                        operations.compare(Comparison.UGE, old, operand),
                        operations.binary(Op.SUB, old, operand),
                        update == Update.USUB_COND ? old : emit.zero(old.type()));
        };
    }
}
