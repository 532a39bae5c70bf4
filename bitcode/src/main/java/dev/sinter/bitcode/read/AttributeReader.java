package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.AttributeList;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the groups of attributes, and the lists of groups to which functions and calls refer. */
final class AttributeReader {
    // The forms of an attribute.
    private static final int FLAG = 0;
    private static final int NUMBER = 1;
    private static final int KEY = 3;
    private static final int KEY_AND_TEXT = 4;
    private static final int ABSENT_TYPE = 5;
    private static final int TYPE = 6;
    private static final int RANGE = 7;
    private static final int RANGES = 8;

    // The codes of those that matter here and have a value.
    private static final int ALIGNMENT = 1;
    private static final int BY_VALUE = 3;
    private static final int MEMORY = 86;

    /** The memory attribute has a bit for reading and one for writing each kind of place, and a version on top. */
    private static final long WRITE_BITS = 0x00aa_aaaa_aaaa_aaaaL;

    private record Group(int position, Attributes attributes) {}

    private final List<Type> types;
    private final Map<Long, Group> groups = new HashMap<>();

    AttributeReader(List<Type> types) {
        this.types = types;
    }

    void readGroups(Block block) {
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            Fields record = in.record();
            Attributes attributes = new Attributes();
            groups.put(record.next(), new Group((int) record.next(), attributes));
            while (record.hasMore()) {
                read(record, attributes);
            }
        }
    }

    void readLists(Block block, List<AttributeList> lists) {
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            Int2ObjectMap<Attributes> byPosition =
                    new Int2ObjectOpenHashMap<>(in.record().remaining());
            while (in.record().hasMore()) {
                Group group = groups.get(in.record().next());
                if (group == null) {
                    throw in.record().malformed("a list of attributes names an unknown group");
                }
                byPosition.put(group.position(), group.attributes());
            }
            lists.add(new AttributeList(byPosition));
        }
    }

    private void read(Fields record, Attributes attributes) {
        switch (record.index(RANGES + 1, "form of attribute")) {
            case FLAG, ABSENT_TYPE -> {
                long code = record.next();
                attributes.flags |= code >= 0 && code < Long.SIZE ? 1L << code : 0;
            }
            case NUMBER -> readNumber(record.next(), record.next(), attributes);
            case KEY -> attributes.texts.put(record.terminatedText(), "");
            case KEY_AND_TEXT -> attributes.texts.put(record.terminatedText(), record.terminatedText());
            case TYPE -> {
                boolean isByValue = record.next() == BY_VALUE;
                Type type = record.among(types, "type");
                attributes.byValue = isByValue ? type : attributes.byValue;
            }
            case RANGE -> {
                record.skip(1);
                skipRange(record, record.next());
            }
            case RANGES -> {
                record.skip(1);
                for (long left = record.next(), bits = record.next(); left != 0; left--) {
                    skipRange(record, bits);
                }
            }
            default -> throw record.malformed("an attribute has an unknown form");
        }
    }

    private static void readNumber(long code, long value, Attributes attributes) {
        if (code == ALIGNMENT) {
            attributes.alignment = Long.highestOneBit(value & Integer.MAX_VALUE);
        } else if (code == MEMORY && (value & WRITE_BITS) == 0) {
            attributes.flags |= 1L << Attributes.READ_ONLY;
        }
    }

    /** Wide bounds are preceded by their lengths in words. */
    static void skipRange(Fields record, long bits) {
        long lengths = bits > Long.SIZE ? record.next() : 2;
        record.skip((lengths & 0xffff_ffffL) + (lengths >>> Integer.SIZE));
    }
}
