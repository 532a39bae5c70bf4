package dev.sinter.bitcode.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.wasm.io.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first members of a tuple of metadata. Each is a string, a {@link Value}, or null if it is anything else. */
public record Metadata(List<@Nullable Object> members) {
    public @Nullable Object member(int index) {
        return index < members.size() ? members.get(index) : null;
    }

    /** The bytes of a member that is a string; otherwise none. */
    public Slice bytes(int index) {
        return member(index) instanceof Slice string ? string : Slice.EMPTY;
    }

    public String text(int index) {
        return new String(bytes(index).toArray(), UTF_8);
    }
}
