package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Target.Property;
import dev.sinter.rules.typed.Target.Signature;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Checks the result of a selection rule against the target's instructions. */
final class CodeChecker {
    static final String ADDRESS_SHAPE = "(at BASE INDEX SHIFT DISPLACEMENT), with _ for an absent register";

    private static final Map<String, Shape> CONSTANTS =
            Map.of("i32.const", Shape.I32, "i64.const", Shape.I64, "f32.const", Shape.F32, "f64.const", Shape.F64);

    private final TermChecker terms;
    private final Shape shape;
    private final Target target;
    private final Term pattern;

    CodeChecker(TermChecker terms, Shape shape, Target target, Term pattern) {
        this.terms = terms;
        this.shape = shape;
        this.target = target;
        this.pattern = pattern;
    }

    static boolean isRegister(Code code) {
        if (code instanceof Code.Instruction instruction) {
            Signature signature = instruction.signature();
            return (signature.has(Property.GIVES_INTEGER) || signature.has(Property.GIVES_VECTOR))
                    && !(signature.memoryOperand() == Signature.RESULT
                            && instruction.operands().stream().anyMatch(CodeChecker::isAddress));
        }
        return code instanceof Code.Value;
    }

    private static boolean isAddress(Code code) {
        return code instanceof Code.Access || code instanceof Code.Address;
    }

    Code operand(Syntax syntax) {
        if (syntax instanceof Form form && isUppercase(form.head())) {
            return instruction(form);
        }
        if (syntax instanceof Form form && form.head().equals("at")) {
            return address(form);
        }
        if (syntax instanceof Form form && CONSTANTS.containsKey(form.head())) {
            int type = CONSTANTS.get(form.head()).valueType;
            return new Code.Value(
                    new GuardChecker(terms).constant(terms.arguments(form, 1).getFirst(), type));
        }
        Term term = terms.anyTerm(syntax, shape.valueType);
        if (term instanceof Variable variable && variable.type() == ValueType.ADDRESS) {
            return new Code.Access(variable);
        }
        boolean isConstant = term.isConstant()
                || term instanceof Term.Literal
                || (term instanceof Operation operation && operation.opcode() == Opcode.V128_CONST);
        if (!isConstant && !terms.isMatched(term)) {
            throw terms.error(
                    syntax,
                    "this is neither a constant nor a part of the pattern",
                    "compute it with instructions, whose names are in capitals");
        }
        return new Code.Value(term);
    }

    Code condition(Syntax syntax) {
        if (syntax instanceof Form form && form.head().equals("not")) {
            return new Code.Negation(condition(terms.arguments(form, 1).getFirst()));
        }
        if (syntax instanceof Form form && target.conditions().contains(form.head())) {
            return new Code.Test(form.head(), flags(terms.arguments(form, 1).getFirst()));
        }
        if (!(syntax instanceof Form form && isUppercase(form.head()))) {
            Term term = terms.term(syntax, ValueType.I32);
            if (!term.isConstant() && (terms.isMatched(term) || term.equals(pattern))) {
                return new Code.Truth(term);
            }
        }
        throw terms.error(
                syntax,
                "expected a condition",
                "name a matched i32, or test an instruction's flags with one of "
                        + String.join(" ", target.conditions()));
    }

    private Code.Instruction flags(Syntax syntax) {
        if (operand(syntax) instanceof Code.Instruction instruction
                && instruction.signature().has(Property.WRITES_FLAGS)) {
            return instruction;
        }
        throw terms.error(syntax, "this sets no flags", "write an instruction that does");
    }

    private Code.Instruction instruction(Form form) {
        Signature signature = target.instruction(form.head());
        if (signature == null) {
            throw terms.error(form, "unknown instruction '" + form.head() + "'", "name one that rules may select");
        }
        Deque<Syntax> rest = new ArrayDeque<>(form.arguments());
        int size = size(form, signature, rest);
        Code flags = null;
        if (signature.has(Property.TAKES_CONDITION)) {
            flags = condition(present(form, signature, rest.pollFirst()));
        } else if (signature.has(Property.READS_FLAGS)) {
            flags = flags(present(form, signature, rest.pollFirst()));
        }
        Term immediate =
                signature.has(Property.TAKES_IMMEDIATE) ? integer(present(form, signature, rest.pollLast())) : null;
        return new Code.Instruction(signature, size, flags, operands(form, signature, List.copyOf(rest)), immediate);
    }

