package dev.sinter.x64.expand;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.abi.EventImport;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.image.CatalogueRow;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is decided for a whole module: its symbols, the layout of its instances, and its data. */
public final class ModulePlan {
    private static final Helper[] HELPERS = Helper.values();

    private final Program program;
    private final Settings settings;
    private final Usage usage;
    private final Layout layout;
    private final Segments segments;
    private final int importCount;
    private final Passing[] passings;
    private final long[] typeIds;
    private final ConstantExpression.@Nullable Step[] constantGlobals;

    /** The signature of each entry adaptor. */
    private final List<Passing> entries = new ArrayList<>();

    private final List<CatalogueRow> catalogue = new ArrayList<>();
    private final int firstHelper;
    private final int firstEntry;

    /** @throws InputException if the module declares what native code has no form for */
    public ModulePlan(Program program, Settings settings) {
        this.program = program;
        this.settings = settings;
        Restrictions restrictions = new Restrictions(program);
        restrictions.check();
        usage = new Usage(program);
        layout = new Layout(program, settings, usage, restrictions);
        segments = new Segments(program, layout);
        importCount = program.importedFunctionCount();
        passings = new Passing[program.types().size()];
        typeIds = new long[passings.length];
        constantGlobals = new ConstantExpression.Step[program.globals().size()];
        firstHelper = program.functions().size();
        firstEntry = firstHelper + (program.tables().isEmpty() ? 0 : HELPERS.length);
        planTypes(restrictions);
        findConstantGlobals();
        fillCatalogue();
    }

    private void planTypes(Restrictions restrictions) {
        Map<Long, FunctionType> known = new HashMap<>();
        for (int type = 0; type < passings.length; type++) {
            FunctionType signature = program.signature(type);
            typeIds[type] = Descriptor.typeOf(signature);
            passings[type] = new Passing(signature);
            FunctionType earlier = known.put(typeIds[type], signature);
            if (earlier != null && !earlier.equals(signature)) {
                throw restrictions.tooLarge("type " + type + " is so long that its hash equals another's");
            }
        }
    }

    private void findConstantGlobals() {
        for (int index = 0; index < constantGlobals.length; index++) {
            Entity<GlobalType> global = program.globals().get(index);
            if (global.initializer() != null && !global.type().mutable()) {
                List<ConstantExpression.Step> steps = ConstantExpression.decode(global.initializer());
                boolean isNumber =
                        steps.size() == 1 && steps.getFirst().opcode().signature() != null;
                constantGlobals[index] = isNumber ? steps.getFirst() : null;
            }
        }
    }

    /** A function that needs no entry has its own code in that place, which the initialiser turns into 0. */
    private void fillCatalogue() {
        Map<Long, Integer> entrySymbols = new HashMap<>();
        for (int function = 0; function < firstHelper; function++) {
            int type = program.functionTypeIndex(function);
            long id = typeIds[type];
            if (usage.needsEntry(function) && !entrySymbols.containsKey(id)) {
                entrySymbols.put(id, firstEntry + entries.size());
                entries.add(passings[type]);
            }
            if (usage.needsDescriptor(function)) {
                int entry = usage.needsEntry(function) ? Objects.requireNonNull(entrySymbols.get(id)) : function;
                catalogue.add(new CatalogueRow(function, entry, id));
            }
        }
    }

    /**
     * Symbols are the program's functions, then helpers, entry adaptors and the initialiser. An import's is its way to
     * the host.
     */
    public int symbolCount() {
        return initialiser() + 1;
    }

    /** Whether the symbol's body comes from {@link Expander#synthesise}. */
    public boolean isSynthetic(int symbol) {
        return symbol < importCount || symbol >= firstHelper;
    }

    /** Routines have names too. */
    public String name(int symbol) {
        if (symbol < 0) {
            return Routine.values()[-1 - symbol].name().toLowerCase(Locale.ROOT);
        }
        if (symbol < importCount) {
            ImportName name =
                    Objects.requireNonNull(program.functions().get(symbol).importName());
            return "import " + name.module() + "." + name.field();
        }
        if (symbol < firstHelper) {
            return Objects.requireNonNullElse(program.functions().get(symbol).name(), "func[" + symbol + "]");
        }
        if (symbol < firstEntry) {
            return HELPERS[symbol - firstHelper].text();
        }
        return symbol == initialiser()
                ? "initialiser"
                : "entry " + entries.get(symbol - firstEntry).signature();
    }

    Body synthesise(int symbol) {
        if (symbol < importCount) {
            Passing passing = passingOf(symbol);
            return EventImport.matches(program, symbol) ? Adaptors.idle(passing) : Adaptors.exit(passing, symbol);
        }
        if (symbol < firstEntry) {
            return HELPERS[symbol - firstHelper].synthesise();
        }
        return symbol == initialiser()
                ? Initialiser.synthesise(this)
                : Adaptors.entry(entries.get(symbol - firstEntry));
    }

    /** The initialiser's symbol. */
    public int initialiser() {
        return firstEntry + entries.size();
    }

    int symbol(Helper helper) {
        return firstHelper + helper.ordinal();
    }

    public List<CatalogueRow> catalogue() {
        return catalogue;
    }

    public byte[] data() {
        return segments.bytes();
    }

    public Linkage linkage() {
        return Linkages.describe(program, layout, settings);
    }

    Program program() {
        return program;
    }

    Settings settings() {
        return settings;
    }

    Usage usage() {
        return usage;
    }

    Layout layout() {
        return layout;
    }

    Segments segments() {
        return segments;
    }

    int importCount() {
        return importCount;
    }

    Passing passing(int type) {
        return passings[type];
    }

    Passing passingOf(int function) {
        return passings[program.functionTypeIndex(function)];
    }

    long typeId(int type) {
        return typeIds[type];
    }

    /** The constant that a global always holds, if that is a number or vector. */
    ConstantExpression.@Nullable Step constantOf(int global) {
        return constantGlobals[global];
    }
}
