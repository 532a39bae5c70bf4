package dev.sinter.rules.compile;

import dev.sinter.rules.Terms;
import dev.sinter.rules.compile.Decision.Branch;
import dev.sinter.rules.compile.Place.Kind;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the bytecode of one part of a decision tree, as a static method that returns whether to stop matching. */
final class MethodWriter {
    private static final int TERMS_SLOT = 0;
    private static final int MAX_OPERANDS = 3;
    private static final int MAX_WORDS = 2;

    private final MatcherWriter matcher;
    private final CodeBuilder code;
    private final Label stop;

    /** The local of each place that has been read on every way to the code being written. */
    private Map<Place, Integer> slots = new HashMap<>();

    /** The local of each operand that the result being written has built. */
    private final Map<Expression, Integer> built = new HashMap<>();

    private int freeSlot = TERMS_SLOT + 1;

    private MethodWriter(MatcherWriter matcher, CodeBuilder code) {
        this.matcher = matcher;
        this.code = code;
        this.stop = code.newLabel();
    }

    static void write(MatcherWriter matcher, CodeBuilder code, Decision.Call method) {
        MethodWriter writer = new MethodWriter(matcher, code);
        method.nodes().forEach(writer::allocate);
        writer.decide(method.body());
        code.iconst_0().ireturn();
        code.labelBinding(writer.stop).iconst_1().ireturn();
    }

    private void decide(Decision decision) {
        switch (decision) {
            case Decision.Sequence sequence -> sequence.steps().forEach(this::decide);
            case Decision.Fork fork -> ask(fork.question(), fork.branches());
            case Decision.Offer offer -> {
                code.aload(TERMS_SLOT).loadConstant(offer.rule());
                built.clear();
                push(offer.result());
                callTerms("offer").ifne(stop);
            }
            case Decision.Call call -> {
                code.aload(TERMS_SLOT);
                call.nodes().forEach(this::push);
                matcher.invoke(code, call).ifne(stop);
            }
        }
    }

    private void ask(Question question, List<Branch> branches) {
        Label end = code.newLabel();
        switch (question) {
            case Question.OpcodeOf(Place node) -> {
                if (node.equals(Place.ROOT) || !hasClasses()) {
                    switchOnOpcode(node, branches, end);
                } else {
                    forEachMember(node, branches, end);
                }
            }
            case Question.TypeOf(Place eclass) -> {
                callOn(eclass, "type");
                switchOn(branches, end);
            }
            case Question.ValueOf(Place word) -> compareInTurn(word, branches, end);
            case Question.Same(Place first, Place second) -> {
                push(first);
                push(second);
                if (first.isWord()) {
                    code.lcmp().ifne(end);
                } else {
                    code.if_icmpne(end);
                }
                inScope(() -> decide(branches.getFirst().then()));
            }
            case Question.Holds(Expression guard) -> {
                push(guard);
                (guard instanceof Expression.Invoke ? code : code.l2i()).ifeq(end);
                inScope(() -> decide(branches.getFirst().then()));
            }
        }
        code.labelBinding(end);
    }

    private void forEachMember(Place node, List<Branch> branches, Label end) {
        Place eclass = node.as(Kind.CLASS);
        boolean onlyConstants = branches.stream()
                .flatMap(branch -> branch.answers().stream())
                .allMatch(ordinal -> Opcode.ofOrdinal(ordinal.intValue()).has(Traits.CONSTANT));
        if (onlyConstants) {
            code.aload(TERMS_SLOT);
            push(eclass);
            code.iconst_0();
            inScope(() -> tryMember(node, branches, end));
            return;
        }
        callOn(eclass, "memberCount");
        inScope(() -> {
            int count = freeSlot++;
            int index = freeSlot++;
            Label next = code.newLabel();
            code.istore(count).iconst_0().istore(index);
            Label again = code.newBoundLabel();
            code.aload(TERMS_SLOT);
            push(eclass);
            code.iload(index);
            tryMember(node, branches, next);
            code.labelBinding(next).iinc(index, 1).iload(index).iload(count).if_icmplt(again);
        });
    }

    /** Takes the arguments of {@link Terms#member} from the stack. */
    private void tryMember(Place node, List<Branch> branches, Label end) {
        callTerms("member").istore(allocate(node));
        switchOnOpcode(node, branches, end);
    }

    private void switchOnOpcode(Place node, List<Branch> branches, Label end) {
        callOn(node, "opcodeOrdinal");
        switchOn(branches, end);
    }

