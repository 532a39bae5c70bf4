package dev.sinter.constructors;

import dev.sinter.plugin.Data;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Program;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What code that stays can reach. Objects are distinct, so that is what it names, and what those name in turn. A host other
 * than WASI may also call back. Any host may set the data that it sees, and what that points to, before the program starts.
 */
final class Footprint {
    private final Program program;
    private final Evaluation evaluation;
    private final Set<Member> reached = new HashSet<>();

    Footprint(Program program, Evaluation evaluation) {
        this.program = program;
        this.evaluation = evaluation;
        List<Data> shown =
                program.data().stream().filter(Data::isReachableFromOutside).toList();
        shown.forEach(evaluation::forbid);
        forbidVariables(walk(shown, new HashSet<>(program.functions())));
    }

    /** Keeps later evaluations from all the variables that these can reach. */
    void forbid(List<? extends Member> roots) {
        List<Member> found = walk(roots, reached);
        if (found.stream().anyMatch(Footprint::callsOtherHost)) {
            found.addAll(walk(visible(), reached));
        }
        forbidVariables(found);
    }

    private void forbidVariables(List<Member> members) {
        for (Member member : members) {
            if (member instanceof Data data && !data.isReadOnly()) {
                evaluation.forbid(data);
            }
        }
    }

    private static boolean callsOtherHost(Member member) {
        return member instanceof Function function
                && function.importedAs()
                        .filter(name -> !name.module().equals("wasi_snapshot_preview1"))
                        .isPresent();
    }

    private List<Member> visible() {
        return Stream.concat(program.functions().stream(), program.data().stream())
                .filter(Member::isReachableFromOutside)
                .map(Member.class::cast)
                .toList();
    }

    /** The functions that the program needs even if one of them calls nothing. */
    Set<Function> functionsNeededWithout(Function function) {
        return walk(visible(), new HashSet<>(Set.of(function))).stream()
                .filter(Function.class::isInstance)
                .map(Function.class::cast)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Adds all that the roots reach to a set, and returns what is new to it. */
    private static List<Member> walk(List<? extends Member> roots, Set<Member> known) {
        List<Member> found = new ArrayList<>();
        roots.stream().filter(known::add).forEach(found::add);
        for (int i = 0; i < found.size(); i++) {
            for (Member next : found.get(i).references()) {
                if (known.add(next)) {
                    found.add(next);
                }
            }
        }
        return found;
    }
}
