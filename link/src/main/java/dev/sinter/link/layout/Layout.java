package dev.sinter.link.layout;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.Addresses;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.MemoryType;

/** The addresses that a program has been given. Layout sees the program only, so passes may first change it freely. */
public record Layout(MemoryMap memory, Addresses addresses) {
    /** Sizes the program's memory and table, and adds its segments and the names that only layout knows. */
    public static Layout of(Program program, LinkOptions options) {
        FunctionTable.moveStandInsLast(program);
        MemoryMap map =
                new MemoryMap(program, options.memory(), options.output().mergesStrings());
        Entity<MemoryType> memory = program.memories().getFirst();
        program.memories().set(0, new Entity<>(memory.name(), new MemoryType(map.limits()), memory.importName(), null));

        long[] data = new long[program.dataSymbols().size()];
        for (int symbol = 0; symbol < data.length; symbol++) {
            data[symbol] = map.addressOf(program.dataSymbols().get(symbol));
        }
        int[] slots = FunctionTable.fill(program, options.table());

        Addresses addresses =
                new Addresses(data, slots, options.table().base(), map.get(DataSymbol.Landmark.THREAD_DATA_START));

        new DataSegments(program, map, addresses, options.memory())
                .add(options.output().compact());
        if (options.output().stripping().keeps(NameSection.NAME)) {
            addNames(program, options.output().moduleName());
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
