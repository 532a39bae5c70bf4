package dev.sinter.trace;

import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.abi.EventKind;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Consumer;

/** The Trace Event Format, which Perfetto and chrome://tracing open. Its times are in microseconds. */
final class ChromeJson implements CallListener {
    private final Consumer<CharSequence> out;
    private final Int2ObjectMap<String> openings = new Int2ObjectOpenHashMap<>();

    private ChromeJson(Consumer<CharSequence> out) {
        this.out = out;
    }

    static void write(TraceFile trace, Consumer<CharSequence> out) throws IOException {
        out.accept("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
        out.accept("{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":"
                + Printable.json(trace.name()) + "}}");
        Replay.run(trace, new ChromeJson(out));
        out.accept("\n]}\n");
    }

    @Override
    public void began(Call call) {
        write("B", call, call.start);
    }

    @Override
    public void ended(Call call) {
        write("E", call, call.end);
    }

    @Override
    public void happened(int thread, long time, EventKind kind, String text) {
        write("i", naming(text, kind == EventKind.TRAP ? "trap" : "event") + ",\"s\":\"t\"", thread, time);
    }

    private void write(String phase, Call call, long time) {
        Subject function = call.function;
        String fields = openings.computeIfAbsent(
                function.index(), _ -> naming(function.name(), function.isImport() ? "host" : "wasm"));
        write(phase, fields, call.thread, time);
    }

    private static String naming(String name, String category) {
        return "\"name\":" + Printable.json(name) + ",\"cat\":\"" + category + "\"";
    }

    private void write(String phase, String fields, int thread, long time) {
        out.accept(",\n{\"ph\":\"" + phase + "\"," + fields + ",\"pid\":1,\"tid\":" + thread + ",\"ts\":"
                + BigDecimal.valueOf(time, 3).toPlainString() + "}");
    }
}
