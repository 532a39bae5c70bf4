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
        Map<String, Slice> sections = new LinkedHashMap<>();
        for (Global global : module.globals()) {
            if (isSection(global)) {
                byte[] bytes =
                        DataTranslator.translate(global, target).code().bytes().toArray();
                boolean isCoverage = COVERAGE.contains(global.section);
                Slice content = Slice.of(
                        isCoverage ? Arrays.copyOf(bytes, (int) Type.roundUp(bytes.length, Long.BYTES)) : bytes);
                sections.merge(
                        global.section.substring(isCoverage ? 0 : PREFIX.length()), content, CustomSections::join);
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
