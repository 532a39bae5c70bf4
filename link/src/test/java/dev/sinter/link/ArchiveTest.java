package dev.sinter.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.link.ArchiveBuilder.Form;
import dev.sinter.wasm.module.WasmModule;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArchiveTest {
    private static final byte[] NEEDED =
            new ObjectBuilder().function("needed", "indirect").build();
    private static final byte[] INDIRECT =
            new ObjectBuilder().function("indirect").build();
    private static final byte[] UNUSED =
            new ObjectBuilder().function("unused", ObjectBuilder.EXPORTED).build();

    private Workspace files;
    private String main;

    @BeforeEach
    void writeMain(@TempDir Path folder) {
        files = new Workspace(folder);
        main = files.write("main.o", new ObjectBuilder().function("_start", "needed"));
    }

    private String library(Form form) {
        ArchiveBuilder archive = new ArchiveBuilder(form);
        Map<String, byte[]> members = new LinkedHashMap<>();
        members.put("indirect", INDIRECT);
        members.put("needed", NEEDED);
        members.put("unused", UNUSED);
        members.forEach((symbol, content) -> {
            String name = symbol.equals("needed") ? "a rather long name, café.o" : symbol + ".o";
            files.write(name, content);
            archive.add(name, content, symbol);
        });
        byte[] metadata = "not wasm!".getBytes(StandardCharsets.UTF_8);
        files.write("lib.rmeta", metadata);
        return files.write("libtest.a", archive.add("lib.rmeta", metadata).build());
    }

    @ParameterizedTest
    @EnumSource
    void loadsOnlyTheMembersThatAreNeededWhereverTheArchiveStands(Form form) {
        String library = library(form);
        assertThat(Workspace.functionNames(files.link(library, main))).containsExactly("indirect", "needed", "_start");
        assertThat(Workspace.functionNames(files.link(main, library, "--why-extract=-")))
                .containsExactly("_start", "indirect", "needed");
        String member = library + "(a rather long name, café.o)";
        assertThat(files.printed.toString().lines())
                .containsExactly(
                        "reference\textracted\tsymbol",
                        main + "\t" + member + "\tneeded",
                        member + "\t" + library + "(indirect.o)\tindirect");
        assertThat(files.warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void loadsEveryObjectOfAWholeArchive(Form form) {
        assertThat(Workspace.functionNames(files.link(main, "--whole-archive", library(form))))
                .containsExactly("_start", "indirect", "needed", "unused");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "THIN")
    void tellsApartMembersOfOneName(Form form) {
        ArchiveBuilder archive =
                new ArchiveBuilder(form).add("same.o", NEEDED, "needed").add("same.o", INDIRECT, "indirect");
        assertThat(Workspace.functionNames(files.link(main, files.write("same.a", archive.build()))))
                .containsExactlyInAnyOrder("_start", "indirect", "needed");
    }

    @Test
    void treatsObjectsBetweenStartLibAndEndLibAsMembers() {
        WasmModule module = files.link(
                "--start-lib",
                files.write("n.o", NEEDED),
                files.write("i.o", INDIRECT),
                files.write("u.o", UNUSED),
                "--end-lib",
                main);
        assertThat(Workspace.functionNames(module)).containsExactlyInAnyOrder("_start", "indirect", "needed");
    }

    @Test
    void followsALongChainOfMembersWithoutRecursion() {
        int length = 20_000;
        ArchiveBuilder archive = new ArchiveBuilder(Form.GNU);
        for (int i = 0; i < length; i++) {
            String name = i == 0 ? "needed" : "f" + i;
            archive.add(
                    "m.o",
                    new ObjectBuilder()
                            .function(name, i + 1 < length ? "f" + (i + 1) : name)
                            .build(),
                    name);
        }
        assertThat(files.link(files.write("chain.a", archive.build()), main).functions())
                .hasSize(length + 1);
    }

    @Test
    void namesTheLibraryThatDefinesAMissingSymbol() {
        Path folder = Path.of(library(Form.GNU)).getParent();
        assertThatThrownBy(() -> files.link(main, "-L" + folder))
                .hasMessage("undefined symbol: needed\n  referenced by _start in " + main + "\n  hint: libtest.a in "
                        + folder + " defines it; add -ltest");
        assertThat(files.link(main, "-Lmissing", "-L" + folder, "-ltest").functions())
                .hasSize(3);
    }

    @Test
    void namesTheMissingMemberOfAThinArchive() {
        String thin = files.write(
                "thin.a",
                new ArchiveBuilder(Form.THIN).add("gone.o", NEEDED, "needed").build());
        assertThatThrownBy(() -> files.link(main, thin)).hasMessageContainingAll("thin.a", "gone.o: no such file");
    }

    @Test
    void namesTheMemberWhoseBitcodeIsCut() {
        byte[] bitcode = {'B', 'C', (byte) 0xc0, (byte) 0xde};
        String archive = files.write(
                "lto.a",
                new ArchiveBuilder(Form.GNU).add("x.o", bitcode, "needed").build());
        assertThatThrownBy(() -> files.link(main, archive))
                .hasMessageContainingAll("lto.a(x.o)", "malformed bitcode", "rebuild it");
    }
}
