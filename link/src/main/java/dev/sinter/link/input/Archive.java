package dev.sinter.link.input;

import dev.sinter.link.input.InputFile.Definition;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ar} archive in the GNU, thin or BSD form. Members are known by their offset, since names may repeat, and
 * are copied out only when they are read.
 */
final class Archive {
    private static final String MAGIC = "!<arch>\n";
    private static final String THIN_MAGIC = "!<thin>\n";
    private static final int HEADER_SIZE = 60;
    private static final int NAME_SIZE = 16;
    private static final int SIZE_FIELD = 48;
    private static final int TERMINATOR_FIELD = 58;
    private static final String TERMINATOR = "`\n";

    private static final String GNU_INDEX = "/";
    private static final String GNU_INDEX_64 = "/SYM64/";
    private static final String LONG_NAMES = "//";
    private static final String BSD_INDEX = "__.SYMDEF";
    private static final String BSD_LONG_NAME = "#1/";

    /** A member's name as its header has it, where its content lies, and where the next header does. */
    private record Header(String name, int start, int size, int next) {
        boolean isSpecial() {
            return name.equals(GNU_INDEX)
                    || name.equals(GNU_INDEX_64)
                    || name.equals(LONG_NAMES)
                    || name.startsWith(BSD_INDEX);
        }
    }

    private final Path path;
    private final ByteBuffer content;
    private final boolean isThin;
    private final Map<Integer, Member> members = new HashMap<>();
    private @Nullable Header index;
    private @Nullable Header longNames;
    private int firstMember = MAGIC.length();

    Archive(Path path, ByteBuffer content) {
        this.path = path;
        this.content = content;
        this.isThin = InputFile.startsWith(content, THIN_MAGIC);
        while (firstMember < content.limit()) {
            Header header = header(firstMember);
            if (!header.isSpecial()) {
                break;
            }
            if (header.name().equals(LONG_NAMES)) {
                longNames = header;
            } else if (index == null) {
                index = header;
            }
            firstMember = header.next();
        }
    }

    static boolean isArchive(ByteBuffer content) {
        return InputFile.startsWith(content, MAGIC) || InputFile.startsWith(content, THIN_MAGIC);
    }

    List<Member> members() {
        List<Member> all = new ArrayList<>();
        for (int offset = firstMember;
                offset < content.limit();
                offset = header(offset).next()) {
            all.add(member(offset));
        }
        return all;
    }

    /** What the index lists. That is nothing if there is none, or if an archiver that does not know Wasm wrote it. */
    List<Definition> index() {
        if (index == null) {
            return List.of();
        }
        ByteBuffer table = ByteBuffer.wrap(bytes(index.start(), index.size()));
        boolean isBsd = index.name().startsWith(BSD_INDEX);
        int width = index.name().contains("64") ? Long.BYTES : Integer.BYTES;
        return isBsd ? bsdIndex(table.order(ByteOrder.LITTLE_ENDIAN), width) : gnuIndex(table, width);
    }

    /** A count, that many member offsets, then as many names. */
    private List<Definition> gnuIndex(ByteBuffer table, int width) {
        int count = word(table, 0, width, table.limit() / width - 1);
        List<Definition> definitions = new ArrayList<>(count);
        int name = (count + 1) * width;
        for (int i = 1; i <= count; i++) {
            name = addDefinition(table, name, word(table, i * width, width, content.limit()), definitions);
        }
        return definitions;
    }

    /** The size of a list of pairs of a name's and a member's offset, that list, a size, then the names. */
    private List<Definition> bsdIndex(ByteBuffer table, int width) {
        int end = width + word(table, 0, width, table.limit() - 2 * width);
        int names = end + width;
        List<Definition> definitions = new ArrayList<>();
        for (int pair = width; pair < end; pair += 2 * width) {
            int name = names + word(table, pair, width, table.limit() - names);
            addDefinition(table, name, word(table, pair + width, width, content.limit()), definitions);
        }
        return definitions;
    }

