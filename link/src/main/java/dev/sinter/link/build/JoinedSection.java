package dev.sinter.link.build;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.output.Relocator;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The custom sections of one name, end to end. Offsets into sections are filled in here. So is each reference to
 * something that was removed, with a tombstone: a value that no debugger takes for a real address.
 */
final class JoinedSection {
    private record Part(Unit unit, Piece piece) {}

    private final String name;

    /** Whether it is DWARF that is read for its lines and then dropped, and so must leave no trace in the program. */
    private final boolean isOnlyRead;

    private final Program program;
    private final Placement placement;
    private final Map<String, StringTable> stringTables;
    private final List<Part> parts = new ArrayList<>();
    private final Relocations symbolic = new Relocations(0);
    private byte[] bytes = new byte[0];
    private int size;

    /** By the time of joining, {@code stringTables} must hold the sections whose strings are merged. */
    JoinedSection(
            String name,
            boolean isOnlyRead,
            Program program,
            Placement placement,
            Map<String, StringTable> stringTables) {
        this.stringTables = stringTables;
        this.name = name;
        this.isOnlyRead = isOnlyRead;
        this.program = program;
        this.placement = placement;
    }

    void add(Unit unit, Piece piece) {
        if (piece.bytes().length() > Integer.MAX_VALUE / 2 - size) {
            throw new InputException("the section " + name + " is too large: the limit is 1 GiB", "pass --strip-debug");
        }
        parts.add(new Part(unit, piece));
        placement.set(unit, piece, size);
        size += piece.bytes().length();
    }

    boolean hasRelocations() {
        for (Part part : parts) {
            if (part.unit().file().readRelocations(part.piece()).count() > 0) {
                return true;
            }
        }
        return false;
    }

    byte[] concatenate() {
        byte[] all = new byte[size];
        for (Part part : parts) {
            Slice content = part.piece().bytes();
            int start = placement.of(part.unit(), part.piece());
            System.arraycopy(content.source().bytes(), content.start(), all, start, content.length());
        }
        return all;
    }

    /** Sections refer to each other, so all must have their parts before any is joined. */
    MetadataSection join() {
        StringTable strings = stringTables.get(name);
        if (strings != null) {
            return new MetadataSection(name, strings.bytes(), Relocations.NONE);
        }
        bytes = concatenate();
        for (Part part : parts) {
            int start = placement.of(part.unit(), part.piece());
            Relocations relocations = part.unit().file().readRelocations(part.piece());
            for (int i = 0; i < relocations.count(); i++) {
                relocate(
                        part.unit(),
                        start + relocations.offset(i),
                        relocations.type(i),
                        relocations.target(i),
                        relocations.addend(i));
            }
        }
        return new MetadataSection(name, Slice.of(bytes), symbolic);
    }

    private void relocate(Unit unit, int site, RelocationType type, int entry, long addend) {
        int target = target(unit, type.value(), entry);
        if (target == Placement.ABSENT) {
            Relocator.writePadded(bytes, site, type.encoding(), tombstone(name, addend));
        } else if (type.value() == Value.SECTION_OFFSET) {
            Relocator.writePadded(bytes, site, type.encoding(), moved(unit.symbol(entry), target + addend));
        } else {
            symbolic.add(site, type, target, addend);
        }
    }

    private long moved(Symbol section, long offset) {
        StringTable strings = stringTables.get(section.name());
        return strings == null ? offset : strings.moved(offset);
    }

    private int target(Unit unit, Value value, int entry) {
        if (isOnlyRead && value != Value.CODE_OFFSET && value != Value.SECTION_OFFSET) {
            return Placement.ABSENT;
        }
        if (value == Value.TYPE_INDEX) {
            return placement.typeIndex(unit.file().types().get(entry));
        }
        Symbol symbol = unit.symbol(entry);
        return switch (value) {
            case CODE_OFFSET -> describedFunction(unit, entry);
            case DATA_ADDRESS -> dataSymbol(symbol);
            case GLOBAL_INDEX -> symbol.type().kind() == Kind.GLOBAL ? placement.of(symbol) : Placement.ABSENT;
            case FUNCTION_ADDRESS ->
                program.indirectFunctionTable().isPresent() ? placement.of(symbol) : Placement.ABSENT;
            default -> placement.of(symbol);
        };
    }

    /** A file's DWARF describes its own copy of a function, which is gone if another file's definition won. */
    private int describedFunction(Unit unit, int entry) {
        ObjectSymbol own = unit.file().symbols().get(entry);
        if (own.isDefined()) {
            return placement.of(unit, Objects.requireNonNull(own.piece()));
        }
        Symbol symbol = unit.symbol(entry);
        return symbol.piece() == null ? Placement.ABSENT : placement.of(symbol);
    }

    private int dataSymbol(Symbol symbol) {
        int object = placement.of(symbol);
        if (symbol.piece() == null ? !symbol.isDefined() : object == Placement.ABSENT) {
            return Placement.ABSENT;
        }
        if (symbol.isThreadLocal()) {
            long offset = Objects.requireNonNull(symbol.definition()).offset();
            return placement.addDataSymbol(new DataSymbol.ThreadOffset(symbol.name(), object, offset));
        }
        return placement.dataSymbol(symbol);
    }

    /** In range and location lists before DWARF 5, -1 has a meaning already. */
    static long tombstone(String name, long addend) {
        if (name.equals(".debug_ranges") || name.equals(".debug_loc")) {
            return -2;
        }
        return Dwarf.isSection(name) || name.startsWith("llvm.func_attr.") ? -1 : addend;
    }
}
