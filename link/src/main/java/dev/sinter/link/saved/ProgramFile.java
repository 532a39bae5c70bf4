package dev.sinter.link.saved;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Preamble;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * The file of a saved program: a header, then sections, each a name and a sized payload.
 *
 * <p>Every later release must open what this one writes, so a section's encoding never changes. New state gets a new
 * section, whose absence means the default, and raises {@link #VERSION}.
 */
public final class ProgramFile {
    static final int VERSION = 2;

    /** The magic number, the version, and the length and CRC-32 of the rest, in four bytes each. */
    static final int HEADER_BYTES = 16;

    private static final String WORDS = "words";
    private static final String SETTINGS = "settings";

    private ProgramFile() {}

    /** Whether a file that starts with these bytes is meant to be one. */
    public static boolean isOne(byte[] start) {
        return start.length >= Integer.BYTES && ByteBuffer.wrap(start).getInt() == Preamble.SAVED_PROGRAM;
    }

    public static byte[] write(MergedProgram merged) {
        Encoder encoder = new Encoder();
        Map<String, Slice> sections = new LinkedHashMap<>();
        sections.put(SETTINGS, encoder.section(out -> SettingsFormat.write(out, merged)));
        for (ProgramFormat.Section section : ProgramFormat.SECTIONS) {
            sections.put(section.name(), encoder.section(out -> section.writer().accept(out, merged.program())));
        }
        sections.put(WORDS, encoder.words());

        ByteWriter content = new ByteWriter();
        sections.forEach((name, payload) -> {
            content.name(name);
            content.sized(payload);
        });
        return sealed(content.toSlice());
    }

    /** The content after its header. */
    static byte[] sealed(Slice content) {
        ByteWriter out = new ByteWriter(HEADER_BYTES + content.length());
        out.fixed32(Integer.reverseBytes(Preamble.SAVED_PROGRAM));
        out.fixed32(VERSION);
        out.fixed32(content.length());
        out.fixed32(checksum(content));
        out.bytes(content);
        return out.toArray();
    }

    /** The program's code and data stay slices of the file. As in an object, most function bodies are not validated. */
    public static MergedProgram read(Source file) {
        MergedProgram merged = decode(file);
        new Consistency(merged, file.name()).check();
        return merged;
    }

    /** What the file holds, whether or not it makes sense. */
    static MergedProgram decode(Source file) {
        Map<String, Slice> sections = split(content(file));
        List<String> words = Decoder.readWords(take(sections, WORDS, file));
        Program program = new Program();
        for (ProgramFormat.Section section : ProgramFormat.SECTIONS) {
            Slice payload = sections.remove(section.name());
            if (payload != null) {
                Decoder in = new Decoder(payload, words);
                section.reader().accept(in, program);
                in.finish();
            }
        }
        if (program.isLaidOut()) {
            // Its DWARF counts from a code section that this file does not have.
            program.markLocated();
        }
        Decoder settings = new Decoder(take(sections, SETTINGS, file), words);
        MergedProgram merged = SettingsFormat.read(settings, program);
        settings.finish();
        sections.forEach((name, payload) -> {
            throw file.error(payload.start(), "unknown section " + name);
        });
        return merged;
    }

    private static Slice content(Source file) {
        String truncated = "the file is truncated or damaged; save it again with 'sinter link --emit=program'";
        if (file.bytes().length < HEADER_BYTES || !isOne(file.bytes())) {
            throw file.error(0, "the header of a saved program is incomplete", truncated);
        }
        ByteReader in = new Slice(file, Integer.BYTES, file.bytes().length).reader();
        int version = in.fixed32();
        if (version < 1 || version > VERSION) {
            throw new InputException(
                    file.name() + " is a saved program of version " + Integer.toUnsignedString(version)
                            + ", but this release reads them only up to version " + VERSION,
                    "use the release of Sinter that saved it, or a later one");
        }
        long length = Integer.toUnsignedLong(in.fixed32());
        int checksum = in.fixed32();
        if (length != in.remaining()) {
            String cause = "the saved program has " + length + " bytes after its header, but the file has ";
            throw file.error(HEADER_BYTES, cause + in.remaining(), truncated);
        }
        Slice content = in.rest();
        if (checksum != checksum(content)) {
            throw file.error(HEADER_BYTES, "the saved program does not match its checksum", truncated);
        }
        return content;
    }

    private static int checksum(Slice content) {
        CRC32 checksum = new CRC32();
        checksum.update(content.source().bytes(), content.start(), content.length());
        return (int) checksum.getValue();
    }

    private static Map<String, Slice> split(Slice content) {
        Map<String, Slice> sections = new LinkedHashMap<>();
        for (ByteReader in = content.reader(); in.hasMore(); ) {
            String name = in.name();
            if (sections.put(name, in.sized()) != null) {
                throw in.error("the section " + name + " is repeated");
            }
        }
        return sections;
    }

    private static Slice take(Map<String, Slice> sections, String name, Source file) {
        Slice payload = sections.remove(name);
        if (payload == null) {
            throw file.error(file.bytes().length, "the section " + name + " is missing");
        }
        return payload;
    }
}
