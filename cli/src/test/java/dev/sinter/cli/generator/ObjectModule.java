package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An object file, with a segment for each data object. Its symbols are the globals, the data, the tags and the functions. */
final class ObjectModule extends RandomModule {
    private static final int LINKING_VERSION = 2;
    private static final int SEGMENT_INFORMATION = 5;
    private static final int SYMBOL_TABLE = 8;
    private static final int FUNCTION_SYMBOL = 0;
    private static final int DATA_SYMBOL = 1;
    private static final int GLOBAL_SYMBOL = 2;
    private static final int TAG_SYMBOL = 4;
    private static final int LOCAL = 0x02;
    private static final int UNDEFINED = 0x10;
    private static final int EXPORTED = 0x20;
    private static final int EXPLICIT_NAME = 0x40;

    private final Map<Integer, String> exports = new HashMap<>();
    private final List<Snippet> segments = new ArrayList<>();
    private final List<Snippet> dataSymbols = new ArrayList<>();

    ObjectModule(Plan plan) {
        super(plan);
    }

    @Override
    void declareState() {
        addImport("env", "__linear_memory", MEMORY, code(0, 1));
        addImport("env", "__indirect_function_table", TABLE, code(signed(HeapType.FUNCTION), 0, 0));
        addImport("env", "__stack_pointer", GLOBAL, code(I32, 1));
        plan.globals.forEach(global -> section(SectionId.GLOBAL).add(global.declaration()));
    }

    @Override
    void exportFunction(String name, int index) {
        exports.put(index, name);
    }

    /** The stack is large enough to lose the frames that traps leave open, but the cell must not point into them. */
    @Override
    Snippet recovery() {
        return code(
                code(i32(0), I32_CONST, plan.dataAddress(RelocationType.MEMORY_ADDR_SLEB, 0, 0)),
                code(I32_STORE, 2, plan.dataAddress(RelocationType.MEMORY_ADDR_LEB, plan.cell(), 0)));
    }

    @Override
    void complete() {
        List<Snippet> shown = new ArrayList<>();
        for (Plan.Data data : plan.data) {
            boolean isZero = dice.oneIn(3) && !data.isReadOnly();
            // Few seeds, so that some objects are equal.
            Snippet bytes =
                    isZero ? code((Object) new byte[data.size()]) : dice.motif(() -> Segments.bytes(dice, data.size()));
            addData(data.isReadOnly() ? ".rodata" : isZero ? ".bss" : ".data", bytes);
            for (int offset = dice.oneIn(2) ? data.size() : 0; offset < data.size(); offset += Integer.BYTES) {
                Snippet word = plan.dataAddress(RelocationType.MEMORY_ADDR_LEB, data.index(), offset);
                shown.add(plan.piece(code(i32(0), I32_LOAD, 0, word, CALL, plan.function(Plan.LOG_32)), NOTHING));
            }
        }
        addData(".data", plan.dataAddress(RelocationType.MEMORY_ADDR_I32, 0, 0));
        for (Plan.Table table : plan.tables) {
            List<Snippet> slots = table.slots().stream()
                    .map(function -> plan.function(RelocationType.TABLE_INDEX_I32, function.index))
                    .toList();
            byte[] nulls = new byte[Integer.BYTES * (Plan.TABLE_SIZE - slots.size())];
            addData(plan.isWritable(table) ? ".data" : ".rodata", code(slots, nulls));
        }
        offer("show", plainEntry(code(shown)));
    }

    private void addData(String kind, Snippet bytes) {
        int index = segments.size();
        section(SectionId.DATA).add(code(0, i32(0), END, bytes.sized()));
        segments.add(code(kind + ".data" + index, dice.among(2, 2, 4), 0));
        dataSymbols.add(code(DATA_SYMBOL, LOCAL, "data" + index, index, 0, bytes.size()));
    }

    @Override
    Snippet customSections(Map<SectionId, Snippet> payloads) {
        List<Snippet> parts = new ArrayList<>();
        parts.add(customSection(
                "linking",
                code(
                        LINKING_VERSION,
                        SYMBOL_TABLE,
                        vector(symbols()).sized(),
                        SEGMENT_INFORMATION,
                        vector(segments).sized())));
        List<SectionId> order = List.copyOf(payloads.keySet());
        payloads.forEach((id, payload) -> {
            if (id == SectionId.CODE || id == SectionId.DATA) {
                parts.add(customSection("reloc." + id.name(), code(order.indexOf(id), payload.relocations())));
            }
        });
        return code(parts);
    }

    /** The stack pointer, as an import, is the first global. */
    private List<Snippet> symbols() {
        List<Snippet> symbols = new ArrayList<>();
        for (int global = 0; global <= plan.fuel; global++) {
            symbols.add(code(GLOBAL_SYMBOL, LOCAL, 1 + global, "global" + global));
        }
        symbols.add(code(GLOBAL_SYMBOL, UNDEFINED, 0));
        symbols.addAll(dataSymbols);
        for (Plan.Tag tag : plan.tags) {
            int flags = switch (tag.exposure()) {
                case IMPORTED -> UNDEFINED | EXPLICIT_NAME;
                case EXPORTED -> EXPORTED;
                case PRIVATE -> LOCAL;
            };
            symbols.add(code(TAG_SYMBOL, flags, tag.index(), "tag" + tag.index()));
        }
        for (int index = 0; index < functionCount(); index++) {
            String export = exports.get(index);
            symbols.add(
                    index < plan.hostFunctions.size()
                            ? code(FUNCTION_SYMBOL, UNDEFINED | EXPLICIT_NAME, index, plan.hostFunctions.get(index))
                            : code(
                                    FUNCTION_SYMBOL,
                                    export == null ? LOCAL : EXPORTED,
                                    index,
                                    export == null ? "f" + index : export));
        }
        return symbols;
    }
}
