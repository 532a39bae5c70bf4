package dev.sinter.ir.text;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What the printer calls the parts of a program: {@code @name} where there is one, {@code @name#7} where several share
 * it, and otherwise the index, as {@code @7}.
 */
final class Names {
    private final Map<IndexSpace, String[]> labels = new EnumMap<>(IndexSpace.class);

    Names(Program program) {
        for (IndexSpace space : IndexSpace.IN_SSA) {
            labels.put(space, labelsOf(space, program));
        }
    }

    private static String[] labelsOf(IndexSpace space, Program program) {
        String[] labels = new String[space.size(program)];
        Set<String> seen = new HashSet<>();
        Set<String> shared = new HashSet<>();
        for (int index = 0; index < labels.length; index++) {
            String name = space.nameOf(program, index);
            if (name != null && !seen.add(name)) {
                shared.add(name);
            }
        }
        for (int index = 0; index < labels.length; index++) {
            String name = space.nameOf(program, index);
            labels[index] = name == null ? "@" + index : label(name) + (shared.contains(name) ? "#" + index : "");
        }
        return labels;
    }

    static String label(String name) {
        return "@" + (isPlain(name) ? name : Literals.quote(name));
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (!Lexer.isNamePart(name.charAt(i))) {
                return false;
            }
        }
        return !name.isEmpty() && !Lexer.isDigit(name.charAt(0));
    }

    /** An index out of range prints too, since broken bodies are the ones that most need to be seen. */
    String of(IndexSpace space, long index) {
        String[] known = Objects.requireNonNull(labels.get(space));
        return index >= 0 && index < known.length ? known[(int) index] : "@" + index;
    }
}
