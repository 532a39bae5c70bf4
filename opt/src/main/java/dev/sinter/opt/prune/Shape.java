package dev.sinter.opt.prune;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A function, but for which functions it calls directly. Two shapes are equal if the types, the bytes between the
 * relocations, and all other targets are; so the functions behave alike if their callees do.
 */
final class Shape {
    private final Program program;
    private final int type;
    private final Code code;
    private final int hash;

    Shape(Program program, int type, Code code) {
        this.program = program;
        this.type = type;
        this.code = code;
        this.hash = computeHash();
    }

    static boolean isCall(Code code, int relocation) {
        return code.relocations().type(relocation) == RelocationType.FUNCTION_INDEX_LEB
                && !code.follows(Opcode.REF_FUNC, relocation);
    }

    private int computeHash() {
        byte[] bytes = code.bytes().source().bytes();
        int sum = type;
        for (int piece = 0; piece <= code.relocations().count(); piece++) {
            for (int at = start(piece), end = end(piece); at < end; at++) {
                sum = 31 * sum + bytes[at];
            }
        }
        for (int i = 0; i < code.relocations().count(); i++) {
            sum = 31 * (31 * sum + Long.hashCode(base(i))) + Long.hashCode(offset(i));
        }
        return sum;
    }

    /** Where the bytes before this relocation, or after the last, start in their source. */
    private int start(int piece) {
        return code.bytes().start() + (piece == 0 ? 0 : code.endOfSite(piece - 1));
    }

    private int end(int piece) {
        Relocations relocations = code.relocations();
        return piece == relocations.count() ? code.bytes().end() : code.bytes().start() + relocations.offset(piece);
    }

    /** A relocation's target. Symbols in one object share a negative number, and differ in {@link #offset}. */
    private long base(int relocation) {
        DataSymbol.InObject place = place(relocation);
        return place != null
                ? -1L - place.object()
                : isCall(code, relocation) ? 0 : code.relocations().target(relocation);
    }

    private long offset(int relocation) {
        DataSymbol.InObject place = place(relocation);
        return code.relocations().addend(relocation) + (place == null ? 0 : place.offset());
    }

    private DataSymbol.@Nullable InObject place(int relocation) {
        Relocations relocations = code.relocations();
        return relocations.type(relocation).value() == RelocationType.Value.DATA_ADDRESS
                        && program.dataSymbols().get(relocations.target(relocation))
                                instanceof DataSymbol.InObject place
                ? place
                : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        int count = code.relocations().count();
        if (!(other instanceof Shape that)
                || type != that.type
                || count != that.code.relocations().count()) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            if (!hasSameBytes(that, i)
                    || code.relocations().type(i) != that.code.relocations().type(i)
                    || base(i) != that.base(i)
                    || offset(i) != that.offset(i)) {
                return false;
            }
        }
        return hasSameBytes(that, count);
    }

    private boolean hasSameBytes(Shape that, int piece) {
        byte[] mine = code.bytes().source().bytes();
        byte[] theirs = that.code.bytes().source().bytes();
        return Arrays.equals(mine, start(piece), end(piece), theirs, that.start(piece), that.end(piece));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
