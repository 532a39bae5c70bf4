package dev.sinter.link.input;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.io.Slice;
import org.jspecify.annotations.Nullable;

/** The two ways in which WebAssembly writes exception handlers. Engines may refuse a module that has both. */
public enum ExceptionForm {
    LEGACY,
    STANDARD;

    /** That of the file's first handler, or null if it has none. Only its code can tell. */
    public static @Nullable ExceptionForm of(ObjectFile file) {
        if (!mayHaveHandlers(file)) {
            return null;
        }
        for (Piece piece : file.pieces()) {
            if (piece.kind() == SymbolType.Kind.FUNCTION && piece.importName() == null) {
                InstructionReader in = new InstructionReader(new Code(piece.bytes(), piece.relocations()));
                in.readLocals(SymbolType.signatureOf(piece.type()).parameters());
                while (in.hasMore()) {
                    Opcode opcode = in.next();
                    if (opcode == Opcode.TRY || opcode == Opcode.TRY_TABLE) {
                        return opcode == Opcode.TRY ? LEGACY : STANDARD;
                    }
                }
            }
        }
        return null;
    }

    private static boolean mayHaveHandlers(ObjectFile file) {
        Slice payload = file.customSection(TargetFeaturesSection.NAME);
        return payload != null
                && file.bitcode() == null
                && TargetFeaturesSection.read(payload)
                        .entries()
                        .contains(new TargetFeaturesSection.Entry(
                                TargetFeaturesSection.Policy.USED, Feature.EXCEPTIONS.text()));
    }
}