    private int size(Form form, Signature signature, Deque<Syntax> rest) {
        String bits = signature.sizes().isEmpty() ? "" : ":" + shape.width;
        if (rest.peekFirst() instanceof Atom atom && atom.text().startsWith(":")) {
            bits = atom.text();
            rest.removeFirst();
        }
        List<String> choices =
                signature.sizes().stream().map(bytes -> ":" + Byte.SIZE * bytes).toList();
        if (!bits.isEmpty() && !choices.contains(bits)) {
            throw terms.error(
                    form,
                    signature.name() + " has no size " + bits,
                    choices.isEmpty() ? "leave the size out" : "put one of " + String.join(" ", choices) + " first");
        }
        return bits.isEmpty() ? 0 : signature.sizes().get(choices.indexOf(bits));
    }

    private List<Code> operands(Form form, Signature signature, List<Syntax> written) {
        List<Code> operands = written.stream().map(this::operand).toList();
        int addressAt = signature.memoryOperand() == Signature.RESULT ? 0 : signature.memoryOperand();
        for (int i = 0; i < operands.size(); i++) {
            if (!isRegister(operands.get(i)) && !(i == addressAt && isAddress(operands.get(i)))) {
                throw terms.error(written.get(i), "expected a register", "write " + usage(signature));
            }
        }
        boolean hasAddress = operands.stream().anyMatch(CodeChecker::isAddress);
        boolean isExtra =
                hasAddress && signature.memoryOperand() == Signature.RESULT && !signature.has(Property.UPDATES);
        if (operands.size() != signature.operands() + (isExtra ? 1 : 0)
                || (signature.has(Property.NEEDS_ADDRESS) && !hasAddress)) {
            throw misused(form, signature);
        }
        return operands;
    }

    private Code address(Form form) {
        if (form.arguments().size() != 4) {
            throw terms.error(form, "malformed address", "write " + ADDRESS_SHAPE);
        }
        List<Syntax> parts = form.arguments();
        return new Code.Address(
                summand(parts.get(0)), summand(parts.get(1)), integer(parts.get(2)), integer(parts.get(3)));
    }

    private @Nullable Code summand(Syntax syntax) {
        Code summand = syntax.is("_") ? null : operand(syntax);
        if (summand != null && !isRegister(summand)) {
            throw terms.error(syntax, "expected a register", "write " + ADDRESS_SHAPE);
        }
        return summand;
    }

    private Term integer(Syntax syntax) {
        Term term = terms.anyTerm(syntax, ValueType.I64);
        if (!term.isConstant() || !SelectionChecker.isInteger(term.type())) {
            throw terms.error(syntax, "expected an immediate", "write an integer that is known once the rule matches");
        }
        return terms.limited(syntax, term, GuardChecker.MAX_TERMS);
    }

    private Syntax present(Form form, Signature signature, @Nullable Syntax argument) {
        if (argument == null) {
            throw misused(form, signature);
        }
        return argument;
    }

    private InputException misused(Form form, Signature signature) {
        return terms.error(form, "wrong operands for " + signature.name(), "write " + usage(signature));
    }

    private static String usage(Signature signature) {
        StringJoiner words = new StringJoiner(" ", "(", ")").add(signature.name());
        if (signature.has(Property.TAKES_CONDITION) || signature.has(Property.READS_FLAGS)) {
            words.add(signature.has(Property.TAKES_CONDITION) ? "CONDITION" : "FLAGS");
        }
        boolean isOptional = !signature.has(Property.NEEDS_ADDRESS);
        int addressAt = signature.memoryOperand();
        if (addressAt == Signature.RESULT && signature.has(Property.UPDATES)) {
            addressAt = 0;
        } else if (addressAt == Signature.RESULT) {
            words.add(isOptional ? "[ADDRESS]" : "ADDRESS");
        }
        for (int i = 0; i < signature.operands(); i++) {
            words.add(i != addressAt ? "REGISTER" : isOptional ? "REGISTER|ADDRESS" : "ADDRESS");
        }
        return (signature.has(Property.TAKES_IMMEDIATE) ? words.add("IMMEDIATE") : words).toString();
    }

    private static boolean isUppercase(String head) {
        return !head.isEmpty() && Character.isUpperCase(head.charAt(0));
    }
}