    /** Takes the answer from the stack. */
    private void switchOn(List<Branch> branches, Label end) {
        List<Label> labels = branches.stream().map(_ -> code.newLabel()).toList();
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < branches.size(); i++) {
            for (long answer : branches.get(i).answers()) {
                cases.add(SwitchCase.of((int) answer, labels.get(i)));
            }
        }
        if (cases.size() == 1) {
            code.loadConstant(cases.getFirst().caseValue()).if_icmpne(end);
        } else {
            Switches.write(code, cases, end);
        }
        follow(branches, labels, end);
    }

    private void compareInTurn(Place word, List<Branch> branches, Label end) {
        List<Label> labels = branches.stream().map(_ -> code.newLabel()).toList();
        for (int i = 0; i < branches.size(); i++) {
            for (long answer : branches.get(i).answers()) {
                push(word);
                code.loadConstant(answer).lcmp().ifeq(labels.get(i));
            }
        }
        code.goto_(end);
        follow(branches, labels, end);
    }

    /** Writes the branches, of which the last runs on into {@code end}. */
    private void follow(List<Branch> branches, List<Label> labels, Label end) {
        for (int i = 0; i < branches.size(); i++) {
            if (i > 0) {
                code.goto_(end);
            }
            code.labelBinding(labels.get(i));
            Decision then = branches.get(i).then();
            inScope(() -> decide(then));
        }
    }

    private void push(Expression expression) {
        switch (expression) {
            case Expression.Read read -> push(read.place());
            case Expression.Word word -> code.loadConstant(word.bits());
            case Expression.Fact fact -> {
                code.aload(TERMS_SLOT);
                push(fact.eclass());
                code.loadConstant(fact.component());
                callTerms("fact");
            }
            case Expression.Need _ -> {
                code.aload(TERMS_SLOT);
                callTerms("need");
            }
            case Expression.Compute compute ->
                Arithmetic.write(
                        code, compute.opcode(), i -> push(compute.parts().get(i)));
            case Expression.Int number -> code.loadConstant(number.value());
            case Expression.Invoke invoke -> {
                code.aload(TERMS_SLOT);
                invoke.parts().forEach(this::push);
                callTerms(invoke.method());
            }
            case Expression.Once once -> pushOnce(once);
            case Expression.Make make -> {
                code.aload(TERMS_SLOT).loadConstant(make.opcode().ordinal()).loadConstant(make.type());
                pushPadded(make.operands(), MAX_OPERANDS, () -> code.loadConstant(Terms.ABSENT));
                pushPadded(make.words(), MAX_WORDS, code::lconst_0);
                callTerms("make");
            }
        }
    }

    private void pushOnce(Expression.Once once) {
        Integer slot = built.get(once);
        if (slot == null) {
            push(once.operand());
            slot = freeSlot++;
            built.put(once, slot);
            code.istore(slot);
        }
        code.iload(slot);
    }

    private void pushPadded(List<Expression> expressions, int count, Runnable pad) {
        expressions.forEach(this::push);
        for (int i = expressions.size(); i < count; i++) {
            pad.run();
        }
    }

    /** Reads a place from the e-graph the first time, and from a local afterwards. */
    private void push(Place place) {
        TypeKind type = place.isWord() ? TypeKind.LONG : TypeKind.INT;
        Integer slot = slots.get(key(place));
        if (slot == null) {
            if (place.isWord()) {
                callOn(place.owner(), place.kind() == Kind.IMMEDIATE ? "immediate" : "extra");
            } else {
                code.aload(TERMS_SLOT);
                push(place.as(Kind.CLASS).owner());
                code.loadConstant(place.operandIndex());
                callTerms("operand");
            }
            slot = allocate(place);
            code.storeLocal(type, slot);
        }
        code.loadLocal(type, slot);
    }

    /** Outside an e-graph, a class is its only member. */
    private Place key(Place place) {
        return place.kind() == Kind.CLASS && !hasClasses() ? place.as(Kind.NODE) : place;
    }

    private boolean hasClasses() {
        return matcher.view() == Terms.class;
    }

    private void callOn(Place argument, String name) {
        code.aload(TERMS_SLOT);
        push(argument);
        callTerms(name);
    }

    private CodeBuilder callTerms(String name) {
        Method method = Arrays.stream(matcher.view().getMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        return code.invokeinterface(
                ClassDesc.of(matcher.view().getName()),
                name,
                type.describeConstable().orElseThrow());
    }

    private int allocate(Place place) {
        int slot = freeSlot;
        slots.put(key(place), slot);
        freeSlot += place.isWord() ? 2 : 1;
        return slot;
    }

    /** Writes code that may be skipped, and so forgets afterwards what it has read. */
    private void inScope(Runnable body) {
        Map<Place, Integer> outerSlots = slots;
        int outerFreeSlot = freeSlot;
        slots = new HashMap<>(outerSlots);
        body.run();
        slots = outerSlots;
        freeSlot = outerFreeSlot;
    }
}
