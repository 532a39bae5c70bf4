package dev.sinter.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code sinter trace report} prints of a trace. */
record TraceReport(String text) {
    static TraceReport of(Path trace, String... flags) {
        return new TraceReport(Workspace.sinter("trace", "report", "--top=0", List.of(flags), trace)
                .succeeded()
                .text());
    }

    /** The calls, seven times and the name, for each row of the text. */
    static List<String[]> rows(String text) {
        return text.lines()
                .filter(line -> line.matches(" +\\d+ .*"))
                .map(line -> line.strip().split(" +", 9))
                .toList();
    }

    Map<String, Long> calls() {
        return rows(text).stream().collect(Collectors.toMap(row -> row[8], row -> Long.valueOf(row[0]), Long::sum));
    }
}
