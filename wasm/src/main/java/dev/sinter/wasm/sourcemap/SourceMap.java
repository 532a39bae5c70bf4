package dev.sinter.wasm.sourcemap;

import static dev.sinter.wasm.debug.SourceTable.NONE;
import static dev.sinter.wasm.sourcemap.Mappings.COLUMN;
import static dev.sinter.wasm.sourcemap.Mappings.CONTINUES;
import static dev.sinter.wasm.sourcemap.Mappings.DIGITS;
import static dev.sinter.wasm.sourcemap.Mappings.DIGIT_BITS;
import static dev.sinter.wasm.sourcemap.Mappings.FIELDS;
import static dev.sinter.wasm.sourcemap.Mappings.LINE;
import static dev.sinter.wasm.sourcemap.Mappings.NAME;
import static dev.sinter.wasm.sourcemap.Mappings.OFFSET;
import static dev.sinter.wasm.sourcemap.Mappings.SOURCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sinter.wasm.debug.Rows;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A map that has been read: segments by rising offset, each with a <em>target</em> in the sources or with none. */
public final class SourceMap {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    /** A server may put a line that starts so before a map, to keep it from running as a script. */
    private static final String GUARD = ")]}'";

    private final Source file;
    private final Map<String, Slice> members;
    private final int sourceCount;
    private final int nameCount;

    /** Each is a segment's fields from the source on. */
    private final Rows targets = new Rows(FIELDS - SOURCE);

    /** Each segment's offset, above its target. */
    private final LongArrayList segments = new LongArrayList();

    private SourceMap(Source file) {
        this.file = file;
        members = new JsonReader(content(file)).members();
        if (members.containsKey("sections")) {
            throw new InputException(file.name() + " is an index of source maps", "give one map for the whole module");
        }
        Slice version = member("version");
        if (!Arrays.equals(version.toArray(), new byte[] {'3'})) {
            throw malformed(file, version.start(), "the version is not 3");
        }
        sourceCount = new JsonReader(member("sources")).countElements();
        nameCount = members.containsKey("names") ? new JsonReader(member("names")).countElements() : 0;
    }

    /** Reads the map of a module. */
    public static SourceMap read(Source file, Source module) {
        SourceMap map = new SourceMap(file);
        map.readSegments(new JsonReader(map.member("mappings")).string());
        if (map.segmentCount() > 0 && map.offset(map.segmentCount() - 1) > module.bytes().length) {
            throw new InputException(
                    file.name() + " maps offsets beyond the end of " + module.name(), "give the module's own map");
        }
        Section code = Sections.split(module).find(SectionId.CODE);
        if (code != null && map.isMostlyOutside(code.payload())) {
            throw new InputException(
                    file.name() + " mostly maps offsets outside the code of " + module.name(),
                    "give the module's own map");
        }
        return map;
    }

    /** A few segments may be for the initialisers of globals. */
    private boolean isMostlyOutside(Slice code) {
        int outside = 0;
        for (int segment = 0; segment < segmentCount(); segment++) {
            outside +=
                    target(segment) != NONE && (offset(segment) < code.start() || offset(segment) > code.end()) ? 1 : 0;
        }
        return outside > segmentCount() / 2;
    }

    private static Slice content(Source file) {
        String text = new String(file.bytes(), ISO_8859_1);
        int start = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        return new Slice(file, text.startsWith(GUARD, start) ? text.indexOf('\n') + 1 : start, text.length());
    }

    private Slice member(String key) {
        Slice value = members.get(key);
        if (value == null) {
            throw malformed(file, 0, "it has no \"" + key + "\"");
        }
        return value;
    }

    private void readSegments(String mappings) {
        int lineEnd = mappings.indexOf(';') < 0 ? mappings.length() : mappings.indexOf(';');
        if (!mappings.substring(lineEnd).replace(";", "").isEmpty()) {
            throw new InputException(
                    file.name() + " maps several lines, and so is not for WebAssembly", "give the module's own map");
        }
        long[] fields = new long[FIELDS];
        for (int start = 0, end; start < lineEnd; start = end + 1) {
            end = mappings.indexOf(',', start) < 0 ? lineEnd : mappings.indexOf(',', start);
            addSegment(fields, addDifferences(mappings.substring(start, end), fields));
        }
        // Of the segments at one offset, the last stays the last.
        segments.sort((one, other) -> Long.compare(one >> Integer.SIZE, other >> Integer.SIZE));
    }

    /** Returns how many fields the segment has. */
    private int addDifferences(String segment, long[] fields) {
        int count = 0;
        long number = 0;
        int shift = 0;
        for (int i = 0; i < segment.length(); i++) {
            int digit = DIGITS.indexOf(segment.charAt(i));
            if (digit < 0 || count == FIELDS || shift > Integer.SIZE) {
                throw badSegment("is malformed");
            }
            number |= (long) (digit % CONTINUES) << shift;
            shift += DIGIT_BITS;
            if (digit < CONTINUES) {
                fields[count++] += (number & 1) == 0 ? number >> 1 : -(number >> 1);
                number = 0;
                shift = 0;
            }
        }
        if (shift != 0 || (count != SOURCE && count < NAME)) {
            throw badSegment("is incomplete");
        }
        return count;
    }

    private void addSegment(long[] fields, int count) {
        for (int field = 0; field < count; field++) {
            int limit = field == SOURCE ? sourceCount : field == NAME ? nameCount : Integer.MAX_VALUE;
            if (fields[field] < 0 || fields[field] >= limit) {
                throw badSegment("has a number that is out of range");
            }
        }
        int name = count == FIELDS ? (int) fields[NAME] : NONE;
        int target = count == SOURCE
                ? NONE
                : targets.number((int) fields[SOURCE], (int) fields[LINE], (int) fields[COLUMN], name);
        segments.add(fields[OFFSET] << Integer.SIZE | Integer.toUnsignedLong(target));
    }

    private InputException badSegment(String fault) {
        return malformed(file, member("mappings").start(), "segment " + (segments.size() + 1) + " " + fault);
    }

    static InputException malformed(Source file, int offset, String cause) {
        return file.error(
                offset, "malformed source map: " + cause, "give the map that the compiler wrote for the module");
    }

    public int segmentCount() {
        return segments.size();
    }

    public int offset(int segment) {
        return (int) (segments.getLong(segment) >> Integer.SIZE);
    }

    public int target(int segment) {
        return (int) segments.getLong(segment);
    }

    /** The fields of a segment at an offset that leads to a target. */
    int[] segment(int offset, int target) {
        int[] fields = new int[targets.get(target, NAME - SOURCE) == NONE ? NAME : FIELDS];
        fields[OFFSET] = offset;
        for (int field = SOURCE; field < fields.length; field++) {
            fields[field] = targets.get(target, field - SOURCE);
        }
        return fields;
    }

    /** The members that say nothing about the module's bytes, and so stay true. */
    Map<String, Slice> lastingMembers() {
        Map<String, Slice> lasting = new LinkedHashMap<>();
        for (String key :
                List.of("sourceRoot", "sources", "sourcesContent", "names", "ignoreList", "x_google_ignoreList")) {
            if (members.containsKey(key)) {
                lasting.put(key, member(key));
            }
        }
        return lasting;
    }
}
