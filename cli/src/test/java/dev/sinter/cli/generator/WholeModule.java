package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.cli.generator.Plan.Exposure;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.HeapType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A finished module, whose state may be private, exported or imported. */
final class WholeModule extends RandomModule {
    private static final int MOST_PAGES = 3;
    private static final int HAS_MAXIMUM = 1;
    private static final int IS_WIDE = 4;

    private final List<String> importedState = new ArrayList<>();

    WholeModule(Plan plan) {
        super(plan);
    }

    @Override
    void declareState() {
        for (Plan.Table table : plan.tables) {
            Snippet type = code(signed(HeapType.FUNCTION), HAS_MAXIMUM, Plan.TABLE_SIZE, 2 * Plan.TABLE_SIZE);
            declare(SectionId.TABLE, TABLE, table.index(), table.exposure(), type);
        }
        for (Plan.Memory memory : plan.memories) {
            Snippet type = code(HAS_MAXIMUM | (memory.addressType() == I64 ? IS_WIDE : 0), 1, MOST_PAGES);
            declare(SectionId.MEMORY, MEMORY, memory.index(), memory.exposure(), type);
        }
        for (Plan.Global global : plan.globals) {
            declare(SectionId.GLOBAL, GLOBAL, global.index(), global.exposure(), global.declaration());
        }
        if (plan.has(Ingredient.REFERENCES)) {
            section(SectionId.TABLE).add(code(plan.hierarchy.value(plan.shelfType), 0, Plan.SHELF_SIZE));
        }
        for (Plan.Tag tag : plan.tags) {
            if (tag.exposure() == Exposure.EXPORTED && plan.piece(true, false)) {
                section(SectionId.EXPORT).add(code(tag.name(), TAG, tag.index()));
            }
        }
    }

    private void declare(SectionId id, int kind, int index, Exposure exposure, Snippet declaration) {
        String name = id.toString() + index;
        if (exposure == Exposure.IMPORTED) {
            addImport("host", name, kind, declaration);
            importedState.add(name);
            return;
        }
        section(id).add(declaration);
        if (exposure == Exposure.EXPORTED && plan.piece(true, false)) {
            section(SectionId.EXPORT).add(code(name, kind, index));
        }
    }

    @Override
    void exportFunction(String name, int index) {
        section(SectionId.EXPORT).add(code(name, FUNCTION, index));
    }

    @Override
    Snippet recovery() {
        return code(i32(Plan.BUSY_BYTES), GLOBAL_SET, plan.stackPointer);
    }

    @Override
    void complete() {
        section(SectionId.GLOBAL).add(code(I32, 1, i32(Plan.BUSY_BYTES), END));
        if (dice.oneIn(8)) {
            int start = entry(new int[0], maker -> maker.caller(dice.pick(plan.defined())));
            section(SectionId.START).add(code(start));
        }
        Segments segments = new Segments(plan);
        section(SectionId.ELEMENT).addAll(segments.elements());
        section(SectionId.DATA).addAll(segments.data());
        section(SectionId.DATA_COUNT).add(code(Plan.SEGMENTS));
    }

    /** The host learns from this what to supply, since the optimiser may drop an import but keeps the section. */
    @Override
    Snippet customSections(Map<SectionId, Snippet> payloads) {
        return customSection("host", String.join(" ", importedState).getBytes(StandardCharsets.UTF_8));
    }
}
