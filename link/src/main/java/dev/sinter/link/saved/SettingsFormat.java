package dev.sinter.link.saved;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;

/** The section that holds all of a {@link MergedProgram} but the program. */
final class SettingsFormat {
    private SettingsFormat() {}

    static void write(Encoder out, MergedProgram merged) {
        write(out, merged.memory());
        write(out, merged.table());
        write(out, merged.form());
        out.word(String.valueOf(merged.level()));
        out.constant(merged.progress());
    }

    static MergedProgram read(Decoder in, Program program) {
        return new MergedProgram(
                program,
                readMemory(in),
                readTable(in),
                readForm(in),
                readLevel(in),
                in.constant(MergedProgram.Progress.class));
    }

    private static void write(Encoder out, LinkOptions.Memory memory) {
        out.flag(memory.is64());
        out.flag(memory.shared());
        out.optional(memory.importName(), Encoder::importName);
        out.optional(memory.exportName(), Encoder::word);
        out.flag(memory.stackFirst());
        out.number(memory.stackSize());
        out.number(memory.globalBase());
        out.number(memory.initialHeap());
        out.number(memory.initialSize());
        out.number(memory.maximumSize());
        out.flag(memory.growable());
        out.flag(memory.mergesSegments());
    }

    private static LinkOptions.Memory readMemory(Decoder in) {
        return new LinkOptions.Memory(
                in.flag(),
                in.flag(),
                in.optional(Decoder::importName),
                in.optional(Decoder::word),
                in.flag(),
                readSize(in),
                readSize(in),
                readSize(in),
                readSize(in),
                readSize(in),
                in.flag(),
                in.flag());
    }

    private static long readSize(Decoder in) {
        long size = in.longNumber();
        if (size < 0) {
            throw in.error("a size is negative");
        }
        return size;
    }

    private static void write(Encoder out, LinkOptions.Table table) {
        out.flag(table.imported());
        out.flag(table.exported());
        out.flag(table.growable());
        out.number(table.base());
    }

    private static LinkOptions.Table readTable(Decoder in) {
        return new LinkOptions.Table(in.flag(), in.flag(), in.flag(), in.index(LinkOptions.Table.MAX_SIZE + 1));
    }

    private static void write(Encoder out, MergedProgram.Form form) {
        out.optional(form.soname(), Encoder::word);
        out.flag(form.keepsNames());
        out.flag(form.demangles());
        out.flag(form.compact());
        out.flag(form.mergesStrings());
    }

    private static MergedProgram.Form readForm(Decoder in) {
        return new MergedProgram.Form(in.optional(Decoder::word), in.flag(), in.flag(), in.flag(), in.flag());
    }

    private static char readLevel(Decoder in) {
        String level = in.word();
        if (!LinkOptions.Optimisation.LEVELS.contains(level)) {
            throw in.error("unknown level " + level);
        }
        return level.charAt(0);
    }
}