    /** Returns where the next name starts. */
    private int addDefinition(ByteBuffer table, int name, int member, List<Definition> definitions) {
        byte[] bytes = table.array();
        int start = table.arrayOffset() + name;
        int end = start;
        while (end < bytes.length && bytes[end] != 0) {
            end++;
        }
        if (end >= bytes.length) {
            throw damagedIndex(name);
        }
        definitions.add(new Definition(new String(bytes, start, end - start, StandardCharsets.UTF_8), member(member)));
        return name + end - start + 1;
    }

    private int word(ByteBuffer table, int at, int width, int largest) {
        long word = at + width > table.limit() ? -1 : width == Long.BYTES ? table.getLong(at) : table.getInt(at);
        if (word < 0 || word > largest) {
            throw damagedIndex(at);
        }
        return (int) word;
    }

    private InputException damagedIndex(int at) {
        return error(Objects.requireNonNull(index).start() + at, "the archive's index does not fit the archive");
    }

    private Member member(int offset) {
        Member member = members.get(offset);
        if (member == null) {
            member = new Member() {
                @Override
                Source load() {
                    return extract(offset);
                }
            };
            members.put(offset, member);
        }
        return member;
    }

    private Source extract(int offset) {
        Header header = header(offset);
        String name = fullName(header.name(), offset);
        String label = path + "(" + name + ")";
        if (!isThin) {
            return new Source(label, bytes(header.start(), header.size()));
        }
        Path file = path.resolveSibling(UserFiles.path(name));
        try {
            return new Source(label, Files.readAllBytes(file));
        } catch (IOException e) {
            throw new InputException(
                    path + ": " + UserFiles.cannotRead(file, e).getMessage(),
                    "a thin archive holds only the paths of its members; restore the file or rebuild the archive");
        }
    }

    /** GNU ends a name with a slash, and gives a long one as a slash and its offset in the table of long names. */
    private String fullName(String field, int offset) {
        String name = field;
        if (field.startsWith("/") && longNames != null) {
            int limit = longNames.start() + longNames.size();
            int start = longNames.start() + decimal(field.substring(1), longNames.size(), offset);
            int end = start;
            while (end < limit && content.get(end) != '\n' && content.get(end) != 0) {
                end++;
            }
            name = text(start, end - start);
        }
        return name.endsWith("/") ? name.substring(0, name.length() - 1) : name;
    }

    private Header header(int offset) {
        if (HEADER_SIZE > content.limit() - offset) {
            throw error(offset, "the archive ends inside a member's header");
        }
        if (!text(offset + TERMINATOR_FIELD, TERMINATOR.length()).equals(TERMINATOR)) {
            throw malformedHeader(offset);
        }
        String name = text(offset, NAME_SIZE).trim();
        int start = offset + HEADER_SIZE;
        int size = decimal(text(offset + SIZE_FIELD, TERMINATOR_FIELD - SIZE_FIELD), Integer.MAX_VALUE, offset);
        Header header = new Header(name, start, size, start + size + size % 2);
        if (isThin && !header.isSpecial()) {
            return new Header(name, start, 0, start);
        }
        if (size > content.limit() - start) {
            throw error(
                    offset, "a member has " + size + " bytes, but the archive ends after " + (content.limit() - start));
        }
        if (!name.startsWith(BSD_LONG_NAME) || name.equals(BSD_LONG_NAME)) {
            return header;
        }
        int length = decimal(name.substring(BSD_LONG_NAME.length()), size, offset);
        return new Header(text(start, length).trim(), start + length, size - length, header.next());
    }

    private int decimal(String field, int largest, int header) {
        try {
            int number = Integer.parseInt(field.trim());
            if (number >= 0 && number <= largest) {
                return number;
            }
            throw malformedHeader(header);
        } catch (NumberFormatException e) {
            throw malformedHeader(header);
        }
    }

    private String text(int start, int length) {
        return new String(bytes(start, length), StandardCharsets.UTF_8);
    }

    private byte[] bytes(int start, int length) {
        byte[] bytes = new byte[length];
        content.get(start, bytes);
        return bytes;
    }

    private InputException malformedHeader(int offset) {
        return error(offset, "malformed header of an archive member");
    }

    private InputException error(int offset, String cause) {
        return new Source(path.toString(), new byte[0])
                .error(offset, cause, "the archive is truncated or damaged; rebuild it or copy it again");
    }
}
