package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** The programs in {@code debug}, the traps that V8 finds in them, and what LLVM's tools say of those. */
record PlantedTraps(Workspace here) {
    private static final Path FOLDER = Workspace.RESOURCES.resolve("debug");

    /** The stacks of traps.c, with lines that were read off the source. */
    static final List<String> STACKS = List.of(
            "divide other.c:10, share traps.c:10, run traps.c:31",
            "element other.c:4, fetch other.c:15, run traps.c:33",
            "check traps.c:15, run traps.c:35",
            "descend traps.c:21, descend traps.c:23, descend traps.c:23, run traps.c:37",
            "dispatch other.c:19, run traps.c:39");

    Path compile(String name, String flags) throws IOException {
        return here.compile(
                name,
                Files.readString(FOLDER.resolve(name)),
                List.of(flags.split(" ")).toArray());
    }

    /** The arguments that link traps.c, with other.c in an archive. */
    List<String> inputs(String flags) throws IOException {
        Files.deleteIfExists(here.file("other.a"));
        here.run(Toolchain.llvm("llvm-ar"), "rc", "other.a", compile("other.c", flags))
                .succeeded();
        return Workspace.words(
                compile("traps.c", flags),
                here.file("other.a"),
                "--no-entry",
                flags.contains("wasm64") ? "-mwasm64" : "-mwasm32");
    }

    /** Runs a command that must have nothing to say, and returns its output. */
    Path make(String name, Object... command) {
        assertThat(Workspace.sinter(Workspace.words(command), "-o", here.file(name))
                        .succeeded()
                        .errors())
                .isEmpty();
        return here.file(name);
    }

    /** A line from traps.mjs for each trap. */
    List<String> traps(Path... moduleAndMap) throws IOException {
        return here.run(Tools.peer("node"), FOLDER.resolve("traps.mjs"), List.of(moduleAndMap))
                .succeeded()
                .text()
                .lines()
                .toList();
    }

    /** For each trap and each of its frames in V8, what the symboliser prints: a function and a place, for each frame. */
    List<List<List<String>>> symbolise(Path module) throws IOException {
        assertThat(here.run(Toolchain.llvm("llvm-dwarfdump"), "--verify", module)
                        .succeeded()
                        .text())
                .contains("No errors")
                .doesNotContain("warning");
        int start = section(module, SectionId.CODE).start();
        List<String> traps = traps(module);
        List<Integer> addresses = Arrays.stream(String.join(" ", traps).split(" "))
                .map(offset -> Integer.parseInt(offset) - start)
                .toList();
        // For linkage names, it would look the address up in the name section, which counts from the start of the file.
        String text = here.run(Toolchain.llvm("llvm-symbolizer"), "--functions=short", "-e", module, addresses)
                .succeeded()
                .text();
        Iterator<String> answers = List.of(text.split("\n\n")).iterator();
        return traps.stream()
                .map(trap -> Arrays.stream(trap.split(" "))
                        .map(_ -> answers.next().lines().toList())
                        .toList())
                .toList();
    }

    /** In the form of {@link #STACKS}. */
    List<String> stacks(Path module) throws IOException {
        return symbolise(module).stream()
                .map(frames ->
                        String.join("\n", frames.stream().flatMap(List::stream).toList()))
                .map(lines ->
                        lines.replaceAll("(.*)\n(?:.*/)?(.*):\\d+", "$1 $2").replace("\n", ", "))
                .toList();
    }

    static Sections sections(Path module) throws IOException {
        return Sections.split(new Source(module.toString(), Files.readAllBytes(module)));
    }

    static Slice section(Path module, SectionId id) throws IOException {
        return sections(module).find(id).payload();
    }

    static List<String> customSections(Path module) throws IOException {
        return sections(module).all().stream()
                .map(Section::name)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
