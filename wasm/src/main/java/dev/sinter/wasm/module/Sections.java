package dev.sinter.wasm.module;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file split into its sections, which are known to fit the file and to stand in a legal order. */
public record Sections(Source source, List<Section> all) {
    private static final SectionId[] IDS = SectionId.values();

    public static Sections split(Source source) {
        ByteReader in = source.whole().reader();
        Preamble.read(in);
        List<Section> all = new ArrayList<>();
        SectionId last = SectionId.CUSTOM;
        while (in.hasMore()) {
            int start = in.position();
            InputLimits.check(source, start, "sections", all.size() + 1L, InputLimits.SECTIONS);
            SectionId id = readId(in);
            ByteReader content = readContent(in, id).reader();
            if (id != SectionId.CUSTOM) {
                if (id.compareTo(last) <= 0) {
                    throw source.error(start, "unexpected " + id + " section after the " + last + " section");
                }
                last = id;
            }
            String name = id == SectionId.CUSTOM ? content.name() : "";
            all.add(new Section(all.size(), id, name, content.rest()));
        }
        return new Sections(source, all);
    }

    /** The first section with this id. */
    public @Nullable Section find(SectionId id) {
        for (Section section : all) {
            if (section.id() == id) {
                return section;
            }
        }
        return null;
    }

    /** The first custom section with this name. */
    public @Nullable Section findCustom(String name) {
        for (Section section : all) {
            if (section.id() == SectionId.CUSTOM && section.name().equals(name)) {
                return section;
            }
        }
        return null;
    }

    private static SectionId readId(ByteReader in) {
        int code = in.u8();
        for (SectionId id : IDS) {
            if (id.code() == code) {
                return id;
            }
        }
        throw in.source().error(in.position() - 1, "malformed section id " + code);
    }

    private static Slice readContent(ByteReader in, SectionId id) {
        int start = in.position();
        long size = Integer.toUnsignedLong(in.u32());
        if (size > in.remaining()) {
            String cause = "the " + id + " section has " + size + " bytes, but the file ends after " + in.remaining();
            throw in.source().error(start, cause, "the file is truncated or damaged; rebuild it or copy it again");
        }
        return in.slice((int) size);
    }
}
