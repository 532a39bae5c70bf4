package dev.sinter.link.build;

import dev.sinter.link.layout.Tails;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One of DWARF's sections of strings that end in a zero byte, less those that repeat another or its end. */
final class StringTable {
    static final List<String> SECTIONS = List.of(".debug_str", ".debug_line_str");

    /** Where each string starts, before and after merging. */
    private final int[] oldStarts;

    private final int[] newStarts;
    private final Slice bytes;

    StringTable(byte[] content) {
        List<Slice> strings = split(content);
        int[] hosts = Tails.hosts(strings);
        oldStarts = new int[hosts.length];
        newStarts = new int[hosts.length];
        ByteWriter out = new ByteWriter(content.length);
        for (int i = 0; i < hosts.length; i++) {
            oldStarts[i] = strings.get(i).start();
            if (hosts[i] == i) {
                newStarts[i] = out.size();
                out.bytes(strings.get(i));
            }
        }
        for (int i = 0; i < hosts.length; i++) {
            newStarts[i] = newStarts[hosts[i]]
                    + strings.get(hosts[i]).length()
                    - strings.get(i).length();
        }
        bytes = out.toSlice();
    }

    private static List<Slice> split(byte[] content) {
        Source source = Source.generated(content);
        List<Slice> strings = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= content.length; end++) {
            if (content[end - 1] == 0 || end == content.length) {
                strings.add(new Slice(source, start, end));
                start = end;
            }
        }
        return strings;
    }

    Slice bytes() {
        return bytes;
    }

    /** Where the byte at this offset has gone. An offset outside the section keeps its distance from the nearest string. */
    long moved(long offset) {
        int found = Arrays.binarySearch(oldStarts, Math.clamp(offset, 0, Integer.MAX_VALUE));
        int string = found >= 0 ? found : -found - 2;
        return newStarts[string] + offset - oldStarts[string];
    }
}
