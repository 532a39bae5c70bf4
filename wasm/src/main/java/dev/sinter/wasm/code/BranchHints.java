package dev.sinter.wasm.code;

import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Which way some of a function's {@code if}s and {@code br_if}s usually go, by their rising offsets in its code. */
public final class BranchHints {
    /** No hints; nothing may be added. */
    public static final BranchHints NONE = new BranchHints();

    /** Each is an offset, above a bit that is set if the condition is likely to hold. */
    private final IntArrayList entries = new IntArrayList(0);

    public void add(int offset, boolean isLikely) {
        entries.add(offset << 1 | (isLikely ? 1 : 0));
    }

    public boolean agreeWith(BranchHints others) {
        return entries.equals(others.entries);
    }

    public int count() {
        return entries.size();
    }

    public int offset(int hint) {
        return entries.getInt(hint) >>> 1;
    }

    public boolean isLikely(int hint) {
        return (entries.getInt(hint) & 1) != 0;
    }

    /** Whether a hint could be added for this offset in the code: it is a later one, and holds such an opcode. */
    public boolean accepts(Slice code, int offset) {
        if (offset < 0 || offset >= code.length() || (count() > 0 && offset <= offset(count() - 1))) {
            return false;
        }
        int opcode = code.source().bytes()[code.start() + offset];
        return opcode == Opcode.IF.code() || opcode == Opcode.BR_IF.code();
    }
}
