package dev.sinter.trace;

import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.EventKind;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The tables of {@code sinter trace report}. */
public final class Profile {
    /** What the rows are sorted by. */
    public enum Order {
        SELF,
        TOTAL,
        CALLS,
        NAME
    }

    private static final List<String> UNITS = List.of("ns", "us", "ms", "s");
    private static final String COLUMNS = "%11s %9s %9s %9s %9s %9s %9s %9s  %s\n";

    /** A function's totals. Time in a call within another of the same function counts once. */
    private static final class Row {
        final Subject function;
        final Durations durations = new Durations();
        long total;
        long self;
        long host;

        Row(Subject function) {
            this.function = function;
        }
    }

    private final TraceFile trace;
    private final Int2ObjectMap<Row> rows = new Int2ObjectOpenHashMap<>();
    private final IntSet threads = new IntOpenHashSet();
    private long customEvents;
    private long traps;
    private String lastTrap = "";

    private Profile(TraceFile trace) {
        this.trace = trace;
    }

    public static Profile of(TraceFile trace) throws IOException {
        Profile profile = new Profile(trace);
        Replay.run(trace, profile.new Tally());
        return profile;
    }

    private final class Tally implements CallListener {
        @Override
        public void ended(Call call) {
            Row row = rows.computeIfAbsent(call.function.index(), _ -> new Row(call.function));
            row.durations.add(call.totalTime());
            row.self += call.selfTime();
            row.total += call.recursion == null ? call.totalTime() : 0;
            row.host += call.recursion == null ? call.hostTime : 0;
            threads.add(call.thread);
        }

        @Override
        public void happened(int thread, long time, EventKind kind, String text) {
            if (kind == EventKind.TRAP) {
                traps++;
                lastTrap = Printable.of(text);
            } else {
                customEvents++;
            }
        }
    }

    /** Each table has at most {@code limit} rows. */
    public String tables(Order order, int limit) {
        List<Row> sorted = rows.values().stream().sorted(comparator(order)).toList();
        List<Row> defined =
                sorted.stream().filter(row -> !row.function.isImport()).toList();
        List<Row> imports =
                sorted.stream().filter(row -> row.function.isImport()).toList();
        long calls = sorted.stream().mapToLong(row -> row.durations.count()).sum();
        StringBuilder text = new StringBuilder(count(calls, "call") + " on " + count(threads.size(), "thread") + ": "
                + time(defined.stream().mapToLong(row -> row.self).sum()) + " in WebAssembly, "
                + time(imports.stream().mapToLong(row -> row.self).sum()) + " in the host\n");
        text.append(customEvents == 0 ? "" : count(customEvents, "custom event") + "\n");
        text.append(traps == 0 ? "" : count(traps, "trap") + (traps == 1 ? ": " : ", the last: ") + lastTrap + "\n");
        text.append(trace.isWhole() ? "" : "cut short: calls that were open end with their thread's last event\n");
        addTable(text, "function", defined, limit);
        addTable(text, "host function", imports, limit);
        return text.toString();
    }

    private static Comparator<Row> comparator(Order order) {
        Comparator<Row> first = Comparator.comparingLong(row -> switch (order) {
            case SELF -> -row.self;
            case TOTAL -> -row.total;
            case CALLS -> -row.durations.count();
            case NAME -> 0;
        });
        return first.thenComparing(row -> row.function.name()).thenComparingInt(row -> row.function.index());
    }

    private static void addTable(StringBuilder text, String heading, List<Row> table, int limit) {
        if (table.isEmpty()) {
            return;
        }
        text.append('\n')
                .append(String.format(COLUMNS, "calls", "total", "self", "host", "p50", "p90", "p99", "max", heading));
        for (Row row : table.subList(0, Math.min(limit, table.size()))) {
            Durations durations = row.durations;
            text.append(String.format(
                    COLUMNS,
                    durations.count(),
                    time(row.total),
                    time(row.self),
                    time(row.host),
                    time(durations.percentile(50)),
                    time(durations.percentile(90)),
                    time(durations.percentile(99)),
                    time(durations.longest()),
                    row.function.name()));
        }
        if (table.size() > limit) {
            text.append(
                    String.format(Locale.ROOT, "%11s and %d more; --top=0 lists all\n", "...", table.size() - limit));
        }
    }

    private static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** With three digits, and no space, so that a row splits into its columns at spaces. */
    private static String time(long nanoseconds) {
        BigDecimal value = new BigDecimal(nanoseconds, new MathContext(3));
        int unit = Math.clamp((value.precision() - value.scale() - 1) / 3, 0, UNITS.size() - 1);
        return value.scaleByPowerOfTen(-3 * unit).toPlainString() + UNITS.get(unit);
    }
}
