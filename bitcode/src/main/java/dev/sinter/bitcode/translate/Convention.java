package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Both sides of WebAssembly's C calling convention, as LLVM's back end carries it out. */
final class Convention {
    private static final int QUAD_ALIGNMENT = 16;

    private final Emitter emit;
    private final Target target;
    private final Operations operations;
    private final Accesses accesses;
    private final Global function;

    Convention(Operations operations, Accesses accesses, Global function) {
        this.emit = operations.emitter();
        this.target = emit.target();
        this.operations = operations;
        this.accesses = accesses;
        this.function = function;
    }

    /** The function's own arguments. */
    List<Term> arguments() {
        List<Term> arguments = new ArrayList<>();
        int next = target.returnsInMemory(function.content.result()) ? 1 : 0;
        for (int i = 0; i < function.content.parameterCount(); i++) {
            Type type = function.content.parameter(i);
            int[] parts = new int[target.parts(type).length];
            for (int part = 0; part < parts.length; part++) {
                parts[part] = emit.body().parameter(Body.ENTRY, next++);
            }
            arguments.add(receive(new Term(type, parts), function.attributes.parameter(i), Attributes.NONE));
        }
        return arguments;
    }

    /** The buffer that holds a variadic function's further arguments. */
    Term furtherArguments() {
        if (!function.content.isVariadic()) {
            throw Refusal.malformed("va_start is in a function that is not variadic");
        }
        return new Term(
                target.pointer(), emit.body().parameter(Body.ENTRY, emit.body().parameterCount(Body.ENTRY) - 1));
    }

    /** The operands of a return. A result that has several parts is stored instead. */
    int[] give(Term result) {
        if (target.returnsInMemory(result.type())) {
            accesses.store(result, Address.of(emit.body().parameter(Body.ENTRY, 0)), 0);
            return new int[0];
        }
        return send(result, function.attributes.result(), Attributes.NONE).parts();
    }

    /** Extends a narrow integer if the call or the declaration says so. */
    Term send(Term term, Attributes said, Attributes declared) {
        boolean isSigned = has(Attributes.SIGN_EXTENDED, said, declared);
        if (!term.type().isInteger() || !(isSigned || has(Attributes.ZERO_EXTENDED, said, declared))) {
            return term;
        }
        int width = term.bits() <= Integer.SIZE ? Integer.SIZE : (int) Type.roundUp(term.bits(), Long.SIZE);
        return operations.resize(term, Type.integer(width), isSigned).as(term.type());
    }

    /** Notes what the sender has extended. Of any other boolean only the lowest bit counts. */
    Term receive(Term term, Attributes said, Attributes declared) {
        boolean isUnsigned = has(Attributes.ZERO_EXTENDED, said, declared);
        if (term.type().isInteger()
                && term.bits() < Long.SIZE
                && (isUnsigned || (term.bits() > 1 && has(Attributes.SIGN_EXTENDED, said, declared)))) {
            operations.extensions().note(term.value(), term.bits(), !isUnsigned);
            return term;
        }
        return withCleanBooleans(term);
    }

    private Term withCleanBooleans(Term term) {
        Type type = term.type();
        if (type.isAggregate() || (type.isVector() && !target.isPacked(type))) {
            Term[] members = term.members(target);
            Arrays.setAll(members, i -> withCleanBooleans(members[i]));
            return Term.join(type, members);
        }
        if (!type.scalar().matches(Type.BOOLEAN)) {
            return term;
        }
        Type container = type.withScalar(type.isVector() ? Type.integer(Target.laneBits(type)) : Type.I32);
        return operations.resize(term.as(container), type, false);
    }

    private static boolean has(int attribute, Attributes said, Attributes declared) {
        return said.has(attribute) || declared.has(attribute);
    }

    /** Where a variadic argument of this type may start. C aligns {@code __int128} so, whatever LLVM's layout says. */
    static int variadicAlignment(Type type) {
        return type.isInteger() && type.bits() == 2 * Long.SIZE
                ? QUAD_ALIGNMENT
                : Math.max(type.alignment(), Integer.BYTES);
    }

    /** The {@code va_arg} instruction. Clang expands its own, but rustc may not. */
    Term nextArgument(Type type, Address list) {
        Type pointer = target.pointer();
        int alignment = variadicAlignment(type);
        Term unaligned = accesses.load(pointer, list, pointer.logAlignment());
        Term start = operations.binary(Op.AND, operations.binary(Op.ADD, unaligned, alignment - 1L), -alignment);
        accesses.store(operations.binary(Op.ADD, start, type.size()), list, pointer.logAlignment());
        return accesses.load(type, Address.of(start.value()), type.logAlignment());
    }
}
