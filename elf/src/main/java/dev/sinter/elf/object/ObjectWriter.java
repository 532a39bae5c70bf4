package dev.sinter.elf.object;

import dev.sinter.wasm.io.Slice;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Partition;
import dev.sinter.x64.image.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Makes an object of each partition of an image. The first has the one symbol that a host sees: the {@code sinter_image}
 * in its read-only data. The objects reach each other's code and tables through hidden symbols, so a linker may put them
 * anywhere and in any order.
 */
public final class ObjectWriter {
    // The sections that others refer to, by their place in the list below.
    private static final int TEXT = 1;
    private static final int READ_ONLY = 2;
    private static final int UNWIND = 3;
    private static final int SYMBOLS = 4;
    private static final int STRINGS = 5;
    private static final int RECORD = 10;

    private final Image image;
    private final String file;
    private final String imageSymbol;
    private final boolean namesFunctions;

    /** It holds a checksum of the whole image, so that the objects of different compilations do not link. */
    private final String hiddenPrefix;

    /** {@code file} is what debuggers call the functions' source. Without {@code namesFunctions} they have no symbols. */
    public ObjectWriter(Image image, String file, String imageSymbol, boolean namesFunctions) {
        this.image = image;
        this.file = file;
        this.imageSymbol = imageSymbol;
        this.namesFunctions = namesFunctions;
        CRC32 checksum = new CRC32();
        checksum.update(image.code());
        checksum.update(image.data());
        this.hiddenPrefix = imageSymbol + "." + HexFormat.of().toHexDigits((int) checksum.getValue()) + "."
                + image.partitions().size();
    }

    /** Any number of threads may call this at once. */
    public byte[] write(int index) {
        Partition partition = image.partitions().get(index);
        List<Symbol> functions = image.symbols().stream()
                .filter(symbol -> symbol.offset() >= partition.start() && symbol.offset() < partition.end())
                .toList();
        SymbolTable symbols = new SymbolTable(file);
        int code = symbols.addSection(TEXT);
        for (Symbol function : namesFunctions ? functions : List.<Symbol>of()) {
            symbols.addFunction(function, TEXT, partition.start());
        }

        if (image.partitions().size() > 1) {
            symbols.addHidden(hidden("code", index), TEXT);
            symbols.addHidden(hidden("tables", index), READ_ONLY);
        }
        int record = addRecord(index, symbols);

        CodeReferences fromCode = new CodeReferences();
        CodeReferences fromTables = new CodeReferences();
        CodeReferences fromUnwind = new CodeReferences();
        Section text = text(partition, record, symbols, fromCode);
        Section readOnly = readOnly(index, code, record, symbols, fromTables);
        Section unwind =
                loaded(".eh_frame", UnwindTable.write(image.spans(), functions, partition.start(), code, fromUnwind));
        Instruments added = image.instruments();
        return ElfFile.write(List.of(
                text,
                readOnly,
                unwind,
                symbols.symbols(STRINGS),
                symbols.strings(),
                fromCode.section(text, TEXT, SYMBOLS),
                fromTables.section(readOnly, READ_ONLY, SYMBOLS),
                fromUnwind.section(unwind, UNWIND, SYMBOLS),
                // Without this note, linkers make the stack executable.
                Section.of(".note.GNU-stack", Section.PROGRAM_BITS, 0, 1),
                Section.ofZeros(".bss", index == 0 && added != null ? added.recordBytes() : 0, Partition.ALIGNMENT)));
    }

    /** Returns the symbol of the record that instrumented code writes, which the first object holds. */
    private int addRecord(int index, SymbolTable symbols) {
        if (image.instruments() == null) {
            return 0;
        }
        return index == 0 ? symbols.addHidden(hidden("record", 0), RECORD) : symbols.addUndefined(hidden("record", 0));
    }

    private Section text(Partition partition, int record, SymbolTable symbols, CodeReferences references) {
        byte[] bytes = Arrays.copyOfRange(image.code(), partition.start(), partition.end());
        ByteBuffer code = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        Map<Integer, Integer> others = new HashMap<>();
        for (Partition.Crossing crossing : partition.crossings()) {
            int field = crossing.field() - partition.start();
            // Where the field leads in the image, if its distance is counted from the field itself, as a linker counts.
            long target = (long) crossing.field() + code.getInt(field);
            if (crossing.partition() == Partition.RECORD) {
                references.add(field, record, target - Image.recordOffset(image.code().length));
            } else {
                int symbol =
                        others.computeIfAbsent(crossing.partition(), to -> symbols.addUndefined(hidden("code", to)));
                references.add(
                        field,
                        symbol,
                        target - image.partitions().get(crossing.partition()).start());
            }
            code.putInt(field, 0);
        }
        int flags = Section.ALLOCATED | Section.EXECUTABLE;
        return Section.of(".text", Section.PROGRAM_BITS, flags, Partition.ALIGNMENT, Slice.of(bytes));
    }

    private Section readOnly(int index, int code, int record, SymbolTable symbols, CodeReferences references) {
        RuntimeTables tables = new RuntimeTables(image, image.partitions().get(index), code, references);
        if (index > 0) {
            return loaded(".rodata", tables.ofPartition());
        }
        int[] others = new int[image.partitions().size() - 1];
        Arrays.setAll(others, other -> symbols.addUndefined(hidden("tables", other + 1)));
        Section section = loaded(".rodata", tables.ofImage(others, record), Slice.of(image.data()));
        symbols.addGlobalObject(imageSymbol, READ_ONLY, section.size());
        return section;
    }

    private String hidden(String content, int partition) {
        return hiddenPrefix + "." + content + partition;
    }

    private static Section loaded(String name, Slice... parts) {
        return Section.of(name, Section.PROGRAM_BITS, Section.ALLOCATED, Integer.BYTES, parts);
    }
}
