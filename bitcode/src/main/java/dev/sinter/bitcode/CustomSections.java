package dev.sinter.bitcode;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Metadata;
import dev.sinter.bitcode.translate.DataTranslator;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the custom sections that a file's object would have, other than debug information. */
final class CustomSections {
    private static final String PREFIX = ".custom_section.";

    private CustomSections() {}

    static boolean isSection(Global global) {
        return global.section.startsWith(PREFIX) && global.isDefined();
    }

    /** C has them as variables, and rustc as metadata. Those of one name are joined. */
    static Map<String, Slice> of(LlvmModule module, Target target) {
        Map<String, Slice> sections = new LinkedHashMap<>();
        for (Global global : module.globals()) {
            if (isSection(global)) {
                sections.merge(
                        global.section.substring(PREFIX.length()),
                        DataTranslator.translate(global, target).code().bytes(),
                        CustomSections::join);
            }
        }
        for (Metadata section : module.metadata("wasm.custom_sections")) {
            sections.merge(section.text(0), section.bytes(1), CustomSections::join);
        }
        ProducersSection producers = new ProducersSection();
        for (Metadata identity : module.metadata("llvm.ident")) {
            String[] nameAndVersion = (identity.text(0) + "version").split("version", -1);
            producers.add(ProducersSection.PROCESSED_BY, nameAndVersion[0].strip(), nameAndVersion[1].strip());
            sections.put(ProducersSection.NAME, producers.write());
        }
        return sections;
    }

    private static Slice join(Slice first, Slice second) {
        ByteWriter out = new ByteWriter(first.length() + second.length());
        out.bytes(first);
        out.bytes(second);
        return out.toSlice();
    }
}
