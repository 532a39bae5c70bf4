package dev.sinter.api;

import dev.sinter.api.Diagnostic.Severity;
import dev.sinter.driver.Job;
import java.util.ArrayList;
import java.util.List;

/** Keeps what a job would print, as values. */
final class Log implements Job.Messages {
    final List<Diagnostic> diagnostics = new ArrayList<>();

    @Override
    public void warn(String message) {
        diagnostics.add(new Diagnostic(Severity.WARNING, message));
    }

    @Override
    public void print(String text) {
        diagnostics.add(new Diagnostic(Severity.NOTE, text));
    }

    @Override
    public void report(String text) {
        print(text);
    }
}
