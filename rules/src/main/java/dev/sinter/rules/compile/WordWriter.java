package dev.sinter.rules.compile;

import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes constant terms into a run of code that is entered only at its start, computing each distinct one once. */
final class WordWriter {
    private final CodeBuilder code;
    private final Consumer<Term> pushInput;
    private final Map<Term, Integer> slots = new HashMap<>();

    /** @param pushInput writes the code that reads a variable or a fact */
    WordWriter(CodeBuilder code, Consumer<Term> pushInput) {
        this.code = code;
        this.pushInput = pushInput;
    }

    /** Leaves the run unless every guard holds. */
    void require(List<Term> guards, Label otherwise) {
        guards.forEach(guard -> push(guard).l2i().ifeq(otherwise));
    }

    CodeBuilder push(Term term) {
        if (term instanceof Literal literal) {
            return code.loadConstant(literal.bits());
        }
        Integer known = slots.get(term);
        if (known != null) {
            return code.lload(known);
        }
        if (term instanceof Operation operation) {
            Arithmetic.write(
                    code, operation.opcode(), i -> push(operation.operands().get(i)));
        } else {
            pushInput.accept(term);
        }
        int slot = code.allocateLocal(TypeKind.LONG);
        slots.put(term, slot);
        return code.dup2().lstore(slot);
    }
}
