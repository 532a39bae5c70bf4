package dev.sinter.wasm.dwarf;

import static dev.sinter.wasm.debug.SourceTable.NONE;

import dev.sinter.wasm.debug.AddressMap;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf.Attribute;
import dev.sinter.wasm.dwarf.Dwarf.Tag;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.io.Printable;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the place of each address: its line from the line programs, and its inlined frames from the entries. */
public final class DwarfReader {
    /** A function or an inlined call that has code. */
    private record Scope(int subprogram, int caller, int depth) {}

    private static final Scope NO_SCOPE = new Scope(NONE, NONE, 0);

    /** A row is its file, its line and its column. */
    private static final int ROW = 3;

    private final SourceTable table;
    private final Units units;
    private final IntArrayList rows = new IntArrayList();
    private final List<Scope> scopes = new ArrayList<>();
    private final AddressMap.Builder rowRanges = new AddressMap.Builder();
    private final AddressMap.Builder scopeRanges = new AddressMap.Builder();

    /** The first, with what it costs. */
    private @Nullable String fault;

    private int faultCount;

    private boolean isSplit;

    private DwarfReader(Map<String, Slice> sections, int codeSize, SourceTable table) {
        this.table = table;
        units = new Units(new DwarfSections(sections, codeSize), table, sections.getOrDefault(Dwarf.INFO, Slice.EMPTY));
    }

    /** Adds the places to a table, and maps the addresses to them. Damaged units are left out, with one warning. */
    public static AddressMap read(
            Map<String, Slice> sections, int codeSize, SourceTable table, Consumer<String> warnings) {
        return new DwarfReader(sections, codeSize, table).read(warnings);
    }

    private AddressMap read(Consumer<String> warnings) {
        try {
            units.split();
        } catch (InputException damage) {
            note("the last units", damage);
        }
        for (int unit = 0; unit < units.count(); unit++) {
            readOrSkip(unit);
        }
        if (fault != null) {
            warnings.accept(
                    "damaged DWARF loses the lines of " + (faultCount > 1 ? "several units, such as " : "") + fault);
        }
        if (isSplit) {
            warnings.accept(InputException.withHint(
                    "the .dwo files of split DWARF are not read, so the frames that the compiler inlined are lost",
                    "compile without -gsplit-dwarf, or add -fsplit-dwarf-inlining"));
        }
        return rowRanges.build().combine(scopeRanges.build(), this::place);
    }

    private void readOrSkip(int index) {
        int rowCount = rowRanges.size();
        int scopeCount = scopeRanges.size();
        String name = "";
        try {
            Unit unit = units.open(index);
            name = unit.text(unit.root, Attribute.NAME);
            isSplit |= unit.root.has(Attribute.SPLIT_FILE);
            read(unit);
        } catch (InputException damage) {
            rowRanges.truncate(rowCount);
            scopeRanges.truncate(scopeCount);
            note(name.isEmpty() ? "unit " + index : Printable.of(name), damage);
        }
    }

    private void note(String loser, InputException damage) {
        if (faultCount++ == 0) {
            fault = loser + ": " + damage.getMessage();
        }
    }

    /** A unit of types borrows another's line program, for its files. One whose code is all gone needs no more work. */
    private void read(Unit unit) {
        boolean hasCode = unit.root.has(Attribute.LOW_PC) || unit.root.has(Attribute.RANGES);
        if (unit.root.has(Attribute.LINE_PROGRAM) && (hasCode || unit.root.tag == Tag.COMPILE_UNIT)) {
            int rowCount = rowRanges.size();
            units.lines(unit).run(this::addRow);
            if (rowRanges.size() > rowCount && unit.root.hasChildren) {
                readScopes(unit);
            }
        }
    }

    private void addRow(int start, int end, int file, int line, int column) {
        rowRanges.add(start, end, rows.size() / ROW);
        rows.add(file);
        rows.add(line);
        rows.add(column);
    }

    private void readScopes(Unit unit) {
        // For each entry whose children are being read, the scope that they lie in.
        IntArrayList open = IntArrayList.of(NONE);
        Entry entry = new Entry();
        for (ByteReader in = unit.children(); !open.isEmpty() && in.hasMore(); ) {
            if (!unit.read(in, entry)) {
                open.popInt();
                continue;
            }
            int scope = open.topInt();
            if (entry.tag == Tag.SUBPROGRAM) {
                scope = addScope(unit, entry, null);
            } else if (entry.tag == Tag.INLINED_SUBROUTINE && scope != NONE) {
                scope = addScope(unit, entry, scopes.get(scope));
            }
            if (entry.hasChildren) {
                open.add(scope);
            }
        }
    }

    /** Returns NONE if the entry has no code. */
    private int addScope(Unit unit, Entry entry, @Nullable Scope parent) {
        IntArrayList bounds = Ranges.of(unit, entry);
        if (bounds.isEmpty()) {
            return NONE;
        }
        for (int i = 0; i < bounds.size(); i += 2) {
            scopeRanges.add(bounds.getInt(i), bounds.getInt(i + 1), scopes.size());
        }
        int subprogram = units.subprogram(unit, entry);
        if (parent == null) {
            scopes.add(new Scope(subprogram, NONE, 0));
        } else {
            InputLimits.check(
                    unit.place.source(),
                    unit.place.position(),
                    "nested inlined calls",
                    parent.depth + 1L,
                    InputLimits.INLINING_DEPTH);
            int caller = table.addPlace(
                    units.file(unit, entry, Attribute.CALL_FILE),
                    (int) entry.value(Attribute.CALL_LINE),
                    (int) entry.value(Attribute.CALL_COLUMN),
                    parent.subprogram,
                    parent.caller);
            scopes.add(new Scope(subprogram, caller, parent.depth + 1));
        }
        return scopes.size() - 1;
    }

    private int place(int row, int number) {
        Scope scope = number == NONE ? NO_SCOPE : scopes.get(number);
        return row == NONE
                ? table.addPlace(NONE, 0, 0, scope.subprogram, scope.caller)
                : table.addPlace(
                        rows.getInt(ROW * row),
                        rows.getInt(ROW * row + 1),
                        rows.getInt(ROW * row + 2),
                        scope.subprogram,
                        scope.caller);
    }
}
