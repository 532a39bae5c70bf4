package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.cli.LinkerCase.Member;
import dev.sinter.cli.LinkerCase.Stanza;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the files in {@code src/test/resources/linker}. Each link is made by Sinter at -O0 and -O2 and by wasm-ld 22, or with {@code -Dsinter.all=true} 19 too, and by Sinter again from bitcode. All must fail, or all must give modules that have the same imports and exports and behave as the file says;
 * but -O2 may find that it needs fewer imports.
 */
class LinkerTest {

    private static final Pattern BRACES = Pattern.compile("(.*)\\{(.*)}");

    @TestFactory
    Stream<DynamicNode> links(@TempDir Path scratch) throws IOException {
        return Workspace.resources("linker").stream()
                .map(file -> testsIn(file, new Workspace(scratch.resolve(file.getFileName()))));
    }

    private static DynamicNode testsIn(Path file, Workspace here) {
        try {
            LinkerCase test = LinkerCase.read(file);
            Workspace lto = new Workspace(here.file("lto"));
            buildInputs(test, here, List.of());
            buildInputs(test, lto, List.of("-flto"));
            return DynamicContainer.dynamicContainer(
                    file.getFileName().toString(), test.stanzas().stream().map(stanza -> {
                        String name = file.getFileName() + ": " + stanza.one("link", "");
                        return DynamicTest.dynamicTest(name, () -> {
                            List<String> items = new Link(name, stanza, here).check();
                            if (stanza.all("objects").isEmpty()) {
                                new Link(name + " as bitcode", stanza, lto).checkBitcode(items);
                            }
                        });
                    }));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void buildInputs(LinkerCase test, Workspace here, List<String> common) throws IOException {
        for (Member member : test.members()) {
            here.write(
                    member.name(),
                    member.content().replace("$here", here.folder().toString()));
        }
        for (Member member : test.members()) {
            if (member.isSource()) {
                List<String> flags = new ArrayList<>(member.name().endsWith(".s") ? List.of() : common);
                test.everywhere("clang").forEach(flags::addAll);
                flags.addAll(member.flags());
                here.compile(member.name(), flags);
            }
        }
        for (List<String> arguments : test.everywhere("ar")) {
            here.run(Toolchain.llvm("llvm-ar"), arguments).succeeded();
        }
    }

    private record Link(String name, Stanza stanza, Workspace here) {
        /** Returns the imports and exports. */
        List<String> check() throws IOException {
            Map<String, List<String>> interfaces = new LinkedHashMap<>();
            for (String version : LinkerCase.words(stanza.one("references", Campaign.TAKES_ALL ? "19 22" : "22"))) {
                if (!version.equals("none")) {
                    interfaces.put("wasm-ld " + version, linkWithReference(version));
                }
            }
            List<String> plain = linkWithSinter("-O0");
            interfaces.put("Sinter", plain);
            assertThat(Set.copyOf(interfaces.values()))
                    .as("%s%nimports and exports: %s", name, interfaces)
                    .hasSize(1);
            List<String> optimised = linkWithSinter("-O2");
            assertThat(optimised).as(name).isSubsetOf(plain);
            assertThat(plain)
                    .as(name)
                    .filteredOn(item -> !item.matches("import (function|global|tag) .*"))
                    .isSubsetOf(optimised);
            stanza.checkPasses(
                    here, Stream.concat(Stream.of("link"), arguments().stream()).toList(), module(), name);
            if (!mustFail() && !stanza.all("combined").isEmpty()) {
                checkCombined(plain);
            }
            return plain;
        }

        /** The link's objects are first made one by {@code -r}, which both linkers must then take in their place. */
        private void checkCombined(List<String> items) throws IOException {
            List<String> objects =
                    arguments().stream().filter(word -> word.endsWith(".o")).toList();
            List<String> rest =
                    arguments().stream().filter(word -> !word.endsWith(".o")).toList();
            Path combined = here.file("combined.o");
            Workspace.sinter(
                            "link",
                            "-r",
                            objects,
                            rest.contains("wasm64") ? List.of("-mwasm64") : List.of(),
                            "-o",
                            combined)
                    .succeeded();
            here.run(Toolchain.wasmLd("22"), combined, rest).succeeded();
            assertThat(checkOutputs(name + ", combined, by wasm-ld")).as(name).isEqualTo(items);
            Workspace.sinter("link", combined, rest, "-O2", "--verify-ir").succeeded();
            assertThat(checkOutputs(name + ", combined")).as(name).isSubsetOf(items);
        }

        /** The stanzas share the two levels out, unless all runs are asked for. */
        void checkBitcode(List<String> ofObjects) throws IOException {
            boolean takesPlain = stanza.one("link", "").length() % 2 == 0;
            if (Campaign.TAKES_ALL || takesPlain) {
                assertThat(linkWithSinter("-O0")).as(name).containsExactlyInAnyOrderElementsOf(ofObjects);
            }
            if (Campaign.TAKES_ALL || !takesPlain) {
                assertThat(linkWithSinter("-O2")).as(name).isSubsetOf(ofObjects);
            }
        }

        /** The wording of wasm-ld's messages is its own affair. */
        private List<String> linkWithReference(String version) throws IOException {
            String who = name + "\nwasm-ld " + version;
            removeOutputs();
            // wasm-ld 19 has no flag for what is its default.
            List<String> arguments = arguments().stream()
                    .filter(word -> !(version.equals("19") && word.equals("--no-stack-first")))
                    .toList();
            Outcome outcome = here.run(Toolchain.wasmLd(version), arguments);
            if (mustFail()) {
                assertThat(outcome.errors()).as(who).contains("error: ");
                assertThat(outcome.status()).as(who).isEqualTo(1);
                return List.of();
            }
            assertThat(outcome.status()).as("%s%n%s", who, outcome.errors()).isZero();
            assertThat(outcome.errors().contains("warning: ")
                            || stanza.all("warning").isEmpty())
                    .as(who)
                    .isTrue();
            return checkOutputs(who);
        }

        private List<String> linkWithSinter(String level) throws IOException {
            String who = name + "\nSinter " + level;
            removeOutputs();
            Outcome outcome = Workspace.sinter("link", arguments(), level, "--verify-ir", "--threads=3");
            String messages = shortened(outcome.errors());
            assertThat(outcome.status())
                    .as("%s%n%s", who, messages)
                    .isEqualTo(mustFail() ? Main.BAD_INPUT : Main.SUCCESS);
            if (mustFail()) {
                assertThat(messages).as(who).contains("sinter: error: ").contains(stanza.all("error"));
                assertThat(module()).as(who).doesNotExist();
                return List.of();
            }
            checkWarnings(who, messages);
            byte[] parallel = Files.readAllBytes(module());
            Workspace.sinter("link", arguments(), level, "--threads=1", "--save-temps")
                    .succeeded();
            assertThat(module()).as("%s on one thread", who).hasBinaryContent(parallel);
            for (String stage : level.equals("-O0") ? List.of("merged") : List.of("merged", "optimised")) {
                Files.delete(module());
                Workspace.sinter("link", module() + "." + stage + ".program", "-o", module())
                        .succeeded();
                assertThat(module()).as("%s from the %s program", who, stage).hasBinaryContent(parallel);
            }
            return checkOutputs(who);
        }

        private void checkWarnings(String who, String messages) {
            if (stanza.all("warning").isEmpty()) {
                assertThat(messages).as(who).isEmpty();
            } else {
                assertThat(messages).as(who).startsWith("sinter: warning: ").contains(stanza.all("warning"));
            }
        }

        /** Returns the module's imports and exports. */
        private List<String> checkOutputs(String who) throws IOException {
            for (int i = 0; i < stanza.all("writes").size(); i++) {
                assertThat(shortened(Files.readString(
                                here.file(stanza.sides("writes", true).get(i)))))
                        .as(who)
                        .contains(stanza.sides("writes", false).get(i));
            }
            return stanza.checkBehaviour(module(), who);
        }

        private boolean mustFail() {
            return !stanza.all("error").isEmpty();
        }

        private Path module() {
            return here.file("out.wasm");
        }

        private void removeOutputs() throws IOException {
            Files.deleteIfExists(module());
            for (String report : stanza.sides("writes", true)) {
                Files.deleteIfExists(here.file(report));
            }
        }

        private String shortened(String text) {
            return text.replace(here.folder() + "/", "");
        }

        private List<String> arguments() {
            Stream<String> words =
                    LinkerCase.words(stanza.one("link", "")).stream().flatMap(this::expand);
            return Stream.concat(words, Stream.of("-o", module().toString())).toList();
        }

        private Stream<String> expand(String word) {
            Matcher braces = BRACES.matcher(word);
            if (braces.matches()) {
                return Stream.of(braces.group(2).split(",")).map(item -> braces.group(1) + item);
            }
            return switch (word) {
                case "$library" -> Stream.of("--no-entry");
                case "$command", "$reactor" -> Toolchain.runtime(word.substring(1)).stream();
                case String file
                when Files.isRegularFile(here.file(file)) ->
                    Stream.of(here.file(file).toString());
                default -> Stream.of(word.replace("$here", here.folder().toString()));
            };
        }
    }
}
