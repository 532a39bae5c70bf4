package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.stream.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Translates inline assembly whose template is empty. Programs use it to hide values from LLVM's optimiser; all that it
 * does is give each output the input that is tied to it.
 */
final class Barriers {
    /** An output goes to a member of the call's result, or else through one of its operands. */
    private record Output(int member, @Nullable Value pointer) {}

    private record Tie(Value input, Output output) {}

    /** An input is tied to the output whose number it gives, in any of its alternatives. */
    private static final Pattern TIE = Pattern.compile("(?<=^|\\|)\\d{1,4}");

    private Barriers() {}

    static Term translate(Instruction call, Constant.Assembly assembly, Emitter emit, Terms terms, Accesses accesses) {
        if (!assembly.text().isBlank()) {
            throw Refusal.unsupported("the inline assembly \""
                    + assembly.text().strip().lines().findFirst().orElseThrow() + "\"");
        }
        Term[] results = call.type.isAggregate()
                ? emit.zero(call.type).members(emit.target())
                : new Term[] {emit.zero(call.type)};
        for (Tie tie : ties(call, assembly.constraints())) {
            Value pointer = tie.output.pointer;
            int member = tie.output.member;
            if (pointer != null && pointer.type().matches(emit.target().pointer())) {
                accesses.store(terms.of(tie.input), terms.address(pointer), 0);
            } else if (pointer == null
                    && member < results.length
                    && results[member].type().matches(tie.input.type())) {
                results[member] = terms.of(tie.input);
            } else {
                throw Refusal.unsupported("inline assembly that ties operands of different types");
            }
        }
        return Term.join(call.type, results);
    }

    private static List<Tie> ties(Instruction call, String constraints) {
        Iterator<Value> operands = Arrays.asList(call.operands)
                .subList(0, call.operands.length - 1)
                .iterator();
        List<Output> outputs = new ArrayList<>();
        List<Tie> ties = new ArrayList<>();
        int members = 0;
        for (String constraint : constraints.split(",", -1)) {
            boolean isOutput = constraint.startsWith("=");
            if (isOutput && !constraint.contains("*")) {
                outputs.add(new Output(members++, null));
            } else if (!constraint.startsWith("~") && operands.hasNext()) {
                Value operand = operands.next();
                Matcher number = TIE.matcher(constraint);
                if (isOutput) {
                    outputs.add(new Output(0, operand));
                } else if (number.find() && Integer.parseInt(number.group()) < outputs.size()) {
                    ties.add(new Tie(operand, outputs.get(Integer.parseInt(number.group()))));
                }
            }
        }
        return ties;
    }
}
