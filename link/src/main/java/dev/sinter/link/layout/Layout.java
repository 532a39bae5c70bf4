package dev.sinter.link.layout;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.link.output.Addresses;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.MemoryType;
import java.util.Objects;

/** The addresses that a program has been given. Layout sees the program only, so passes may first change it freely. */
public record Layout(MemoryMap memory, Addresses addresses) {
    /**
     * Sizes the program's memory and table, and adds its segments and the names that only layout knows.
     *
     * @param writesZeros whether all data gets a segment, as a symbol table needs
     */
    public static Layout of(MergedProgram merged, String fileName, boolean writesZeros) {
        Program program = merged.program();
        MergedProgram.Form form = merged.form();
        FunctionTable.moveStandInsLast(program);
        MemoryMap map = new MemoryMap(program, merged.memory(), form.mergesStrings());
        Entity<MemoryType> memory = program.memories().getFirst();
        program.memories().set(0, new Entity<>(memory.name(), new MemoryType(map.limits()), memory.importName(), null));

        long[] data = new long[program.dataSymbols().size()];
        for (int symbol = 0; symbol < data.length; symbol++) {
            data[symbol] = map.addressOf(program.dataSymbols().get(symbol));
        }
        int[] slots = FunctionTable.fill(program, merged.table());

        Addresses addresses =
                new Addresses(data, slots, merged.table().base(), map.get(DataSymbol.Landmark.THREAD_DATA_START));

        new DataSegments(program, map, addresses, merged.memory()).add(form.compact(), writesZeros);
        if (form.keepsNames()) {
            addNames(program, Objects.requireNonNullElse(form.soname(), fileName));
        }
        return new Layout(map, addresses);
    }

    /** The assembler adds the names that the program holds itself. */
    private static void addNames(Program program, String module) {
        NameSection names = new NameSection();
        names.setModuleName(module);
        program.customSections().addFirst(new CustomSection(NameSection.NAME, names.write(), SectionId.DATA));
    }
}
