package dev.sinter.link.input;

import static java.util.Objects.requireNonNullElse;

import dev.sinter.bitcode.BitcodeFile;
import dev.sinter.bitcode.BitcodeSymbol;
import dev.sinter.bitcode.abi.Reference;
import dev.sinter.bitcode.abi.Settings;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Promises;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Presents a bitcode file as an object file whose functions and data are still to come. Each is translated once it is
 * found to be live, and may then add symbols: library functions, the stack pointer, the function table, tags, and the
 * table of what it catches.
 */
public final class Bitcode {
    private final BitcodeFile bitcode;
    private final ObjectFile file;

    /** By piece, the symbol to translate for it, or -1 once there is nothing to do. */
    private final IntArrayList untranslated = new IntArrayList();

    /** The symbols that were added for references, and the indices of types. */
    private final Map<List<?>, Integer> added = new HashMap<>();

    private Bitcode(Source source) {
        bitcode = BitcodeFile.read(source);
        file = new ObjectFile(source.name());
    }

    static ObjectFile read(Source source) {
        Bitcode reader = new Bitcode(source);
        reader.describe();
        return reader.file;
    }

    public Set<String> features() {
        return bitcode.features();
    }

    private void describe() {
        file.bitcode = this;
        file.memory = new MemoryType(unsized());
        List<BitcodeSymbol> symbols = bitcode.symbols();
        @Nullable Piece[] pieces = new Piece[symbols.size()];
        Map<String, List<Piece>> comdats = new LinkedHashMap<>();
        for (int i = 0; i < pieces.length; i++) {
            BitcodeSymbol symbol = symbols.get(i);
            if (symbol.owner() == i && symbol.isDefined()) {
                Piece piece = definition(symbol);
                pieces[i] = piece;
                untranslated.set(piece.id(), i);
                if (symbol.comdat() != null) {
                    comdats.computeIfAbsent(symbol.comdat(), _ -> new ArrayList<>())
                            .add(piece);
                }
            }
        }
        for (BitcodeSymbol symbol : symbols) {
            Piece piece = pieces[symbol.owner()];
            file.symbols.add(
                    piece == null
                            ? declaration(symbol, symbol.signature())
                            : new ObjectSymbol(
                                    symbol.name(), piece.type(), flags(symbol), piece, symbol.offset(), symbol.size()));
        }
        comdats.forEach((name, members) -> file.comdats.add(new ObjectFile.Comdat(name, members)));
        for (BitcodeFile.Constructor constructor : bitcode.constructors()) {
            file.constructors.add(new ObjectFile.Constructor(constructor.priority(), constructor.symbol()));
        }
        bitcode.customSections().forEach((name, bytes) -> {
            file.sections.add(add(SymbolType.SECTION, bytes, null));
            file.sections.getLast().name = name;
        });
    }

    private Limits unsized() {
        return new Limits(0, OptionalLong.empty(), bitcode.is64(), false);
    }

    private Piece definition(BitcodeSymbol symbol) {
        FunctionType signature = symbol.signature();
        Piece piece = add(typeOf(signature), Slice.EMPTY, null);
        piece.name = signature != null ? symbol.name() : symbol.segment();
        piece.exportName = symbol.exportName();
        piece.promises = symbol.promises();
        if (signature == null) {
            piece.alignment = symbol.alignment();
            piece.segmentFlags = (symbol.isString() ? Piece.STRINGS : 0)
                    | (symbol.isThreadLocal() ? Piece.THREAD_LOCAL : 0)
                    | (symbol.isKept() ? Piece.RETAINED : 0);
        }
        return piece;
    }

    private ObjectSymbol declaration(BitcodeSymbol symbol, @Nullable FunctionType signature) {
        ImportName name = new ImportName(
                requireNonNullElse(symbol.importModule(), "env"),
                requireNonNullElse(symbol.importField(), symbol.name()));
        ObjectSymbol entry = undefined(symbol.name(), typeOf(signature), flags(symbol), name);
        if (entry.piece() != null) {
            entry.piece().promises = new Promises(symbol.promises().traits(), 0);
        }
        return entry;
    }

    private ObjectSymbol undefined(String name, SymbolType type, int flags, ImportName importName) {
        Piece piece = type.kind() == SymbolType.Kind.DATA ? null : add(type, Slice.EMPTY, importName);
        if (piece != null) {
            piece.name = name;
        }
        return new ObjectSymbol(name, type, flags | ObjectSymbol.UNDEFINED, piece, 0, 0);
    }

    private static SymbolType typeOf(@Nullable FunctionType signature) {
        return signature == null ? SymbolType.DATA : SymbolType.function(signature);
    }

