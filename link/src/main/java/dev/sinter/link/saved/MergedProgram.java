package dev.sinter.link.saved;

import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.module.CustomSection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A link between resolution and layout: the program, and all else that the later steps need to know. The methods that
 * return another edit the program too, so they use this one up.
 *
 * @param level the link's, or the last that the program was optimised at: one of {@code 0123sz}
 */
public record MergedProgram(
        Program program, LinkOptions.Memory memory, LinkOptions.Table table, Form form, char level, Progress progress) {

    /**
     * What the module is to be like. {@link LinkOptions.Output} explains the fields that it shares.
     *
     * @param soname the module's name; null if that is to be its file's
     */
    public record Form(
            @Nullable String soname, boolean keepsNames, boolean demangles, boolean compact, boolean mergesStrings) {}

    /** How far optimisation has got. */
    public enum Progress {
        /** The level's passes have yet to run. */
        WAITING,
        /** Passes of the user's choice have taken their place. */
        EDITED,
        OPTIMISED
    }

    /** A program that has just been built under these options. */
    public static MergedProgram of(Program program, LinkOptions options) {
        LinkOptions.Output output = options.output();
        Form form = new Form(
                output.soname(),
                output.stripping().keeps(NameSection.NAME),
                options.reports().demangles(),
                output.compact(),
                output.mergesStrings());
        return new MergedProgram(
                program,
                options.memory(),
                options.table(),
                form,
                options.optimisation().level(),
                Progress.WAITING);
    }

    /** Whether finishing it starts with a level's passes. */
    public boolean awaitsPasses() {
        return progress == Progress.WAITING && level != '0';
    }

    /** A saved program under the flags of a link that takes it up again. It is not optimised twice at one level. */
    public MergedProgram resumed(LinkOptions options, Consumer<String> warnings) {
        LinkOptions.Output output = options.output();
        Form renamed = new Form(
                output.soname() != null ? output.soname() : form.soname,
                form.keepsNames,
                form.demangles && options.reports().demangles(),
                form.compact,
                form.mergesStrings);
        program.history().choose(options.optimisation().plugins());
        MergedProgram resumed = with(renamed).stripped(output.earlyStripping());
        char asked = options.optimisation().level();
        if (options.optimisation().isLevelGiven() && (progress != Progress.OPTIMISED || asked != level)) {
            resumed = resumed.waitingFor(asked, warnings);
        }
        return output.compact() ? resumed.compacted("--compress-relocations", warnings) : resumed;
    }

    /** The program as a link at this level would have merged it. {@code -O0} cannot undo the work of passes. */
    public MergedProgram waitingFor(char newLevel, Consumer<String> warnings) {
        if (newLevel == '0' && progress != Progress.WAITING) {
            return this;
        }
        Form merging = new Form(form.soname, form.keepsNames, form.demangles, form.compact, newLevel != '0');
        MergedProgram waiting = new MergedProgram(program, memory, table, merging, newLevel, Progress.WAITING);
        return newLevel == '0' ? waiting : waiting.compacted("-O" + newLevel, warnings);
    }

    public MergedProgram with(Progress newProgress) {
        return new MergedProgram(program, memory, table, form, level, newProgress);
    }

    public MergedProgram stripped(Stripping stripping) {
        program.metadataSections().removeIf(section -> !stripping.keeps(section.name()));
        program.customSections().removeIf(section -> !stripping.keeps(section.name()));
        if (!stripping.keepsDwarf()) {
            Locator.forget(program);
        }
        boolean keepsNames = form.keepsNames && stripping.keeps(NameSection.NAME);
        return with(new Form(form.soname, keepsNames, form.demangles, form.compact, form.mergesStrings));
    }

    /** The same link with another program, or another shape of memory. */
    public MergedProgram with(Program newProgram, LinkOptions.Memory newMemory) {
        return new MergedProgram(newProgram, newMemory, table, form, level, progress);
    }

    /**
     * Lets code move. DWARF gives way to the places that it names, and other sections that hold offsets into code are
     * lost, for which {@code flag} gets the blame.
     */
    public MergedProgram compacted(String flag, Consumer<String> warnings) {
        Locator.locate(program, warnings);
        program.metadataSections().removeIf(section -> Dwarf.isSection(section.name()));
        Set<String> lost = new LinkedHashSet<>();
        for (MetadataSection section : program.metadataSections()) {
            if (section.relocations().pointsIntoCode()) {
                lost.add(section.name());
            }
        }
        for (CustomSection section : program.customSections()) {
            if (Stripping.isCodeMetadata(section.name())) {
                lost.add(section.name());
            }
        }
        program.metadataSections().removeIf(section -> lost.contains(section.name()));
        program.customSections().removeIf(section -> lost.contains(section.name()));

        if (!lost.isEmpty()) {
            warnings.accept(flag + " moves code, so the program loses " + String.join(", ", lost));
        }
        return with(new Form(form.soname, form.keepsNames, form.demangles, true, form.mergesStrings));
    }

    private MergedProgram with(Form newForm) {
        return new MergedProgram(program, memory, table, newForm, level, progress);
    }
}
