package dev.sinter.x64.prepare;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.Rows;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.x64.image.Origins;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says which lines a location stands for. Nothing here changes an inlined call, since the back end decides by those.
 */
final class SourceLines implements Origins {
    private final Program program;

    /** By offset in the input, if those have become the positions. */
    private @Nullable Int2IntMap placesOfOffsets;

    SourceLines(Program program) {
        this.program = program;
    }

    /** Gives each instruction its offset for a position, as machine passes want. */
    void noteOffsets() {
        Int2IntMap places = new Int2IntOpenHashMap();
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code == null) {
                continue;
            }
            Provenance input = Provenance.ofInput(code);
            for (int i = 0; i < input.offsets().length; i++) {
                int place = Provenance.position(code.provenance().at(input.offsets()[i]));
                if (place != SourceTable.NONE) {
                    places.put(Provenance.position(input.locations()[i]), place);
                }
            }
            function.setCode(code.with(input));
        }
        placesOfOffsets = places;
    }

    private int place(int position) {
        return placesOfOffsets == null ? position : placesOfOffsets.getOrDefault(position, SourceTable.NONE);
    }

    /** Gives all the places of a line one position, so that a check which serves several accesses there keeps that line. */
    void forgetColumns() {
        SourceTable table = program.sources();
        if (placesOfOffsets != null || table.placeCount() == 0) {
            return;
        }
        Rows lines = new Rows(4);
        IntArrayList firstPlaces = new IntArrayList();
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code == null) {
                continue;
            }
            Provenance provenance = code.provenance();
            long[] locations = provenance.locations().clone();
            for (int stretch = 0; stretch < locations.length; stretch++) {
                int place = Provenance.position(locations[stretch]);
                if (place != SourceTable.NONE) {
                    int line = lines.number(
                            table.file(place), table.line(place), table.subprogram(place), table.caller(place));
                    if (line == firstPlaces.size()) {
                        firstPlaces.add(place);
                    }
                    locations[stretch] =
                            Provenance.location(Provenance.call(locations[stretch]), firstPlaces.getInt(line));
                }
            }
            function.setCode(code.with(new Provenance(provenance.calls(), provenance.offsets(), locations)));
        }
    }

    private String name(int function) {
        return Objects.requireNonNull(program.functions().get(function).name());
    }

    @Override
    public List<SourceFrame> of(int symbol, long location) {
        Code code = symbol < program.functions().size()
                ? program.functions().get(symbol).code()
                : null;
        if (code == null) {
            return List.of();
        }
        List<SourceFrame> frames = new ArrayList<>();
        code.provenance()
                .walk(
                        location,
                        name(symbol),
                        (name, position) -> program.sources().addFrames(name, place(position), frames));
        return frames;
    }
}
