package dev.sinter.elf.header;

import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Linkage;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A module's header: what a host reads first, then the runtime, then the definitions that join it to the module.
 *
 * @param imageSymbol what the object must call its image. The name holds a checksum of the text, so an object does not
 *     link with code that was compiled against a stale header.
 */
public record Header(String text, String imageSymbol) {
    /** How every header starts. */
    public static final String FIRST_LINE = "/* Written by sinter compile. Do not edit. */\n";

    public static Header of(Image image, Prefix prefix) {
        return of(image, prefix, image.linkage().exports(), false);
    }

    /**
     * As {@code main.c} expects it: with its prefix, and with WASI even if the module has no imports. Only
     * {@code _start} is declared, since another export could take a name that {@code main.c} or the C library uses.
     */
    public static Header ofExecutable(Image image) {
        List<Linkage.Export> start = image.linkage().exports().stream()
                .filter(export -> export.name().equals(WasiFunctions.START))
                .toList();
        return of(image, new Prefix("program"), start, true);
    }

    private static Header of(Image image, Prefix prefix, List<Linkage.Export> declared, boolean needsWasi) {
        Linkage linkage = image.linkage();
        ImportBindings imports = new ImportBindings(linkage, prefix);
        ExportBindings exports = new ExportBindings(declared, linkage.types(), prefix);
        Template header = new Template(FIRST_LINE + Sources.read("runtime/header.template"))
                .with("prefix", prefix.text())
                .with("fields", imports.fields)
                .with("cases", imports.cases)
                .with("declarations", exports.declarations)
                .with("definitions", exports.definitions)
                .with("context", linkage.contextBytes())
                .with("guarded", linkage.bounds() == Bounds.GUARD);
        addMemories(header, linkage, imports.steps);
        addExceptions(header, linkage, imports.steps);
        Sources sources = new Sources();
        header.with("interface", part(sources, "runtime/interface.h", "SINTER_INTERFACE"));
        header.with("runtime", part(sources, "runtime/imports.h", "SINTER_RUNTIME"));
        addWasi(header, linkage, Math.max(imports.wasiCount(), needsWasi ? 1 : 0), sources);
        Template probes =
                addProbes(header, image.instruments(), prefix, sources).with("symbol", "");

        CRC32 checksum = new CRC32();
        checksum.update(header.with("symbol", "").toString().getBytes(StandardCharsets.UTF_8));
        String symbol = "sinter_image_" + prefix.text() + "_" + HexFormat.of().toHexDigits((int) checksum.getValue());
        probes.with("symbol", symbol);
        return new Header(header.with("symbol", symbol).toString(), symbol);
    }

    private static void addMemories(Template header, Linkage linkage, StringBuilder steps) {
        StringBuilder limits = new StringBuilder();
        String first = "NULL";
        for (int index = 0; index < linkage.memories().size(); index++) {
            Linkage.Memory memory = linkage.memories().get(index);
            String name = "memory" + index;
            limits.append("    static const sinter_limits " + name + " = "
                    + CType.limits(memory.type().limits()) + ";\n");
            boolean holdsRecord = !memory.type().limits().shared();
            steps.append("    sinter_add_memory(base, " + memory.offset() + ", " + holdsRecord + ", &" + name + ");\n");
            first = memory.isAtInstance() ? "&" + name : first;
        }
        int count = linkage.memories().size();
        for (Linkage.Import entry : linkage.imports()) {
            count += entry.type() instanceof MemoryType ? 1 : 0;
        }
        header.with("limits", limits)
                .with("first", first)
                .with("memories", count)
                .with("steps", steps);
    }

    private static void addExceptions(Template header, Linkage linkage, StringBuilder steps) {
        for (Linkage.Export tag : linkage.tags()) {
            steps.append("    sinter_add_tag(base, " + CText.literal(Printable.of(tag.name())) + ", "
                    + CType.tag(tag.offset(), linkage.signature((ExternalType.Tag) tag.type())) + ");\n");
        }
        StringBuilder roots = new StringBuilder();
        for (Linkage.Export root : linkage.roots()) {
            roots.append(
                    "{" + root.offset() + ", " + root.isIndirect() + ", " + (root.type() instanceof TableType) + "}, ");
        }
        header.with("roots", roots);
    }

    private static void addWasi(Template header, Linkage linkage, int functions, Sources sources) {
        if (functions == 0) {
            for (String hole :
                    List.of("wasiinterface", "wasifield", "wasiruntime", "wasistate", "wasiopen", "wasiclose")) {
                header.with(hole, "");
            }
            return;
        }
        String memory = "NULL";
        for (Linkage.Export export : linkage.exports()) {
            if (export.name().equals(WasiFunctions.MEMORY) && export.type() instanceof MemoryType) {
                memory = "base->is_broken ? NULL : " + ExportBindings.memory(export, "base");
            }
        }
        header.with("wasiinterface", part(sources, "wasi/wasi.h", "SINTER_WASI_INTERFACE"))
                .with("wasiruntime", part(sources, "runtime/system.h", "SINTER_WASI_RUNTIME"))
                .with(
                        "wasifield",
                        "    /* It must outlive the instance. If NULL, the module has only the standard streams. */\n    sinter_wasi *wasi;\n")
                .with(
                        "wasistate",
                        "    sinter_system system;\n    const sinter_wasi_function *system_functions[" + functions
                                + "];\n")
                .with("wasiopen", "    sinter_system_open(base, &instance->system, imports->wasi, " + memory + ");\n")
                .with("wasiclose", "    sinter_system_close(&instance->system);\n");
    }

    /** Returns the definitions, which have yet to learn the image's symbol. */
    private static Template addProbes(Template header, @Nullable Instruments added, Prefix prefix, Sources sources) {
        if (added == null) {
            for (String hole : List.of("interface", "declarations", "runtime", "definitions", "open")) {
                header.with("probes" + hole, "");
            }
            return new Template("");
        }
        Template definitions = ProbeBindings.definitions(added, prefix);
        header.with("probesinterface", part(sources, "probes/interface.h", "SINTER_PROBES_INTERFACE"))
                .with("probesruntime", part(sources, "probes/probes.h", "SINTER_PROBES_RUNTIME"))
                .with("probesdeclarations", ProbeBindings.declarations(added, prefix))
                .with("probesdefinitions", definitions)
                .with("probesopen", "    sinter_watch(base, " + prefix.text() + "_module_probes());\n");
        return definitions;
    }

    /** A part that the headers of several modules share. */
    private static String part(Sources sources, String path, String guard) {
        StringBuilder out = new StringBuilder("#ifndef " + guard + "\n#define " + guard + "\n");
        sources.append(path, out);
        return out.append("#endif\n").toString();
    }
}
