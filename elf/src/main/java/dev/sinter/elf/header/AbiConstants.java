package dev.sinter.elf.header;

import dev.sinter.ir.eval.Trap;
import dev.sinter.x64.abi.Context;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.abi.EventKind;
import dev.sinter.x64.abi.HostCall;
import dev.sinter.x64.abi.InsertedCall;
import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.abi.MemoryRecord;
import dev.sinter.x64.abi.Service;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.abi.StoreRecord;
import dev.sinter.x64.abi.TableRecord;
import dev.sinter.x64.abi.TraceFormat;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Spans;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The ABI's numbers in C, so that the runtime has no copy of them to go stale. */
final class AbiConstants {
    private final StringBuilder out = new StringBuilder();

    private AbiConstants() {}

    /** The text of {@code abi.h}. */
    static String layout() {
        AbiConstants file = new AbiConstants();
        file.define("CONTEXT_DATA", Context.DATA);
        file.define("CONTEXT_STORE", Context.STORE);
        file.define("CONTEXT_STACK_LIMIT", Context.STACK_LIMIT);
        file.define("DESCRIPTOR_INSTANCE", Descriptor.INSTANCE);
        file.define("DESCRIPTOR_ENTRY", Descriptor.ENTRY);
        file.define("MEMORY_LENGTH", MemoryRecord.LENGTH);
        file.define("MEMORY_OWNER", MemoryRecord.OWNER);
        file.define("MEMORY_FENCES", MemoryRecord.FENCES);
        file.define("FENCE_COUNT", MemoryRecord.FENCE_COUNT);
        file.define("TABLE_CAPACITY", TableRecord.CAPACITY);
        file.define("STORE_STACK_POINTER", StoreRecord.STACK_POINTER);
        file.define("STORE_TRAP_ADDRESS", StoreRecord.TRAP_ADDRESS);
        file.define("STORE_TRAP_STACK_POINTER", StoreRecord.TRAP_STACK_POINTER);
        file.define("STORE_OWNER", StoreRecord.OWNER);
        file.define("STORE_LOG", StoreRecord.LOG);
        file.define("STORE_SLOTS", StoreRecord.SLOTS);
        file.define("STORE_TAG", StoreRecord.TAG);
        file.define("STORE_EXCEPTION", StoreRecord.EXCEPTION);
        file.define("STORE_LANDED", StoreRecord.LANDED);
        file.define("SAVED_REGISTERS", HostCall.SAVED_REGISTERS);
        file.define("HOST_CALL_RETURN_ADDRESS", HostCall.RETURN_ADDRESS);
        file.define("SLOT_COUNT", StoreRecord.SLOT_COUNT);
        file.define("STACK_SLACK", Context.STACK_SLACK);
        file.define("GUARDED_BYTES", MemoryRecord.GUARDED_BYTES);
        file.define("OUTERMOST_FRAME", Spans.OUTERMOST);
        for (Service service : Service.values()) {
            file.define("SERVICE_" + service, service.request());
        }
        return file.out.toString();
    }

    /** The text of {@code probes/abi.h}. */
    static String probes() {
        AbiConstants file = new AbiConstants();
        file.define("RECORD_FIRST_WORD", InstrumentRecord.FIRST_WORD);
        file.define("RECORD_HANDLER", InstrumentRecord.HANDLER);
        file.define("RECORD_COUNTERS", InstrumentRecord.COUNTERS);
        file.define("INSERTED_DISTANCE", InsertedCall.DISTANCE);
        file.define("INSERTED_ARGUMENTS", InsertedCall.ARGUMENTS);
        file.define("INSERTED_PROBE", InsertedCall.PROBE);
        file.define("INSERTED_CUSTOM_EVENT", InsertedCall.CUSTOM_EVENT);
        file.define("SLED_BYTES", Instruments.Sled.BYTES);
        file.define("SLED_OFF", Instruments.Sled.OFF);
        file.define("SLED_JUMP", Instruments.Sled.JUMP);
        file.define("LOG_END", EventKind.LOG_END);
        file.define("EVENT_BYTES", EventKind.BYTES);
        file.define("EVENT_BITS", EventKind.BITS);
        file.define("EVENT_MOST_TEXT_BYTES", EventKind.MOST_TEXT_BYTES);
        for (EventKind kind : EventKind.values()) {
            file.define("WORD_" + kind, kind.word(0));
        }
        file.define("TRACE_VERSION", TraceFormat.VERSION);
        file.define("TRACE_FUNCTIONS", TraceFormat.FUNCTIONS);
        file.define("TRACE_EVENTS", TraceFormat.EVENTS);
        file.define("TRACE_END", TraceFormat.END);
        file.define("TRACE_EVENTS_HEADER_BYTES", TraceFormat.EVENTS_HEADER_BYTES);
        file.define("TRACE_AFTER_GAP", TraceFormat.AFTER_GAP);
        file.define("TRACE_BUFFERED_EVENTS", TraceFormat.BUFFERED_EVENTS);
        file.define("TRACE_FEWEST_KEPT", TraceFormat.FEWEST_KEPT);
        file.define("TRACE_MOST_KEPT", TraceFormat.MOST_KEPT);
        return file.out + "#define SINTER_TRACE_MAGIC " + CText.literal(TraceFormat.MAGIC) + "\n";
    }

    /** The text of {@code status.h}. */
    static String statuses() {
        record Row(String name, int value, String text) {}
        List<Row> rows = new ArrayList<>();
        rows.add(new Row("SINTER_OK", Status.OK, "success"));
        for (Trap.Kind kind : EnumSet.range(Trap.Kind.UNREACHABLE, Trap.Kind.STACK_EXHAUSTED)) {
            rows.add(new Row("SINTER_TRAP_" + kind, Status.of(kind), kind.text()));
        }
        rows.add(new Row("SINTER_HOST_FAILED", Status.HOST, "an imported function failed"));
        rows.add(new Row("SINTER_EXITED", Status.HOST + 1, "the program exited"));
        rows.add(new Row("SINTER_NOT_INSTANTIATED", Status.HOST + 2, "the module could not be instantiated"));

        rows.add(new Row("SINTER_THROWN", Status.HOST + 3, "uncaught exception"));
        StringBuilder values = new StringBuilder();
        StringBuilder cases = new StringBuilder();
        for (Row row : rows) {
            values.append("    " + row.name() + " = " + row.value() + ",\n");
            cases.append("    case " + row.name() + ": return " + CText.literal(row.text()) + ";\n");
        }
        return new Template("""
                /* How a call ended. */
                typedef enum sinter_status {
                $values} sinter_status;

                static inline const char *sinter_status_text(sinter_status status) {
                    switch (status) {
                $cases    }
                    return "unknown status";
                }
                """).with("values", values).with("cases", cases).toString();
    }

    private void define(String name, long value) {
        out.append("#define SINTER_" + name + " (" + value + ")\n");
    }
}
