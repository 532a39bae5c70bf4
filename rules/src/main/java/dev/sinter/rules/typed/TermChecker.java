package dev.sinter.rules.typed;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.rules.syntax.Syntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Types the terms of one rule at one shape. Types flow from the root down: each operation's signature gives its
 * operands theirs, so nothing needs a declaration. Operations on literals alone become literals.
 */
final class TermChecker {
    private final String rule;
    private final Shape shape;
    private final Analyses analyses;
    private final Map<String, Variable> variables = new HashMap<>();

    /** For each variable that the pattern binds to a lane, how many lanes there are. */
    private final Map<Term, Integer> laneCounts = new HashMap<>();

    /** The values that the pattern has matched below its root. */
    private final Set<Term> matched = new HashSet<>();

    private final Set<Term> shared = new HashSet<>();

    private boolean inPattern;
    private boolean allowsMachineOperations;
    private boolean allowsFacts;

    TermChecker(String rule, Shape shape, Analyses analyses) {
        this.rule = rule;
        this.shape = shape;
        this.analyses = analyses;
    }

    /** Checks the pattern, which binds all the variables. Its root alone may be an operation that can trap. */
    Term pattern(Form form) {
        inPattern = true;
        Term pattern = operation(form, opcode(form), shape.valueType);
        inPattern = false;
        return pattern;
    }

    /** Checks a pattern that is no operation. */
    Term pattern(Atom atom, int type) {
        inPattern = true;
        Term pattern = leaf(atom, type);
        inPattern = false;
        matched.add(pattern);
        return pattern;
    }

    void bind(String name, Variable variable) {
        variables.put(name, variable);
    }

    @Nullable
    Variable bound(String name) {
        return variables.get(name);
    }

    void allowFacts() {
        allowsFacts = true;
    }

    /** Lets a pattern have all that a processor must do: accesses, traps, shuffles and relaxed operations. */
    void allowMachineOperations() {
        allowsMachineOperations = true;
    }

    boolean isMatched(Term term) {
        return matched.contains(term);
    }

    Set<Term> shared() {
        return Set.copyOf(shared);
    }

    /** Lets the backward component's name stand for what is needed of the pattern's root. */
    Need allowNeed(Syntax pattern, int type) {
        Need need = need(pattern, type);
        if (variables.put(need.name(), Need.ofRoot(type)) != null) {
            throw error(pattern, need.name() + " names an analysis's component", "rename the variable");
        }
        return need;
    }

    Need need(Syntax syntax, int type) {
        Need need = analyses.need(type);
        if (need == null) {
            throw error(syntax, "analyses know nothing of " + typeName(type), "they describe only i32 and i64");
        }
        return need;
    }

    Component component(Syntax syntax, String name, int type) {
        Component component = analyses.component(name, type);
        if (component == null) {
            throw error(
                    syntax,
                    "there is no fact '" + name + "' about " + typeName(type),
                    "name a component, such as umax, of an i32 or an i64");
        }
        return component;
    }

    Term fact(Syntax syntax, String name, Term subject) {
        if (!matched.contains(subject)) {
            throw error(syntax, "only a matched value has facts", "name a variable, or repeat a part of the pattern");
        }
        return new Term.Fact(component(syntax, name, subject.type()), subject);
    }

    private Term fact(Form form) {
        if (!allowsFacts) {
            throw error(form, "no fact can be read here", "read them after the pattern of a rule, transfer or assume");
        }
        Term subject = anyTerm(arguments(form, 1).getFirst(), shape.valueType);
        return fact(form, form.head(), subject);
    }

    private Term shared(Form form, int expected) {
        Term term = anyTerm(arguments(form, 1).getFirst(), expected);
        if (!(term instanceof Operation) || term.subterms().anyMatch(part -> part.type() == ValueType.ADDRESS)) {
            throw error(form, "only pure operations can be shared", "a variable matches any value as it is");
        }
        shared.add(term);
        return term;
    }

