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
            if (!isOwn(export.name())) {
                symbols.put(export.name(), type);
            }
        }
        return new SharedLibrary(source.name(), symbols);
    }

    /** Each module has its own start-up functions and its own sections, so these exports are only for the loader. */
    private static boolean isOwn(String name) {
        return name.equals("__wasm_call_ctors")
                || name.equals("__wasm_apply_data_relocs")
                || name.startsWith("__start_")
                || name.startsWith("__stop_");
    }
}
