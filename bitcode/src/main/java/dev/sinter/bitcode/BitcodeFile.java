package dev.sinter.bitcode;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Settings;
import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Location;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.read.LlvmReader;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.bitcode.translate.DataTranslator;
import dev.sinter.bitcode.translate.FunctionTranslator;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file of LLVM bitcode, as a linker sees it. Its symbols are known at once; a function or variable is read and
 * translated only when it is asked for, which several threads may do at the same time.
 */
public final class BitcodeFile {
    /** A function, given by its symbol, to call at start-up. Lower priorities run first. */
    public record Constructor(long priority, int symbol) {}

    private static final int MAGIC = 0x4243_c0de;
    private static final int WRAPPER_MAGIC = 0xdec0_170b;

    /** Padding takes room in the output, so alignment is limited to 16 MiB, as in object files. */
    private static final int MAX_ALIGNMENT = 24;

    private static final int MAX_ALIAS_CHAIN = 100;

    /** A variable of any size takes a few bytes to declare, and a link holds all its bytes, even zeros. */
    private static final long MAX_DATA_BYTES = 1 << 30;

    private final Source source;
    private final LlvmModule module;
    private final Target target;
    private final List<BitcodeSymbol> symbols = new ArrayList<>();
    private final List<Constructor> constructors = new ArrayList<>();
    private final Map<String, Slice> customSections;

    private BitcodeFile(Source source) {
        this.source = source;
        this.module = LlvmReader.read(source);
        this.target = new Target(module.pointer(), Features.of(module));
        limitData();
        List<StartUp.Entry> entries = StartUp.prepare(module);
        this.customSections = CustomSections.of(module, target);
        listSymbols();
        for (StartUp.Entry entry : entries) {
            constructors.add(new Constructor(entry.priority(), entry.function().symbol));
        }
    }

    /** Whether a file that starts with these four bytes, the first highest, is bitcode. */
    public static boolean hasMagic(int magic) {
        return magic == MAGIC || magic == WRAPPER_MAGIC;
    }

    public static BitcodeFile read(Source source) {
        try {
            return new BitcodeFile(source);
        } catch (Refusal refusal) {
            throw refusal.in(source, "", 0);
        }
    }

    public boolean is64() {
        return target.is64();
    }

    public Set<String> features() {
        return target.features();
    }

    /** Whether the file says that it carries debug information. */
    public boolean hasDebugInformation() {
        return !module.metadata("llvm.dbg.cu").isEmpty();
    }

    public List<BitcodeSymbol> symbols() {
        return symbols;
    }

    public List<Constructor> constructors() {
        return constructors;
    }

    public Map<String, Slice> customSections() {
        return customSections;
    }

    /**
     * The code or data of a symbol that is defined and is its own owner.
     *
     * @param display gives the name that messages have for a symbol
     * @param sources takes the places of a function's instructions; null if those are not wanted
     */
    public Translation translate(
            int symbol, UnaryOperator<String> display, Settings settings, @Nullable SourceTable sources) {
        Global global = symbols.get(symbol).global;
        Target actual = target.with(settings);
        try {
            return global.isFunction()
                    ? FunctionTranslator.translate(global, actual, sources)
                    : DataTranslator.translate(global, actual);
        } catch (Refusal refusal) {
            throw refusal.in(
                    source,
                    (global.isFunction() ? "in function " : "in variable ") + display.apply(global.name) + ": ",
                    global.offset);
        }
    }

    private void limitData() {
        long total = 0;
        for (Global global : module.globals()) {
            total += global.kind == Global.Kind.VARIABLE && global.isDefined() ? global.content.size() : 0;
            if (total > MAX_DATA_BYTES) {
                throw Refusal.unsupported(
                        "more than 1 GiB of variables in one file, as there is with " + global.name + ",",
                        "allocate the large ones as the program runs");
            }
        }
    }

    private void listSymbols() {
        List<Global> named = new ArrayList<>();
        for (Global global : module.globals()) {
            if (!global.isReserved()
                    && !StartUp.isList(global)
                    && !CustomSections.isSection(global)
                    && isRepresentable(global)) {
                global.symbol = named.size();
                named.add(global);
            }
        }
        Set<Value> kept = new HashSet<>(module.list("llvm.used"));
        for (Global global : named) {
            BitcodeSymbol symbol = new BitcodeSymbol(global, placeOf(global), kept.contains(global), target);
            if (global.kind == Global.Kind.VARIABLE && symbol.alignment() > MAX_ALIGNMENT) {
                throw Refusal.unsupported(
                        "the alignment of " + global.name + ", which is above 2^" + MAX_ALIGNMENT + " bytes,",
                        "lower it");
            }
            symbols.add(symbol);
        }
    }

    /** A declaration whose signature WebAssembly cannot have is refused only if something refers to it. */
    private boolean isRepresentable(Global global) {
        try {
            if (global.isFunction()) {
                target.signature(global.content);
            }
            return true;
        } catch (Refusal refusal) {
            if (global.isDefined()) {
                throw refusal.in(source, "in function " + global.name + ": ", global.offset);
            }
            global.objection = refusal;
            return false;
        }
    }

    private static Location placeOf(Global global) {
        Location place = Location.of(global);
        for (int step = 0;
                step < MAX_ALIAS_CHAIN && place.base() != null && place.base().kind == Global.Kind.ALIAS;
                step++) {
            place = Location.of(requireNonNull(place.base().initialiser)).plus(place.offset());
        }
        Global owner = place.base();
        boolean isSound = owner != null
                && owner.kind != Global.Kind.ALIAS
                && place.origin() == null
                && owner.symbol != Global.NO_SYMBOL
                && owner.isDefined() == global.isDefined()
                && owner.isFunction() == global.isFunction()
                && place.offset() >= 0
                && place.offset() <= owner.content.size();
        if (!isSound) {
            throw Refusal.unsupported("the alias " + global.name + ", which names no definition of its own kind,");
        }
        return place;
    }
}