    /** A term of any type. The expected one goes to whatever has no type of its own. */
    Term anyTerm(Syntax syntax, int expected) {
        return switch (syntax) {
            case Atom atom -> leaf(atom, expected);
            case Form form
            when allowsMachineOperations && inPattern && form.head().equals("shared") -> shared(form, expected);
            case Form form -> analyses.isComponent(form.head()) ? fact(form) : operation(form, pure(form), expected);
        };
    }

    Term limited(Syntax syntax, Term term, int most) {
        if (term.subterms().count() > most) {
            throw error(syntax, "this has more than " + most + " terms", "split the rule into smaller steps");
        }
        return term;
    }

    Term term(Syntax syntax, int expected) {
        Term term = anyTerm(syntax, expected);
        if (term.type() != expected) {
            throw error(
                    syntax,
                    "expected " + typeName(expected) + " but found " + typeName(term.type()),
                    "an operation has the rule's type unless it has a prefix, as in i32.eqz");
        }
        return term;
    }

    InputException error(Syntax syntax, String cause, String remedy) {
        return syntax.position().error("in rule " + rule + " at " + shape.text() + ": " + cause, remedy);
    }

    private Term leaf(Atom atom, int expected) {
        String text = atom.is("width") ? Integer.toString(shape.width) : atom.text();
        if (!Literals.looksLikeNumber(text)) {
            return variable(atom, expected);
        }
        Literal literal = Literals.parse(text, expected);
        if (literal == null) {
            throw error(atom, text + " is no literal of type " + typeName(expected), Literals.remedy(expected));
        }
        return literal;
    }

    private Variable variable(Atom atom, int expected) {
        String name = atom.text();
        Variable known = variables.get(name);
        if (known != null) {
            return known;
        }
        if (!name.matches("#?[a-z][a-z0-9-]*")) {
            throw error(atom, name + " is neither a number nor a variable", "name a value like x, a constant like #c");
        }
        if (!inPattern) {
            throw error(atom, "the pattern does not bind " + name, "check its spelling, and whether it needs a #");
        }
        Variable variable = new Variable(name, expected);
        if (variable.isConstant() && expected == ValueType.V128) {
            throw error(atom, "a vector cannot be bound as a constant", "match 0 or -1, or drop the #");
        }
        if (variable.isConstant() && expected == ValueType.ADDRESS) {
            throw error(atom, "an address cannot be bound as a constant", "drop the #");
        }
        variables.put(name, variable);
        return variable;
    }

    private Opcode opcode(Form form) {
        Opcode opcode = shape.resolve(form.head());
        if (opcode == null) {
            throw error(form, "unknown operation '" + form.head() + "'", "use its name in WebAssembly's text format");
        }
        if (allowsMachineOperations) {
            if (!isMachineOperation(opcode)) {
                throw error(
                        form,
                        "selection rules cannot use " + opcode,
                        "use operations on numbers, vectors and memory; write scalar constants bare");
            }
        } else if (opcode != Opcode.DATA_ADDRESS
                && (!Evaluator.defines(opcode) || opcode.has(Traits.CONSTANT) || opcode == Opcode.I8X16_SHUFFLE)) {
            throw error(
                    form,
                    "rules cannot use " + opcode,
                    "use operations on numbers and vectors other than shuffles and relaxed ones; write constants bare");
        }
        return opcode;
    }

    private static boolean isMachineOperation(Opcode opcode) {
        if (opcode.has(Traits.CONSTANT)) {
            return opcode == Opcode.V128_CONST;
        }
        return Evaluator.defines(opcode)
                || opcode.feature() == Feature.RELAXED_SIMD
                || opcode.immediate() == Immediate.ACCESS
                || opcode.immediate() == Immediate.LANE_ACCESS
                || opcode == Opcode.ATOMIC_FENCE;
    }

