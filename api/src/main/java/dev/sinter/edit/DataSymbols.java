package dev.sinter.edit;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The data symbols of a program, by what they stand for. Missing ones are added. Threads may share it once {@link #complete}. */
public final class DataSymbols {
    private static final int NONE = -1;

    private final Program program;

    /** By object, a symbol for its start. */
    private final Int2IntMap starts = new Int2IntOpenHashMap();

    private final Map<DataSymbol.Landmark, Integer> landmarks = new EnumMap<>(DataSymbol.Landmark.class);

    public DataSymbols(Program program) {
        this.program = program;
        for (int symbol = program.dataSymbols().size() - 1; symbol >= 0; symbol--) {
            DataSymbol meaning = program.dataSymbols().get(symbol);
            if (meaning instanceof DataSymbol.InObject place && place.offset() == 0) {
                starts.put(place.object(), symbol);
            } else if (meaning instanceof DataSymbol.ByLayout fact) {
                landmarks.put(fact.landmark(), symbol);
            }
        }
    }

    public void complete() {
        for (int object = 0; object < program.dataObjects().size(); object++) {
            startOf(object);
        }
        for (DataSymbol.Landmark landmark : DataSymbol.Landmark.values()) {
            of(landmark);
        }
    }

    public int startOf(int object) {
        int symbol = starts.getOrDefault(object, NONE);
        if (symbol == NONE) {
            DataObject data = program.dataObjects().get(object);
            symbol = add(
                    new DataSymbol.InObject(data.name(), object, 0, data.bytes().length()));
            starts.put(object, symbol);
        }
        return symbol;
    }

    public int of(DataSymbol.Landmark landmark) {
        return landmarks.computeIfAbsent(
                landmark, _ -> add(new DataSymbol.ByLayout(landmark.name().toLowerCase(Locale.ROOT), landmark)));
    }

    private int add(DataSymbol symbol) {
        program.dataSymbols().add(symbol);
        return program.dataSymbols().size() - 1;
    }
}
