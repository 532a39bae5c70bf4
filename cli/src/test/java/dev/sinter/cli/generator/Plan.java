package dev.sinter.cli.generator;

import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a module declares, chosen before any code. {@code engine.mjs} is the host that its imports speak of. */
final class Plan {
    /** Nearly all accesses fall below this address, so that they overlap. */
    static final int BUSY_BYTES = 256;

    static final int PAGE = 65_536;
    static final int TABLE_SIZE = 8;
    static final int SEGMENTS = 4;

    /** In an object file, so many bytes may be read and written through any pointer. */
    static final int POINTED_BYTES = 16;

    /** The host's functions are the first. */
    static final List<String> HOST_FUNCTIONS = List.of("log32", "log64", "meddle", "raise");

    static final int LOG_32 = 0;
    static final int LOG_64 = 1;
    static final int MEDDLE = 2;
    static final int RAISE = 3;

    enum Kind {
        MODULE,
        /** A module with only the features that native code has. */
        NATIVE,
        OBJECT
    }

    enum Exposure {
        PRIVATE,
        EXPORTED,
        IMPORTED
    }

    /** A function. One with a lower rank may be called without fuel. */
    static final class Function {
        final int index;
        final FunctionType type;
        /** Decides which parameters are unused, and which arguments and results are the same every time. */
        final long habits;
        /** A bound on the steps of one call, leaving out those that fuel pays for. */
        int cost = 1;

        boolean isCalled;

        Function(int index, FunctionType type, long habits) {
            this.index = index;
            this.type = type;
            this.habits = habits;
        }

        boolean ignores(int parameter) {
            return ((habits >> (2 * parameter)) & 3) == 0;
        }

        boolean hasUsualArgument(int parameter) {
            return ((habits >> (16 + 2 * parameter)) & 3) == 0;
        }

        boolean hasUsualResult(int result) {
            return ((habits >> (32 + 3 * result)) & 7) == 0;
        }
    }

    record Global(int index, int type, boolean isMutable, boolean isWritten, Exposure exposure, Snippet initial) {
        Snippet declaration() {
            return Snippet.code(
                    type,
                    isMutable ? 1 : 0,
                    exposure == Exposure.IMPORTED ? Snippet.NOTHING : Snippet.code(initial, Opcode.END));
        }
    }

    /** A data object of an object file. */
    record Data(int index, int size, boolean isReadOnly, boolean isWritten, boolean isPointedAt) {}

    record Memory(int index, int addressType, Exposure exposure) {}

    /** A table, with the functions that it starts with. */
    record Table(int index, Exposure exposure, List<Function> slots) {}

    final boolean isObject;

    /** Whether functions may have more parameters, results and live values than a processor has registers. */
    final boolean isCrowded;

    final Dice dice;
    final Constants constants;
    final List<FunctionType> types = new ArrayList<>();
    /** By rank, the host's first. */
    final List<Function> functions = new ArrayList<>();
    /** The functions that may get into a table: those of the lowest ranks. */
    final List<Function> tabled;

    final List<Global> globals = new ArrayList<>();
    final List<Memory> memories = new ArrayList<>();
    final List<Table> tables = new ArrayList<>();
    final List<Data> data = new ArrayList<>();
    /** Globals that only the code made for them writes. */
    final int fuel;

    final int stackPointer;
    final boolean hasLegacyExceptions;

    private final Map<Ingredient, Integer> weights = new EnumMap<>(Ingredient.class);
    private final Menu<Integer> valueTypes;
    private final BitSet omitted;
    private int pieces;

