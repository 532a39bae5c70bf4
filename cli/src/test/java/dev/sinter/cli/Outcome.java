package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;

/** How a command ended, and what it printed. */
public record Outcome(int status, byte[] output, String errors) {
    public String text() {
        return new String(output, StandardCharsets.UTF_8);
    }

    /** Fails the test unless the command succeeded. */
    public Outcome succeeded() {
        assertThat(status).as("exit status, after:%n%s%s", text(), errors).isZero();
        return this;
    }

    /** Fails the test unless Sinter refused its input, in words that include all of these. */
    public void refused(String... fragments) {
        assertThat(errors).contains("sinter: error: ").contains(fragments).doesNotContain("\tat ");
        assertThat(status).as("exit status, after:%n%s", errors).isEqualTo(Main.BAD_INPUT);
    }
}
