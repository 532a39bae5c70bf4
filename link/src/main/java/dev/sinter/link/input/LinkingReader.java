package dev.sinter.link.input;

import dev.sinter.ir.program.ImportName;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads an object file's {@code linking} section: its symbols, segment facts, constructors and comdats. */
final class LinkingReader {
    static final int VERSION = 2;

    static final int SEGMENT_INFO = 5;
    static final int CONSTRUCTORS = 6;
    static final int COMDATS = 7;
    static final int SYMBOL_TABLE = 8;

    /** Padding takes room in the output, so alignment is limited to 16 MiB. */
    private static final int MAX_ALIGNMENT = 24;

    private static final List<Kind> SYMBOL_KINDS = List.of(Kind.values());
    static final List<Kind> COMDAT_KINDS =
            List.of(Kind.DATA, Kind.FUNCTION, Kind.GLOBAL, Kind.TAG, Kind.TABLE, Kind.SECTION);

    private final ObjectFile file;
    private final Map<Kind, List<Piece>> spaces;

    LinkingReader(ObjectFile file, Map<Kind, List<Piece>> spaces) {
        this.file = file;
        this.spaces = spaces;
    }

    void read(Slice payload) {
        ByteReader in = payload.reader();
        int version = in.u32();
        if (version != VERSION) {
            throw in.error("the linking section has version " + Integer.toUnsignedString(version) + ", not " + VERSION);
        }
        while (in.hasMore()) {
            int id = in.u8();
            if (id < SEGMENT_INFO || id > SYMBOL_TABLE) {
                throw in.error("unknown subsection " + id + " in the linking section");
            }
            readSubsection(id, in.sized().reader());
        }
    }

    private void readSubsection(int id, ByteReader in) {
        for (int index = 0, count = in.count(); index < count; index++) {
            switch (id) {
                case SEGMENT_INFO -> readSegmentInfo(in, index);
                case CONSTRUCTORS -> readConstructor(in);
                case COMDATS -> readComdat(in);
                default -> file.symbols.add(readSymbol(in));
            }
        }
        if (in.hasMore()) {
            throw in.error("a subsection of the linking section is longer than its content");
        }
    }

    private ObjectSymbol readSymbol(ByteReader in) {
        Kind kind = readKind(in, SYMBOL_KINDS);
        int flags = in.u32();
        boolean isDefined = (flags & ObjectSymbol.UNDEFINED) == 0;
        boolean isLocal = (flags & ObjectSymbol.LOCAL) != 0;
        if (isLocal ? !isDefined : kind == Kind.SECTION) {
            throw in.error("a local symbol must be defined, and a section symbol must be local");
        }
        if (kind == Kind.DATA) {
            return readDataSymbol(in, flags);
        }
        Piece piece = piece(in, kind, in.u32());
        ImportName importName = piece.importName();
        if (isDefined != (importName == null)) {
            throw in.error("a " + kind + " symbol must be undefined if and only if it names an import");
        }
        String name;
        if (kind == Kind.SECTION) {
            name = piece.name;
        } else if (importName != null && (flags & ObjectSymbol.EXPLICIT_NAME) == 0) {
            name = importName.field();
        } else {
            name = in.name();
        }
        if (piece.name.isEmpty()) {
            piece.name = name;
        }
        return new ObjectSymbol(name, piece.type(), flags, piece, 0, 0);
    }

    private ObjectSymbol readDataSymbol(ByteReader in, int flags) {
        String name = in.name();
        if ((flags & ObjectSymbol.UNDEFINED) != 0) {
            return new ObjectSymbol(name, SymbolType.DATA, flags, null, 0, 0);
        }
        int index = in.u32();
        Piece segment = (flags & ObjectSymbol.ABSOLUTE) != 0 ? null : piece(in, Kind.DATA, index);
        long offset = in.u64();
        long size = in.u64();
        // An alias into the middle of an object inherits that object's size, so only the start must lie inside.
        if (segment != null && (offset < 0 || offset > segment.bytes().length())) {
            throw in.error("the symbol " + name + " lies outside its data segment");
        }
        return new ObjectSymbol(name, SymbolType.DATA, flags, segment, offset, size);
    }

    private void readSegmentInfo(ByteReader in, int index) {
        Piece segment = piece(in, Kind.DATA, index);
        segment.name = in.name();
        segment.alignment = in.u32();
        if (segment.alignment < 0 || segment.alignment > MAX_ALIGNMENT) {
            throw in.error("the segment " + segment.name + " is aligned to more than 2^" + MAX_ALIGNMENT + " bytes");
        }
        segment.segmentFlags = in.u32();
    }

    private void readConstructor(ByteReader in) {
        long priority = Integer.toUnsignedLong(in.u32());
        int symbol = in.u32();
        if (symbol < 0
                || symbol >= file.symbols.size()
                || file.symbols.get(symbol).type().kind() != Kind.FUNCTION) {
            throw in.error("the constructor's symbol " + Integer.toUnsignedString(symbol) + " is not a function");
        }
        file.constructors.add(new ObjectFile.Constructor(priority, symbol));
    }

    private void readComdat(ByteReader in) {
        String name = in.name();
        if (in.u32() != 0) {
            throw in.error("the comdat " + name + " has unknown flags");
        }
        List<Piece> pieces = new ArrayList<>();
        for (int count = in.count(); count > 0; count--) {
            pieces.add(piece(in, readKind(in, COMDAT_KINDS), in.u32()));
        }
        file.comdats.add(new ObjectFile.Comdat(name, pieces));
    }

    private static Kind readKind(ByteReader in, List<Kind> byCode) {
        int code = in.u8();
        if (code >= byCode.size()) {
            throw in.error("unknown kind " + code + " in the linking section");
        }
        return byCode.get(code);
    }

    private Piece piece(ByteReader in, Kind kind, int index) {
        List<Piece> space = Objects.requireNonNull(spaces.get(kind));
        if (index < 0 || index >= space.size()) {
            throw in.error("the linking section names the unknown " + kind + " " + Integer.toUnsignedString(index));
        }
        return space.get(index);
    }
}
