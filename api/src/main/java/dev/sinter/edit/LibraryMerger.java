package dev.sinter.edit;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import java.util.List;
import java.util.function.ToIntFunction;

/** Copies a finished module into a program, with memories and globals of its own. */
public final class LibraryMerger {
    private final Workbench bench;
    private final Program program;
    private final Workbench library;
    private final int[] functions;
    private final int firstMemory;
    private final int firstGlobal;

    /**
     * @param imports gives each of the module's imports a function of the program
     * @throws IllegalArgumentException if the module has parts that cannot be merged
     */
    public LibraryMerger(Workbench bench, Source module, ToIntFunction<ImportName> imports) {
        this.bench = bench;
        this.program = bench.edit();
        this.library = new Workbench(ModuleImporter.load(module, bench.passes().threads(), () -> {}), bench.passes());
        Program source = library.program();
        refuseUnfit(source);
        firstMemory = program.memories().size();
        firstGlobal = program.globals().size();
        program.memories().addAll(source.memories());
        program.globals().addAll(source.globals());
        functions = new int[source.functions().size()];
        for (int index = 0; index < functions.length; index++) {
            Function function = source.functions().get(index);
            ImportName name = function.importName();
            functions[index] = name == null
                    ? bench.addFunction(function.name(), source.functionType(index), null)
                    : imports.applyAsInt(name);
            if (name != null && !program.functionType(functions[index]).equals(source.functionType(index))) {
                throw new IllegalArgumentException("the library imports " + name.field() + " as "
                        + source.functionType(index) + ", not as " + program.functionType(functions[index]));
            }
        }
        for (DataSegment segment : source.dataSegments()) {
            SegmentMode.Active mode = (SegmentMode.Active) segment.mode();
            program.dataSegments()
                    .add(new DataSegment(
                            new SegmentMode.Active(firstMemory + mode.target(), mode.offset()), segment.bytes()));
        }
        for (int index = source.importedFunctionCount(); index < functions.length; index++) {
            copyBody(index);
        }
    }

    private static void refuseUnfit(Program source) {
        boolean isFit = source.tags().isEmpty()
                && source.elementSegments().isEmpty()
                && source.start().isEmpty()
                && !source.declaresDataCount()
                && source.dataSegments().stream().allMatch(segment -> segment.mode() instanceof SegmentMode.Active)
                && source.importOrder().stream().allMatch(kind -> kind == ExternalType.Kind.FUNCTION)
                && source.globals().stream().allMatch(LibraryMerger::startsAsNumber);
        if (!isFit) {
            throw new IllegalArgumentException("a library may import only functions, and may have no tags,"
                    + " element or passive segments or start function, nor globals that refer to anything");
        }
    }

    private static boolean startsAsNumber(Entity<GlobalType> global) {
        Code value = global.initializer();
        return value != null && value.fullyRelocated(false).relocations().count() == 0;
    }

    private void copyBody(int function) {
        Body body = library.lift(function);
        if (body == null) {
            throw new IllegalArgumentException("function " + function + " of the library has no SSA form");
        }
        for (int value = 0; value < body.valueCount(); value++) {
            Immediate kind = body.opcode(value).immediate();
            long[] words = {body.immediate(value), body.extra(value)};
            List<IndexSpace> spaces = IndexSpace.of(kind);
            for (int i = 0; i < spaces.size(); i++) {
                words[i] = place(spaces.get(i), (int) words[i]);
            }
            if (kind == Immediate.ACCESS || kind == Immediate.LANE_ACCESS) {
                words[1] = Immediates.inMemory(words[1], firstMemory + Immediates.memory(words[1]));
            }
            body.setImmediates(value, words[0], words[1]);
        }
        bench.setBody(functions[function], body);
    }

    private int place(IndexSpace space, int index) {
        return switch (space) {
            case FUNCTION -> functions[index];
            case MEMORY -> firstMemory + index;
            case GLOBAL -> firstGlobal + index;
            default ->
                throw new IllegalArgumentException(
                        "a library may not call indirectly, or use a table in any other way");
        };
    }

    /** The library's exports, with their indices in the program. */
    public List<Export> exports() {
        return library.program().exports().stream()
                .map(export ->
                        new Export(export.name(), export.kind(), place(IndexSpace.of(export.kind()), export.index())))
                .toList();
    }
}
