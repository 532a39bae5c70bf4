package dev.sinter.link;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes archives in each form that archivers do. */
final class ArchiveBuilder {
    enum Form {
        GNU,
        GNU_64,
        GNU_WITHOUT_INDEX,
        /** What an archiver writes when it cannot read the members. */
        GNU_WITH_EMPTY_INDEX,
        THIN,
        BSD,
        BSD_WITHOUT_INDEX
    }

    private record Entry(String name, byte[] content, List<String> symbols) {}

    private final Form form;
    private final List<Entry> entries = new ArrayList<>();

    ArchiveBuilder(Form form) {
        this.form = form;
    }

    ArchiveBuilder add(String name, byte[] content, String... symbols) {
        entries.add(new Entry(name, content, form == Form.GNU_WITH_EMPTY_INDEX ? List.of() : List.of(symbols)));
        return this;
    }

    /** The index holds the members' offsets and precedes them, so a first round finds those offsets. */
    byte[] build() {
        int[] offsets = new int[entries.size()];
        write(offsets);
        return write(offsets);
    }

    private byte[] write(int[] offsets) {
        boolean isBsd = form == Form.BSD || form == Form.BSD_WITHOUT_INDEX;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(bytes(form == Form.THIN ? "!<thin>\n" : "!<arch>\n"));
        switch (form) {
            case GNU, THIN, GNU_WITH_EMPTY_INDEX -> member(out, "/", gnuIndex(offsets, Integer.BYTES));
            case GNU_64 -> member(out, "/SYM64/", gnuIndex(offsets, Long.BYTES));
            case BSD -> bsdMember(out, "__.SYMDEF SORTED", bsdIndex(offsets));
            case GNU_WITHOUT_INDEX, BSD_WITHOUT_INDEX -> {}
        }
        if (!isBsd) {
            member(
                    out,
                    "//",
                    bytes(entries.stream().map(entry -> entry.name() + "/\n").collect(Collectors.joining())));
        }
        int nameOffset = 0;
        for (int i = 0; i < offsets.length; i++) {
            Entry entry = entries.get(i);
            offsets[i] = out.size();
            if (isBsd) {
                bsdMember(out, entry.name(), entry.content());
            } else if (form == Form.THIN) {
                header(out, "/" + nameOffset, entry.content().length);
            } else {
                member(out, entry.name().length() < 16 ? entry.name() + "/" : "/" + nameOffset, entry.content());
            }
            nameOffset += bytes(entry.name()).length + 2;
        }
        return out.toByteArray();
    }

    private byte[] gnuIndex(int[] offsets, int width) {
        List<Integer> words = new ArrayList<>();
        StringBuilder names = new StringBuilder();
        for (int i = 0; i < offsets.length; i++) {
            for (String symbol : entries.get(i).symbols()) {
                words.add(offsets[i]);
                names.append(symbol).append('\0');
            }
        }
        words.addFirst(words.size());
        ByteBuffer index = ByteBuffer.allocate(words.size() * width + names.length());
        for (int word : words) {
            index.position(index.position() + width - Integer.BYTES).putInt(word);
        }
        index.put(bytes(names.toString()));
        return index.array();
    }

    private byte[] bsdIndex(int[] offsets) {
        List<Integer> words = new ArrayList<>();
        StringBuilder names = new StringBuilder();
        for (int i = 0; i < offsets.length; i++) {
            for (String symbol : entries.get(i).symbols()) {
                words.addAll(List.of(names.length(), offsets[i]));
                names.append(symbol).append('\0');
            }
        }
        words.addFirst(words.size() * Integer.BYTES);
        words.add(names.length());
        ByteBuffer index = ByteBuffer.allocate(words.size() * Integer.BYTES + names.length());
        words.forEach(index.order(ByteOrder.LITTLE_ENDIAN)::putInt);
        index.put(bytes(names.toString()));
        return index.array();
    }

    private static void bsdMember(ByteArrayOutputStream out, String name, byte[] content) {
        ByteArrayOutputStream named = new ByteArrayOutputStream();
        named.writeBytes(bytes(name + "\0\0"));
        String field = "#1/" + named.size();
        named.writeBytes(content);
        member(out, field, named.toByteArray());
    }

    private static void member(ByteArrayOutputStream out, String name, byte[] content) {
        header(out, name, content.length);
        out.writeBytes(content);
        if (content.length % 2 == 1) {
            out.write('\n');
        }
    }

    private static void header(ByteArrayOutputStream out, String name, int size) {
        out.writeBytes(bytes(String.format(Locale.ROOT, "%-16s%-12d%-6d%-6d%-8d%-10d`\n", name, 0, 0, 0, 644, size)));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
