package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.cli.generator.Plan.Exposure;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A valid module, made from a seed, whose every call ends and does the same on every engine. It is written straight in
 * the binary format, and shares nothing with the optimiser but the opcode table.
 *
 * <p>The statements, expressions and exports are numbered pieces. Leaving some out changes nothing else, so a module
 * that shows a fault can be made small.
 */
public final class RandomModule {
    private static final byte[] PREAMBLE = {0, 'a', 's', 'm', 1, 0, 0, 0};
    private static final int FUEL = 12;
    private static final int MOST_PAGES = 3;
    private static final int FUNCTION = 0;
    private static final int TABLE = 1;
    private static final int MEMORY = 2;
    private static final int GLOBAL = 3;
    private static final int HAS_MAXIMUM = 1;
    private static final int IS_WIDE = 4;

    private final Plan plan;
    private final Dice dice;
    private final Map<SectionId, List<Snippet>> sections = new HashMap<>();
    private final Map<Integer, Snippet> signatures = new TreeMap<>();
    private final Map<Integer, Snippet> bodies = new TreeMap<>();
    private final List<String> importedState = new ArrayList<>();
    private final byte[] bytes;

    public RandomModule(long seed, BitSet omitted) {
        plan = new Plan(seed, omitted);
        dice = plan.dice;
        for (Plan.Function function : plan.functions.subList(0, Plan.HOST_FUNCTIONS.size())) {
            addImport(Plan.HOST_FUNCTIONS.get(function.index), FUNCTION, code(plan.typeIndex(function.type)));
        }
        declareState();
        defineFunctions();
        defineEntries();
        bytes = assemble().toArray();
    }

    public byte[] bytes() {
        return bytes;
    }

    public int pieces() {
        return plan.pieces();
    }

    private List<Snippet> section(SectionId id) {
        return sections.computeIfAbsent(id, _ -> new ArrayList<>());
    }

    private void addImport(String name, int kind, Snippet type) {
        section(SectionId.IMPORT).add(code("host", name, kind, type));
    }

    private void addExport(String name, int kind, int index) {
        section(SectionId.EXPORT).addAll(plan.piece(List.of(code(name, kind, index)), List.of()));
    }

    private void declare(
            SectionId id, String name, int kind, int index, Exposure exposure, Snippet type, Snippet initial) {
        if (exposure == Exposure.IMPORTED) {
            addImport(name + index, kind, type);
            importedState.add(name + index);
            return;
        }
        section(id).add(code(type, initial));
        if (exposure == Exposure.EXPORTED) {
            addExport(name + index, kind, index);
        }
    }

    private void declareState() {
        for (Plan.Table table : plan.tables) {
            Snippet type = code(signed(HeapType.FUNCTION), HAS_MAXIMUM, Plan.TABLE_SIZE, 2 * Plan.TABLE_SIZE);
            declare(SectionId.TABLE, "table", TABLE, table.index(), table.exposure(), type, NOTHING);
        }
        for (Plan.Memory memory : plan.memories) {
            Snippet type = code(HAS_MAXIMUM | (memory.addressType() == I64 ? IS_WIDE : 0), 1, MOST_PAGES);
            declare(SectionId.MEMORY, "memory", MEMORY, memory.index(), memory.exposure(), type, NOTHING);
        }
        for (Plan.Global global : plan.globals) {
            Snippet type = code(global.type(), global.isMutable() ? 1 : 0);
            declare(
                    SectionId.GLOBAL,
                    "global",
                    GLOBAL,
                    global.index(),
                    global.exposure(),
                    type,
                    code(global.initial(), END));
        }
        section(SectionId.GLOBAL).add(code(I32, 1, i32(FUEL), END));
        section(SectionId.GLOBAL).add(code(I32, 1, i32(Plan.BUSY_BYTES), END));
        if (plan.has(Ingredient.CARRIED)) {
            section(SectionId.TAG).add(code(0, plan.typeIndex(plan.functions.get(Plan.RAISE).type)));
        }
    }

