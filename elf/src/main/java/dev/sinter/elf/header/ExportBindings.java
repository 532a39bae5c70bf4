package dev.sinter.elf.header;

import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A C function for each export: it calls a function, and gives access to anything else. */
final class ExportBindings {
    /** What the header itself declares after the prefix. */
    private static final Set<String> RESERVED = Set.of(
            "imports",
            "instance",
            "instantiate",
            "instance_base",
            "instance_finish",
            "instance_free",
            "instance_memory",
            "instance_serve",
            "module_call",
            "module_probes");

    final StringBuilder declarations = new StringBuilder();
    final StringBuilder definitions = new StringBuilder();

    private final String prefix;

    ExportBindings(List<Linkage.Export> exports, List<FunctionType> types, Prefix prefix) {
        this.prefix = prefix.text();
        List<String> names = new ArrayList<>();
        for (Linkage.Export export : exports) {
            names.add(export.name());
        }
        List<String> words = Identifiers.distinct(names, RESERVED);
        for (int index = 0; index < words.size(); index++) {
            Linkage.Export export = exports.get(index);
            String word = words.get(index);
            switch (export.type().kind()) {
                case FUNCTION ->
                    addFunction(export, word, types.get(((ExternalType.Function) export.type()).typeIndex()));
                case GLOBAL -> addGlobal(export, word, (GlobalType) export.type());
                case MEMORY ->
                    add(export, "sinter_memory *", word, "", "    return " + memory(export, "&instance->base") + ";\n");
                case TABLE -> addTable(export, word, (TableType) export.type());
                case TAG ->
                    add(
                            export,
                            "const sinter_tag *",
                            word,
                            "",
                            "    return (const sinter_tag *)sinter_export(&instance->base, " + place(export) + ");\n");
            }
        }
    }

    /** The expression for an exported {@code sinter_memory *}. */
    static String memory(Linkage.Export export, String base) {
        return "((sinter_memory_record *)sinter_export(" + base + ", " + place(export) + "))->owner";
    }

    private void addFunction(Linkage.Export export, String word, FunctionType type) {
        StringBuilder body = new StringBuilder();
        if (type.parameters().length + type.results().length > 0) {
            body.append("    sinter_slot *slots = instance->base.store->slots;\n");
        }
        for (int index = 0; index < type.parameters().length; index++) {
            body.append("    " + CType.of(type.parameters()[index]).in("slots", index) + " = argument" + index + ";\n");
        }
        body.append("    sinter_status status = sinter_call(&instance->base, " + place(export) + ");\n");
        for (int index = 0; index < type.results().length; index++) {
            String slot = CType.of(type.results()[index]).in("slots", index);
            body.append("    if (result" + index + " && status == SINTER_OK) {\n");
            body.append("        *result" + index + " = " + slot + ";\n    }\n");
        }
        add(export, "sinter_status ", word, CType.parameters(type), body + "    return status;\n");
    }

    private void addGlobal(Linkage.Export export, String word, GlobalType type) {
        String pointer =
                (type.mutable() ? "" : "const ") + CType.of(type.type()).text() + " *";
        add(
                export,
                pointer,
                word,
                "",
                "    return (" + pointer + ")sinter_export(&instance->base, " + place(export) + ");\n");
    }

    private void addTable(Linkage.Export export, String word, TableType type) {
        Template body = new Template("""
                    sinter_table_record *record = (sinter_table_record *)sinter_export(&instance->base, $place);
                    sinter_table table = {record, instance->base.store, $element, $wide};
                    return table;
                """);
        body.with("place", place(export))
                .with("element", type.element())
                .with("wide", type.limits().is64());
        add(export, "sinter_table ", word, "", body.toString());
    }

    private void add(Linkage.Export export, String result, String word, String parameters, String body) {
        String head = "static inline " + result + prefix + "_" + word + "(" + prefix + "_instance *instance"
                + parameters + ")";
        declarations
                .append(head)
                .append(word.equals(export.name()) ? ";\n" : "; /* " + CText.literal(export.name()) + " */\n");
        definitions.append('\n').append(head).append(" {\n").append(body).append("}\n");
    }

    private static String place(Linkage.Export export) {
        return export.offset() + ", " + export.isIndirect();
    }
}
