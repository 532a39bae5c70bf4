package dev.sinter.runtime.wasi;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The arguments or the environment: strings that lie end to end, each with its terminator. */
final class StringList {
    private final byte[] bytes;
    private final int[] offsets;

    StringList(List<String> strings) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        offsets = new int[strings.size()];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = all.size();
            all.writeBytes(strings.get(i).getBytes(StandardCharsets.UTF_8));
            all.write(0);
        }
        bytes = all.toByteArray();
    }

    void getSizes(Request call) {
        MemorySegment count = call.nextRegion(Integer.BYTES);
        MemorySegment size = call.nextRegion(Integer.BYTES);
        Request.putSize(count, offsets.length);
        Request.putSize(size, bytes.length);
    }

    void get(Request call) {
        MemorySegment pointers = call.nextRegion((long) Integer.BYTES * offsets.length);
        int address = call.nextInt();
        call.region(address, bytes.length).copyFrom(MemorySegment.ofArray(bytes));
        for (int i = 0; i < offsets.length; i++) {
            pointers.setAtIndex(JAVA_INT_UNALIGNED, i, address + offsets[i]);
        }
    }
}