    /** Twins, which have the same habits, are made from the same seed and may call the same functions. */
    private void defineFunctions() {
        int horizon = 0;
        for (int rank = Plan.HOST_FUNCTIONS.size(); rank < plan.functions.size(); rank++) {
            Plan.Function function = plan.functions.get(rank);
            boolean isTwin = function.habits == plan.functions.get(rank - 1).habits;
            horizon = isTwin ? horizon : rank;
            Scope scope = new Scope(plan, function, plan.functions.subList(0, horizon));
            boolean exactly = !isTwin || dice.oneIn(4);
            define(function, dice.replay(function.habits, exactly, new FunctionGenerator(plan, scope)::body));
        }
    }

    private void define(Plan.Function function, Snippet body) {
        signatures.put(function.index, code(plan.typeIndex(function.type)));
        bodies.put(function.index, body);
    }

    /** Every function is reached from an export. The host calls {@code reset} before each of the others. */
    private void defineEntries() {
        for (Plan.Function function : plan.defined()) {
            if (dice.oneIn(function.isCalled ? 6 : 3) && hostCanCall(function.type)) {
                addExport("f" + function.index, FUNCTION, function.index);
            } else if (!function.isCalled || dice.oneIn(4)) {
                int[] parameters = {I32, I32, plan.integerType()};
                addExport(
                        "call" + function.index, FUNCTION, entry(parameters, maker -> maker.caller(List.of(function))));
            }
        }
        Snippet reset =
                code(0, i32(FUEL), GLOBAL_SET, plan.fuel, i32(Plan.BUSY_BYTES), GLOBAL_SET, plan.stackPointer, END);
        section(SectionId.EXPORT).add(code("reset", FUNCTION, entry(new int[0], _ -> reset.sized())));
        if (dice.oneIn(8)) {
            int start = entry(new int[0], maker -> maker.caller(List.of(dice.pick(plan.defined()))));
            section(SectionId.START).add(code(start));
        }
    }

    private static boolean hostCanCall(FunctionType type) {
        return IntStream.concat(Arrays.stream(type.parameters()), Arrays.stream(type.results()))
                .noneMatch(each -> each == V128);
    }

    private int entry(int[] parameters, Function<FunctionGenerator, Snippet> body) {
        int index = Plan.HOST_FUNCTIONS.size() + bodies.size();
        Plan.Function function = new Plan.Function(index, new FunctionType(parameters, new int[0]), -1);
        define(function, body.apply(new FunctionGenerator(plan, new Scope(plan, function, plan.functions))));
        return index;
    }

    private Snippet assemble() {
        Segments segments = new Segments(plan);
        section(SectionId.ELEMENT).addAll(segments.elements());
        section(SectionId.DATA).addAll(segments.data());
        section(SectionId.DATA_COUNT).add(code(Plan.SEGMENTS));
        section(SectionId.FUNCTION).addAll(signatures.values());
        section(SectionId.CODE).addAll(bodies.values());
        for (FunctionType type : plan.types) {
            section(SectionId.TYPE).add(code(0x60, types(type.parameters()), types(type.results())));
        }
        List<Snippet> parts = new ArrayList<>();
        for (SectionId id : SectionId.values()) {
            List<Snippet> items = section(id);
            if (!items.isEmpty()) {
                boolean isSingle = id == SectionId.START || id == SectionId.DATA_COUNT;
                parts.add(code(id.code(), (isSingle ? code(items) : vector(items)).sized()));
            }
        }
        // The host learns from this what to supply, since the optimiser may drop an import but keeps the section.
        byte[] names = String.join(" ", importedState).getBytes(StandardCharsets.UTF_8);
        return code(
                PREAMBLE, parts, SectionId.CUSTOM.code(), code("host", names).sized());
    }

    private static Snippet types(int[] types) {
        return vector(Arrays.stream(types).boxed().toList());
    }
}