    private Opcode pure(Form form) {
        Opcode opcode = opcode(form);
        if (!opcode.isPure() && opcode.traits() != Traits.LOADS) {
            throw error(form, opcode + " can trap", "only the root of a pattern may be a division or remainder");
        }
        return opcode;
    }

    /** The type of a select or an address is the one expected of it. */
    private Term operation(Form form, Opcode opcode, int expected) {
        if (opcode == Opcode.DATA_ADDRESS) {
            return address(form, expected == ValueType.I64 ? ValueType.I64 : ValueType.I32);
        }
        FunctionType signature = opcode.signature();
        int[] types = signature == null ? new int[] {expected, expected, ValueType.I32} : signature.parameters();
        int words = switch (opcode.immediate()) {
            case LANE, LANE_ACCESS -> 1;
            case V128_BITS -> 2;
            default -> 0;
        };
        List<Syntax> arguments = arguments(form, words + types.length);
        List<Term> immediates = arguments.subList(0, words).stream()
                .map(word -> words == 1 ? lane(word, opcode) : immediate(word, ValueType.I64))
                .toList();
        List<Term> operands = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            operands.add(term(arguments.get(words + i), types[i]));
        }
        if (inPattern) {
            matched.addAll(operands);
        }
        int type = signature == null
                ? expected
                : signature.results().length == 0 ? ValueType.VOID : signature.results()[0];
        return folded(form, new Operation(opcode, type, immediates, List.copyOf(operands)));
    }

    private Term folded(Form form, Operation operation) {
        if (!operation.isConstant() || !operation.opcode().isPure()) {
            return operation;
        }
        if (operation.opcode() != Opcode.SELECT
                && operation.operands().getFirst() instanceof Literal a
                && operation.operands().getLast() instanceof Literal b) {
            return new Literal(Evaluator.scalar(operation.opcode(), a.bits(), b.bits()), operation.type());
        }
        if (inPattern) {
            throw error(
                    form,
                    "this never matches, since operations on constants are folded first",
                    "match one constant here, and relate it to the others in the guard");
        }
        return operation;
    }

    private Operation address(Form form, int type) {
        List<Syntax> arguments = arguments(form, 2);
        Term symbol = immediate(arguments.getFirst(), Term.SYMBOL);
        Term addend = immediate(arguments.getLast(), type);
        return new Operation(Opcode.DATA_ADDRESS, type, List.of(addend, symbol), List.of());
    }

    private Term lane(Syntax syntax, Opcode opcode) {
        int count = Vector.BITS / Byte.SIZE / opcode.width();
        Term lane = immediate(syntax, ValueType.I32);
        if (inPattern) {
            laneCounts.merge(lane, count, Math::min);
        }
        boolean exists = lane instanceof Literal literal
                ? literal.bits() >= 0 && literal.bits() < count
                : laneCounts.getOrDefault(lane, Integer.MAX_VALUE) <= count;
        if (!exists) {
            throw error(
                    syntax, opcode + " may have no such lane", "use a number below " + count + " or a matched lane");
        }
        return lane;
    }

    private Term immediate(Syntax syntax, int type) {
        Term term = term(syntax, type);
        if (!term.isConstant()) {
            throw error(syntax, "expected an immediate", "write a number, or a name that begins with #");
        }
        return term;
    }

    List<Syntax> arguments(Form form, int count) {
        List<Syntax> arguments = form.arguments();
        if (arguments.size() != count) {
            throw error(
                    form,
                    form.head() + " takes " + count + (count == 1 ? " argument" : " arguments") + ", not "
                            + arguments.size(),
                    "immediates come first, then operands in the order they are pushed");
        }
        return arguments;
    }

    private static String typeName(int type) {
        return switch (type) {
            case Term.SYMBOL -> "symbol";
            case ValueType.ADDRESS -> "address";
            default -> ValueType.text(type);
        };
    }
}
