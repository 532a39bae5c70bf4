package dev.sinter.wasm.custom;

import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;

/** The custom section that lists the {@link BranchHints} of each function that has some. */
public final class BranchHintSection {
    public static final String NAME = "metadata.code.branch_hint";

    private BranchHintSection() {}

    /** Gives a function's code the hints that its entry has. Engines pass over one that fits no branch, and so does this. */
    public static Code annotate(Code code, ByteReader in) {
        BranchHints hints = new BranchHints();
        for (int remaining = in.count(); remaining > 0; remaining--) {
            int offset = in.u32();
            Slice value = in.sized();
            if (value.length() == 1 && hints.accepts(code.bytes(), offset)) {
                hints.add(offset, value.reader().u8() != 0);
            }
        }
        return code.with(hints);
    }

    /** Adds the section to a module, if it has any hints. Engines read it only if it comes before the code. */
    public static void addTo(WasmModule module, int importedFunctions) {
        ByteWriter entries = new ByteWriter();
        int count = 0;
        for (int body = 0; body < module.functions().size(); body++) {
            BranchHints hints = module.functions().get(body).code().hints();
            if (hints.count() > 0) {
                entries.u32(importedFunctions + body);
                write(hints, entries);
                count++;
            }
        }
        if (count > 0) {
            ByteWriter out = new ByteWriter();
            out.u32(count);
            out.bytes(entries.toSlice());
            module.customSections().add(new CustomSection(NAME, out.toSlice(), SectionId.ELEMENT));
        }
    }

    public static void write(BranchHints hints, ByteWriter out) {
        out.u32(hints.count());
        for (int hint = 0; hint < hints.count(); hint++) {
            out.u32(hints.offset(hint));
            out.u32(1);
            out.u8(hints.isLikely(hint) ? 1 : 0);
        }
    }
}
