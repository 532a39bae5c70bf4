package dev.sinter.prover;

import dev.sinter.prover.processor.Outcome;
import dev.sinter.prover.processor.Processor;
import dev.sinter.prover.smt.Bits;
import dev.sinter.prover.smt.Condition;
import dev.sinter.prover.smt.Formula;
import dev.sinter.rules.typed.Code;
import dev.sinter.rules.typed.Term;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.io.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the code of one selection rule on the {@link Processor}. */
final class Execution {
    private final String rule;
    private final Translator translator;
    private final Formula formula;
    private final Effects effects;
    private final Map<Code.Instruction, Outcome> outcomes = new HashMap<>();

    Execution(String rule, Translator translator) {
        this.rule = rule;
        this.translator = translator;
        this.formula = translator.formula();
        this.effects = new Effects(translator);
    }

    Effects effects() {
        return effects;
    }

    /** The 64 bits of an operand. A condition gives 1 or 0. */
    Bits value(Code code) {
        return switch (code) {
            case Code.Value(Term term) -> translator.anyValue(term).resize(Long.SIZE, false);
            case Code.Access(Variable address) -> effects.contents(address);
            case Code.Address sum ->
                Processor.address(
                        summand(sum.base()), summand(sum.index()), signed(sum.shift()), signed(sum.displacement()));
            case Code.Instruction instruction -> outcome(instruction).inRegister();
            case Code.Test _, Code.Truth _, Code.Negation _ -> flag(code).toBits(Long.SIZE);
        };
    }

    /** Whether a condition holds, or an instruction leaves a carry. */
    private Condition flag(Code code) {
        return switch (code) {
            case Code.Test test -> outcome(test.flags()).flags().test(test.condition());
            case Code.Negation negation -> flag(negation.condition()).not();
            case Code.Truth(Term term) -> translator.all(List.of(term));
            default -> outcome((Code.Instruction) code).flags().carry();
        };
    }

    private Bits summand(@Nullable Code code) {
        return code == null ? formula.literal(0, Long.SIZE) : value(code);
    }

    private Bits signed(Term constant) {
        return translator.anyValue(constant).resize(Long.SIZE, true);
    }

    private Outcome outcome(Code.Instruction instruction) {
        Outcome outcome = outcomes.get(instruction);
        if (outcome == null) {
            outcome = run(instruction);
            outcomes.put(instruction, outcome);
        }
        return outcome;
    }

    private Outcome run(Code.Instruction instruction) {
        String row = instruction.signature().name();
        List<Bits> operands = new ArrayList<>();
        instruction.operands().forEach(operand -> operands.add(value(operand)));
        if (instruction.immediate() != null) {
            operands.add(Processor.immediate(row, signed(instruction.immediate())));
        }
        Condition flag = instruction.flags() == null ? formula.truth(false) : flag(instruction.flags());
        Outcome outcome = Processor.run(row, instruction.size(), operands, flag);
        if (outcome == null) {
            throw unmodelled("the model of the processor lacks " + row);
        }
        int reach = Processor.reach(row, instruction.size());
        for (Code operand : instruction.operands()) {
            if (operand instanceof Code.Access(Variable address) && reach > 0) {
                effects.reach(address, reach);
                if (Processor.stores(instruction.signature(), outcome)) {
                    effects.store(address, outcome.stored());
                }
            } else if (operand instanceof Code.Access || (operand instanceof Code.Address && reach > 0)) {
                throw unmodelled(row + " takes the wrong kind of address");
            }
        }
        return outcome;
    }

    private InputException unmodelled(String cause) {
        return new InputException(
                "cannot prove " + rule + ": " + cause,
                "use integer instructions, with (at ...) for LEA and the pattern's addresses for the others");
    }
}