    Plan(long seed, BitSet omitted, Kind kind) {
        this.isObject = kind == Kind.OBJECT;
        this.omitted = omitted;
        dice = new Dice(seed);
        constants = new Constants(dice);
        for (Ingredient ingredient : Ingredient.values()) {
            weights.put(ingredient, ingredient.chooseWeight(dice));
        }
        if (isObject) {
            weights.remove(Ingredient.ATOMICS);
            weights.merge(Ingredient.LOADS, 1, Integer::sum);
            weights.merge(Ingredient.STORES, dice.below(2), Integer::sum);
        }
        if (kind == Kind.NATIVE) {
            weights.remove(Ingredient.CARRIED);
        }
        isCrowded = kind == Kind.NATIVE && dice.oneIn(3);
        valueTypes = new Menu<>(this);
        for (int type : new int[] {I32, I32, I32, I32, I64, I64, F32, F64, V128, V128}) {
            valueTypes.add(Operators.ingredientOf(type), 1, type);
        }
        hasLegacyExceptions = dice.oneIn(2);
        planFunctions();
        tabled = List.copyOf(functions.subList(0, dice.between(HOST_FUNCTIONS.size() + 1, functions.size())));
        planGlobals();
        fuel = globals.size();
        stackPointer = fuel + 1;
        planMemoriesAndTables();
        if (isObject) {
            planData();
        }
    }

    /** The first object is large enough for any access, and the static cell points at it to begin with. */
    private void planData() {
        data.add(new Data(0, dice.among(16, 24, 40), false, true, true));
        for (int i = dice.between(1, 6); i > 0; i--) {
            int size = dice.among(4, 4, 4, 8, 16, 24, 40);
            boolean isReadOnly = dice.oneIn(4);
            boolean isWritten = !isReadOnly && !dice.oneIn(5);
            data.add(new Data(
                    data.size(), size, isReadOnly, isWritten, isWritten && size >= POINTED_BYTES && dice.oneIn(2)));
        }
    }

    private void planFunctions() {
        int[] one = {I32};
        int[] none = {};
        functions.add(new Function(LOG_32, new FunctionType(one, none), -1));
        functions.add(new Function(LOG_64, new FunctionType(new int[] {I64}, none), -1));
        functions.add(new Function(MEDDLE, new FunctionType(one, one), -1));
        functions.add(new Function(RAISE, new FunctionType(one, none), -1));

        List<FunctionType> signatures = new ArrayList<>();
        for (int i = dice.between(1, 5); i > 0; i--) {
            int[] parameters = valueTypes(dice.below(isCrowded ? 24 : 5));
            int results = isCrowded && dice.oneIn(4) ? dice.below(12) : dice.among(0, 1, 1, 1, 1, 2, 3);
            signatures.add(new FunctionType(parameters, valueTypes(results)));
        }
        List<Integer> indices = new ArrayList<>();
        for (int i = dice.between(1, dice.among(3, 8, 14)); i > 0; i--) {
            indices.add(dice.below(indices.size() + 1), HOST_FUNCTIONS.size() + indices.size());
        }
        for (int index : indices) {
            Function last = functions.getLast();
            boolean isTwin = last.index >= HOST_FUNCTIONS.size() && dice.below(8) < weight(Ingredient.REPEATS);
            functions.add(
                    isTwin
                            ? new Function(index, last.type, last.habits)
                            : new Function(index, dice.pick(signatures), dice.bits()));
        }
    }

    private void planGlobals() {
        if (dice.oneIn(4) && !isObject) {
            globals.add(new Global(0, I32, false, false, Exposure.IMPORTED, Snippet.NOTHING));
            globals.add(new Global(1, I32, true, true, Exposure.IMPORTED, Snippet.NOTHING));
        }
        for (int i = dice.between(1, 5); i > 0; i--) {
            int wanted = valueType();
            // wasm-ld cannot read the initial value of a vector.
            int type = isObject && wanted == V128 ? I32 : wanted;
            boolean isMutable = !dice.oneIn(6);
            Exposure exposure = type != V128 && dice.oneIn(3) ? Exposure.EXPORTED : Exposure.PRIVATE;
            globals.add(new Global(
                    globals.size(), type, isMutable, isMutable && !dice.oneIn(4), exposure, constants.of(type)));
        }
    }

