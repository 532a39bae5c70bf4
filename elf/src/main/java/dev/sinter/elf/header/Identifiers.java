package dev.sinter.elf.header;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Distinct identifiers for names that may hold anything. */
final class Identifiers {
    private Identifiers() {}

    /**
     * A word for each name, none of them reserved. A name that is a word already keeps its spelling if it can. Others
     * that collide get {@code _2}, {@code _3} and so on, in order.
     */
    static List<String> distinct(List<String> names, Set<String> reserved) {
        Set<String> taken = new HashSet<>(reserved);
        String[] words = new String[names.size()];
        for (int index = 0; index < words.length; index++) {
            String name = names.get(index);
            if (CText.word(name).equals(name) && taken.add(name)) {
                words[index] = name;
            }
        }
        Map<String, Integer> collisions = new HashMap<>();
        for (int index = 0; index < words.length; index++) {
            String stem = CText.word(names.get(index));
            while (words[index] == null) {
                int count = collisions.merge(stem, 1, Integer::sum);
                String word = count == 1 ? stem : stem + "_" + count;
                words[index] = taken.add(word) ? word : null;
            }
        }
        return List.of(words);
    }
}
