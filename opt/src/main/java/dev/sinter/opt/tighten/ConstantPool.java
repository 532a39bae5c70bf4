package dev.sinter.opt.tighten;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Patch;
import dev.sinter.wasm.type.GlobalType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps the long constants that a program repeats in immutable globals, where each use takes two or three bytes.
 *
 * <p>A global that is neither mutable nor exported always has its first value, and the host cannot see it. Not every
 * engine folds one, so this trades speed for size. It must follow the passes that look into functions.
 */
public final class ConstantPool {
    /** The bytes of a {@code global.get}, for the first {@link #NEAR_GLOBALS} and for the rest. */
    static final int NEAR_GET = 2;

    private static final int FAR_GET = 3;
    private static final int NEAR_GLOBALS = 1 << 7;
    private static final int MAX_GLOBALS = 1 << 14;

    /** A global's type, its mutability and the end of its initialiser. */
    private static final int DECLARATION = 3;

    private static final int NO_GLOBAL = -1;

    private static final class Candidate implements Comparable<Candidate> {
        final Literal literal;
        int uses;
        int bytes;
        int global = NO_GLOBAL;

        Candidate(Literal literal) {
            this.literal = literal;
        }

        int saving(int get) {
            return bytes - uses * get - literal.size() - DECLARATION;
        }

        /** Those that have most to lose without a near global come first. */
        @Override
        public int compareTo(Candidate other) {
            return Integer.compare(other.advantageOfNear(), advantageOfNear());
        }

        private int advantageOfNear() {
            return saving(NEAR_GET) - Math.max(0, saving(FAR_GET));
        }
    }

    private final Program program;
    private final List<List<LiteralUse>> usesByFunction;
    private final Map<Literal, Candidate> candidates = new LinkedHashMap<>();

    private ConstantPool(Program program) {
        this.program = program;
        usesByFunction = new ArrayList<>(Collections.nCopies(program.functions().size(), List.of()));
    }

    public static void run(Compilation compilation) {
        ConstantPool pool = new ConstantPool(compilation.program());
        compilation.forEachFunction(
                "pool-constants", (function, code, _) -> pool.usesByFunction.set(function, LiteralUse.findIn(code)));
        pool.count();
        pool.declareGlobals();
        compilation.forEachFunction("pool-constants", (function, code, _) -> pool.rewrite(function, code));
    }

    private void count() {
        for (List<LiteralUse> uses : usesByFunction) {
            for (LiteralUse use : uses) {
                Candidate candidate = candidates.computeIfAbsent(use.literal(), Candidate::new);
                candidate.uses++;
                candidate.bytes += use.size();
            }
        }
    }

    private void declareGlobals() {
        List<Candidate> ranked = new ArrayList<>(candidates.values());
        Collections.sort(ranked);
        List<Entity<GlobalType>> globals = program.globals();
        for (Candidate candidate : ranked) {
            int get = globals.size() < NEAR_GLOBALS ? NEAR_GET : FAR_GET;
            if (candidate.saving(get) > 0 && globals.size() < MAX_GLOBALS) {
                Literal literal = candidate.literal;
                candidate.global = globals.size();
                globals.add(new Entity<>(null, new GlobalType(literal.type(), false), null, literal.toExpression()));
            }
        }
    }

    private void rewrite(int function, Code code) {
        Patch patch = null;
        for (LiteralUse use : usesByFunction.get(function)) {
            int global = Objects.requireNonNull(candidates.get(use.literal())).global;
            if (global != NO_GLOBAL) {
                patch = patch == null ? new Patch(code) : patch;
                use.readFrom(global, patch);
            }
        }
        if (patch != null) {
            program.functions().get(function).setCode(patch.finish());
        }
    }
}
