package dev.sinter.x64.instrument;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.Objects;

/**
 * Which functions get probes. In a pattern, {@code *} stands for any text and {@code ?} for any one character.
 *
 * @param threshold the size, in bytes of WebAssembly, from which a function does; or {@link #UNLESS_TRIVIAL}
 * @param only if there are any, the patterns that choose the functions in place of their size
 * @param except the patterns of functions and imports that do not, whatever else is said
 */
public record ProbeChoice(int threshold, List<String> only, List<String> except) {
    /** All but the tiny functions that neither loop nor call themselves, which take less time than their events would. */
    public static final int UNLESS_TRIVIAL = -1;

    public static final int TINY_BYTES = 128;

    public static final ProbeChoice DEFAULT = new ProbeChoice(UNLESS_TRIVIAL, List.of(), List.of());
    public static final ProbeChoice ALL = new ProbeChoice(0, List.of(), List.of());

    /** Chooses among named functions before they are optimised, so that every call of a chosen one remains. */
    public void mark(Program program) {
        for (int index = 0; index < program.functions().size(); index++) {
            Function function = program.functions().get(index);
            Code code = function.code();
            String name = nameOf(function);
            boolean isWanted = code == null || (only.isEmpty() ? isLargeEnough(code, index) : matchesAny(only, name));
            if (isWanted && !matchesAny(except, name)) {
                function.setPromises(function.promises().with(Promises.WATCHED));
            }
        }
    }

    private boolean isLargeEnough(Code code, int function) {
        if (threshold != UNLESS_TRIVIAL || code.bytes().length() >= TINY_BYTES) {
            return code.bytes().length() >= threshold;
        }
        InstructionReader in = new InstructionReader(code);
        in.readLocals(IntArrays.EMPTY_ARRAY);
        while (in.hasMore()) {
            Opcode opcode = in.next();
            boolean isCall = opcode == Opcode.CALL || opcode == Opcode.RETURN_CALL;
            if (opcode == Opcode.LOOP || (isCall && in.index() == function)) {
                return true;
            }
        }
        return false;
    }

    boolean hasChosen(Function function) {
        return function.promises().has(Promises.WATCHED);
    }

    static String nameOf(Function function) {
        ImportName name = function.importName();
        return name != null ? name.module() + "." + name.field() : Objects.requireNonNull(function.name());
    }

    private static boolean matchesAny(List<String> patterns, String name) {
        for (String pattern : patterns) {
            if (matches(pattern, name)) {
                return true;
            }
        }
        return false;
    }

    /** Only the latest star ever needs to take more, so this does not backtrack as a regular expression would. */
    public static boolean matches(String pattern, String name) {
        int inPattern = 0;
        int inName = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (inName < name.length()) {
            int wanted = inPattern < pattern.length() ? pattern.codePointAt(inPattern) : -1;
            int found = name.codePointAt(inName);
            if (wanted == '*') {
                afterStar = ++inPattern;
                starEnd = inName;
            } else if (wanted == '?' || wanted == found) {
                inPattern += Character.charCount(wanted);
                inName += Character.charCount(found);
            } else if (afterStar >= 0) {
                inPattern = afterStar;
                starEnd = name.offsetByCodePoints(starEnd, 1);
                inName = starEnd;
            } else {
                return false;
            }
        }
        while (pattern.startsWith("*", inPattern)) {
            inPattern++;
        }
        return inPattern == pattern.length();
    }
}
