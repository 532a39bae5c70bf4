package dev.sinter.link;

import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.link.build.PartialLink;
import dev.sinter.link.build.ProgramBuilder;
import dev.sinter.link.build.TargetFeatures;
import dev.sinter.link.input.InputFile;
import dev.sinter.link.layout.Layout;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.options.BuildId;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.LinkOptions.Product;
import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleFiles;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Additions;
import dev.sinter.link.resolve.Liveness;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Resolver;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.link.size.Sizes;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole link, from a command line's meaning to the bytes of a module, in two steps: {@link #merge} and {@link
 * #finish}. Between them the caller may optimise the program, or save it.
 */
public final class Linker {
    /** Where the linker talks to the user. Errors are thrown instead, all in one {@link InputException}. */
    public interface Messages {
        /** A warning, without a prefix or a final newline. */
        void warn(String message);

        /** Lines for standard output, each with its newline. */
        void print(String text);
    }

    /** Something for the caller to write. */
    public record OutputFile(Path path, byte[] content) {}

    /** {@code memory} is null if the program was a finished module already: after a dynamic link, or a plugin's doing. */
    private record Linked(@Nullable MemoryMap memory, WasmModule module) {}

    private final LinkOptions options;
    private final Messages messages;
    private final Consumer<String> phases;
    private final Diagnostics diagnostics;
    private final List<OutputFile> reports = new ArrayList<>();
    private List<ProgramBuilder.Definition> definitions = List.of();
    private @Nullable MemoryMap dynamicMemory;
    private boolean isResumed;

    /** {@code phases} is told the name of each phase as it ends. */
    public Linker(LinkOptions options, Messages messages, Consumer<String> phases) {
        this.options = options;
        this.messages = messages;
        this.phases = phases;
        this.diagnostics = new Diagnostics(options.reports(), messages::warn, messages::print);
    }

    /**
     * Joins the inputs into one program, or takes up the saved program that is the only input.
     *
     * @param frameBuilder turns the stack slots of a program from bitcode into frames
     */
    public MergedProgram merge(Additions.Chooser plugins, Consumer<MergedProgram> frameBuilder) {
        if (options.output().product() == Product.OBJECT) {
            throw new InputException("-r gives an object file, which only 'sinter link' writes", "drop it");
        }
        Source saved = savedInput();
        isResumed = saved != null;
        return saved != null ? resume(saved) : mergeObjects(DynamicLink.settle(options), plugins, frameBuilder);
    }

