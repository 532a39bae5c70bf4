package dev.sinter.elf.header;

import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The C for a module's imports: a field for each, a step of instantiation, and for a function a case that calls it. */
final class ImportBindings {
    /** Of the structure that the host fills in. */
    final StringBuilder fields = new StringBuilder();

    final StringBuilder steps = new StringBuilder();
    final StringBuilder cases = new StringBuilder();

    private final String prefix;
    private int functionCount;
    private int wasiCount;

    ImportBindings(Linkage linkage, Prefix prefix) {
        this.prefix = prefix.text();
        List<String> names = new ArrayList<>();
        for (Linkage.Import entry : linkage.imports()) {
            names.add(entry.module() + "_" + entry.name());
        }
        List<String> words = Identifiers.distinct(names, Set.of());
        for (int index = 0; index < words.size(); index++) {
            Linkage.Import entry = linkage.imports().get(index);
            // Without this start, a field could be spelled like a keyword or a macro.
            String field = "import_" + words.get(index);
            if (linkage.isBuiltIn(entry)) {
                functionCount++;
                continue;
            }
            switch (entry.type().kind()) {
                case FUNCTION ->
                    addFunction(entry, field, linkage.types().get(((ExternalType.Function) entry.type()).typeIndex()));
                case GLOBAL -> addGlobal(entry, field, (GlobalType) entry.type());
                case MEMORY -> addMemory(entry, field, (MemoryType) entry.type());
                case TABLE -> addTable(entry, field, (TableType) entry.type());
                case TAG -> addTag(entry, field, linkage.signature((ExternalType.Tag) entry.type()));
            }
        }
    }

    /** How many of the functions WASI serves. */
    int wasiCount() {
        return wasiCount;
    }

    private void addFunction(Linkage.Import entry, String field, FunctionType type) {
        cases.append("    case " + functionCount++ + ": {\n");
        if (entry.module().equals(WasiFunctions.MODULE) && type.equals(WasiFunctions.typeOf(entry.name()))) {
            callWasi(entry.name());
        } else {
            addField(
                    entry,
                    "sinter_status (*" + field + ")(" + prefix + "_instance *instance" + CType.parameters(type) + ")");
            addStep("function", entry, "instance->imports." + field + " != NULL");
            callHost(field, type);
        }
        cases.append("    }\n");
    }

    private void callWasi(String name) {
        cases.append("        return sinter_system_call(&instance->system, &instance->system_functions[" + wasiCount++
                + "], ");
        cases.append(CText.literal(name) + ", slots);\n");
    }

    /** The results wait outside the slots, which the host would overwrite by calling into the module. */
    private void callHost(String field, FunctionType type) {
        StringBuilder call = new StringBuilder("instance->imports." + field + "(instance");
        for (int index = 0; index < type.parameters().length; index++) {
            call.append(", ").append(CType.of(type.parameters()[index]).in("slots", index));
        }
        for (int index = 0; index < type.results().length; index++) {
            call.append(", &").append(CType.of(type.results()[index]).in("results", index));
        }
        Template body = new Template(type.results().length == 0 ? "        return $call);\n" : """
                        sinter_slot results[$count];
                        memset(results, 0, sizeof results);
                        sinter_status status = $call);
                        memcpy(slots, results, sizeof results);
                        return status;
                """);
        cases.append(body.with("call", call).with("count", type.results().length));
    }

    private void addGlobal(Linkage.Import entry, String field, GlobalType type) {
        addField(entry, CType.of(type.type()).text() + (type.mutable() ? " *" : " ") + field);
        addStep("global", entry, entry.offset() + (type.mutable() ? ", " : ", &") + "instance->imports." + field);
    }

    private void addMemory(Linkage.Import entry, String field, MemoryType type) {
        addField(entry, "sinter_memory *" + field);
        addStep("memory", entry, entry.offset() + ", imports->" + field + ", " + declareLimits(field, type.limits()));
    }

    private void addTable(Linkage.Import entry, String field, TableType type) {
        addField(entry, "sinter_table " + field);
        String limits = declareLimits(field, type.limits());
        addStep("table", entry, entry.offset() + ", imports->" + field + ", " + type.element() + ", " + limits);
    }

    private void addTag(Linkage.Import entry, String field, FunctionType type) {
        addField(entry, "const sinter_tag *" + field);
        addStep("tag", entry, CType.tag(entry.offset(), type) + ", &instance->imports." + field);
    }

    private String declareLimits(String name, Limits limits) {
        steps.append("    static const sinter_limits " + name + " = " + CType.limits(limits) + ";\n");
        return "&" + name;
    }

    private void addField(Linkage.Import entry, String declaration) {
        fields.append("    " + declaration + "; /* " + CText.literal(entry.module()) + " " + CText.literal(entry.name())
                + " */\n");
    }

    private void addStep(String kind, Linkage.Import entry, String arguments) {
        String name = CText.literal(entry.module() + "." + entry.name());
        steps.append("    sinter_import_" + kind + "(base, " + name + ", " + arguments + ");\n");
    }
}
