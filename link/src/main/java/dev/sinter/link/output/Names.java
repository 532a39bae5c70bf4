package dev.sinter.link.output;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.link.demangle.Demangler;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.NameSection.Space;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries names between a program and its name section. */
final class Names {
    /** The spaces whose names the program holds apart from their members. */
    static final List<Space> HELD_APART = List.of(Space.TYPE, Space.ELEMENT_SEGMENT, Space.DATA_SEGMENT);

    private Names() {}

    /** The section, or null if it is malformed, which does not make its module invalid. */
    static @Nullable NameSection readIfWellFormed(Slice payload) {
        try {
            return NameSection.read(payload);
        } catch (InputException malformed) {
            return null;
        }
    }

    /** Replaces the names of everything that the program itself names. */
    static void update(NameSection section, Program program, boolean demangles) {
        Int2ObjectMap<String> functions = section.names(Space.FUNCTION);
        functions.clear();
        for (int i = 0; i < program.functions().size(); i++) {
            String name = program.functions().get(i).name();
            if (name != null && !program.functions().get(i).isStandIn()) {
                functions.put(i, demangles ? Demangler.demangle(name) : name);
            }
        }
        update(section.names(Space.TABLE), program.tables());
        update(section.names(Space.MEMORY), program.memories());
        update(section.names(Space.GLOBAL), program.globals());
        update(section.names(Space.TAG), program.tags());
        section.fields().clear();
        section.fields().putAll(program.fieldNames());
        for (Space space : HELD_APART) {
            section.names(space).clear();
            section.names(space).putAll(program.names(space));
        }
    }

    private static void update(Int2ObjectMap<String> names, List<? extends Entity<?>> entities) {
        names.clear();
        for (int i = 0; i < entities.size(); i++) {
            String name = entities.get(i).name();
            if (name != null) {
                names.put(i, name);
            }
        }
    }
}
