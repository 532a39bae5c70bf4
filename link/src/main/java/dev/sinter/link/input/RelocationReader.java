package dev.sinter.link.input;

import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import java.util.List;

/** Deals the entries of a relocation section out to the pieces that hold their sites, checking each one. */
final class RelocationReader {
    private final ObjectFile file;
    private final ByteReader in;
    private int entryStart;

    RelocationReader(ObjectFile file, Slice entries) {
        this.file = file;
        this.in = entries.reader();
    }

    /** Reads the entries for a section whose pieces stand in this order. */
    void readInto(List<Piece> pieces, Slice section) {
        int current = 0;
        long free = section.start();
        for (int count = in.count(); count > 0; count--) {
            RelocationType type = readType();
            long site = section.start() + Integer.toUnsignedLong(in.u32());
            if (site < free) {
                throw error(type, "overlaps the one before it, or is out of order");
            }
            free = site + type.encoding().paddedSize();
            while (current < pieces.size() && pieces.get(current).bytes().end() < free) {
                current++;
            }
            if (current == pieces.size() || site < pieces.get(current).bytes().start()) {
                throw error(type, "lies outside the code or data that it should change");
            }
            readEntry(type, pieces.get(current), (int) site);
        }
        if (in.hasMore()) {
            throw in.error("a relocation section is longer than its content");
        }
    }

    private RelocationType readType() {
        entryStart = in.position();
        int code = in.u8();
        if (!RelocationType.isKnown(code)) {
            throw in.source().error(entryStart, "unknown relocation type " + code);
        }
        return RelocationType.ofCode(code);
    }

    private void readEntry(RelocationType type, Piece piece, int site) {
        int target = in.u32();
        long addend = type.hasAddend() ? in.s64() : 0;
        int offset = site - piece.bytes().start();
        if (!isPlaceholder(type.encoding(), site) || !suits(type, piece.kind(), offset)) {
            throw error(type, "does not fit its site");
        }
        if (!isValidTarget(type.value(), target)) {
            throw error(type, "has the unknown or unsuitable target " + Integer.toUnsignedString(target));
        }
        if (type == RelocationType.FUNCTION_INDEX_LEB) {
            file.called.set(target);
        }
        if (piece.relocations.count() == 0) {
            piece.relocations = new Relocations(4);
        }
        piece.relocations.add(offset, type, target, addend);
    }

    private boolean isPlaceholder(Encoding encoding, int site) {
        if (encoding.isFixed()) {
            return true;
        }
        byte[] bytes = in.source().bytes();
        int last = site + encoding.paddedSize() - 1;
        for (int at = site; at < last; at++) {
            if (bytes[at] >= 0) {
                return false;
            }
        }
        return bytes[last] >= 0;
    }

    /** In code a site is an instruction's LEB128 immediate. Only data has an address, and only metadata has offsets. */
    private static boolean suits(RelocationType type, Kind holder, int offset) {
        return switch (holder) {
            case FUNCTION -> offset > 0 && !type.encoding().isFixed();
            case DATA -> type.value() != Value.CODE_OFFSET && type.value() != Value.SECTION_OFFSET;
            default -> type.base() != RelocationType.Base.SITE;
        };
    }

    private boolean isValidTarget(Value value, int target) {
        if (value == Value.TYPE_INDEX) {
            return target >= 0 && target < file.types.size();
        }
        if (target < 0 || target >= file.symbols.size()) {
            return false;
        }
        Kind kind = file.symbols.get(target).type().kind();
        return switch (value) {
            case FUNCTION_INDEX, FUNCTION_ADDRESS, CODE_OFFSET -> kind == Kind.FUNCTION;
            // Position-independent code loads the address of a function or of data from a global.
            case GLOBAL_INDEX -> kind == Kind.GLOBAL || kind == Kind.FUNCTION || kind == Kind.DATA;
            case TAG_INDEX -> kind == Kind.TAG;
            case TABLE_INDEX -> kind == Kind.TABLE;
            case DATA_ADDRESS -> kind == Kind.DATA;
            case SECTION_OFFSET -> kind == Kind.SECTION;
            case TYPE_INDEX, ELEMENT_SEGMENT, DATA_SEGMENT -> false;
        };
    }

    private InputException error(RelocationType type, String fault) {
        return in.source().error(entryStart, "the relocation " + type + " " + fault);
    }
}
