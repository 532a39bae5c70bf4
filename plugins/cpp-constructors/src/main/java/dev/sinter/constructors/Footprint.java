package dev.sinter.constructors;

import dev.sinter.plugin.Data;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Program;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
        List<Data> shown = visibleAmong(program.data());
        for (Data data : shown) {
            evaluation.forbid(data);
        }
        forbidVariables(walk(shown, new HashSet<>(program.functions())));
    }

    /** Keeps later evaluations from all the variables that these can reach. */
    void forbid(List<? extends Member> roots) {
        List<Member> found = walk(roots, reached);
        if (callsOtherHost(found)) {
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

    private static boolean callsOtherHost(List<Member> members) {
        for (Member member : members) {
            if (member instanceof Function function
                    && function.importedAs().isPresent()
                    && !function.importedAs().get().module().equals("wasi_snapshot_preview1")) {
                return true;
            }
        }
        return false;
    }

    private List<Member> visible() {
        List<Member> visible = new ArrayList<>(visibleAmong(program.functions()));
        visible.addAll(visibleAmong(program.data()));
        return visible;
    }

    private static <T extends Member> List<T> visibleAmong(List<T> members) {
        List<T> visible = new ArrayList<>();
        for (T member : members) {
            if (member.isReachableFromOutside()) {
                visible.add(member);
            }
        }
        return visible;
    }

    /** All else that the program needs even if one of its functions calls nothing. */
    List<Member> neededWithout(Function function) {
        return walk(visible(), new HashSet<>(Set.of(function)));
    }

    /** Adds all that the roots reach to a set, and returns what is new to it. */
    private static List<Member> walk(List<? extends Member> roots, Set<Member> known) {
        List<Member> found = new ArrayList<>();
        addNew(roots, known, found);
        for (int i = 0; i < found.size(); i++) {
            addNew(found.get(i).references(), known, found);
        }
        return found;
    }

    private static void addNew(Collection<? extends Member> members, Set<Member> known, List<Member> found) {
        for (Member member : members) {
            if (known.add(member)) {
                found.add(member);
            }
        }
    }
}
