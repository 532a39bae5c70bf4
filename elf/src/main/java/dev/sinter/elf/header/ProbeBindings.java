package dev.sinter.elf.header;

import dev.sinter.x64.image.Instruments;
import java.util.StringJoiner;

/** The C for an instrumented module: the way to its probes, and a case that calls each C function of a pass. */
final class ProbeBindings {
    private ProbeBindings() {}

    static String declarations(Instruments instruments, Prefix prefix) {
        StringBuilder out = new StringBuilder("\n/* The module's sleds and counters. It needs no instance. */\n");
        out.append("static inline sinter_probes *" + prefix.text() + "_module_probes(void);\n");
        if (!instruments.callees().isEmpty()) {
            out.append("\n/* Machine passes have inserted calls of these, which the host defines. */\n");
        }
        for (Instruments.Callee callee : instruments.callees()) {
            StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
            for (int type : callee.parameters()) {
                parameters.add(CType.of(type).text());
            }
            out.append("void " + callee.name() + parameters + ";\n");
        }
        return out.toString();
    }

    /** It has the hole {@code $symbol}, and names nothing that could hide a callee. */
    static Template definitions(Instruments instruments, Prefix prefix) {
        StringBuilder cases = new StringBuilder();
        for (int index = 0; index < instruments.callees().size(); index++) {
            Instruments.Callee callee = instruments.callees().get(index);
            StringJoiner arguments = new StringJoiner(", ", "(", ")");
            for (int i = 0; i < callee.parameters().length; i++) {
                String type = CType.of(callee.parameters()[i]).text();
                arguments.add((type.startsWith("int") ? "(" + type + ")" : "sinter_as_" + type) + "(sinter_arguments["
                        + i + "])");
            }
            cases.append("    case " + index + ":\n        " + callee.name() + arguments + ";\n        return;\n");
        }
        return new Template("""

                static inline void $prefix_module_call(int sinter_callee, const uint64_t *sinter_arguments) {
                    (void)sinter_arguments;
                    switch (sinter_callee) {
                $cases    default:
                        abort();
                    }
                }

                static inline sinter_probes *$prefix_module_probes(void) {
                    return sinter_probes_of(&$symbol, $prefix_module_call);
                }
                """).with("prefix", prefix.text()).with("cases", cases);
    }
}
