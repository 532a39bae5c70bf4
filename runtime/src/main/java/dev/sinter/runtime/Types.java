package dev.sinter.runtime;

import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.x64.image.Linkage;
import java.util.ArrayList;
import java.util.List;

/** The compiler's types as the API's. */
final class Types {
    private Types() {}

    static ExternType of(ExternalType type, Linkage linkage) {
        return switch (type.kind()) {
            case FUNCTION -> of(linkage.types().get(((ExternalType.Function) type).typeIndex()));
            case TABLE ->
                new ExternType.Table(size(((TableType) type).limits()), WasmType.of(((TableType) type).element()));
            case MEMORY -> memory(((MemoryType) type).limits());
            case GLOBAL ->
                new ExternType.Global(WasmType.of(((GlobalType) type).type()), ((GlobalType) type).mutable());
            case TAG ->
                new ExternType.Tag(of(linkage.signature((ExternalType.Tag) type).parameters()));
        };
    }

    static ExternType.Function of(FunctionType type) {
        return new ExternType.Function(of(type.parameters()), of(type.results()));
    }

    private static List<WasmType> of(int[] codes) {
        List<WasmType> types = new ArrayList<>();
        for (int code : codes) {
            types.add(WasmType.of(code));
        }
        return types;
    }

    static ExternType.Memory memory(Limits limits) {
        return new ExternType.Memory(size(limits), limits.shared());
    }

    private static Size size(Limits limits) {
        return new Size(limits.minimum(), limits.maximum(), limits.is64());
    }
}