    /** Imports come first in each index space. */
    private void planMemoriesAndTables() {
        List<Exposure> exposures = List.of(Exposure.PRIVATE, Exposure.EXPORTED, Exposure.IMPORTED);
        for (int index = 0, count = dice.oneIn(10) ? 2 : 1; index < count; index++) {
            Exposure exposure = dice.oneIn(2) ? Exposure.EXPORTED : dice.pick(exposures.subList(0, 3 - index));
            memories.add(new Memory(index, exposure != Exposure.IMPORTED && dice.oneIn(10) ? I64 : I32, exposure));
        }
        for (int index = 0, count = dice.oneIn(5) ? 2 : 1; index < count; index++) {
            Exposure exposure = dice.oneIn(2) ? Exposure.PRIVATE : dice.pick(exposures.subList(0, 3 - index));
            List<Function> slots = new ArrayList<>();
            for (int i = dice.between(1, TABLE_SIZE); i > 0; i--) {
                slots.add(tabledFunction());
            }
            tables.add(new Table(index, exposure, slots));
        }
    }

    /** The functions that the module defines, by rank. */
    List<Function> defined() {
        return functions.subList(HOST_FUNCTIONS.size(), functions.size());
    }

    Function tabledFunction() {
        return tabled.get(dice.between(dice.oneIn(8) && !isObject ? 0 : HOST_FUNCTIONS.size(), tabled.size() - 1));
    }

    int weight(Ingredient ingredient) {
        return weights.getOrDefault(ingredient, 0);
    }

    boolean has(Ingredient ingredient) {
        return weight(ingredient) > 0;
    }

    /** An object file has no exceptions or typed references: nothing there would close the frames that they unwind. */
    boolean hasCarriedCode() {
        return has(Ingredient.CARRIED) && !isObject;
    }

    /** Whether to write something that may well trap. */
    boolean takesRisk() {
        return dice.oneIn(8) && has(Ingredient.TRAPS);
    }

    int valueType() {
        return valueTypes.choose();
    }

    int integerType() {
        return valueType() == I64 ? I64 : I32;
    }

    int[] valueTypes(int count) {
        return IntStream.range(0, count).map(_ -> valueType()).toArray();
    }

    /** Now and then a type is declared again, since equal types must match whatever their indices. */
    int typeIndex(FunctionType type) {
        if (dice.oneIn(16) || !types.contains(type)) {
            types.add(type);
        }
        return types.lastIndexOf(type);
    }

    /** The data object that holds a pointer. */
    int cell() {
        return data.size();
    }

    /** The data object that stands for a table in an object file. */
    int array(Table table) {
        return cell() + 1 + table.index();
    }

    boolean isWritable(Table table) {
        return table.exposure() != Exposure.PRIVATE;
    }

    /** It goes by the type alone, so that an indirect call agrees with whichever function it reaches. */
    boolean isPointer(FunctionType type, int parameter) {
        int[] types = type.parameters();
        return isObject && parameter % 2 == 1 && parameter == types.length - 1 && types[parameter] == I32;
    }

    Snippet global(int index) {
        return isObject ? Snippet.relocated(RelocationType.GLOBAL_INDEX_LEB, index, 0) : Snippet.code(index);
    }

    Snippet dataAddress(RelocationType type, int object, int addend) {
        return Snippet.relocated(type, stackPointer + 1 + object, addend);
    }

    Snippet function(int index) {
        return isObject ? function(RelocationType.FUNCTION_INDEX_LEB, index) : Snippet.code(index);
    }

    Snippet function(RelocationType type, int index) {
        return Snippet.relocated(type, stackPointer + 1 + cell() + 1 + tables.size() + index, 0);
    }

    /** Signed, as a block needs it; a call reads the same number from those bytes. */
    Snippet type(FunctionType type) {
        return isObject
                ? Snippet.relocated(RelocationType.TYPE_INDEX_LEB, typeIndex(type), 0)
                : Snippet.signed(typeIndex(type));
    }

    Snippet blockType(int[] parameters, int... results) {
        if (parameters.length == 0 && results.length < 2) {
            return Snippet.code(results.length == 0 ? VOID : results[0]);
        }
        return type(new FunctionType(parameters, results));
    }

    /** Numbers a piece that the module can do without, and gives its substitute if it is to be omitted. */
    <T> T piece(T whole, T substitute) {
        return omitted.get(pieces++) ? substitute : whole;
    }

    int pieces() {
        return pieces;
    }
}
