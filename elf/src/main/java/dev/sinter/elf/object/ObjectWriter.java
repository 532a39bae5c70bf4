package dev.sinter.elf.object;

import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Symbol;
import java.util.List;

/** Makes the sections of an image's object. Its one global symbol is the {@code sinter_image} in its read-only data. */
public final class ObjectWriter {
    private static final int CODE_ALIGNMENT = 64;

    // The sections that others refer to, by their place in the list below.
    private static final int TEXT = 1;
    private static final int READ_ONLY = 2;
    private static final int UNWIND = 3;
    private static final int SYMBOLS = 4;
    private static final int STRINGS = 5;

    private ObjectWriter() {}

    /** {@code file} is what debuggers call the functions' source. Without {@code namesFunctions} they have no symbols. */
    public static byte[] write(Image image, String file, String imageSymbol, boolean namesFunctions) {
        SymbolTable symbols = new SymbolTable(file);
        int code = symbols.addSection(TEXT);
        if (namesFunctions) {
            for (Symbol symbol : image.symbols()) {
                symbols.addFunction(symbol, TEXT);
            }
        }
        CodeReferences fromTables = new CodeReferences(code);
        CodeReferences fromUnwind = new CodeReferences(code);
        Section readOnly = loaded(".rodata", RuntimeTables.write(image, fromTables), Slice.of(image.data()));
        Section unwind = loaded(".eh_frame", UnwindTable.write(image, fromUnwind));
        symbols.addGlobalObject(imageSymbol, READ_ONLY, readOnly.size());
        int executable = Section.ALLOCATED | Section.EXECUTABLE;
        return ElfFile.write(List.of(
                Section.of(".text", Section.PROGRAM_BITS, executable, CODE_ALIGNMENT, Slice.of(image.code())),
                readOnly,
                unwind,
                symbols.symbols(STRINGS),
                symbols.strings(),
                fromTables.section(readOnly, READ_ONLY, SYMBOLS),
                fromUnwind.section(unwind, UNWIND, SYMBOLS),
                // Without this note, linkers make the stack executable.
                Section.of(".note.GNU-stack", Section.PROGRAM_BITS, 0, 1)));
    }

    private static Section loaded(String name, Slice... parts) {
        return Section.of(name, Section.PROGRAM_BITS, Section.ALLOCATED, Integer.BYTES, parts);
    }
}
