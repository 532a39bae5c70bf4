package dev.sinter.safety;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.plugin.Data;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.SourceLine;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the run-time half needs to know of the program, laid out as support.h declares it. */
final class Tables {
    private static final int HEADER_SIZE = 48;
    private static final int FUNCTION_SIZE = 28;
    private static final int GLOBAL_SIZE = 16;
    private static final int FRAME_SIZE = 12;

    private static final int PUSHES = 1;
    private static final int IS_MAIN = 2;
    private static final int HAS_SLOTS = 4;
    private static final int IS_ADAPTOR = 8;

    /** The C library loses {@code main}'s arguments, and its lists of what to call at exit. */
    private static final int NEVER_RELEASES = 16;

    private static final int MAX_NAME_LENGTH = 1000;

    /** What {@code main} is called once clang has adapted it. */
    private static final Set<String> MAIN = Set.of("main", "__original_main", "__main_argc_argv", "__main_void");

    private final Support support;
    private final List<Data> globals;
    private final ByteBuffer fixed;
    private final Map<String, Integer> texts = new HashMap<>();

    /** The texts and the lists of variables and places, which follow the tables of fixed size. */
    private final ByteArrayOutputStream rest = new ByteArrayOutputStream();

    /** {@code wrappers} push, like the functions whose results say so. */
    Tables(
            Support support,
            List<Function> functions,
            Map<Function, Instrumenter.Result> results,
            Set<Function> wrappers,
            List<Data> data) {
        this.support = support;
        globals = data.stream().filter(global -> !global.isPinned()).toList();
        int functionTable = HEADER_SIZE + Kind.values().length * Integer.BYTES;
        int globalTable = functionTable + (1 + functions.size()) * FUNCTION_SIZE;
        fixed = littleEndian(new byte[globalTable + globals.size() * GLOBAL_SIZE])
                .position(HEADER_SIZE);
        Stream.of(Kind.values()).forEach(kind -> fixed.putInt(text(kind.word())));
        fixed.position(functionTable + FUNCTION_SIZE);
        for (Function function : functions) {
            Optional<Instrumenter.Result> result = Optional.ofNullable(results.get(function));
            boolean pushes = result.map(Instrumenter.Result::pushes).orElse(wrappers.contains(function));
            putFunction(function, pushes, result.flatMap(Instrumenter.Result::frame));
            fixed.putInt(places(result.map(found -> found.places().all()).orElse(List.of())));
        }
        for (Data global : globals) {
            fixed.putLong(0).putInt(global.size()).putInt(text(global.displayName()));
        }
        rest.writeBytes(new byte[-(fixed.capacity() + rest.size()) & (Long.BYTES - 1)]);
        Settings settings = support.settings();
        fixed.rewind()
                .putLong(settings.quarantine())
                .putInt(fixed.capacity() + rest.size())
                .putInt(support.addressSize())
                .putInt(settings.continues() ? 1 : 0)
                .putInt(settings.findsLeaks() ? 1 : 0)
                .putInt(HEADER_SIZE)
                .putInt(functionTable)
                .putInt(globalTable)
                .putInt(globals.size())
                .putInt(support.functionBits());
    }

    private void putFunction(Function function, boolean pushes, Optional<FrameLayout> frame) {
        boolean isMain = MAIN.contains(function.name());
        String shown = function.importedAs().map(Function.Import::name).orElseGet(function::displayName);
        shown = isMain ? "main" : shown;
        boolean isAdaptor = function.name().endsWith(".command_export")
                || (isMain
                        && function.references().stream()
                                .anyMatch(other -> !other.equals(function) && MAIN.contains(other.name())));
        int traits = (pushes ? PUSHES : 0)
                | (isMain ? IS_MAIN : 0)
                | (isAdaptor ? IS_ADAPTOR : 0)
                | (isAdaptor || Set.of("atexit", "__cxa_atexit").contains(function.name()) ? NEVER_RELEASES : 0)
                | (frame.filter(FrameLayout::hasSlots).isPresent() ? HAS_SLOTS : 0);
        List<FrameLayout.Variable> variables = frame.map(FrameLayout::guarded).orElse(List.of());
        byte[] list = new byte[variables.size() * Long.BYTES];
        ByteBuffer pairs = littleEndian(list);
        variables.forEach(variable -> pairs.putInt((int) variable.offset()).putInt((int) variable.size()));
        fixed.putInt(text(shown))
                .putInt(traits)
                .putInt(support.settings().suppressions().kindsFor(function.name(), shown))
                .putInt(frame.map(FrameLayout::size).orElse(0L).intValue())
                .putInt(append(list))
                .putInt(variables.size());
    }

    /** Adds the frames of each place, and then a list of where those start. */
    private int places(List<List<SourceLine>> places) {
        byte[] list = new byte[places.size() * Integer.BYTES];
        ByteBuffer starts = littleEndian(list);
        places.forEach(place -> starts.putInt(frames(place)));
        return append(list);
    }

    private int frames(List<SourceLine> place) {
        byte[] list = new byte[place.size() * FRAME_SIZE];
        ByteBuffer frames = littleEndian(list);
        for (SourceLine frame : place) {
            boolean isOwn = frames.remaining() == FRAME_SIZE;
            frames.putInt(isOwn ? 0 : text(frame.function()))
                    .putInt(text(frame.file()))
                    .putInt(frame.line());
        }
        return append(list);
    }

    private int text(String name) {
        return texts.computeIfAbsent(name, this::addText);
    }

    /** A name must not steer the terminal, or pass for another line of a report. */
    private int addText(String name) {
        StringBuilder safe = new StringBuilder();
        name.codePoints()
                .limit(MAX_NAME_LENGTH)
                .forEach(letter -> safe.appendCodePoint(Character.isISOControl(letter) ? '?' : letter));
        return append(safe.append('\0').toString().getBytes(UTF_8));
    }

    private int append(byte[] bytes) {
        rest.writeBytes(bytes);
        return fixed.capacity() + rest.size() - bytes.length;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Those that get guards, in the order of their table. */
    List<Data> globals() {
        return globals;
    }

    byte[] bytes() {
        byte[] all = new byte[fixed.capacity() + rest.size()];
        littleEndian(all).put(fixed.rewind()).put(rest.toByteArray());
        return all;
    }
}
