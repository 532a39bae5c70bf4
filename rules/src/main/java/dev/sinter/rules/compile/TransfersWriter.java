package dev.sinter.rules.compile;

import dev.sinter.rules.Transfers;
import dev.sinter.rules.typed.Component;
import dev.sinter.rules.typed.Demand;
import dev.sinter.rules.typed.Need;
import dev.sinter.rules.typed.RuleSet;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Transfer;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes analyses as a class that implements {@link Transfers}. Each method there chooses by type or opcode among
 * private ones with the same parameters, so that the JIT compiler spends time only on those that are used.
 */
final class TransfersWriter {
    // The positions of parameters in the methods on facts,
    private static final int FACTS = 0;
    private static final int TYPE = 1;
    private static final int TO = 2;
    private static final int SOURCE = 3;
    private static final int OPCODE = 3;
    private static final int FIRST_OPERAND = 4;

    // and in those on needs.
    private static final int NEED_TYPE = 0;
    private static final int FIRST_NEED = 1;
    private static final int SECOND_NEED = 2;
    private static final int DEMAND_OPCODE = 1;
    private static final int DEMAND_OPERAND = 2;
    private static final int DEMAND_NEED = 3;
    private static final int IS_OTHER_CONSTANT = 4;
    private static final int OTHER = 5;

    private final RuleSet set;
    private final ClassDesc self;
    private final ClassBuilder builder;

    private TransfersWriter(RuleSet set, ClassDesc self, ClassBuilder builder) {
        this.set = set;
        this.self = self;
        this.builder = builder;
    }

    static byte[] write(String className, RuleSet set) {
        ClassDesc self = ClassDesc.of(className);
        return ClassFile.of().build(self, builder -> {
            MatcherWriter.begin(builder, Transfers.class);
            TransfersWriter writer = new TransfersWriter(set, self, builder);
            writer.writeLattices();
            writer.writeTransfers();
            writer.writeNeeds();
        });
    }

    private void writeLattices() {
        String names = set.components().stream().map(Component::name).distinct().collect(Collectors.joining(" "));
        method("components", code -> code.loadConstant(names).areturn());
        forEachComponent("top", Component::top);
        forEachComponent("exactly", Component::exactly);
        forEachComponent("meet", Component::meet);
        forEachComponent("widen", Component::widen);
        forEachComponent("both", Component::both);
    }

    private void forEachComponent(String name, Function<Component, Term> function) {
        dispatch(
                name,
                TYPE,
                groups(set.components(), Component::type),
                (code, components) -> {
                    for (Component component : components) {
                        WordWriter words = new WordWriter(code, input -> {
                            if (input.equals(Component.value(input.type()))) {
                                load(code, SOURCE, TypeKind.LONG);
                            } else {
                                place(code, input.equals(Component.first(input.type())) ? TO : SOURCE, component)
                                        .laload();
                            }
                        });
                        place(code, TO, component);
                        words.push(function.apply(component)).lastore();
                    }
                    code.return_();
                },
                CodeBuilder::return_);
    }

    private void writeTransfers() {
        List<Transfer> reductions = new ArrayList<>();
        List<Transfer> assumptions = new ArrayList<>();
        List<Transfer> operations = new ArrayList<>();
        for (Transfer transfer : set.transfers()) {
            (transfer.opcode() == null ? reductions : transfer.isAssumption() ? assumptions : operations).add(transfer);
        }
        Map<Integer, List<Transfer>> byOpcode = groups(operations, TransfersWriter::ordinal);
        dispatch("reduce", TYPE, groups(reductions, each -> each.subject().type()), this::apply, CodeBuilder::return_);
        dispatch("assume", OPCODE, groups(assumptions, TransfersWriter::ordinal), this::apply, CodeBuilder::return_);
        dispatch("transfer", OPCODE, byOpcode, this::apply, CodeBuilder::return_);
        method("operandsRead", code -> {
            choose(
                    load(code, 0, TypeKind.INT),
                    byOpcode.keySet(),
                    ordinal -> code.loadConstant(operandsRead(Objects.requireNonNull(byOpcode.get(ordinal))))
                            .ireturn());
            code.iconst_m1().ireturn();
        });
    }

    private static int ordinal(Transfer transfer) {
        return Objects.requireNonNull(transfer.opcode()).ordinal();
    }

    private static int operandsRead(List<Transfer> transfers) {
        int operands = 0;
        for (Transfer transfer : transfers) {
            operands |= Stream.concat(
                            transfer.guards().stream(),
                            transfer.conclusions().stream().map(Transfer.Conclusion::fact))
                    .flatMap(Term::subterms)
                    .mapToInt(term -> term instanceof Term.Fact fact
                            ? 1 << transfer.operands().indexOf(fact.subject())
                            : 0)
                    .reduce(0, (a, b) -> a | b);
        }
        return operands;
    }

    private void apply(CodeBuilder method, List<Transfer> transfers) {
        transfers.forEach(transfer -> method.block(code -> apply(code, transfer, code.breakLabel())));
        method.return_();
    }

    private static void apply(CodeBuilder code, Transfer transfer, Label end) {
        if (transfer.opcode() == Opcode.SELECT) {
            load(code, TYPE, TypeKind.INT)
                    .loadConstant(transfer.subject().type())
                    .if_icmpne(end);
        }
        int firstOperand = transfer.isAssumption() ? FIRST_OPERAND - 1 : FIRST_OPERAND;
        WordWriter words = new WordWriter(code, input -> {
            Term.Fact fact = (Term.Fact) input;
            int operand = transfer.operands().indexOf(fact.subject());
            place(code, fact.subject().equals(transfer.subject()) ? TO : firstOperand + operand, fact.component())
                    .laload();
        });
        words.require(transfer.guards(), end);
        for (Transfer.Conclusion conclusion : transfer.conclusions()) {
            Component component = conclusion.component();
            Term known = new Term.Fact(component, transfer.subject());
            int type = component.type();
            place(code, TO, component);
            words.push(component
                            .both()
                            .with(Map.of(Component.first(type), known, Component.second(type), conclusion.fact())))
                    .lastore();
        }
    }

