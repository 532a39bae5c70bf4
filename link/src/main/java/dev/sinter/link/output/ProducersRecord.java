package dev.sinter.link.output;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.custom.Languages;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.CustomSection;

/** The part of a program's {@link History} that outlives the link, in the producers section. */
public final class ProducersRecord {
    private static final String PLUGIN = "sinter-plugin-";

    private ProducersRecord() {}

    /** Fills in a finished module's history. */
    static void read(Program program) {
        int position = find(program);
        if (position < 0) {
            return;
        }
        boolean hasMangledNames = false;
        for (Function function : program.functions()) {
            String name = function.name();
            hasMangledNames |= name != null && Languages.isMangled(name);
        }
        ProducersSection producers =
                ProducersSection.read(program.customSections().get(position).payload());
        program.history().languages().addAll(Languages.of(producers, hasMangledNames));
        for (String tool : producers.entries(ProducersSection.PROCESSED_BY).keySet()) {
            if (tool.startsWith(PLUGIN)) {
                program.history().plugins().add(tool.substring(PLUGIN.length()));
            }
        }
    }

    /** Notes that a plugin has changed the program, if that has the section. */
    public static void addPlugin(Program program, String name) {
        int position = find(program);
        if (position >= 0) {
            CustomSection section = program.customSections().get(position);
            ProducersSection producers = ProducersSection.read(section.payload());
            producers.add(ProducersSection.PROCESSED_BY, PLUGIN + name, "");
            program.customSections()
                    .set(position, new CustomSection(section.name(), producers.write(), section.after()));
        }
    }

    /** The section's position, or -1. A malformed one leaves a module valid, and says nothing. */
    private static int find(Program program) {
        for (int position = 0; position < program.customSections().size(); position++) {
            CustomSection section = program.customSections().get(position);
            if (section.name().equals(ProducersSection.NAME)) {
                try {
                    ProducersSection.read(section.payload());
                    return position;
                } catch (InputException malformed) {
                    return -1;
                }
            }
        }
        return -1;
    }
}