    private static int flags(BitcodeSymbol symbol) {
        return (symbol.isWeak() ? ObjectSymbol.WEAK : 0)
                | (symbol.isLocal() ? ObjectSymbol.LOCAL : 0)
                | (symbol.isHidden() ? ObjectSymbol.HIDDEN : 0)
                | (symbol.isKept() ? ObjectSymbol.NO_STRIP : 0)
                | (symbol.isDefined() && symbol.exportName() != null ? ObjectSymbol.EXPORTED : 0)
                | (symbol.importField() != null || symbol.importModule() != null ? ObjectSymbol.EXPLICIT_NAME : 0);
    }

    private Piece add(SymbolType type, Slice bytes, @Nullable ImportName importName) {
        Piece piece = new Piece(file.pieces.size(), type, bytes, importName);
        file.pieces.add(piece);
        untranslated.add(-1);
        return piece;
    }

    public boolean isTranslated(Piece piece) {
        return untranslated.getInt(piece.id()) < 0;
    }

    /** Changes nothing but the piece, so several threads may call it. */
    public Translation translate(Piece piece, UnaryOperator<String> display, Settings settings, boolean wantsLines) {
        piece.sources = wantsLines && bitcode.hasDebugInformation() ? new SourceTable() : null;
        return bitcode.translate(untranslated.getInt(piece.id()), display, settings, piece.sources);
    }

    /** Gives a piece its content, and tells of each symbol that it refers to, which may be a new one. */
    public void complete(Piece piece, Translation translation, IntConsumer symbolUsed) {
        Relocations relocations = translation.code().relocations();
        int[] indices = new int[translation.references().size()];
        Arrays.fill(indices, -1);
        int[] targets = new int[relocations.count()];
        for (int i = 0; i < targets.length; i++) {
            int reference = relocations.target(i);
            if (indices[reference] < 0) {
                indices[reference] = indexOf(translation.references().get(reference), symbolUsed);
                if (relocations.type(i).value() != RelocationType.Value.TYPE_INDEX) {
                    symbolUsed.accept(indices[reference]);
                }
            }
            targets[i] = indices[reference];
        }
        piece.bytes = translation.code().bytes();
        piece.provenance = translation.code().provenance();
        piece.relocations = relocations.withTargets(targets);

        untranslated.set(piece.id(), -1);
    }

    private int indexOf(Reference reference, IntConsumer symbolUsed) {
        if (reference instanceof Reference.ExceptionTable(Translation content)) {
            return addExceptionTable(content, symbolUsed);
        }
        if (reference instanceof Reference.Declared(int symbol, FunctionType calledAs)
                && (calledAs == null
                        || typeOf(calledAs).matches(file.symbols.get(symbol).type()))) {
            if (calledAs != null) {
                file.called.set(symbol);
            }
            return symbol;
        }
        Integer index = added.get(reference.key());
        if (index == null) {
            if (reference instanceof Reference.Signature(FunctionType signature)) {
                index = file.types.size();
                file.types.add(signature);
            } else {
                index = file.symbols.size();
                file.symbols.add(symbolFor(reference));
                file.called.set(index, file.symbols.getLast().type().kind() == SymbolType.Kind.FUNCTION);
            }
            added.put(reference.key(), index);
        }
        return index;
    }

    private int addExceptionTable(Translation content, IntConsumer symbolUsed) {
        Piece piece = add(SymbolType.DATA, Slice.EMPTY, null);
        piece.name = ".rodata.gcc_except_table";
        complete(piece, content, symbolUsed);
        file.symbols.add(new ObjectSymbol(
                "GCC_except_table" + piece.id(), SymbolType.DATA, ObjectSymbol.LOCAL, piece, 0, piece.bytes.length()));
        return file.symbols.size() - 1;
    }

    /** A function without a prototype has a further symbol for each signature with which it is called. */
    private ObjectSymbol symbolFor(Reference reference) {
        if (reference instanceof Reference.Declared(int symbol, FunctionType calledAs)) {
            return declaration(bitcode.symbols().get(symbol), calledAs);
        }
        if (reference instanceof Reference.Library(String name, FunctionType signature)) {
            return undefined(name, typeOf(signature), 0, new ImportName("env", name));
        }
        if (reference instanceof Reference.LinkerGlobal(String name, GlobalType type)) {
            return undefined(name, new SymbolType.Global(type), 0, new ImportName("env", name));
        }
        if (reference instanceof Reference.Tag(String name, FunctionType type)) {
            Piece tag = add(new SymbolType.Signed(SymbolType.Kind.TAG, type), Slice.EMPTY, null);
            tag.name = name;
            return new ObjectSymbol(name, tag.type(), ObjectSymbol.WEAK, tag, 0, 0);
        }
        SymbolType table = new SymbolType.Table(new TableType(ValueType.FUNCREF, unsized()));
        return undefined(ObjectFile.FUNCTION_TABLE, table, 0, new ImportName("env", ObjectFile.FUNCTION_TABLE));
    }
}
