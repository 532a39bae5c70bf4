package dev.sinter.bitcode.translate;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** What a function's values have been translated to. A constant is translated anew wherever it is used. */
final class Terms {
    private final Emitter emit;
    private final Operations operations;
    private final Pointers pointers;
    private final Expressions expressions;

    // By instruction.
    private final @Nullable Term[] terms;
    private final @Nullable Address[] addresses;
    private final int[] homes;

    /** Pairs of a block that defines a value and another that uses it. */
    private final IntArrayList crossings = new IntArrayList();

    Terms(Operations operations, int size) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.pointers = new Pointers(operations, this);
        this.expressions = new Expressions(operations, this, pointers);
        this.terms = new Term[size];
        this.addresses = new Address[size];
        this.homes = new int[size];
    }

    boolean isDefined(Instruction instruction) {
        return terms[instruction.number] != null;
    }

    void define(Instruction instruction, Term term) {
        emit.spend(term.parts().length);
        terms[instruction.number] = term;
        homes[instruction.number] = emit.block();
    }

    /** Translates an instruction that has no effect and needs nothing but its operands. */
    void compute(Instruction instruction) {
        if (instruction.op == Op.GETELEMENTPTR && !instruction.type.isVector()) {
            Address address = pointers.element(instruction);
            addresses[instruction.number] = address;
            define(instruction, new Term(instruction.type, emit.value(address)));
        } else {
            define(instruction, expressions.translate(instruction));
        }
    }

    Term of(Value value) {
        if (value instanceof Instruction instruction) {
            return instruction.number == Instruction.CONSTANT
                    ? expressions.translate(instruction)
                    : defined(instruction);
        }
        if (value instanceof Constant.Bits bits) {
            return operations.constant(bits.type(), bits.bits());
        }
        return value instanceof Constant constant
                ? compound(constant)
                : new Term(value.type(), emit.value(address(value)));
    }

    int value(Value value) {
        return of(value).value();
    }

    /** A pointer, with as much of it as can be an access's offset kept apart. */
    Address address(Value pointer) {
        if (pointer instanceof Global global) {
            return pointers.of(global);
        }
        if (pointer instanceof Instruction instruction && instruction.op == Op.GETELEMENTPTR) {
            if (instruction.number == Instruction.CONSTANT) {
                return pointers.element(instruction);
            }
            defined(instruction);
            return requireNonNull(addresses[instruction.number]);
        }
        return Address.of(value(pointer));
    }

    private Term defined(Instruction instruction) {
        Term term = terms[instruction.number];
        if (term == null) {
            throw usedTooEarly();
        }
        noteUse(homes[instruction.number]);
        return term;
    }

    /** Notes that the block at hand uses a value that this one defines. */
    void noteUse(int home) {
        if (home != emit.block()) {
            crossings.add(home);
            crossings.add(emit.block());
        }
    }

    /** The body must be finished. */
    void checkDominance() {
        ControlFlow flow = emit.body().flow();
        for (int i = 0; i < crossings.size(); i += 2) {
            int user = crossings.getInt(i + 1);
            if (flow.rank(user) != Body.NONE && !flow.dominators().dominates(crossings.getInt(i), user)) {
                throw usedTooEarly();
            }
        }
    }

    private static Refusal usedTooEarly() {
        return Refusal.malformed("a value is used where its definition may not have run");
    }

    /** An undefined lane repeats the first, so that a vector of otherwise equal lanes is uniform. */
    private Term compound(Constant constant) {
        Type type = constant.type();
        if (constant instanceof Constant.Assembly) {
            throw Refusal.malformed("assembly is used as a value");
        }
        if (constant instanceof Constant.Zeros || constant instanceof Constant.Undefined) {
            return emit.zero(type);
        }
        emit.target().parts(type);
        Term[] members = new Term[(int) type.count()];
        for (int i = 0; i < members.length; i++) {
            Value member = constant.member(i);
            members[i] = i > 0 && type.isVector() && member instanceof Constant.Undefined ? members[0] : of(member);
        }
        return type.isVector() ? operations.lanes().build(type, members) : Term.join(type, members);
    }
}
