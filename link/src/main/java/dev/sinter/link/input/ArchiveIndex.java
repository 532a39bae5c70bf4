package dev.sinter.link.input;

import dev.sinter.link.input.InputFile.Definition;
import dev.sinter.wasm.io.InputException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Decodes an archive's list of symbols. GNU's numbers are big-endian, and BSD's little-endian. */
final class ArchiveIndex {
    /** BSD's entries may share a name. If any number could, a small file could fill any memory. */
    private static final int MAX_USES_OF_NAMES = 64;

    private final Archive archive;
    private final byte[] table;
    private final int offsetInArchive;
    private final int width;
    private final boolean isBsd;
    private final List<Definition> definitions = new ArrayList<>();

    private long bytesOfNames;

    ArchiveIndex(Archive archive, byte[] table, int offsetInArchive, int width, boolean isBsd) {
        this.archive = archive;
        this.table = table;
        this.offsetInArchive = offsetInArchive;
        this.width = width;
        this.isBsd = isBsd;
    }

    List<Definition> definitions() {
        if (isBsd) {
            readBsd();
        } else {
            readGnu();
        }
        return definitions;
    }

    /** A count, that many member offsets, then as many names. */
    private void readGnu() {
        int count = word(0, table.length / width - 1);
        int name = (count + 1) * width;
        for (int i = 1; i <= count; i++) {
            name = add(name, i * width);
        }
    }

    /** The size of a list of pairs of a name's and a member's offset, that list, a size, then the names. */
    private void readBsd() {
        int end = width + word(0, table.length - 2 * width);
        int names = end + width;
        for (int pair = width; pair < end; pair += 2 * width) {
            add(names + word(pair, table.length - names), pair + width);
        }
    }

    /** Takes the places of a name and of its member's offset, and returns where the next name starts. */
    private int add(int name, int member) {
        int end = name;
        while (end < table.length && table[end] != 0) {
            end++;
        }
        bytesOfNames += end - name;
        if (end >= table.length || bytesOfNames > (long) MAX_USES_OF_NAMES * table.length) {
            throw damaged(name);
        }
        String symbol = new String(table, name, end - name, StandardCharsets.UTF_8);
        definitions.add(new Definition(symbol, archive.member(word(member, archive.size()))));
        return end + 1;
    }

    private int word(int at, int largest) {
        if (at + width > table.length) {
            throw damaged(at);
        }
        long word = 0;
        for (int i = 0; i < width; i++) {
            word = word << Byte.SIZE | (table[at + (isBsd ? width - 1 - i : i)] & 0xff);
        }
        if (word < 0 || word > largest) {
            throw damaged(at);
        }
        return (int) word;
    }

    private InputException damaged(int at) {
        return archive.error(offsetInArchive + at, "the archive's index does not fit the archive");
    }
}
