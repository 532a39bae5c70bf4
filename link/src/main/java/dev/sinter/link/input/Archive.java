package dev.sinter.link.input;

import dev.sinter.link.input.InputFile.Definition;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ar} archive in the GNU, thin or BSD form. Members are known by their offset, since names may repeat, and
 * are read only when they are needed.
 */
final class Archive {
    private static final String MAGIC = "!<arch>\n";
    private static final String THIN_MAGIC = "!<thin>\n";
    static final int MAGIC_SIZE = MAGIC.length();

    private static final int HEADER_SIZE = 60;
    private static final int NAME_SIZE = 16;
    private static final int SIZE_FIELD = 48;
    private static final int SIZE_DIGITS = 10;

    /** As long as a path can be. All members may share one name, of which each gets a copy. */
    private static final int MAX_NAME_SIZE = 4096;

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

    private final OpenFile file;
    private final boolean isThin;
    private final Map<Integer, Member> members = new HashMap<>();
    private @Nullable Header index;
    private byte[] longNames = new byte[0];
    private int firstMember = MAGIC_SIZE;
    private long extractedBytes;

    Archive(OpenFile file, String magic) {
        this.file = file;
        this.isThin = magic.equals(THIN_MAGIC);
        while (firstMember < file.size()) {
            Header header = header(firstMember);
            if (!header.isSpecial()) {
                break;
            }
            if (header.name().equals(LONG_NAMES)) {
                longNames = file.read(header.start(), header.size());
            } else if (index == null) {
                index = header;
            }
            firstMember = header.next();
        }
    }

    static boolean isArchive(String magic) {
        return magic.equals(MAGIC) || magic.equals(THIN_MAGIC);
    }

    List<Member> members() {
        List<Member> all = new ArrayList<>();
        for (int offset = firstMember;
                offset < file.size();
                offset = header(offset).next()) {
            all.add(member(offset));
        }
        return all;
    }

    List<Path> memberFiles() {
        List<Path> files = new ArrayList<>();
        for (int offset = firstMember;
                isThin && offset < file.size();
                offset = header(offset).next()) {
            files.add(UserFiles.path(fullName(header(offset).name(), offset)));
        }
        return files;
    }

    /** What the index lists. That is nothing if there is none, or if an archiver that does not know Wasm wrote it. */
    List<Definition> index() {
        if (index == null) {
            return List.of();
        }
        int width = index.name().contains("64") ? Long.BYTES : Integer.BYTES;
        return new ArchiveIndex(
                        this,
                        file.read(index.start(), index.size()),
                        index.start(),
                        width,
                        index.name().startsWith(BSD_INDEX))
                .definitions();
    }

    int size() {
        return file.size();
    }

    Member member(int offset) {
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
        String label = file.name() + "(" + name + ")";
        if (isThin) {
            return new Source(label, readMemberFile(name));
        }
        // An index can point into the middle of a member, and so make any number of them from the same bytes.
        extractedBytes += header.size();
        if (extractedBytes > file.size()) {
            throw error(offset, "the archive's members overlap");
        }
        return new Source(label, file.read(header.start(), header.size()));
    }

    private byte[] readMemberFile(String name) {
        Path path = UserFiles.path(file.name()).resolveSibling(UserFiles.path(name));
        try (OpenFile member = new OpenFile(path)) {
            return member.read(0, member.size());
        } catch (InputException unreadable) {
            throw new InputException(
                    file.name() + ": " + unreadable.getMessage(),
                    "a thin archive holds only the paths of its members; restore the file or rebuild the archive");
        }
    }

    /** GNU ends a name with a slash, and gives a long one as a slash and its offset in the table of long names. */
    private String fullName(String field, int offset) {
        String name = field;
        if (field.startsWith("/") && longNames.length > 0) {
            int start = decimal(field.substring(1), longNames.length, offset);
            int end = start;
            while (end < longNames.length && longNames[end] != '\n' && longNames[end] != 0) {
                end++;
            }
            if (end - start > MAX_NAME_SIZE) {
                throw error(offset, "a member's name has more than " + MAX_NAME_SIZE + " bytes");
            }
            name = new String(longNames, start, end - start, StandardCharsets.UTF_8);
        }
        return name.endsWith("/") ? name.substring(0, name.length() - 1) : name;
    }

    private Header header(int offset) {
        if (HEADER_SIZE > file.size() - offset) {
            throw error(offset, "the archive ends inside a member's header");
        }
        byte[] fields = file.read(offset, HEADER_SIZE);
        if (fields[HEADER_SIZE - 2] != '`' || fields[HEADER_SIZE - 1] != '\n') {
            throw malformedHeader(offset);
        }
        String name = new String(fields, 0, NAME_SIZE, StandardCharsets.UTF_8).trim();
        int start = offset + HEADER_SIZE;
        int size =
                decimal(new String(fields, SIZE_FIELD, SIZE_DIGITS, StandardCharsets.UTF_8), Integer.MAX_VALUE, offset);
        Header header = new Header(name, start, size, start + size + size % 2);
        if (isThin && !header.isSpecial()) {
            return new Header(name, start, 0, start);
        }
        if (size > file.size() - start) {
            throw error(offset, "a member has " + size + " bytes, but the archive ends after " + (file.size() - start));
        }
        if (!name.startsWith(BSD_LONG_NAME) || name.equals(BSD_LONG_NAME)) {
            return header;
        }
        int length = decimal(name.substring(BSD_LONG_NAME.length()), size, offset);
        return new Header(file.text(start, length).trim(), start + length, size - length, header.next());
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

    private InputException malformedHeader(int offset) {
        return error(offset, "malformed header of an archive member");
    }

    InputException error(int offset, String cause) {
        return new Source(file.name(), new byte[0])
                .error(offset, cause, "the archive is truncated or damaged; rebuild it or copy it again");
    }
}
