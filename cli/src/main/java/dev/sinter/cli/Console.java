package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.ir.program.PassFailure;
import dev.sinter.ir.program.ProgressListener;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;

/** Standard output, for results, and standard error, for all else. Text is UTF-8, and each call's comes out whole. */
final class Console implements Job.Messages {
    private final OutputStream out;
    private final PrintStream err;
    private final ProgressListener progress;

    Console(OutputStream out, OutputStream err) {
        this(out, err, false);
    }

    /** Progress is shown only if standard error is a terminal. */
    Console(OutputStream out, OutputStream err, boolean isTerminal) {
        this.out = out;
        this.err = new PrintStream(err, false, StandardCharsets.UTF_8);
        progress = isTerminal ? new StatusLine(this.err) : ProgressListener.UNWATCHED;
    }

    private Console(OutputStream out, Console original) {
        this.out = out;
        err = original.err;
        progress = original.progress;
    }

    /** A console for work whose printing must not get into the result. */
    Console withoutStandardOutput() {
        return new Console(err, this);
    }

    @Override
    public ProgressListener progress() {
        return progress;
    }

    @Override
    public void print(String text) {
        write(text.getBytes(StandardCharsets.UTF_8));
    }

    void write(byte[] bytes) {
        progress.end();
        try {
            out.write(bytes);
        } catch (IOException cause) {
            throw new InputException("cannot write to standard output: " + cause.getMessage());
        }
    }

    @Override
    public void report(String text) {
        progress.makeWayFor(() -> err.print(text));
    }

    @Override
    public void warn(String message) {
        report("sinter: warning: " + message + "\n");
    }

    void error(InputException fault) {
        report("sinter: error: " + String.join("\nsinter: error: ", fault.messages()) + "\n");
    }

    void internalError(Throwable bug, boolean isLink) {
        StringWriter trace = new StringWriter();
        bug.printStackTrace(new PrintWriter(trace));
        report("sinter: internal error: " + trace
                + "  hint: this is a bug in Sinter; please report it with "
                + (isLink
                        ? "the archive that the same link writes with --reproduce=bug.tar"
                        : "the command and its input files")
                + (bug instanceof PassFailure
                        ? "\n  hint: --skip-pass with the name of that pass may get around it\n"
                        : "\n"));
    }
}
