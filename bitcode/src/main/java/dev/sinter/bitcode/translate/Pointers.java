package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.ir.ssa.Body;

/**
 * Computes addresses. WebAssembly adds an access's offset without wrapping, so only a step that is known not to wrap
 * can become one; {@code inbounds} and {@code nuw} say which those are.
 */
final class Pointers {
    private final Emitter emit;
    private final Operations operations;
    private final Terms terms;
    private final Type pointer;

    Pointers(Operations operations, Terms terms) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.terms = terms;
        this.pointer = emit.target().pointer();
    }

    Address of(Global global) {
        int reference = emit.references().address(global);
        boolean isOwn = global.isLocal() || (global.isDefined() && global.isHidden);
        return global.isFunction()
                ? emit.function(reference, isOwn)
                : emit.variable(reference, global.isThreadLocal, isOwn);
    }

    /** A {@code getelementptr} of one pointer. */
    Address element(Instruction instruction) {
        Address address = terms.address(instruction.operands[0]);
        boolean isAtStart = instruction.has(Instruction.IN_BOUNDS) && isWholeVariable(instruction.operands[0]);
        Type indexed = Type.array(0, instruction.subject);
        long fixed = 0;
        for (int i = 1; i < instruction.operands.length; i++) {
            if (instruction.operands[i] instanceof Constant.Bits index) {
                fixed += indexed.offset(index.signed());
                indexed = indexed.member(index.signed());
            } else {
                indexed = indexed.member(0);
                int distance =
                        scale(terms.of(instruction.operands[i]), indexed.size()).value();
                boolean isForward = isAtStart && fixed == 0 && address.base() == Body.NONE;
                address = isForward
                        ? new Address(distance, address.symbol(), 0)
                        : Address.of(emit.op(Word.ADD, emit.value(step(address, fixed, instruction)), distance));
                fixed = 0;
            }
        }
        return step(address, fixed, instruction);
    }

    /** No pointer into such a variable lies below it. A mere declaration may be the linker's mark for an end. */
    private static boolean isWholeVariable(Value value) {
        return value instanceof Global global
                && global.kind == Global.Kind.VARIABLE
                && global.content.size() > 0
                && (global.isDefined() || (global.content.kind() == Type.Kind.ARRAY && global.content.count() > 1));
    }

    private Address step(Address address, long distance, Instruction instruction) {
        long bytes = emit.target().is64() ? distance : (int) distance;
        long offset = address.offset() + bytes;
        boolean cannotWrap =
                instruction.has(Instruction.IN_BOUNDS) || (instruction.has(Instruction.NO_UNSIGNED_WRAP) && bytes >= 0);
        if (bytes == 0 || address.base() == Body.NONE || (cannotWrap && offset >= 0 && offset <= Integer.MAX_VALUE)) {
            return address.plus(bytes);
        }
        return Address.of(emit.value(address.plus(bytes)));
    }

    private Term scale(Term index, long size) {
        Term whole = operations.resize(index, index.type().withScalar(pointer), true);
        return Long.bitCount(size) == 1
                ? operations.binary(Op.SHL, whole, Long.numberOfTrailingZeros(size))
                : operations.binary(Op.MUL, whole, size);
    }

    /** A {@code getelementptr} that gives a vector of pointers. */
    Term elements(Instruction instruction) {
        Term sum = spread(terms.of(instruction.operands[0]), instruction.type);
        Type indexed = Type.array(0, instruction.subject);
        for (int i = 1; i < instruction.operands.length; i++) {
            long field = instruction.operands[i] instanceof Constant.Bits index ? index.signed() : 0;
            Term distance = indexed.kind() == Type.Kind.STRUCT
                    ? operations.constant(pointer, indexed.offset(field))
                    : scale(terms.of(instruction.operands[i]), indexed.member(0).size());
            sum = operations.binary(Op.ADD, sum, spread(distance, instruction.type));
            indexed = indexed.member(field);
        }
        return sum;
    }

    private Term spread(Term term, Type vector) {
        return term.type().isVector() ? term : operations.lanes().splat(vector, term);
    }
}
