package dev.sinter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.program.ProgressListener;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusLineTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @Test
    void longWorkShowsALineAndTakesItAway() throws InterruptedException {
        StatusLine line = new StatusLine(new PrintStream(screen, true, UTF_8), Duration.ZERO);
        line.show("optimise", 42);
        for (int waits = 0; screen.size() == 0 && waits < 1000; waits++) {
            Thread.sleep(10);
        }
        line.end();
        assertThat(screen.toString(UTF_8)).contains("sinter: optimise 42% (").endsWith("\r\033[K");
    }

    @Test
    void shortWorkShowsNothing() {
        StatusLine line = new StatusLine(new PrintStream(screen, true, UTF_8), Duration.ofHours(1));
        line.show("optimise", 42);
        line.end();
        assertThat(screen.size()).isZero();
    }

    @Test
    void onlyATerminalIsWatched() {
        assertThat(new Console(screen, screen, false).progress()).isSameAs(ProgressListener.UNWATCHED);
        assertThat(new Console(screen, screen, true).progress()).isInstanceOf(StatusLine.class);
    }
}
