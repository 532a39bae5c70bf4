package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.Metadata;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.BitReader;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a module's named metadata, which holds its flags and its custom sections, and keeps what locations refer to. */
final class MetadataReader {
    private static final int VALUE = 2;
    private static final int NODE = 3;
    private static final int NAME = 4;
    private static final int DISTINCT_NODE = 5;
    private static final int KIND = 6;
    private static final int NAMED_NODE = 10;
    private static final int STRINGS = 35;
    private static final int GLOBAL_ATTACHMENT = 36;
    private static final int INDEX_OFFSET = 38;
    private static final int INDEX = 39;

    /** A module's flag has the most that matter: its behaviour, its key and its value. */
    private static final int MEMBERS_READ = 3;

    private final List<Value> values;

    /** By number: a string's {@link Slice}, a {@link Value}, the {@link Fields} of a tuple or a scope, or null. */
    private final List<@Nullable Object> nodes;

    private final Map<String, List<Metadata>> named = new HashMap<>();

    MetadataReader(List<Value> values, List<@Nullable Object> nodes) {
        this.nodes = nodes;
        this.values = values;
    }

    Map<String, List<Metadata>> read(Block block) {
        String name = "";
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            Fields record = in.record();
            switch (record.code()) {
                case VALUE -> {
                    record.skip(1);
                    nodes.add(record.among(values, "value"));
                }
                case NODE, DISTINCT_NODE -> nodes.add(record.keep());
                case NAME -> name = record.text();
                case NAMED_NODE -> named.put(name, tuples(record));
                default -> readForLocations(record);
            }
        }
        return named;
    }

    /** Reads a function's own block, of which only its locations have need. */
    void readOwn(Block block) {
        for (BlockReader in = block.open(); in.nextRecord(); ) {
            readForLocations(in.record());
        }
    }

    private void readForLocations(Fields record) {
        switch (record.code()) {
            case STRINGS -> readStrings(record);
            case DebugScopes.LOCATION,
                    DebugScopes.FILE,
                    DebugScopes.SUBPROGRAM,
                    DebugScopes.LEXICAL_BLOCK,
                    DebugScopes.LEXICAL_BLOCK_FILE -> nodes.add(record.keep());
            case KIND, GLOBAL_ATTACHMENT, INDEX_OFFSET, INDEX -> {}
            default -> nodes.add(null);
        }
    }

    /** The blob has all the lengths, and then all the bytes. */
    private void readStrings(Fields record) {
        long count = record.next();
        Slice blob = record.blob();
        int start = blob.start() + record.index(blob.length() + 1L, "string at the offset");
        BitReader lengths = new BitReader(new Slice(blob.source(), blob.start(), start));
        for (; count != 0; count--) {
            long length = lengths.variable(6);
            if (length < 0 || length > blob.end() - start) {
                throw record.malformed("a string of metadata is longer than its table");
            }
            nodes.add(new Slice(blob.source(), start, start + (int) length));
            start += (int) length;
        }
    }

    /** One entry for each node; one that is not a tuple, as a compile unit is not, has no members. */
    private List<Metadata> tuples(Fields record) {
        List<Metadata> tuples = new ArrayList<>();
        while (record.hasMore()) {
            List<@Nullable Object> members = new ArrayList<>();
            if (nodes.get(record.index(nodes.size(), "metadata")) instanceof Fields tuple
                    && (tuple.code() == NODE || tuple.code() == DISTINCT_NODE)) {
                for (Fields fields = tuple.keep(MEMBERS_READ); fields.hasMore(); ) {
                    int reference = fields.index(nodes.size() + 1L, "metadata");
                    Object member = reference == 0 ? null : nodes.get(reference - 1);
                    members.add(member instanceof Fields ? null : member);
                }
            }
            tuples.add(new Metadata(members));
        }
        return tuples;
    }
}