    private void writeNeeds() {
        Map<Integer, List<Need>> needs = groups(set.needs(), Need::type);
        Consumer<CodeBuilder> all = code -> code.loadConstant(-1L).lreturn();
        dispatch(
                "topNeed",
                NEED_TYPE,
                needs,
                (code, need) -> returnNeed(code, need.getFirst().top()),
                all);
        dispatch(
                "meetNeeds",
                NEED_TYPE,
                needs,
                (code, need) -> returnNeed(code, need.getFirst().meet()),
                all);
        Map<Integer, List<Demand>> demands =
                groups(set.demands(), demand -> demand.opcode().ordinal());
        dispatch("demand", DEMAND_OPCODE, demands, this::demand, this::returnTopNeed);
    }

    private static void returnNeed(CodeBuilder code, Term need) {
        new WordWriter(
                        code,
                        input -> load(
                                code,
                                input.equals(Component.first(input.type())) ? FIRST_NEED : SECOND_NEED,
                                TypeKind.LONG))
                .push(need)
                .lreturn();
    }

    private void returnTopNeed(CodeBuilder code) {
        load(code.aload(0), NEED_TYPE, TypeKind.INT)
                .invokevirtual(self, "topNeed", descriptor("topNeed"))
                .lreturn();
    }

    /** The first demand that applies gives the answer. Those that know a constant are sharper, so they go first. */
    private void demand(CodeBuilder method, List<Demand> demands) {
        for (Demand demand : demands.stream()
                .sorted(Comparator.comparing(each -> !each.hasConstant()))
                .toList()) {
            for (Demand.Conclusion conclusion : demand.conclusions()) {
                int operand = demand.operands().indexOf(conclusion.operand());
                method.block(code -> demand(code, demand, conclusion, operand, code.breakLabel()));
                if (demand.hasConstant() && demand.opcode().has(Traits.COMMUTES)) {
                    method.block(code -> demand(code, demand, conclusion, 1 - operand, code.breakLabel()));
                }
            }
        }
        returnTopNeed(method);
    }

    private static void demand(CodeBuilder code, Demand demand, Demand.Conclusion conclusion, int operand, Label end) {
        load(code, DEMAND_OPERAND, TypeKind.INT).loadConstant(operand).if_icmpne(end);
        load(code, NEED_TYPE, TypeKind.INT)
                .loadConstant(conclusion.operand().type())
                .if_icmpne(end);
        if (demand.hasConstant()) {
            load(code, IS_OTHER_CONSTANT, TypeKind.INT).ifeq(end);
        }
        WordWriter words = new WordWriter(
                code,
                input -> load(code, input.equals(Need.ofRoot(input.type())) ? DEMAND_NEED : OTHER, TypeKind.LONG));
        words.require(demand.guards(), end);
        words.push(conclusion.need()).lreturn();
    }

    /** Writes a method of the interface, which calls the private one for its key parameter's value. */
    private <T> void dispatch(
            String name,
            int key,
            Map<Integer, List<T>> groups,
            BiConsumer<CodeBuilder, List<T>> body,
            Consumer<CodeBuilder> otherwise) {
        MethodTypeDesc descriptor = descriptor(name);
        groups.forEach((value, group) -> builder.withMethodBody(
                name + value, descriptor, ClassFile.ACC_PRIVATE, code -> body.accept(code, group)));
        method(name, code -> {
            choose(load(code, key, TypeKind.INT), groups.keySet(), value -> {
                code.aload(0);
                for (int i = 0; i < descriptor.parameterCount(); i++) {
                    load(code, i, TypeKind.from(descriptor.parameterType(i)));
                }
                code.invokespecial(self, name + value, descriptor).return_(TypeKind.from(descriptor.returnType()));
            });
            otherwise.accept(code);
        });
    }

    /** Takes a key from the stack, and goes on only if it has no branch. */
    private static void choose(CodeBuilder code, Set<Integer> keys, IntConsumer branch) {
        Label otherwise = code.newLabel();
        List<SwitchCase> cases =
                keys.stream().map(key -> SwitchCase.of(key, code.newLabel())).toList();
        Switches.write(code, cases, otherwise);
        for (SwitchCase each : cases) {
            code.labelBinding(each.target());
            branch.accept(each.caseValue());
        }
        code.labelBinding(otherwise);
    }

    private void method(String name, Consumer<CodeBuilder> body) {
        builder.withMethodBody(name, descriptor(name), ClassFile.ACC_PUBLIC, body);
    }

    private static MethodTypeDesc descriptor(String name) {
        return Arrays.stream(Transfers.class.getMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .flatMap(method -> MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .describeConstable())
                .orElseThrow();
    }

    private static <T> Map<Integer, List<T>> groups(List<T> items, Function<T, Integer> key) {
        return items.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }

    /** Pushes the array and the index of one component among the facts that a parameter names. */
    private static CodeBuilder place(CodeBuilder code, int parameter, Component component) {
        return load(load(code, FACTS, TypeKind.REFERENCE), parameter, TypeKind.INT)
                .loadConstant(component.index())
                .iadd();
    }

    private static CodeBuilder load(CodeBuilder code, int parameter, TypeKind type) {
        return code.loadLocal(type, code.parameterSlot(parameter));
    }
}
