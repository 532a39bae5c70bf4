package dev.sinter.link.build;

import dev.sinter.ir.program.Program;
import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists what the host can see. Data is exported as a constant global that holds its address. */
final class Exports {
    private final Program program;
    private final Placement placement;
    private final Constructors constructors;
    private final LinkOptions options;

    Exports(Program program, Placement placement, Constructors constructors, LinkOptions options) {
        this.program = program;
        this.placement = placement;
        this.constructors = constructors;
        this.options = options;
    }

    void add(Resolution resolution, TargetFeatures features, Diagnostics diagnostics) {
        Map<String, String> owners = new HashMap<>();
        String memory = options.memory().exportName();
        if (memory != null) {
            program.exports().add(new Export(memory, ExternalType.Kind.MEMORY, 0));
            owners.put(memory, "the memory");
        }
        for (Symbol symbol : resolution.symbols().globals()) {
            if (!symbol.isExported() || (isUnaskedMutableGlobal(symbol) && !features.allows("mutable-globals"))) {
                continue;
            }
            Piece piece = symbol.piece();
            String name = piece != null && piece.exportName() != null ? piece.exportName() : symbol.name();
            String owner = owners.putIfAbsent(name, symbol.name());
            if (owner == null) {
                program.exports().add(export(name, symbol));
            } else if (!isAliasOf(symbol, resolution.symbols().find(owner))) {
                diagnostics.error(
                        "duplicate export: " + name + " names both " + diagnostics.display(owner) + " and "
                                + diagnostics.display(symbol.name()),
                        "rename one, with the export_name attribute or with --export-memory=NAME");
            }
        }
    }

    private static boolean isAliasOf(Symbol symbol, @Nullable Symbol other) {
        return other != null && symbol.piece() != null && Objects.equals(symbol.piece(), other.piece());
    }

    /** {@code --export-all} alone should not make a module need a feature. */
    private boolean isUnaskedMutableGlobal(Symbol symbol) {
        LinkOptions.Exports asked = options.symbols().exports();
        return symbol.builtin() != null
                && symbol.type() instanceof SymbolType.Global global
                && global.type().mutable()
                && !asked.required().contains(symbol.name())
                && !asked.ifDefined().contains(symbol.name());
    }

    private Export export(String name, Symbol symbol) {
        Kind kind = symbol.type().kind();
        boolean is64 = options.memory().is64();
        if (kind != Kind.DATA) {
            boolean isUserFunction = kind == Kind.FUNCTION && symbol.builtin() == null;
            return new Export(
                    name, kind.external(), isUserFunction ? constructors.entryFor(symbol, is64) : placement.of(symbol));
        }
        CodeBuilder address = CodeBuilder.expression(is64);
        address.dataAddress(placement.dataSymbol(symbol), symbol.isThreadLocal() ? Base.THREAD : Base.ZERO, 0);
        return new Export(name, ExternalType.Kind.GLOBAL, placement.addAddressGlobal(null, false, address.finish()));
    }
}
