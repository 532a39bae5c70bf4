package dev.sinter.link.input;

import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.validate.ModuleDeclarations;
import dev.sinter.wasm.validate.ModuleValidator;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a link needs of a shared library: the symbols that it exports. */
public record SharedLibrary(String name, Map<String, SymbolType> symbols) {
    static SharedLibrary read(Source source) {
        WasmModule module = ModuleReader.read(source);
        ModuleValidator.validateDeclarations(module, source);
        Declarations declarations = new ModuleDeclarations(module);
        Map<String, SymbolType> symbols = new LinkedHashMap<>();
        for (Export export : module.exports()) {
            SymbolType type = switch (export.kind()) {
                case FUNCTION -> SymbolType.function(declarations.functionType(export.index()));
                case TAG ->
                    new SymbolType.Signed(
                            SymbolType.Kind.TAG, declarations.signature(declarations.tagTypeIndex(export.index())));
                case TABLE -> new SymbolType.Table(declarations.tableType(export.index()));
                // Data is exported as a global that holds its address, and nothing tells that from any other global.
                case GLOBAL, MEMORY -> SymbolType.DATA;
            };
            symbols.put(export.name(), type);
        }
        return new SharedLibrary(source.name(), symbols);
    }
}
