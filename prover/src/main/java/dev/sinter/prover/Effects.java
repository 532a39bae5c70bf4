package dev.sinter.prover;

import dev.sinter.prover.smt.Bits;
import dev.sinter.rules.typed.Term;
import java.util.HashMap;
import java.util.Map;

/** What one side of a selection rule does to memory, at each of the pattern's addresses. */
final class Effects {
    private final Translator translator;
    private final Map<Term, Integer> reaches = new HashMap<>();
    private final Map<Term, Bits> contents = new HashMap<>();

    Effects(Translator translator) {
        this.translator = translator;
    }

    /** Notes an access that traps unless so many bytes are there. */
    void reach(Term address, int bytes) {
        reaches.merge(address, bytes, Math::max);
    }

    int reach(Term address) {
        return reaches.getOrDefault(address, 0);
    }

    void store(Term address, Bits value) {
        contents.put(address, value.over(contents(address)));
    }

    /** The eight bytes that are there now. */
    Bits contents(Term address) {
        return contents.getOrDefault(address, translator.anyValue(address));
    }
}
