package dev.sinter.wasm.debug;

import dev.sinter.wasm.code.Provenance;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The places in a program's sources, which are what the positions of its code's {@link Provenance} stand for.
 *
 * <p>A <em>place</em> is a file, a line and a column in a <em>subprogram</em>. If the compiler inlined that, the place
 * has a caller, which is an earlier place. Names and paths are <em>words</em>. Each of the three is known by a number,
 * and equal ones have one number. Whatever is not known is {@link #NONE}, and may be asked about like the rest.
 */
public final class SourceTable {
    public static final int NONE = Provenance.NO_POSITION;

    // The columns of a place. A subprogram has the first two, and then its names.
    private static final int FILE = 0;
    private static final int LINE = 1;
    private static final int COLUMN = 2;
    private static final int SUBPROGRAM = 3;
    private static final int CALLER = 4;
    private static final int MAPPING = 5;
    private static final int NAME = 2;
    private static final int LINKAGE_NAME = 3;

    /** A function as its source declares it. All but the line are words. */
    public record Subprogram(int file, int line, int name, int linkageName) {}

    private final List<String> words = new ArrayList<>();
    private final Object2IntOpenHashMap<String> wordNumbers = new Object2IntOpenHashMap<>(0);
    private Rows subprograms = new Rows(LINKAGE_NAME + 1);
    private Rows places = new Rows(MAPPING + 1);

    public List<String> words() {
        return Collections.unmodifiableList(words);
    }

    public int subprogramCount() {
        return subprograms.count();
    }

    public int placeCount() {
        return places.count();
    }

    public void clear() {
        words.clear();
        wordNumbers.clear();
        subprograms = new Rows(LINKAGE_NAME + 1);
        places = new Rows(MAPPING + 1);
    }

    // Adding.

    /** The empty word is {@link #NONE}. */
    public int addWord(String text) {
        int word = wordNumbers.getOrDefault(text, NONE);
        if (word == NONE && !text.isEmpty()) {
            word = words.size();
            words.add(text);
            wordNumbers.put(text, word);
        }
        return word;
    }

    /** The word for a path that, unless it is absolute, starts in a folder. */
    public int addPath(String folder, String path) {
        return addWord(join(folder, path));
    }

    /** The compiler may have run on Windows. */
    public static String join(String folder, String path) {
        boolean isAbsolute = path.startsWith("/") || path.startsWith("\\") || path.startsWith(":", 1);
        if (isAbsolute || folder.isEmpty() || path.isEmpty()) {
            return path;
        }
        return folder.endsWith("/") ? folder + path : folder + "/" + path;
    }

    public int addSubprogram(Subprogram subprogram) {
        return subprograms.number(subprogram.file, subprogram.line, subprogram.name, subprogram.linkageName);
    }

    /** A line means nothing without its file, nor a file without a line. */
    public int addPlace(int file, int line, int column, int subprogram, int caller) {
        return addPlace(file, line, column, subprogram, caller, NONE);
    }

    public int addPlace(int file, int line, int column, int subprogram, int caller, int mapping) {
        if (file != NONE && line > 0) {
            return places.number(file, line, Math.max(column, 0), subprogram, caller, mapping);
        }
        return subprogram == NONE && caller == NONE && mapping == NONE
                ? NONE
                : places.number(NONE, 0, 0, subprogram, caller, mapping);
    }

    /** The same place, for code that the input's source map also has something to say about. */
    public int withMapping(int place, int mapping) {
        return addPlace(file(place), line(place), column(place), subprogram(place), caller(place), mapping);
    }

    /** Adds all the places of a table that has no mappings, and returns their numbers here. */
    public int[] addAll(SourceTable other) {
        int[] adopted = new int[other.subprogramCount()];
        for (int subprogram = 0; subprogram < adopted.length; subprogram++) {
            Subprogram theirs = other.declaration(subprogram);
            adopted[subprogram] = addSubprogram(new Subprogram(
                    addWord(other.text(theirs.file)),
                    theirs.line,
                    addWord(other.text(theirs.name)),
                    addWord(other.text(theirs.linkageName))));
        }
        int[] numbers = new int[other.placeCount()];
        for (int place = 0; place < numbers.length; place++) {
            numbers[place] = addPlace(
                    addWord(other.text(other.file(place))),
                    other.line(place),
                    other.column(place),
                    other.subprogram(place) == NONE ? NONE : adopted[other.subprogram(place)],
                    other.caller(place) == NONE ? NONE : numbers[other.caller(place)]);
        }
        return numbers;
    }

    // Asking.

    public String text(int word) {
        return word == NONE ? "" : words.get(word);
    }

    public Subprogram declaration(int subprogram) {
        return subprogram == NONE
                ? new Subprogram(NONE, 0, NONE, NONE)
                : new Subprogram(
                        subprograms.get(subprogram, FILE),
                        subprograms.get(subprogram, LINE),
                        subprograms.get(subprogram, NAME),
                        subprograms.get(subprogram, LINKAGE_NAME));
    }

    public int file(int place) {
        return place == NONE ? NONE : places.get(place, FILE);
    }

    /** From 1; or 0 if it is not known. */
    public int line(int place) {
        return place == NONE ? 0 : places.get(place, LINE);
    }

    /** From 1; or 0 if it is not known. */
    public int column(int place) {
        return place == NONE ? 0 : places.get(place, COLUMN);
    }

    public int subprogram(int place) {
        return place == NONE ? NONE : places.get(place, SUBPROGRAM);
    }

    public int caller(int place) {
        return place == NONE ? NONE : places.get(place, CALLER);
    }

    /** Which of the input's source map's targets it has. */
    public int mapping(int place) {
        return place == NONE ? NONE : places.get(place, MAPPING);
    }

    /** A place and its callers, from the innermost. There is always one. */
    public IntArrayList chain(int place) {
        IntArrayList chain = IntArrayList.of(place);
        while (caller(chain.topInt()) != NONE) {
            chain.add(caller(chain.topInt()));
        }
        return chain;
    }

    /** Whether two places show the same lines, as those in two instances of one template do. */
    public boolean areAlike(int one, int other) {
        for (int left = one, right = other; left != right; left = caller(left), right = caller(right)) {
            if (file(left) != file(right)
                    || line(left) != line(right)
                    || column(left) != column(right)
                    || mapping(left) != mapping(right)) {
                return false;
            }
        }
        return true;
    }

    /** Adds the frames at a place in a function, from the innermost. The last is that function's, under this name. */
    public void addFrames(String function, int place, List<SourceFrame> frames) {
        int frame = place;
        for (; caller(frame) != NONE; frame = caller(frame)) {
            frames.add(frame(text(declaration(subprogram(frame)).name), frame));
        }
        frames.add(frame(function, frame));
    }

    private SourceFrame frame(String function, int place) {
        return new SourceFrame(function, text(file(place)), line(place));
    }
}
