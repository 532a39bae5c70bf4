package dev.sinter.rules.compile;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.util.Comparator;
import java.util.List;

/** Writes a switch as a binary search, since HotSpot's quick compiler tests the cases of a real one in turn. */
final class Switches {
    private static final int MAX_CASES_IN_TURN = 6;

    private Switches() {}

    /** Takes the key from the stack. */
    static void write(CodeBuilder code, List<SwitchCase> cases, Label otherwise) {
        search(
                code,
                cases.stream()
                        .sorted(Comparator.comparingInt(SwitchCase::caseValue))
                        .toList(),
                otherwise);
    }

    private static void search(CodeBuilder code, List<SwitchCase> cases, Label otherwise) {
        if (cases.size() <= MAX_CASES_IN_TURN) {
            code.lookupswitch(otherwise, cases);
            return;
        }
        int half = cases.size() / 2;
        Label upper = code.newLabel();
        code.dup().loadConstant(cases.get(half).caseValue()).if_icmpge(upper);
        search(code, cases.subList(0, half), otherwise);
        code.labelBinding(upper);
        search(code, cases.subList(half, cases.size()), otherwise);
    }
}
