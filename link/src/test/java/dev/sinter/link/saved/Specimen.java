package dev.sinter.link.saved;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.LayoutTask;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.PluginChoices;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.ExternalType.Kind;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A merged program that makes no sense, but has every kind of state and every constant that a file can hold. */
final class Specimen {
    private static final ImportName IMPORT = new ImportName("host", "naïve \"name\"\n");

    private final Program program = new Program();

    private Specimen() {}

    static MergedProgram make() {
        Specimen specimen = new Specimen();
        specimen.addFunctions();
        specimen.addEntities();
        specimen.addSegments();
        specimen.addData();
        specimen.addRest();
        return new MergedProgram(
                specimen.program,
                new LinkOptions.Memory(
                        true, true, IMPORT, "heap", true, 16, 32, 1 << 16, 2 << 16, 1L << 33, true, true),
                new LinkOptions.Table(true, true, true, 7),
                new MergedProgram.Form("soname", true, true, true, true),
                'z',
                MergedProgram.Progress.EDITED);
    }

    /** {@code global.get}, with a relocation. */
    private static Code code() {
        Relocations relocations = new Relocations(1);
        relocations.add(1, RelocationType.GLOBAL_INDEX_LEB, 0, 0);
        return new Code(Slice.of(new byte[] {0x23, 0, 0x0b}), relocations);
    }

    /** No locals, and then that. */
    private static Code body() {
        Relocations relocations = new Relocations(1);
        relocations.add(2, RelocationType.GLOBAL_INDEX_LEB, 0, 0);
        return new Code(Slice.of(new byte[] {0, 0x23, 0, 0x0b}), relocations);
    }

    /** No locals, and a {@code br_if} that is likely. */
    private static Code hintedBody() {
        BranchHints hints = new BranchHints();
        hints.add(3, true);
        return Code.of(Slice.of(new byte[] {0, 0x41, 1, 0x0d, 0, 0x0b})).with(hints);
    }

    private Provenance provenance() {
        SourceTable table = program.sources();
        int file = table.addWord("a.c");
        int subprogram = table.addSubprogram(new SourceTable.Subprogram(file, 3, table.addWord("f"), SourceTable.NONE));
        int caller = table.addPlace(file, 4, 2, subprogram, SourceTable.NONE);
        int place = table.addPlace(file, 9, 0, subprogram, caller, 7);
        return new Provenance(
                List.of(new Provenance.Call("g", Provenance.location(Provenance.OWN_CODE, caller))),
                new int[] {1, 3},
                new long[] {Provenance.location(0, place), Provenance.UNKNOWN});
    }

    private void addFunctions() {
        program.types()
                .add(DefinedType.plain(new FunctionType(new int[] {ValueType.V128}, new int[] {ValueType.F32}), 0));
        program.types().add(DefinedType.plain(FunctionType.NOTHING, 1));
        Function defined = new Function("defined", 1, null);
        defined.setCode(body().with(provenance()));
        defined.setOrigin("lib.a(member.o)");
        defined.setPromises(new Promises(Promises.COLD, Long.MIN_VALUE));
        program.functions().addAll(List.of(new Function(null, 0, IMPORT), defined, defined.standIn(1)));
        for (LayoutTask task : LayoutTask.values()) {
            program.functions().add(Function.writtenByLayout("task", 1, task));
        }
        Function hinted = new Function("hinted", 1, null);
        hinted.setCode(hintedBody());
        program.functions().add(hinted);
    }

    private void addEntities() {
        Limits limits = new Limits(1, OptionalLong.of(2), true, false);
        program.tables().add(new Entity<>("table", new TableType(ValueType.FUNCREF, limits), null, code()));
        program.memories().add(new Entity<>(null, new MemoryType(limits), IMPORT, null));
        program.globals().add(new Entity<>("global", new GlobalType(ValueType.I64, true), null, code()));
        program.tags().add(new Entity<>("tag", new ExternalType.Tag(1), null, null));
        for (Kind kind : Kind.values()) {
            program.exports().add(new Export(kind.name(), kind, 0));
            program.importOrder().add(kind);
        }
    }

    private void addSegments() {
        SegmentMode active = new SegmentMode.Active(0, code());
        program.elementSegments().add(ElementSegment.of(active, new int[] {1, 0}));
        for (SegmentMode mode : SegmentMode.Inactive.values()) {
            program.elementSegments()
                    .add(new ElementSegment(mode, ValueType.FUNCREF, new ElementSegment.Expressions(List.of(code()))));
        }
        program.dataSegments().add(new DataSegment(active, Slice.of(new byte[] {1, 2})));
    }

    private void addData() {
        program.dataObjects()
                .add(new DataObject(
                        "object", ".rodata", 3, DataObject.STRING, Slice.of(new byte[8]), Relocations.NONE, "a.o"));
        program.dataSymbols()
                .addAll(List.of(
                        new DataSymbol.InObject("inside", 0, 2, 4),
                        new DataSymbol.ThreadOffset("local", 0, 6),
                        new DataSymbol.Absolute("absolute", -1),
                        new DataSymbol.Boundary("end", "section", true)));
        for (DataSymbol.Landmark landmark : DataSymbol.Landmark.values()) {
            program.dataSymbols().add(new DataSymbol.ByLayout("landmark", landmark));
        }
        Relocations all = new Relocations(0);
        for (RelocationType type : RelocationType.values()) {
            if (type.value() != RelocationType.Value.SECTION_OFFSET) {
                all.add(10 * all.count(), type, 0, -all.count());
            }
        }
        program.metadataSections().add(new MetadataSection("metadata", Slice.of(new byte[10 * all.count()]), all));
    }

    private void addRest() {
        for (SectionId id : SectionId.values()) {
            program.customSections().add(new CustomSection("custom", Slice.of(new byte[] {9}), id));
        }
        for (IndexSpace space : IndexSpace.values()) {
            program.kept(space).set(0);
        }
        for (NameSection.Space space : NameSection.Space.values()) {
            program.names(space).put(0, space.name());
        }
        program.features().addAll(List.of(Feature.values()));
        program.conventions().addAll(List.of(Convention.values()));
        program.setStart(1);
        program.setIndirectFunctionTable(OptionalInt.of(0));
        program.setStackPointer(OptionalInt.of(0));
        program.setDeclaresDataCount(true);
        program.setHasStackSlots(true);
        program.markFullyRelocated();
        program.markRenumbered();
        program.allowReorderingData();
        program.markLaidOut();
        program.markLocated();
        program.history().languages().add("c");
        program.history().passes().addAll(List.of("prune", "own", "prune"));
        program.history().plugins().add("own");
        program.history().loans().add(new History.Loan("stpcpy", "__stpcpy", true));
        program.history().choose(new PluginChoices(List.of("own"), List.of("other"), List.of("own:key=1"), false));
    }
}
