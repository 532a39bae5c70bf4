package dev.sinter.bitcode;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Metadata;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.translate.DataTranslator;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the custom sections that a file's object would have, other than debug information. */
final class CustomSections {
    private static final String PREFIX = ".custom_section.";

    /** These have no prefix, and each record in them is aligned. */
    private static final Set<String> COVERAGE = Set.of("__llvm_covfun", "__llvm_covmap");

    private CustomSections() {}

    static boolean isSection(Global global) {
        return (global.section.startsWith(PREFIX) || COVERAGE.contains(global.section)) && global.isDefined();
    }

    /** C has them as variables, and rustc as metadata. Those of one name are joined. */
    static Map<String, Slice> of(LlvmModule module, Target target) {
        Map<String, ByteWriter> joined = new LinkedHashMap<>();
        for (Global global : module.globals()) {
            if (isSection(global)) {
                Slice content = DataTranslator.translate(global, target).code().bytes();
                if (COVERAGE.contains(global.section)) {
                    int padded = (int) Type.roundUp(content.length(), Long.BYTES);
                    append(joined, global.section, Slice.of(Arrays.copyOf(content.toArray(), padded)));
                } else {
                    append(joined, global.section.substring(PREFIX.length()), content);
                }
            }
        }
        for (Metadata section : module.metadata("wasm.custom_sections")) {
            append(joined, section.text(0), section.bytes(1));
        }
        Map<String, Slice> sections = new LinkedHashMap<>();
        joined.forEach((name, content) -> sections.put(name, content.toSlice()));
        List<Metadata> identities = module.metadata("llvm.ident");
        if (!identities.isEmpty()) {
            sections.put(ProducersSection.NAME, producers(identities));
        }
        return sections;
    }

    private static Slice producers(List<Metadata> identities) {
        ProducersSection producers = new ProducersSection();
        for (Metadata identity : identities) {
            String[] nameAndVersion = (identity.text(0) + "version").split("version", -1);
            producers.add(ProducersSection.PROCESSED_BY, nameAndVersion[0].strip(), nameAndVersion[1].strip());
        }
        return producers.write();
    }

    private static void append(Map<String, ByteWriter> sections, String name, Slice content) {
        sections.computeIfAbsent(name, _ -> new ByteWriter(content.length())).bytes(content);
    }
}
