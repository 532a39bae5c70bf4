package dev.sinter.link;

import dev.sinter.ir.program.Program;
import dev.sinter.link.build.ProgramBuilder;
import dev.sinter.link.build.TargetFeatures;
import dev.sinter.link.layout.Layout;
import dev.sinter.link.layout.MemoryMap;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Liveness;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Resolver;
import dev.sinter.link.size.Sizes;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.WasmModule;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The whole link, from a command line's meaning to the bytes of a module. */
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

    /** How long a phase took. */
    public record Timing(String phase, long nanoseconds) {}

    /** The module, the reports that go to files, and the linker's own phases in order. */
    public record Result(OutputFile module, List<OutputFile> reports, List<Timing> timings) {}

    private record Linked(Program program, MemoryMap memory, byte[] bytes) {}

    private final LinkOptions options;
    private final Messages messages;
    private final Diagnostics diagnostics;
    private final List<OutputFile> reports = new ArrayList<>();
    private final List<Timing> timings = new ArrayList<>();
    private long phaseStart = System.nanoTime();

    private Linker(LinkOptions options, Messages messages) {
        this.options = options;
        this.messages = messages;
        this.diagnostics = new Diagnostics(options.reports(), messages::warn, messages::print);
    }

    /** Links, and from {@code -O1} up lets {@code optimise} edit the program before it is laid out. */
    public static Result link(LinkOptions options, Consumer<Program> optimise, Messages messages) {
        Linker linker = new Linker(options, messages);
        Linked linked = linker.link(optimise);
        Path mapFile = options.reports().map();
        if (mapFile != null) {
            linker.report(
                    mapFile,
                    new LinkMap(linked.program(), linker.diagnostics).describe(linked.bytes(), linked.memory()));
        }
        return new Result(new OutputFile(options.output().path(), linked.bytes()), linker.reports, linker.timings);
    }

    /** Links in the same way, but only to see where the bytes go. */
    public static SizeReport measure(LinkOptions options, Consumer<Program> optimise, Messages messages) {
        Linked linked = new Linker(options, messages).link(optimise);
        Source file = new Source(options.output().path().toString(), linked.bytes());
        return new SizeReport(new Sizes(
                file, linked.program(), linked.memory(), options.reports().demangles()));
    }

    private Linked link(Consumer<Program> optimise) {
        for (String keyword : options.reports().unknownKeywords()) {
            diagnostics.warn("unknown -z value: " + keyword);
        }
        Resolution resolution = Resolver.resolve(options, diagnostics);
        TargetFeatures features = TargetFeatures.of(resolution, options, diagnostics);
        reportExtractions(resolution);
        endPhase("resolve");

        Liveness.mark(resolution, options, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("mark-live");

        Program program = ProgramBuilder.build(resolution, features, options, diagnostics);
        diagnostics.stopOnErrors();
        endPhase("build-program");

        if (options.optimisation().isEnabled()) {
            optimise.accept(program);
            endPhase("optimise");
        }

        Layout layout = Layout.of(program, options);
        endPhase("lay-out");

        WasmModule module = Assembler.assemble(
                program,
                layout.addresses(),
                options.output().compact(),
                options.reports().demangles());
        byte[] bytes = ModuleWriter.write(module);
        endPhase("assemble");
        return new Linked(program, layout.memory(), bytes);
    }

    private void endPhase(String name) {
        long now = System.nanoTime();
        timings.add(new Timing(name, now - phaseStart));
        phaseStart = now;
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