    /** The whole link for {@code -r}: the inputs as one object file. */
    public byte[] combine() {
        Resolution resolution = Resolver.resolvePartly(options, diagnostics);
        TargetFeatures features = TargetFeatures.of(resolution, options, diagnostics);
        reportExtractions(resolution);
        diagnostics.stopOnErrors();
        endPhase("resolve");
        byte[] object = PartialLink.build(resolution, features, options, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("assemble");
        return object;
    }

    /** As much of {@link #merge} as tells the program's languages, target and level. Undefined symbols do not matter. */
    public MergedProgram survey() {
        Source saved = savedInput();
        if (saved != null) {
            return resume(saved);
        }
        LinkOptions settled = DynamicLink.settle(options);
        Resolution resolution = Resolver.resolve(settled, (_, _) -> Additions.NONE, diagnostics);
        LinkOptions actual = resolution.hasBitcode() ? settled.forBitcode() : settled;
        return MergedProgram.of(new ProgramBuilder(resolution, actual, diagnostics).outline(), actual);
    }

    /** Whether {@link #merge} found a saved program. */
    public boolean isResumed() {
        return isResumed;
    }

    /** The module. This uses the program up. */
    public byte[] finish(MergedProgram merged) {
        Linked linked = assemble(merged);
        byte[] bytes = write(linked, merged.program());
        Path mapFile = options.reports().map();
        if (mapFile != null) {
            MemoryMap memory = linked.memory() != null ? linked.memory() : dynamicMemory;
            report(mapFile, new LinkMap(merged.program(), merged.form().demangles()).describe(bytes, memory));
        }
        return bytes;
    }

    /** As {@link #finish(MergedProgram)}, for a program that has no command line. */
    public static byte[] finish(MergedProgram merged, String fileName, Consumer<String> phases) {
        byte[] bytes = ModuleWriter.write(
                assemble(merged, Stripping.NONE, fileName, false, phases).module());
        phases.accept("assemble");
        return bytes;
    }

    /** Finishes in the same way, but only to see where the bytes go. */
    public SizeReport measure(MergedProgram merged) {
        Linked linked = assemble(merged);
        Source file = new Source(options.output().path().toString(), write(linked, merged.program()));
        return new SizeReport(
                new Sizes(file, merged.program(), linked.memory(), merged.form().demangles()));
    }

    /** The reports so far that go to files. */
    public List<OutputFile> reports() {
        return reports;
    }

    private MergedProgram mergeObjects(
            LinkOptions settled, Additions.Chooser plugins, Consumer<MergedProgram> frameBuilder) {
        for (String keyword : settled.reports().unknownKeywords()) {
            diagnostics.warn("unknown -z value: " + keyword);
        }
        Resolution resolution = Resolver.resolve(settled, plugins, diagnostics);
        TargetFeatures features = TargetFeatures.of(resolution, settled, diagnostics);
        reportExtractions(resolution);
        endPhase("resolve");
        Liveness.mark(resolution, settled, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("mark-live");

        LinkOptions asked = resolution.hasBitcode() ? settled.forBitcode() : settled;
        LinkOptions.Dynamic dynamic = settled.dynamic();
        LinkOptions actual = dynamic != null || keepsRelocations() ? settled.exact() : asked;
        ProgramBuilder builder = new ProgramBuilder(resolution, actual, diagnostics);
        MergedProgram merged = MergedProgram.of(builder.build(features), actual);
        diagnostics.stopOnErrors();
        endPhase("build-program");
        if (dynamic != null) {
            frameBuilder.accept(merged);
            DynamicLink link = DynamicLink.of(merged, resolution, settled, dynamic);
            dynamicMemory = link.memory();
            endPhase("lay-out");
            return MergedProgram.of(link.program(), asked);
        }
        if (keepsRelocations()) {
            definitions = builder.definitions();
            if (asked.optimisation().isEnabled()) {
                diagnostics.advise(
                        "--emit-relocs keeps the code as it is, so it is not optimised",
                        "pass -O0 to say so, or drop that flag");
            }
        }
        if (!actual.output().compact()) {
            return merged;
        }
        if (Locator.locate(merged.program(), messages::warn)) {
            endPhase("read-dwarf");
        }
        return merged.compacted("this link", messages::warn);
    }

    private boolean keepsRelocations() {
        return options.output().product() == Product.MODULE_WITH_RELOCATIONS;
    }

    private @Nullable Source savedInput() {
        LinkOptions.Inputs inputs = options.inputs();
        if (inputs.files().size() != 1) {
            return null;
        }
        try (InputFile file = InputFile.open(inputs.files().getFirst(), inputs.libraryPath())) {
            return file.savedProgram();
        }
    }

    private MergedProgram resume(Source saved) {
        String flag = options.steps().mergingFlag();
        if (flag != null) {
            throw new InputException(
                    flag + " comes too late for " + saved.name() + ", which is a saved program",
                    "give that flag to the link that saves it");
        }
        MergedProgram merged = ProgramFile.read(saved).resumed(options, messages::warn);
        endPhase("read");
        return merged;
    }

    private Linked assemble(MergedProgram merged) {
        Stripping stripping = options.output().stripping();
        if (options.output().sourceMaps().output() != null) {
            Locator.locate(merged.program(), messages::warn);
            merged.program().metadataSections().removeIf(section -> !stripping.keeps(section.name()));
        }
        if (!keepsRelocations()) {
            return assemble(merged, stripping, options.output().fileName(), false, phases);
        }
        RelocationTables.padSites(merged.program());
        Linked linked = assemble(merged, stripping, options.output().fileName(), true, phases);
        new RelocationTables(merged.program(), Objects.requireNonNull(linked.memory()), definitions)
                .addTo(linked.module());
        return linked;
    }

    private static Linked assemble(
            MergedProgram merged, Stripping stripping, String fileName, boolean writesZeros, Consumer<String> phases) {
        MergedProgram.Form form = merged.form();
        if (merged.program().isLaidOut()) {
            Stripping late = Stripping.of(!form.keepsNames(), !stripping.keepsDwarf(), Set.of());
            return new Linked(null, Assembler.assemble(merged.program(), late, _ -> {}));
        }
        Layout layout = Layout.of(merged, fileName, writesZeros);
        phases.accept("lay-out");
        return new Linked(
                layout.memory(),
                Assembler.assemble(merged.program(), layout.addresses(), form.compact(), form.demangles(), stripping));
    }

    private byte[] write(Linked linked, Program program) {
        SourceMaps maps = options.output().sourceMaps();
        ModuleFiles files = ModuleFiles.write(linked.module(), program, maps, null, messages::warn);
        if (maps.output() != null) {
            reports.add(new OutputFile(maps.output(), Objects.requireNonNull(files.sourceMap())));
        }
        endPhase("assemble");
        BuildId id = options.output().buildId();
        return id == null ? files.module() : id.addTo(files.module());
    }

    private void endPhase(String name) {
        phases.accept(name);
    }

    private void reportExtractions(Resolution resolution) {
        Path file = options.reports().whyExtract();
        if (file != null) {
            StringBuilder text = new StringBuilder("reference\textracted\tsymbol\n");
            for (Resolution.Extraction extraction : resolution.extractions()) {
                text.append(extraction.referrer())
                        .append('\t')
                        .append(extraction.member())
                        .append('\t');
                text.append(diagnostics.display(extraction.symbol())).append('\n');
            }
            report(file, text.toString());
        }
    }

    private void report(Path file, String text) {
        if (file.equals(LinkOptions.Reports.STANDARD_OUTPUT)) {
            messages.print(text);
        } else {
            reports.add(new OutputFile(file, text.getBytes(StandardCharsets.UTF_8)));
        }
    }
}
