package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.opt.Optimizer;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A file of linker tests: stanzas of directives, set apart by blank lines, and then the files that they use, each after a
 * line {@code --- NAME [clang's flags]}. Sources are compiled to {@code STEM.o}. docs/testing.md lists the directives.
 */
record LinkerCase(List<Stanza> stanzas, List<Member> members) {
    private static final Set<String> DIRECTIVES = Set.of(
            "clang",
            "ar",
            "link",
            "opt",
            "references",
            "combined",
            "objects",
            "error",
            "warning",
            "prints",
            "imports",
            "check",
            "writes",
            "level",
            "passes",
            "has",
            "lacks");

    /** One link and what is expected of it. */
    record Stanza(Map<String, List<String>> directives) {
        List<String> all(String directive) {
            return directives.getOrDefault(directive, List.of());
        }

        String one(String directive, String byDefault) {
            return all(directive).isEmpty() ? byDefault : all(directive).getFirst();
        }

        /** Runs a module under V8 as the stanza says, and returns its imports and exports. */
        List<String> checkBehaviour(Path module, String who) throws IOException {
            Outcome run = WasiHost.inspect(module, one("imports", "{}"), sides("check", true));
            assertThat(run.status()).as("%s%n%s", who, run.errors()).isZero();
            List<String> lines = run.text().lines().toList();
            assertThat(lines.subList(1, lines.size()))
                    .as(who)
                    .isEqualTo(all("check").isEmpty() ? all("prints") : sides("check", false));
            return List.of(lines.getFirst().split(", "));
        }

        /** Runs Sinter with only the passes that the stanza names, and checks the output's behaviour and its text. */
        void checkPasses(Workspace here, List<?> command, Path module, String who) throws IOException {
            if (all("passes").isEmpty()) {
                assertThat(directives.keySet()).as(who).doesNotContain("has", "lacks");
                return;
            }
            List<String> skipped = new ArrayList<>(Optimizer.passNames());
            assertThat(skipped).containsAll(words(one("passes", "")));
            skipped.removeAll(words(one("passes", "")));
            skipped.replaceAll(pass -> "--skip-pass=" + pass);
            Workspace.sinter(command, one("level", "-Oz"), "--verify-ir", skipped)
                    .succeeded();
            checkBehaviour(module, who);
            String text = here.run(Tools.peer("wasm2wat"), "--enable-all", module)
                    .succeeded()
                    .text()
                    .replaceAll("\\s+", " ");
            all("has").forEach(part -> assertThat(text).as(who).contains(part));
            all("lacks").forEach(part -> assertThat(text).as(who).doesNotContain(part));
        }

        /** The parts before, or after, the last {@code =>} in each use of a directive. */
        List<String> sides(String directive, boolean left) {
            return all(directive).stream()
                    .map(line -> left
                            ? line.substring(0, line.lastIndexOf(" => "))
                            : line.substring(line.lastIndexOf(" => ") + 4))
                    .toList();
        }
    }

    record Member(String name, List<String> flags, String content) {
        boolean isSource() {
            return name.matches(".*\\.(c|cpp|s)");
        }
    }

    static LinkerCase read(Path file) throws IOException {
        List<String> parts = List.of(Files.readString(file).split("(?m)^--- "));
        return new LinkerCase(
                Stream.of(parts.getFirst().split("\n\n"))
                        .map(LinkerCase::stanza)
                        .toList(),
                parts.stream().skip(1).map(LinkerCase::member).toList());
    }

    /** The words of all uses of a directive that applies to the whole file. */
    List<List<String>> everywhere(String directive) {
        return stanzas.stream()
                .flatMap(stanza -> stanza.all(directive).stream())
                .map(LinkerCase::words)
                .toList();
    }

    static List<String> words(String text) {
        return List.of(text.split(" +"));
    }

    private static Stanza stanza(String text) {
        Map<String, List<String>> directives = new HashMap<>();
        for (String line : text.lines().filter(line -> !line.startsWith("#")).toList()) {
            String[] parts = line.split(": ", 2);
            assertThat(parts[0]).isIn(DIRECTIVES);
            directives.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[1]);
        }
        assertThat(directives.keySet()).as(text).containsAnyOf("link", "opt").containsAnyOf("error", "prints", "check");
        return new Stanza(directives);
    }

    private static Member member(String text) {
        String[] lines = text.split("\n", 2);
        String[] header = lines[0].split(" (?=-)", 2);
        return new Member(header[0], header.length == 1 ? List.of() : words(header[1]), lines[1]);
    }
}
