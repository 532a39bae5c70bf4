package dev.sinter.link;

import dev.sinter.ir.program.Program;
import dev.sinter.link.build.ProgramBuilder;
import dev.sinter.link.build.TargetFeatures;
import dev.sinter.link.input.InputFile;
import dev.sinter.link.layout.Layout;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.Assembler;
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

    /** There is no map of a program that a plugin has replaced by a finished module. */
    private record Linked(@Nullable MemoryMap map, byte[] bytes) {
        MemoryMap memory() {
            if (map == null) {
                throw new InputException(
                        "a plugin has replaced the program by a finished module, so its symbols have no known places",
                        "do without the map, or without the plugin");
            }
            return map;
        }
    }

    private final LinkOptions options;
    private final Messages messages;
    private final Consumer<String> phases;
    private final Diagnostics diagnostics;
    private final List<OutputFile> reports = new ArrayList<>();
    private boolean isResumed;

    /** {@code phases} is told the name of each phase as it ends. */
    public Linker(LinkOptions options, Messages messages, Consumer<String> phases) {
        this.options = options;
        this.messages = messages;
        this.phases = phases;
        this.diagnostics = new Diagnostics(options.reports(), messages::warn, messages::print);
    }

    /** Joins the inputs into one program, or takes up the saved program that is the only input. */
    public MergedProgram merge(Additions.Chooser plugins) {
        Source saved = savedInput();
        isResumed = saved != null;
        return saved != null ? resume(saved) : mergeObjects(plugins);
    }

    /** As much of {@link #merge} as tells the program's languages, target and level. Undefined symbols do not matter. */
    public MergedProgram survey() {
        Source saved = savedInput();
        if (saved != null) {
            return resume(saved);
        }
        Resolution resolution = Resolver.resolve(options, (_, _) -> Additions.NONE, diagnostics);
        LinkOptions actual = resolution.hasBitcode() ? options.forBitcode() : options;
        return MergedProgram.of(ProgramBuilder.outline(resolution, actual, diagnostics), actual);
    }

    /** Whether {@link #merge} found a saved program. */
    public boolean isResumed() {
        return isResumed;
    }

    /** The module. This uses the program up. */
    public byte[] finish(MergedProgram merged) {
        Linked linked = assemble(merged, fileName(), phases);
        Path mapFile = options.reports().map();
        if (mapFile != null) {
            report(
                    mapFile,
                    new LinkMap(merged.program(), merged.form().demangles()).describe(linked.bytes(), linked.memory()));
        }
        return linked.bytes();
    }

    /** As {@link #finish(MergedProgram)}, for a program that has no command line. */
    public static byte[] finish(MergedProgram merged, String fileName, Consumer<String> phases) {
        return assemble(merged, fileName, phases).bytes();
    }

    /** Finishes in the same way, but only to see where the bytes go. */
    public SizeReport measure(MergedProgram merged) {
        Linked linked = assemble(merged, fileName(), phases);
        Source file = new Source(options.output().path().toString(), linked.bytes());
        return new SizeReport(
                new Sizes(file, merged.program(), linked.memory(), merged.form().demangles()));
    }

    /** The reports so far that go to files. */
    public List<OutputFile> reports() {
        return reports;
    }

    private MergedProgram mergeObjects(Additions.Chooser plugins) {
        for (String keyword : options.reports().unknownKeywords()) {
            diagnostics.warn("unknown -z value: " + keyword);
        }
        Resolution resolution = Resolver.resolve(options, plugins, diagnostics);
        String flag = options.bitcode().unsupportedFlag();
        if (flag != null && resolution.hasBitcode()) {
            diagnostics.error(
                    "-mllvm " + flag + " is not supported in a link that has bitcode",
                    "compile without -flto; the flag then takes effect in the compiler");
        }
        TargetFeatures features = TargetFeatures.of(resolution, options, diagnostics);
        reportExtractions(resolution);
        endPhase("resolve");

        Liveness.mark(resolution, options, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("mark-live");

        LinkOptions actual = resolution.hasBitcode() ? options.forBitcode() : options;
        Program program = ProgramBuilder.build(resolution, features, actual, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("build-program");

        return MergedProgram.of(program, actual);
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

    private static Linked assemble(MergedProgram merged, String fileName, Consumer<String> phases) {
        if (merged.program().isLaidOut()) {
            Stripping stripping = Stripping.of(!merged.form().keepsNames(), true, Set.of());
            return new Linked(null, ModuleWriter.write(Assembler.assemble(merged.program(), stripping, _ -> {})));
        }
        Layout layout = Layout.of(merged, fileName);
        phases.accept("lay-out");
        WasmModule module = Assembler.assemble(
                merged.program(),
                layout.addresses(),
                merged.form().compact(),
                merged.form().demangles());
        byte[] bytes = ModuleWriter.write(module);
        phases.accept("assemble");
        return new Linked(layout.memory(), bytes);
    }

    private String fileName() {
        return String.valueOf(options.output().path().getFileName());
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
