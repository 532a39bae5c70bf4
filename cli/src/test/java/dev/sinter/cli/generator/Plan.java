package dev.sinter.cli.generator;

import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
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

    /** The size of the private table that a module with typed references keeps some in. */
    static final int SHELF_SIZE = 4;

    /** The host's functions that only some modules import. */
    static final String THROW_TAGGED = "throwTagged";

    static final String EXCHANGE = "exchange";

    static final int LOG_32 = 0;
    static final int LOG_64 = 1;
    static final int MEDDLE = 2;
    static final int RAISE = 3;

    /** The bits of a function's habits that, when set, leave it with none. */
    private static final long NO_HABITS = (1L << 40) - 1;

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

        /** Its type in the hierarchy, if it has one there. */
        final int method;

        /** Whether it is one of the small functions that are there to throw. */
        final boolean isThrower;

        Function(int index, FunctionType type, long habits) {
            this(index, type, habits, Hierarchy.NO_TYPE, false);
        }

        Function(int index, FunctionType type, long habits, int method, boolean isThrower) {
            this.method = method;
            this.isThrower = isThrower;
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
                    Snippet.valueType(type),
                    isMutable ? 1 : 0,
                    exposure == Exposure.IMPORTED ? Snippet.NOTHING : Snippet.code(initial, Opcode.END));
        }
    }

    /** A tag. The name of an imported one is the host's. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Tag(int index, int[] payload, Exposure exposure, String name) {}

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
    final Hierarchy hierarchy;
    final Specimens specimens;
    /** The types that follow those of the hierarchy. */
    final List<FunctionType> types = new ArrayList<>();
    /** The names of the first functions. */
    final List<String> hostFunctions = new ArrayList<>();
    /** By rank, the host's first. */
    final List<Function> functions = new ArrayList<>();
    /** The functions that may get into a table: those of the lowest ranks. */
    final List<Function> tabled;

    final List<Global> globals = new ArrayList<>();
    final List<Memory> memories = new ArrayList<>();
    final List<Table> tables = new ArrayList<>();
    final List<Data> data = new ArrayList<>();
    final List<Tag> tags = new ArrayList<>();
    /** Globals that only the code made for them writes. */
    final int fuel;

    final int stackPointer;

    /** The type of the table that follows the tables of functions, if there are typed references. */
    final int shelfType;

    private final Map<Ingredient, Integer> weights = new EnumMap<>(Ingredient.class);
    private final Menu<Integer> numberTypes;
    private final Menu<Integer> valueTypes;
    /** Few, so that references meet each other. */
    private final List<Integer> referenceTypes = new ArrayList<>();

    private final BitSet omitted;
    private int pieces;

    Plan(long seed, BitSet omitted, Kind kind) {
        this.isObject = kind == Kind.OBJECT;
        this.omitted = omitted;
        dice = new Dice(seed);
        constants = new Constants(dice);
        chooseIngredients(kind);
        isCrowded = kind == Kind.NATIVE && dice.oneIn(3);
        numberTypes = new Menu<>(this);
        valueTypes = new Menu<>(this);
        for (int type : new int[] {I32, I32, I32, I32, I64, I64, F32, F64, V128, V128}) {
            numberTypes.add(Operators.ingredientOf(type), 1, type);
            valueTypes.add(Operators.ingredientOf(type), 1, type);
        }
        hierarchy = new Hierarchy(this);
        specimens = new Specimens(this);
        chooseReferenceTypes();
        shelfType = has(Ingredient.REFERENCES) ? reference(heapType(referenceType()), true) : VOID;
        planHostFunctions();
        int leading = planFunctions();
        tabled = List.copyOf(
                functions.subList(0, dice.between(hostFunctions.size() + Math.max(leading, 1), functions.size())));
        if (has(Ingredient.EXCEPTIONS)) {
            planTags();
        }
        planGlobals();
        fuel = globals.size();
        stackPointer = fuel + 1;
        planMemoriesAndTables();
        if (isObject) {
            planData();
        }
    }

    private void chooseIngredients(Kind kind) {
        for (Ingredient ingredient : Ingredient.values()) {
            weights.put(ingredient, ingredient.chooseWeight(dice));
        }
        if (isObject) {
            weights.remove(Ingredient.ATOMICS);
            weights.remove(Ingredient.REFERENCES);
            weights.merge(Ingredient.LOADS, 1, Integer::sum);
            weights.merge(Ingredient.STORES, dice.below(2), Integer::sum);
        }
        if (kind == Kind.NATIVE) {
            weights.keySet().removeAll(Ingredient.NOT_NATIVE);
        }
        weights.merge(Ingredient.VECTORS, weight(Ingredient.RELAXED_VECTORS), Math::max);
    }

    private void chooseReferenceTypes() {
        for (int i = has(Ingredient.REFERENCES) ? dice.between(1, 2) : 0; i > 0; i--) {
            int type = hierarchy.someReference();
            referenceTypes.add(type);
            referenceTypes.add(dice.oneIn(2) ? hierarchy.wider(type) : hierarchy.narrower(type));
        }
        referenceTypes.forEach(type -> valueTypes.add(Ingredient.BASICS, 1, type));
        if (dice.oneIn(2) && has(Ingredient.EXCEPTIONS) && !has(Ingredient.LEGACY_EXCEPTIONS)) {
            valueTypes.add(Ingredient.BASICS, 1, Exceptions.EXNREF);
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

    private void planHostFunctions() {
        int[] one = {I32};
        int[] none = {};
        addHostFunction("log32", one, none);
        addHostFunction("log64", new int[] {I64}, none);
        addHostFunction("meddle", one, one);
        addHostFunction("raise", one, none);
        if (has(Ingredient.EXCEPTIONS)) {
            addHostFunction(THROW_TAGGED, one, none);
        }
        if (has(Ingredient.REFERENCES)) {
            addHostFunction(EXCHANGE, new int[] {EXTERNREF}, new int[] {EXTERNREF});
        }
    }

    private void addHostFunction(String name, int[] parameters, int[] results) {
        functions.add(new Function(hostFunctions.size(), new FunctionType(parameters, results), -1));
        hostFunctions.add(name);
    }

    /** @return how many throwers and methods have the lowest ranks */
    private int planFunctions() {
        List<FunctionType> signatures = new ArrayList<>();
        for (int i = dice.between(1, 5); i > 0; i--) {
            int[] parameters = valueTypes(dice.below(isCrowded ? 24 : 5));
            int results = isCrowded && dice.oneIn(4) ? dice.below(12) : dice.among(0, 1, 1, 1, 1, 2, 3);
            signatures.add(new FunctionType(parameters, valueTypes(results)));
        }
        List<IntFunction<Function>> leaders = leaders();
        List<Integer> indices = new ArrayList<>();
        for (int i = Math.max(leaders.size() + 1, dice.between(1, dice.among(3, 8, 14))); i > 0; i--) {
            indices.add(dice.below(indices.size() + 1), hostFunctions.size() + indices.size());
        }
        for (int index : indices) {
            Function last = functions.getLast();
            int rank = defined().size();
            if (rank < leaders.size()) {
                functions.add(leaders.get(rank).apply(index));
            } else if (rank > leaders.size() && dice.below(8) < weight(Ingredient.REPEATS)) {
                functions.add(new Function(index, last.type, last.habits));
            } else {
                functions.add(new Function(index, dice.pick(signatures), dice.bits()));
            }
        }
        return leaders.size();
    }

    /** The throwers, and at least one function for each type of method, each still without its index. */
    private List<IntFunction<Function>> leaders() {
        List<IntFunction<Function>> leaders = new ArrayList<>();
        FunctionType thrower = new FunctionType(new int[] {I32, I32}, new int[] {I32});
        for (int i = has(Ingredient.EXCEPTIONS) ? dice.between(1, 2) : 0; i > 0; i--) {
            leaders.add(index -> new Function(index, thrower, dice.bits() | NO_HABITS, Hierarchy.NO_TYPE, true));
        }
        for (Hierarchy.Defined method : hierarchy.ofKind(HeapType.FUNCTION)) {
            for (int i = method.parent == Hierarchy.NO_TYPE ? dice.between(1, 2) : 1; i > 0; i--) {
                leaders.add(index -> new Function(index, method.signature, dice.bits(), method.index, false));
            }
        }
        return leaders;
    }

    /** Two of the host's names stand for one tag. A payload may be some function's results, for a catch that returns. */
    private void planTags() {
        for (int i = dice.among(0, 1, 2, 2); i > 0; i--) {
            String name = dice.pick(List.of("tag", "tag", "sameTag", "otherTag"));
            tags.add(new Tag(tags.size(), new int[] {I32}, Exposure.IMPORTED, name));
        }
        for (int i = dice.between(1, 3 - tags.size() / 2); i > 0; i--) {
            int[] wanted = dice.oneIn(3) ? dice.pick(defined()).type.results() : valueTypes(dice.below(4));
            int[] payload = IntStream.of(wanted)
                    .filter(type -> type != Exceptions.EXNREF)
                    .toArray();
            boolean isExported = dice.oneIn(2) && IntStream.of(payload).allMatch(Plan::hostCanSee);
            tags.add(new Tag(
                    tags.size(), payload, isExported ? Exposure.EXPORTED : Exposure.PRIVATE, "tag" + tags.size()));
        }
    }

    private void planGlobals() {
        if (dice.oneIn(4) && !isObject) {
            globals.add(new Global(0, I32, false, false, Exposure.IMPORTED, Snippet.NOTHING));
            globals.add(new Global(1, I32, true, true, Exposure.IMPORTED, Snippet.NOTHING));
        }
        for (Hierarchy.Defined type : hierarchy.aggregates()) {
            // Objects that never change hands, as virtual tables and singletons are.
            boolean isTable = hierarchy.hasClasses && hierarchy.isBelow(type.index, Hierarchy.VIRTUAL_TABLE);
            for (int i = isTable ? dice.between(1, 2) : dice.among(0, 0, 1); i > 0; i--) {
                Snippet initial = specimens.fresh(type.index, 1);
                globals.add(new Global(
                        globals.size(), reference(type.index, false), false, false, Exposure.PRIVATE, initial));
            }
        }
        for (int i = dice.between(1, 5); i > 0; i--) {
            int wanted = valueType();
            // wasm-ld cannot read the initial value of a vector or an exception.
            int type = isObject && !hostCanSee(wanted) ? I32 : wanted;
            boolean isMutable = !dice.oneIn(6);
            Exposure exposure = hostCanSee(type) && dice.oneIn(3) ? Exposure.EXPORTED : Exposure.PRIVATE;
            globals.add(new Global(
                    globals.size(), type, isMutable, isMutable && !dice.oneIn(4), exposure, specimens.of(type)));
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
        return functions.subList(hostFunctions.size(), functions.size());
    }

    Function tabledFunction() {
        return tabled.get(dice.between(dice.oneIn(8) && !isObject ? 0 : hostFunctions.size(), tabled.size() - 1));
    }

    int weight(Ingredient ingredient) {
        return weights.getOrDefault(ingredient, 0);
    }

    boolean has(Ingredient ingredient) {
        return weight(ingredient) > 0;
    }

    /** The functions that a reference of this heap type may name. */
    List<Function> implementations(int heap) {
        return tabled.stream()
                .filter(function -> heap == HeapType.FUNCTION
                        || (function.method != Hierarchy.NO_TYPE && hierarchy.isBelow(function.method, heap)))
                .toList();
    }

    /** Whether an indirect call that is meant for one function can call the other. */
    boolean canStandFor(Function other, Function meant) {
        return (other.method == Hierarchy.NO_TYPE || meant.method == Hierarchy.NO_TYPE)
                ? other.method == meant.method && other.type.equals(meant.type)
                : hierarchy.isBelow(other.method, meant.method);
    }

    /** The globals that may be read as this type. */
    List<Global> globalsOf(int type) {
        return globals.stream()
                .filter(global -> hierarchy.isSubtype(global.type(), type))
                .toList();
    }

    static boolean hostCanSee(int type) {
        return type != V128 && type != Exceptions.EXNREF;
    }

    /** Whether to write something that may well trap. */
    boolean takesRisk() {
        return dice.oneIn(8) && has(Ingredient.TRAPS);
    }

    int valueType() {
        return valueTypes.choose();
    }

    int numberType() {
        return numberTypes.choose();
    }

    int referenceType() {
        return dice.pick(referenceTypes);
    }

    static int[] followedBy(int[] types, int last) {
        return IntStream.concat(IntStream.of(types), IntStream.of(last)).toArray();
    }

    int integerType() {
        return numberType() == I64 ? I64 : I32;
    }

    int[] valueTypes(int count) {
        return IntStream.range(0, count).map(_ -> valueType()).toArray();
    }

    /** Now and then a type is declared again, since equal types must match whatever their indices. */
    int typeIndex(FunctionType type) {
        if (dice.oneIn(16) || !types.contains(type)) {
            types.add(type);
        }
        return hierarchy.size() + types.lastIndexOf(type);
    }

    int typeIndex(Function function) {
        return function.method == Hierarchy.NO_TYPE ? typeIndex(function.type) : function.method;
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
        return Snippet.relocated(type, firstTagSymbol() + tags.size() + index, 0);
    }

    Snippet hostFunction(String name) {
        return function(hostFunctions.indexOf(name));
    }

    Snippet tag(Tag tag) {
        return isObject
                ? Snippet.relocated(RelocationType.TAG_INDEX_LEB, firstTagSymbol() + tag.index(), 0)
                : Snippet.code(tag.index());
    }

    private int firstTagSymbol() {
        return stackPointer + 1 + cell() + 1 + tables.size();
    }

    /** The type that an indirect call of the function names. */
    Snippet type(Function function) {
        return function.method == Hierarchy.NO_TYPE ? type(function.type) : hierarchy.heap(function.method);
    }

    /** Signed, as a block needs it; a call reads the same number from those bytes. */
    Snippet type(FunctionType type) {
        return isObject
                ? Snippet.relocated(RelocationType.TYPE_INDEX_LEB, typeIndex(type), 0)
                : Snippet.signed(typeIndex(type));
    }

    Snippet blockType(int[] parameters, int... results) {
        if (parameters.length == 0 && results.length < 2) {
            return hierarchy.value(results.length == 0 ? VOID : results[0]);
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
