package dev.sinter.link.layout;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Ranking;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.TableType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.OptionalLong;

/** Fills the indirect function table. */
final class FunctionTable {
    private FunctionTable() {}

    /** Stand-ins are not in the output, so only at the end of the list do they leave the others' indices true. */
    static void moveStandInsLast(Program program) {
        int[] order = Renumbering.standInsLast(
                program, Renumbering.identity(program.functions().size()));
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(IndexSpace.FUNCTION, order);
        renumbering.apply();
    }

    /**
     * Gives a slot to each function whose address is taken, and returns the slots by function. Empty slots come last,
     * where no segment need mention them. A program that never calls through its addresses may have no table.
     */
    static int[] fill(Program program, LinkOptions.Table options) {
        int[] addressed = Renumbering.members(program.addressTakenFunctions());
        if (program.allowsReorderingData()) {
            Ranking.sort(addressed, 0, countConstants(program), options.base(), true);
        }
        int[] slots = new int[program.functions().size()];
        IntArrayList entries = new IntArrayList();
        IntArrayList empty = new IntArrayList();
        for (int index : addressed) {
            int content = program.slotContent(index);
            if (content == Function.NO_FUNCTION) {
                empty.add(index);
            } else {
                slots[index] = options.base() + entries.size();
                entries.add(content);
            }
        }
        int size = options.base() + entries.size();
        for (int index : empty.toIntArray()) {
            slots[index] = size++;
        }
        if (program.indirectFunctionTable().isPresent()) {
            define(program, options, size, entries.toIntArray());
        }
        return slots;
    }

    /** How often code holds each function's address. An empty slot comes last however often that is. */
    private static int[] countConstants(Program program) {
        int[] counts = new int[program.functions().size()];
        for (Relocations relocations : program.relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                RelocationType type = relocations.type(i);
                if (type.value() == RelocationType.Value.FUNCTION_ADDRESS
                        && !type.encoding().isFixed()
                        && program.slotContent(relocations.target(i)) != Function.NO_FUNCTION) {
                    counts[relocations.target(i)]++;
                }
            }
        }
        return counts;
    }

    private static void define(Program program, LinkOptions.Table options, int size, int[] entries) {
        int index = program.indirectFunctionTable().getAsInt();
        Entity<TableType> table = program.tables().get(index);
        boolean is64 = table.type().limits().is64();
        OptionalLong maximum = options.imported() || options.growable() ? OptionalLong.empty() : OptionalLong.of(size);
        TableType sized = new TableType(table.type().element(), new Limits(size, maximum, is64, false));
        program.tables().set(index, new Entity<>(table.name(), sized, table.importName(), null));
        if (entries.length > 0) {
            program.elementSegments()
                    .add(ElementSegment.of(SegmentMode.Active.at(index, options.base(), is64), entries));
        }
    }
}
