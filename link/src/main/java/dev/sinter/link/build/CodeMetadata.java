package dev.sinter.link.build;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.SectionId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The sections of one name that annotate instructions. Each lists functions by rising index, and
 * under each function offsets into its body, which stay true as long as bodies are copied exactly.
 */
final class CodeMetadata {

    private final Placement placement;
    private final ByteWriter entries = new ByteWriter();
    private int count;

    CodeMetadata(Placement placement) {
        this.placement = placement;
    }

    /** Files must come in the order of their code. */
    void add(Unit unit, Piece section) {
        forEachEntry(unit, section, placement, (annotations, function) -> {
            entries.u32(function);
            entries.bytes(annotations);
            count++;
        });
    }

    /** Branch hints become part of the code, and so stay true when it moves. */
    static void addHints(Unit unit, Piece section, Placement placement, Program program) {
        forEachEntry(unit, section, placement, (annotations, index) -> {
            Function function = program.functions().get(index);
            function.setCode(BranchHintSection.annotate(requireNonNull(function.code()), annotations.reader()));
        });
    }

    /** Visits the entries for the file's own functions that are live. */
    private static void forEachEntry(Unit unit, Piece section, Placement placement, ObjIntConsumer<Slice> visitor) {
        List<Piece> functions = functionsOf(unit);
        ByteReader in = section.bytes().reader();
        int previous = -1;
        for (int remaining = in.count(); remaining > 0; remaining--) {
            int index = in.u32();
            if (index <= previous || index >= functions.size()) {
                throw in.error(section.name() + " names a function that is unknown or out of order");
            }
            previous = index;
            Slice annotations = readAnnotations(in);
            int function = placement.of(unit, functions.get(index));
            if (function != Placement.ABSENT) {
                visitor.accept(annotations, function);
            }
        }
        if (in.hasMore()) {
            throw in.error(section.name() + " is longer than its content");
        }
    }

    private static List<Piece> functionsOf(Unit unit) {
        List<Piece> functions = new ArrayList<>();
        for (Piece piece : unit.file().pieces()) {
            if (piece.kind() == SymbolType.Kind.FUNCTION) {
                functions.add(piece);
            }
        }
        return functions;
    }

    private static Slice readAnnotations(ByteReader in) {
        int start = in.position();
        for (int remaining = in.count(); remaining > 0; remaining--) {
            in.u32();
            in.sized();
        }
        return new Slice(in.source(), start, in.position());
    }

    /** Engines read such a section only if it comes before the code. */
    CustomSection section(String name) {
        ByteWriter out = new ByteWriter();
        out.u32(count);
        out.bytes(entries.toSlice());
        return new CustomSection(name, out.toSlice(), SectionId.ELEMENT);
    }
}
