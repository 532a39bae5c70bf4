package dev.sinter.rules.compile;

import dev.sinter.ir.ssa.Constants;
import dev.sinter.rules.compile.Decision.Offer;
import dev.sinter.rules.compile.Place.Kind;
import dev.sinter.rules.compile.Row.Check;
import dev.sinter.rules.typed.Need;
import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Target;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Literal;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** Turns a rule into rows, one for each order of its commutative operands that calls for different checks. */
final class Flattener {
    private final List<Check> checks = new ArrayList<>();

    /** Where each part of the pattern was found. A result that repeats one uses that class and makes no node. */
    private final Map<Term, Place> classes = new HashMap<>();

    private final Map<Term, Place> words = new HashMap<>();

    /** Bit {@code i} tells whether the operands of the {@code i}th commutative operation change places. */
    private final int swaps;

    private int commutativeCount;

    /** Whether the selector must agree before an operation below the root matches. */
    private Predicate<Term> mustFold = _ -> false;

    private Flattener(int swaps) {
        this.swaps = swaps;
    }

    static Collection<Row> flatten(Rule rule) {
        return inEachOrder(flattener -> flattener.row(rule));
    }

    static Collection<Row> flatten(SelectionRule rule, Target target) {
        return inEachOrder(flattener -> flattener.row(rule, target));
    }

    private static Collection<Row> inEachOrder(Function<Flattener, Row> flatten) {
        Map<List<Check>, Row> rows = new LinkedHashMap<>();
        int orders = 1;
        for (int swaps = 0; swaps < orders; swaps++) {
            Flattener flattener = new Flattener(swaps);
            Row row = flatten.apply(flattener);
            rows.putIfAbsent(row.checks(), row);
            orders = 1 << flattener.commutativeCount;
        }
        return rows.values();
    }

    private Row row(Rule rule) {
        matchOperation(rule.pattern(), Place.ROOT);
        rule.guards().forEach(guard -> require(word(guard)));
        return new Row(checks, new Offer(rule.number(), eclass(rule.result())));
    }

    private Row row(SelectionRule rule, Target target) {
        Term pattern = rule.pattern();
        Place root = Place.ROOT.as(Kind.CLASS);
        mustFold = term -> term.equals(pattern)
                ? rule.innerLoads().contains(term)
                : !rule.shared().contains(term);
        if (pattern instanceof Variable && !pattern.isConstant()) {
            checks.add(new Check(new Question.TypeOf(root), pattern.type()));
        }
        match(pattern, root);
        rule.guards().forEach(guard -> require(word(guard)));
        return new Row(checks, new Offer(rule.number(), new CodeFlattener(this, rule, target).result()));
    }

    private void require(Expression condition) {
        checks.add(new Check(new Question.Holds(condition), Question.YES));
    }

    /** Where a part of the pattern was found. An address is found at its access. */
    Place of(Term matched) {
        return Objects.requireNonNull(classes.get(matched));
    }

    private void match(Term term, Place eclass) {
        Place node = eclass.as(Kind.NODE);
        Place earlier = classes.putIfAbsent(term, eclass);
        if (term instanceof Literal || (term instanceof Variable && term.isConstant())) {
            checks.add(new Check(
                    new Question.OpcodeOf(node), Constants.opcode(term.type()).ordinal()));
            matchWords(constantWords(term), node);
        } else if (earlier != null) {
            checks.add(new Check(new Question.Same(earlier, eclass), Question.YES));
        } else if (term instanceof Operation operation) {
            matchOperation(operation, node);
        }
    }

    private void matchOperation(Operation operation, Place node) {
        checks.add(new Check(new Question.OpcodeOf(node), operation.opcode().ordinal()));
        // Below the root, the parent's opcode settles the type.
        if (operation.opcode() == Opcode.SELECT && node.equals(Place.ROOT)) {
            checks.add(new Check(new Question.TypeOf(node.operand(0)), operation.type()));
        }
        if (mustFold.test(operation) && !operation.operands().isEmpty()) {
            require(new Expression.Invoke("canFold", new Expression.Read(node)));
        }
        matchWords(operation.immediates(), node);
        boolean swapped = operation.opcode().has(Traits.COMMUTES) && ((swaps >> commutativeCount++) & 1) != 0;
        List<Term> operands = swapped ? operation.operands().reversed() : operation.operands();
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i).type() == ValueType.ADDRESS) {
                matchAddress(operands.get(i), node);
            } else {
                match(operands.get(i), node.operand(i));
            }
        }
    }

    private void matchAddress(Term address, Place access) {
        Place earlier = classes.putIfAbsent(address, access);
        if (earlier != null) {
            require(new Expression.Invoke(
                    "haveSameAddress", new Expression.Read(earlier), new Expression.Read(access)));
        }
    }

    private void matchWords(List<Term> terms, Place node) {
        for (int i = 0; i < terms.size(); i++) {
            Place word = node.as(i == 0 ? Kind.IMMEDIATE : Kind.EXTRA);
            if (terms.get(i) instanceof Literal literal) {
                checks.add(new Check(new Question.ValueOf(word), literal.bits()));
            } else {
                Place earlier = words.putIfAbsent(terms.get(i), word);
                if (earlier != null) {
                    checks.add(new Check(new Question.Same(earlier, word), Question.YES));
                }
            }
        }
    }

    private Expression eclass(Term term) {
        Place matched = classes.get(term);
        if (matched != null) {
            return new Expression.Read(matched);
        }
        if (term instanceof Operation operation && !term.isConstant()) {
            List<Expression> operands =
                    operation.operands().stream().map(this::eclass).toList();
            return new Expression.Make(operation.opcode(), term.type(), operands, words(operation.immediates()));
        }
        return new Expression.Make(Constants.opcode(term.type()), term.type(), List.of(), words(constantWords(term)));
    }

    Expression word(Term constant) {
        return switch (constant) {
            case Literal literal -> new Expression.Word(literal.bits());
            case Variable variable when variable.equals(Need.ofRoot(variable.type())) -> new Expression.Need();
            case Variable variable -> new Expression.Read(Objects.requireNonNull(words.get(variable)));
            case Term.Fact fact -> new Expression.Fact(fact.component().index(), of(fact.subject()));
            case Operation operation -> new Expression.Compute(operation.opcode(), words(operation.operands()));
        };
    }

    private List<Expression> words(List<Term> constants) {
        return constants.stream().map(this::word).toList();
    }

    private static List<Term> constantWords(Term constant) {
        return Collections.nCopies(constant.type() == ValueType.V128 ? 2 : 1, constant);
    }
}
