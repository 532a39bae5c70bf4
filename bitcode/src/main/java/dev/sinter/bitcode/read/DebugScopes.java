package dev.sinter.bitcode.read;

import static dev.sinter.wasm.debug.SourceTable.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.bitcode.llvm.DebugLocation;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one function's locations through the metadata of its scopes, which is read only if a place is asked for. */
final class DebugScopes implements DebugLocation.Resolver {
    // The records that matter. The first field of each has flags.
    static final int LOCATION = 7;
    static final int FILE = 16;
    static final int SUBPROGRAM = 21;
    static final int LEXICAL_BLOCK = 22;
    static final int LEXICAL_BLOCK_FILE = 23;

    /** The word for a scope's file, and the subprogram that it lies in. */
    private record Scope(int file, int subprogram) {}

    private final List<@Nullable Object> moduleNodes;

    /** Their numbers follow the module's. */
    private final List<@Nullable Object> ownNodes = new ArrayList<>();

    private final List<Block> unread = new ArrayList<>();

    // Each by one more than the node's number.
    private final Int2ObjectMap<Scope> scopes = new Int2ObjectOpenHashMap<>();
    private final Int2IntMap callers = new Int2IntOpenHashMap();

    DebugScopes(List<@Nullable Object> moduleNodes) {
        this.moduleNodes = moduleNodes;
        callers.put(0, NONE);
    }

    void add(Block metadata) {
        unread.add(metadata);
    }

    @Override
    public int place(DebugLocation location, SourceTable table) {
        if (location.scope() == 0) {
            return NONE;
        }
        while (!unread.isEmpty()) {
            new MetadataReader(List.of(), ownNodes).readOwn(unread.removeFirst());
        }
        List<DebugLocation> chain = new ArrayList<>(List.of(location));
        while (!callers.containsKey(chain.getLast().inlinedAt())) {
            Fields call = node(chain.getLast().inlinedAt(), LOCATION);
            chain.add(
                    new DebugLocation((int) call.next(), (int) call.next(), (int) call.next() + 1, (int) call.next()));
            refuseCycle(chain.size());
        }
        int place = callers.get(chain.getLast().inlinedAt());
        for (DebugLocation link : chain.reversed()) {
            callers.put(link.inlinedAt(), place);
            Scope scope = scope(link.scope(), table);
            place = table.addPlace(scope.file, link.line(), link.column(), scope.subprogram, place);
        }
        if (chain.size() > 1 && table.chain(place).size() > InputLimits.INLINING_DEPTH) {
            throw Refusal.unsupported(
                    "inlining that is more than " + InputLimits.INLINING_DEPTH + " deep", "pass --strip-debug");
        }
        return place;
    }

    private Scope scope(int reference, SourceTable table) {
        IntArrayList blocks = new IntArrayList();
        int outer = reference;
        while (!scopes.containsKey(outer) && code(outer) != SUBPROGRAM) {
            blocks.add(outer);
            outer = (int) block(outer).next();
            refuseCycle(blocks.size());
        }
        if (!scopes.containsKey(outer)) {
            scopes.put(outer, subprogram(node(outer, SUBPROGRAM), table));
        }
        for (int i = 0; i < blocks.size(); i++) {
            Fields block = block(blocks.getInt(i));
            block.skip(1); // Its parent.
            scopes.put(blocks.getInt(i), new Scope(file(block.next(), table), scopes.get(outer).subprogram));
        }
        return scopes.get(reference);
    }

    private Fields block(int reference) {
        return node(reference, code(reference) == LEXICAL_BLOCK_FILE ? LEXICAL_BLOCK_FILE : LEXICAL_BLOCK);
    }

    private Scope subprogram(Fields record, SourceTable table) {
        record.skip(1); // Its parent.
        int name = table.addWord(text(record.next()));
        int linkageName = table.addWord(text(record.next()));
        int file = file(record.next(), table);
        int line = Math.max(0, (int) record.next());
        return new Scope(file, table.addSubprogram(new SourceTable.Subprogram(file, line, name, linkageName)));
    }

    private int file(long reference, SourceTable table) {
        if (reference == 0) {
            return NONE;
        }
        Fields record = node(reference, FILE);
        String name = text(record.next());
        return table.addPath(text(record.next()), name);
    }

    private String text(long reference) {
        return get(reference) instanceof Slice string ? new String(string.toArray(), UTF_8) : "";
    }

    private int code(long reference) {
        return get(reference) instanceof Fields record ? record.code() : 0;
    }

    /** A record's fields after its flags. */
    private Fields node(long reference, int code) {
        if (!(get(reference) instanceof Fields record) || record.code() != code) {
            throw Refusal.malformed("a debug location refers to metadata of the wrong kind");
        }
        Fields fields = record.keep();
        fields.skip(1);
        return fields;
    }

    private @Nullable Object get(long reference) {
        if (reference <= 0 || reference > moduleNodes.size() + ownNodes.size()) {
            return null;
        }
        int number = (int) reference - 1;
        return number < moduleNodes.size() ? moduleNodes.get(number) : ownNodes.get(number - moduleNodes.size());
    }

    private void refuseCycle(int depth) {
        if (depth > moduleNodes.size() + ownNodes.size()) {
            throw Refusal.malformed("a debug location lies within itself");
        }
    }
}
