package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A valid module or object file, made from a seed, whose every call ends and does the same on every engine. It is written
 * straight in the binary format, and shares nothing with the optimiser but the tables of opcodes and relocations.
 *
 * <p>The statements, expressions and exports are numbered pieces. Leaving some out changes nothing else, so a module
 * that shows a fault can be made small.
 */
public abstract sealed class RandomModule permits WholeModule, ObjectModule {
    static final int FUNCTION = 0;
    static final int TABLE = 1;
    static final int MEMORY = 2;
    static final int GLOBAL = 3;
    static final int TAG = 4;

    private static final byte[] PREAMBLE = {0, 'a', 's', 'm', 1, 0, 0, 0};
    private static final int FUEL = 12;

    /** The binary, and how many pieces there are to leave out. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Result(byte[] bytes, int pieces) {}

    final Plan plan;
    final Dice dice;
    private final Map<SectionId, List<Snippet>> sections = new EnumMap<>(SectionId.class);
    private final Map<Integer, Snippet> signatures = new TreeMap<>();
    private final Map<Integer, Snippet> bodies = new TreeMap<>();

    RandomModule(Plan plan) {
        this.plan = plan;
        this.dice = plan.dice;
    }

    public static Result finished(long seed, BitSet omitted) {
        RandomModule module = new WholeModule(new Plan(seed, omitted, Plan.Kind.MODULE));
        return module.make();
    }

    /** A finished module that can be compiled to native code, and that often needs more registers than there are. */
    public static Result forNativeCode(long seed, BitSet omitted) {
        RandomModule module = new WholeModule(new Plan(seed, omitted, Plan.Kind.NATIVE));
        return module.make();
    }

    public static Result object(long seed, BitSet omitted) {
        RandomModule module = new ObjectModule(new Plan(seed, omitted, Plan.Kind.OBJECT));
        return module.make();
    }

    /** Declares the memories, tables and globals, of which the fuel comes next. */
    abstract void declareState();

    /** What undoes the work of a call that a trap cut short. */
    abstract Snippet recovery();

    /** Adds the segments, and any further functions. */
    abstract void complete();

    /** @param payloads those of the other sections, in order */
    abstract Snippet customSections(Map<SectionId, Snippet> payloads);

    abstract void exportFunction(String name, int index);

    private Result make() {
        for (Plan.Function function : plan.functions.subList(0, plan.hostFunctions.size())) {
            addImport("host", plan.hostFunctions.get(function.index), FUNCTION, code(plan.typeIndex(function.type)));
        }
        declareState();
        plan.tags.forEach(this::declare);
        section(SectionId.GLOBAL).add(code(I32, 1, i32(FUEL), END));
        defineFunctions();
        defineEntries();
        complete();
        return new Result(assemble().toArray(), plan.pieces());
    }

    private void declare(Plan.Tag tag) {
        Snippet type = code(0, plan.typeIndex(new FunctionType(tag.payload(), new int[0])));
        if (tag.exposure() == Plan.Exposure.IMPORTED) {
            addImport("host", tag.name(), TAG, type);
        } else {
            section(SectionId.TAG).add(type);
        }
    }

    final List<Snippet> section(SectionId id) {
        return sections.computeIfAbsent(id, _ -> new ArrayList<>());
    }

    final void addImport(String module, String name, int kind, Snippet type) {
        section(SectionId.IMPORT).add(code(module, name, kind, type));
    }

    final int functionCount() {
        return plan.hostFunctions.size() + bodies.size();
    }

    /** Twins, which have the same habits, are made from the same seed and may call the same functions. */
    private void defineFunctions() {
        int horizon = 0;
        for (int rank = plan.hostFunctions.size(); rank < plan.functions.size(); rank++) {
            Plan.Function function = plan.functions.get(rank);
            boolean isTwin = function.habits == plan.functions.get(rank - 1).habits;
            horizon = isTwin ? horizon : rank;
            Scope scope = new Scope(plan, function, plan.functions.subList(0, horizon));
            boolean exactly = !isTwin || dice.oneIn(4);
            define(function, dice.replay(function.habits, exactly, () -> new FunctionGenerator(plan, scope).body()));
        }
    }

    private void define(Plan.Function function, Snippet body) {
        signatures.put(function.index, code(plan.typeIndex(function)));
        bodies.put(function.index, body);
    }

    /** Every function is reached from an export. The host calls {@code reset} before each of the others. */
    private void defineEntries() {
        for (Plan.Function function : plan.defined()) {
            if (dice.oneIn(function.isCalled ? 6 : 3) && hostCanCall(function.type)) {
                offer("f" + function.index, function.index);
            } else if (!function.isCalled || dice.oneIn(4)) {
                int[] parameters = {I32, I32, plan.integerType()};
                offer("call" + function.index, entry(parameters, maker -> maker.caller(function)));
            }
        }
        exportFunction("reset", plainEntry(code(i32(FUEL), GLOBAL_SET, plan.global(plan.fuel), recovery())));
    }

    /** An export that the module can do without. */
    final void offer(String name, int function) {
        if (plan.piece(true, false)) {
            exportFunction(name, function);
        }
    }

    private boolean hostCanCall(FunctionType type) {
        return !plan.isPointer(type, type.parameters().length - 1)
                && Arrays.stream(type.parameters()).allMatch(RandomModule::hostCanMake)
                && Arrays.stream(type.results()).allMatch(Plan::hostCanSee);
    }

    private static boolean hostCanMake(int type) {
        return isReference(type) ? heapType(type) == HeapType.EXTERN || heapType(type) == HeapType.ANY : type != V128;
    }

    final int plainEntry(Snippet code) {
        return entry(new int[0], _ -> code(0, code, END).sized());
    }

    final int entry(int[] parameters, Function<FunctionGenerator, Snippet> body) {
        Plan.Function function = new Plan.Function(functionCount(), new FunctionType(parameters, new int[0]), -1);
        define(function, body.apply(new FunctionGenerator(plan, new Scope(plan, function, plan.functions))));
        return function.index;
    }

    private Snippet assemble() {
        section(SectionId.FUNCTION).addAll(signatures.values());
        section(SectionId.CODE).addAll(bodies.values());
        section(SectionId.TYPE).addAll(plan.hierarchy.groups());
        for (FunctionType type : plan.types) {
            section(SectionId.TYPE).add(plan.hierarchy.function(type));
        }
        Map<SectionId, Snippet> payloads = new EnumMap<>(SectionId.class);
        List<Snippet> parts = new ArrayList<>();
        sections.forEach((id, items) -> {
            Snippet payload = id == SectionId.START || id == SectionId.DATA_COUNT ? code(items) : vector(items);
            payloads.put(id, payload);
            parts.add(code(id.code(), payload.sized()));
        });
        return code(PREAMBLE, parts, customSections(payloads));
    }

    static Snippet customSection(String name, Object content) {
        return code(SectionId.CUSTOM.code(), code(name, content).sized());
    }
}
