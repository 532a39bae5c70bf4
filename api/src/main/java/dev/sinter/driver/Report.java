package dev.sinter.driver;

import dev.sinter.opt.Fate;
import dev.sinter.opt.Statistics;
import dev.sinter.x64.image.Image;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The text of {@code --time-passes} and {@code --stats}: a column of figures, each with its label. */
final class Report {
    /** How long a phase took. */
    record Timing(String phase, long nanoseconds) {}

    private static final double NANOSECONDS_PER_MILLISECOND = 1e6;

    private final StringBuilder text;

    Report(String heading) {
        text = new StringBuilder(heading);
    }

    void addPhases(List<Timing> phases) {
        text.append("phases, in milliseconds\n");
        long total = 0;
        for (Timing timing : phases) {
            addTime(timing.phase(), timing.nanoseconds());
            total += timing.nanoseconds();
        }
        addTime("total", total);
    }

    void addPasses(Map<String, Long> nanoseconds) {
        if (!nanoseconds.isEmpty()) {
            text.append("passes, in milliseconds summed over threads\n");
            nanoseconds.forEach(this::addTime);
        }
    }

    void addCounts(Image image) {
        text.append("statistics\n");
        addCount("functions, adaptors and routines", image.symbols().size());
        addCount("bytes of machine code", image.code().length);
        addCount("bytes of data", image.data().length);
    }

    void addCounts(Statistics statistics) {
        text.append("statistics\n");
        addCount("functions optimised", statistics.count(Fate.OPTIMISED));
        addCount("functions inlined into all their callers", statistics.count(Fate.INLINED));
        addCount("functions kept, because the new body was larger", statistics.count(Fate.KEPT));

        addCount("functions too large to optimise", statistics.count(Fate.TOO_LARGE));
        addCount("bytes of code before", statistics.bytesBefore());
        addCount("bytes of code after", statistics.bytesAfter());
    }

    private void addTime(String label, long nanoseconds) {
        text.append(String.format(Locale.ROOT, "%10.1f  %s\n", nanoseconds / NANOSECONDS_PER_MILLISECOND, label));
    }

    private void addCount(String label, long count) {
        text.append(String.format(Locale.ROOT, "%10d  %s\n", count, label));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
