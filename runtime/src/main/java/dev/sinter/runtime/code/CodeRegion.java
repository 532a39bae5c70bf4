package dev.sinter.runtime.code;

import dev.sinter.runtime.LimitException;
import dev.sinter.runtime.os.Pages;
import dev.sinter.runtime.os.Platform;
import dev.sinter.runtime.os.Raw;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The one range of addresses that holds all compiled code. Beside it is a table with an address for each page: where
 * to go on after a fault there, or 0 if that is none of our business. {@link FaultHandler} reads nothing else.
 */
public final class CodeRegion {
    private static final int PAGE_COUNT = 1 << 21;

    private static @Nullable CodeRegion only;

    private final Pages region = Pages.map((long) PAGE_COUNT * Pages.SIZE, Pages.Access.NONE);
    private final Pages resumptions = Pages.map((long) PAGE_COUNT * Long.BYTES, Pages.Access.WRITE);
    private final BitSet taken = new BitSet();

    private CodeRegion() {}

    public static synchronized CodeRegion get() {
        if (only == null) {
            Platform.require();
            CodeRegion made = new CodeRegion();
            FaultHandler.install(made.region, made.resumptions.address());
            only = made;
        }
        return only;
    }

    /** Makes code executable. A fault within it goes on at the offset {@code resumption}. */
    public Pages add(byte[] code, int resumption) {
        return add(code, resumption, 0);
    }

    /** The same, with so many writable bytes from the next page on. The result includes them. */
    synchronized Pages add(byte[] code, int resumption, int writableBytes) {
        int count = (int) ((Pages.roundUp(code.length) + Pages.roundUp(writableBytes)) / Pages.SIZE);
        int first = findRoom(count);
        Pages pages = region.slice((long) first * Pages.SIZE, (long) count * Pages.SIZE);
        pages.allow(Pages.Access.WRITE);
        Raw.put(pages.address(), code);
        pages.slice(0, Pages.roundUp(code.length)).allow(Pages.Access.EXECUTE);
        mark(pages, pages.address() + resumption);
        return pages;
    }

    synchronized void remove(Pages pages) {
        mark(pages, 0);
        pages.discard();
    }

    private int findRoom(int count) {
        int first = taken.nextClearBit(0);
        for (int end = taken.nextSetBit(first); end >= 0 && end - first < count; end = taken.nextSetBit(first)) {
            first = taken.nextClearBit(end);
        }
        if (first + count > PAGE_COUNT) {
            throw new LimitException("compiled modules fill all " + region.bytes() + " bytes that are reserved for code"
                    + "\n  hint: close those that are no longer needed");
        }
        return first;
    }

    private void mark(Pages pages, long resumption) {
        int first = (int) ((pages.address() - region.address()) / Pages.SIZE);
        int end = first + (int) (pages.bytes() / Pages.SIZE);
        for (int page = first; page < end; page++) {
            Raw.putLong(resumptions.address() + (long) page * Long.BYTES, resumption);
        }
        taken.set(first, end, resumption != 0);
    }
}
