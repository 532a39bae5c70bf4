package dev.sinter.cli;

import dev.sinter.ir.program.ProgressListener;
import java.io.PrintStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The line on a terminal that says what Sinter is doing, once it has been at work for a while. A thread of its own draws
 * it, so that one huge function still shows the time passing.
 */
final class StatusLine implements ProgressListener {
    private static final Duration DELAY = Duration.ofSeconds(2);
    private static final Duration PERIOD = Duration.ofMillis(200);
    private static final String ERASE = "\r\033[K";

    private final PrintStream terminal;
    private final Duration delay;
    private final long start = System.nanoTime();
    private @Nullable Thread painter;

    /** Null while there is nothing to say. */
    private @Nullable String phase;

    private int percent;
    private boolean isDrawn;

    StatusLine(PrintStream terminal) {
        this(terminal, DELAY);
    }

    StatusLine(PrintStream terminal, Duration delay) {
        this.terminal = terminal;
        this.delay = delay;
    }

    @Override
    public synchronized void show(String newPhase, int newPercent) {
        phase = newPhase;
        percent = newPercent;
        if (painter == null) {
            painter = Thread.ofPlatform().daemon().start(this::paint);
        }
    }

    @Override
    public synchronized void makeWayFor(Runnable printing) {
        erase();
        printing.run();
    }

    @Override
    public synchronized void end() {
        erase();
        phase = null;
    }

    private void erase() {
        if (isDrawn) {
            terminal.print(ERASE);
        }
        isDrawn = false;
    }

    private void paint() {
        try {
            for (Thread.sleep(delay); ; Thread.sleep(PERIOD)) {
                draw();
            }
        } catch (InterruptedException _) {
            end();
        }
    }

    private synchronized void draw() {
        if (phase != null) {
            long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
            terminal.print(
                    ERASE + "sinter: " + phase + (percent > 0 ? " " + percent + "%" : "") + " (" + seconds + " s)");
            isDrawn = true;
        }
    }
}
