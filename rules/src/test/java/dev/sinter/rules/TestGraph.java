package dev.sinter.rules;

import dev.sinter.ir.eval.Vector;
import dev.sinter.rules.typed.Component;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Operation;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A small e-graph in which each node has a value, so that every offer can be checked. A class is numbered as its first
 * node. Nothing is hash-consed or rationed, so rules that undo each other run into {@link #MAX_DEPTH}.
 */
final class TestGraph implements Terms {
    private static final int MAX_DEPTH = 12;
    private static final List<Component> COMPONENTS = RuleSet.read(List.of()).components();

    private record Node(Opcode opcode, int type, int[] operands, long immediate, long extra, Vector value) {}

    record Offer(int rule, int eclass) {}

    private final Matcher matcher;
    private final List<Node> nodes = new ArrayList<>();
    private final List<IntArrayList> members = new ArrayList<>();
    private final Map<Term, Integer> built = new HashMap<>();
    private final IntArrayList rewriting = new IntArrayList();
    private final List<Offer> offers = new ArrayList<>();
    private boolean stopsAtFirstOffer;

    TestGraph(Matcher matcher) {
        this.matcher = matcher;
    }

    int parameter(int type, long value) {
        return add(new Node(Opcode.PARAMETER, type, new int[0], 0, 0, Vector.scalar(value)));
    }

    int constant(int value) {
        return constant(ValueType.I32, Vector.scalar(value));
    }

    /** A node that has the type of its first operand. */
    int node(Opcode opcode, int... operands) {
        return add(evaluated(opcode, type(operands[0]), operands, 0, 0));
    }

    /** The nodes of a pattern, as they are before any rewriting. */
    int build(Term term, Sample sample) {
        Integer known = built.get(term);
        if (known != null) {
            return known;
        }
        int eclass;
        if (term instanceof Operation operation) {
            int[] operands = operation.operands().stream()
                    .mapToInt(operand -> build(operand, sample))
                    .toArray();
            eclass = add(evaluated(
                    operation.opcode(), term.type(), operands, sample.word(operation, 0), sample.word(operation, 1)));
        } else if (term.isConstant() || term instanceof Term.Literal) {
            eclass = constant(term.type(), sample.value(term));
        } else {
            eclass = add(new Node(Opcode.PARAMETER, term.type(), new int[0], 0, 0, sample.value(term)));
        }
        built.put(term, eclass);
        return eclass;
    }

    void join(int eclass, int other) {
        members.get(eclass).addAll(members.get(other));
    }

    void stopAtFirstOffer() {
        stopsAtFirstOffer = true;
    }

    /** What the matcher offers for this node itself. */
    List<Offer> offersFor(int node) {
        offers.clear();
        rewrite(node);
        return List.copyOf(offers);
    }

    int size() {
        return nodes.size();
    }

    private void rewrite(int node) {
        if (rewriting.size() == MAX_DEPTH) {
            throw new AssertionError("rewriting does not end: "
                    + rewriting.intStream().mapToObj(this::text).toList());
        }
        rewriting.push(node);
        matcher.rewrite(this, node);
        rewriting.popInt();
    }

    /** The first node of a class, and of its operands' classes. */
    String text(int eclass) {
        Node node = nodes.get(eclass);
        if (node.operands().length == 0) {
            return node.opcode() == Opcode.PARAMETER ? "p" + eclass : Long.toString(node.immediate());
        }
        return Arrays.stream(node.operands())
                .mapToObj(this::text)
                .collect(Collectors.joining(" ", "(" + node.opcode() + " ", ")"));
    }

    private int constant(int type, Vector value) {
        Opcode opcode = Opcode.valueOf(ValueType.text(type).toUpperCase(Locale.ROOT) + "_CONST");
        return add(evaluated(opcode, type, new int[0], value.low(), value.high()));
    }

    private Node evaluated(Opcode opcode, int type, int[] operands, long immediate, long extra) {
        Vector[] values = Arrays.stream(operands)
                .mapToObj(operand -> nodes.get(operand).value())
                .toArray(Vector[]::new);
        return new Node(
                opcode, type, operands, immediate, extra, Sample.evaluate(opcode, type, immediate, extra, values));
    }

    private int add(Node node) {
        members.add(IntArrayList.of(nodes.size()));
        nodes.add(node);
        return nodes.size() - 1;
    }

    private boolean isLiteral(int eclass) {
        Opcode opcode = nodes.get(eclass).opcode();
        return opcode.has(Traits.CONSTANT) && opcode.isEncodable();
    }

    @Override
    public int make(int opcodeOrdinal, int type, int a, int b, int c, long immediate, long extra) {
        int[] operands =
                IntStream.of(a, b, c).filter(operand -> operand != ABSENT).toArray();
        Node node = evaluated(Opcode.ofOrdinal(opcodeOrdinal), type, operands, immediate, extra);
        if (operands.length > 0 && Arrays.stream(operands).allMatch(this::isLiteral)) {
            return constant(type, node.value());
        }
        int made = add(node);
        rewrite(made);
        // A class that has come to hold a constant or an older value is replaced by that.
        for (int member : members.get(made)) {
            if (member < made || nodes.get(member).operands().length == 0) {
                return member;
            }
        }
        return made;
    }

    @Override
    public boolean offer(int rule, int eclass) {
        int node = rewriting.topInt();
        if (type(node) != type(eclass)
                || !nodes.get(node).value().equals(nodes.get(eclass).value())) {
            throw new AssertionError("rule " + rule + " turns " + text(node) + " into " + text(eclass));
        }
        join(node, eclass);
        if (rewriting.size() == 1) {
            offers.add(new Offer(rule, eclass));
        }
        return stopsAtFirstOffer;
    }

    /** Every value is known exactly. */
    @Override
    public long fact(int eclass, int component) {
        int type = type(eclass);
        Term value = new Term.Literal(nodes.get(eclass).value().low(), type);
        return Sample.evaluate(new Term.Fact(COMPONENTS.get(2 * component + (type == ValueType.I32 ? 0 : 1)), value));
    }

    @Override
    public int memberCount(int eclass) {
        return members.get(eclass).size();
    }

    @Override
    public int member(int eclass, int index) {
        return members.get(eclass).getInt(index);
    }

    @Override
    public int opcodeOrdinal(int node) {
        return nodes.get(node).opcode().ordinal();
    }

    @Override
    public int operand(int node, int index) {
        return nodes.get(node).operands()[index];
    }

    @Override
    public long immediate(int node) {
        return nodes.get(node).immediate();
    }

    @Override
    public long extra(int node) {
        return nodes.get(node).extra();
    }

    @Override
    public int type(int eclass) {
        return nodes.get(eclass).type();
    }
}
