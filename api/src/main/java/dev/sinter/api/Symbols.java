package dev.sinter.api;

import dev.sinter.api.Symbol.Attribute;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.ObjectSymbol;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the symbols of an object file or of a merged program. */
final class Symbols {
    private Symbols() {}

    static List<Symbol> of(ObjectFile file) {
        Set<Piece> grouped = new HashSet<>();
        file.comdats().forEach(comdat -> grouped.addAll(comdat.pieces()));
        List<Symbol> symbols = new ArrayList<>();
        for (ObjectSymbol symbol : file.symbols()) {
            if (symbol.type().kind() != SymbolType.Kind.SECTION) {
                Symbol.Kind kind = Symbol.Kind.valueOf(symbol.type().kind().name());
                symbols.add(new Symbol(symbol.name(), kind, attributes(symbol, grouped), file.name()));
            }
        }
        return symbols;
    }

    private static Set<Attribute> attributes(ObjectSymbol symbol, Set<Piece> grouped) {
        Piece piece = symbol.piece();
        return select(attribute -> switch (attribute) {
            case UNDEFINED -> !symbol.isDefined();
            case WEAK -> symbol.isWeak();
            case LOCAL -> symbol.isLocal();
            case HIDDEN -> symbol.isHidden();
            case IMPORTED -> symbol.isExplicitImport();
            case EXPORTED -> symbol.isExported();
            case KEPT -> symbol.isKept();
            case COMDAT -> grouped.contains(piece);
            case READ_ONLY ->
                piece != null
                        && piece.kind() == SymbolType.Kind.DATA
                        && piece.name().startsWith(".rodata");
            case THREAD_LOCAL -> piece != null && piece.isThreadLocal();
        });
    }

    /** Only the host is left to link with, so what it sees has the name that it sees, and all else is local. */
    static List<Symbol> of(Program program, String file) {
        List<Symbol> symbols = new ArrayList<>();
        for (int index = 0; index < program.functions().size(); index++) {
            Function function = program.functions().get(index);
            if (function.name() != null && !function.isStandIn()) {
                Set<Attribute> attributes = linkage(
                        function.importName(), program.kept(IndexSpace.FUNCTION).get(index));
                symbols.add(new Symbol(function.name(), Symbol.Kind.FUNCTION, attributes, file));
            }
        }
        addEntities(symbols, Symbol.Kind.GLOBAL, program.globals(), program.kept(IndexSpace.GLOBAL), file);
        addEntities(symbols, Symbol.Kind.TABLE, program.tables(), program.kept(IndexSpace.TABLE), file);
        addEntities(symbols, Symbol.Kind.TAG, program.tags(), program.kept(IndexSpace.TAG), file);
        for (DataSymbol symbol : program.dataSymbols()) {
            if (symbol instanceof DataSymbol.InObject place) {
                symbols.add(new Symbol(place.name(), Symbol.Kind.DATA, attributes(program, place.object()), file));
            }
        }
        for (Export export : program.exports()) {
            if (export.kind() != ExternalType.Kind.MEMORY) {
                Symbol.Kind kind = Symbol.Kind.valueOf(export.kind().name());
                symbols.add(new Symbol(export.name(), kind, Set.of(Attribute.EXPORTED), file));
            }
        }
        return symbols;
    }

    private static void addEntities(
            List<Symbol> symbols, Symbol.Kind kind, List<? extends Entity<?>> entities, BitSet kept, String file) {
        for (int index = 0; index < entities.size(); index++) {
            Entity<?> entity = entities.get(index);
            if (entity.name() != null) {
                symbols.add(new Symbol(entity.name(), kind, linkage(entity.importName(), kept.get(index)), file));
            }
        }
    }

    private static Set<Attribute> linkage(@Nullable ImportName importName, boolean isKept) {
        return select(attribute -> switch (attribute) {
            case UNDEFINED, IMPORTED -> importName != null;
            case LOCAL -> importName == null;
            case KEPT -> isKept;
            default -> false;
        });
    }

    private static Set<Attribute> attributes(Program program, int index) {
        DataObject object = program.dataObjects().get(index);
        return select(attribute -> switch (attribute) {
            case LOCAL -> true;
            case KEPT -> program.kept(IndexSpace.OBJECT).get(index);
            case READ_ONLY -> object.has(DataObject.READ_ONLY);
            case THREAD_LOCAL -> object.has(DataObject.THREAD_LOCAL);
            default -> false;
        });
    }

    private static Set<Attribute> select(Predicate<Attribute> holds) {
        return Stream.of(Attribute.values()).filter(holds).collect(Collectors.toSet());
    }
}
