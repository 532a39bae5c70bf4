package dev.sinter.formats;

import dev.sinter.api.Level;
import dev.sinter.plugin.Assumption;
import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Edge;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Plugin;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * In musl, and so in wasi-libc and Emscripten, each family has one function with a switch on the conversion's letter. If every
 * format that can reach it is known, the cases for other letters are sent to the default, and the standard passes remove
 * what only they used. The cases that stay are the library's own.
 */
public final class Formats implements Plugin {
    private static final int FORMAT_PARAMETER = 1;
    private static final String FLOATS = "aefgAEFG";

    /** Sinter makes the one instance. */
    public Formats() {}

    @Override
    public Program run(Program program, Level level, List<String> passesRun, Context context) {
        if (!context.isLast() || !program.assumes(Assumption.READ_ONLY_DATA)) {
            return program;
        }
        // A new body makes the program's analyses start again, so all tracing comes first.
        Map<Function, BitSet> conversions = new LinkedHashMap<>();
        Tracer tracer = new Tracer();
        for (Function function : program.functions()) {
            boolean scans = isFromLibrary(function, "vfscanf", "(vfscanf.o)");
            if (scans || isFromLibrary(function, "printf_core", "(vfprintf.o)")) {
                Optional<List<String>> formats = tracer.stringsAt(function, FORMAT_PARAMETER);
                if (formats.isPresent()) {
                    conversions.put(function, Conversions.in(formats.get(), scans));
                }
            }
        }
        for (Map.Entry<Function, BitSet> family : conversions.entrySet()) {
            narrow(family.getKey(), family.getValue());
        }
        return program;
    }

    private static boolean isFromLibrary(Function function, String name, String member) {
        return function.origin().orElse("").endsWith(member) && function.name().equals(name);
    }

    private static void narrow(Function function, BitSet letters) {
        Optional<Body> body = function.body();
        for (Block block : body.isPresent() ? body.get().blocks() : List.<Block>of()) {
            Value terminator = block.terminator();
            List<Edge> cases = new ArrayList<>(terminator.cases());
            int first = cases.isEmpty() ? -1 : firstLetter(terminator.operand(0));
            if (first >= 0 && isOnConversions(cases, first)) {
                for (int i = 0; i < cases.size(); i++) {
                    cases.set(i, letters.get(first + i) ? cases.get(i) : cases.getLast());
                }
                terminator.before().switchOn(terminator.operand(0), cases);
                function.setBody(body.orElseThrow());
                return;
            }
        }
    }

    /** The letter that a selector subtracts, or -1. */
    private static int firstLetter(Value selector) {
        boolean adds = selector.operation().equals("i32.add");
        if (!adds && !selector.operation().equals("i32.sub")) {
            return -1;
        }
        long letter = selector.operand(1).integer().orElse(0) * (adds ? -1 : 1);
        return letter > 0 && letter <= 'A' ? (int) letter : -1;
    }

    /** Only that switch sends all the floats one way, {@code d} another, {@code s} a third, and {@code b} to the default. */
    private static boolean isOnConversions(List<Edge> cases, int first) {
        if (cases.size() <= 'x' - first) {
            return false;
        }
        Edge floats = cases.get('f' - first);
        boolean isOn = cases.get('b' - first).equals(cases.getLast());
        for (int i = 0; i < FLOATS.length(); i++) {
            isOn &= cases.get(FLOATS.charAt(i) - first).equals(floats);
        }
        List<Edge> ways = List.of(floats, cases.get('d' - first), cases.get('s' - first), cases.getLast());
        return isOn && new HashSet<>(ways).size() == ways.size();
    }
}
