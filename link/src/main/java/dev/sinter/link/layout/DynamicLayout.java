package dev.sinter.link.layout;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.resolve.Builtin;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.wasm.custom.DynamicSection;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Lays a program out for a dynamic loader, and says what it needs of that. One that the loader places counts from address 0
 * and slot 0, and has no stack.
 */
public final class DynamicLayout {
    private final Program program;
    private final boolean is64;

    private DynamicLayout(MergedProgram merged) {
        program = merged.program();
        is64 = merged.memory().is64();
    }

    public static Layout apply(
            MergedProgram merged, Resolution resolution, LinkOptions.Dynamic options, String fileName) {
        LinkOptions.Memory memory = options.isMovable() ? merged.memory().forLoader() : merged.memory();
        Layout layout = Layout.of(merged.with(merged.program(), memory), fileName, false);
        List<ElementSegment> elements = merged.program().elementSegments();
        int slots = elements.isEmpty() ? 0 : elements.getFirst().length();
        if (options.isMovable()) {
            DynamicLayout dynamic = new DynamicLayout(merged);
            if (!memory.shared()) {
                dynamic.moveData(layout.memory());
            }
            dynamic.moveElements();
        }
        int alignment = layout.memory().sections().stream()
                .mapToInt(section -> section.alignment)
                .max()
                .orElse(0);
        long size = options.isMovable() ? layout.memory().get(DataSymbol.Landmark.DATA_END) : 0;
        merged.program()
                .customSections()
                .add(new DynamicSection(
                                size,
                                alignment,
                                slots,
                                resolution.sharedLibraries(),
                                threadLocalExports(resolution),
                                optionalImports(resolution),
                                options.runtimePath())
                        .write());
        return layout;
    }

    /** An offset can be no more than a global, so all the data is one segment. The loader supplies the zeros after it. */
    private void moveData(MemoryMap map) {
        ByteWriter image = new ByteWriter();
        map.byAddress(program.dataSegments()).forEach((address, bytes) -> {
            image.bytes(Slice.of(new byte[(int) (address - image.size())]));
            image.bytes(bytes);
        });
        program.dataSegments().clear();
        program.names(NameSection.Space.DATA_SEGMENT).clear();
        if (image.size() > 0) {
            program.dataSegments().add(new DataSegment(at(0, Builtin.MEMORY_BASE), image.toSlice()));
            program.names(NameSection.Space.DATA_SEGMENT).put(0, ".data");
        }
    }

    private void moveElements() {
        if (program.elementSegments().isEmpty()) {
            return;
        }
        ElementSegment segment = program.elementSegments().removeFirst();
        SegmentMode mode = at(program.indirectFunctionTable().getAsInt(), Builtin.TABLE_BASE);
        program.elementSegments().add(new ElementSegment(mode, segment.type(), segment.items()));
    }

    private SegmentMode at(int target, String base) {
        CodeBuilder offset = CodeBuilder.expression(is64);
        offset.getGlobal(program.globals().stream().map(Entity::name).toList().indexOf(base));
        return new SegmentMode.Active(target, offset.finish());
    }

    private static List<String> threadLocalExports(Resolution resolution) {
        return resolution.symbols().globals().stream()
                .filter(symbol -> symbol.isExported() && symbol.isThreadLocal())
                .map(Symbol::name)
                .toList();
    }

    private static List<DynamicSection.Import> optionalImports(Resolution resolution) {
        List<DynamicSection.Import> imports = new ArrayList<>();
        for (Symbol symbol : resolution.symbols().globals()) {
            if (symbol.isLeftToLoader() && symbol.isOptional() && symbol.type().kind() != SymbolType.Kind.GLOBAL) {
                imports.add(new DynamicSection.Import(
                        symbol.declaredImportName().module(),
                        symbol.declaredImportName().field()));
            }
        }
        return imports;
    }
}
