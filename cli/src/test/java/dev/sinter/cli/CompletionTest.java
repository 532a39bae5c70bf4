package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What bash offers for the last word of a line. Where that is nothing, it goes on to offer files. */
class CompletionTest {
    private static final String COMPLETE =
            "source completion; COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sinter; echo ${COMPREPLY[@]}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sinter comp                       | compile completion
            sinter rules v                    | verify
            sinter rules verify --no          | --no-cache
            sinter opt in.wasm --out-         | --out-dir
            sinter link a.o --whole           | --whole-archive
            /opt/bin/sinter-ld --stack        | --stack-first
            sinter-opt --strip-dw             | --strip-dwarf
            sinter opt comp                   | ''
            sinter nonsense --                | ''
            """)
    void offersCommandsAndOptions(String line, String offers, @TempDir Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        here.write("completion", Workspace.sinter("completion").succeeded().output());

        assertThat(here.run("bash", "-c", COMPLETE, line).succeeded().text()).isEqualTo(offers + "\n");
    }
}
