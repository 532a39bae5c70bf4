package dev.sinter.link;

import dev.sinter.link.output.CodeBuilder;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.Sections;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes small object files, so that these tests need no compiler. Every function has the type {@code () -> ()}. */
final class ObjectBuilder {
    static final int WEAK = 0x1;
    static final int EXPORTED = 0x20;

    private static final int UNDEFINED = 0x10;
    private static final int FUNCTION = 0;
    private static final int DATA = 1;
    private static final int STRINGS = 1;

    /** Each reference is a function to call or, after {@code &}, a function whose address is taken and dropped. */
    private record Definition(String name, int flags, List<String> references) {}

    private record Segment(String symbol, String name, int flags, byte[] bytes) {}

    private final Map<String, Definition> functions = new LinkedHashMap<>();
    private final Set<String> weakReferences = new HashSet<>();
    private final List<Segment> segments = new ArrayList<>();
    private final List<CustomSection> customSections = new ArrayList<>();

    ObjectBuilder function(String name, String... references) {
        return function(name, 0, references);
    }

    ObjectBuilder function(String name, int flags, String... references) {
        functions.put(name, new Definition(name, flags, List.of(references)));
        return this;
    }

    ObjectBuilder weakReference(String name) {
        weakReferences.add(name);
        return this;
    }

    /** An exported string literal. */
    ObjectBuilder string(String symbol, String text) {
        byte[] bytes = (text + "\0").getBytes(StandardCharsets.UTF_8);
        segments.add(new Segment(symbol, ".rodata." + symbol, STRINGS, bytes));
        return this;
    }

    /** An exported variable. */
    ObjectBuilder variable(String symbol, byte[] bytes) {
        segments.add(new Segment(symbol, ".data." + symbol, 0, bytes));
        return this;
    }

    ObjectBuilder customSection(String name, String text) {
        customSections.add(new CustomSection(name, Slice.of(text.getBytes(StandardCharsets.UTF_8)), SectionId.DATA));
        return this;
    }

    byte[] build() {
        List<String> imported = functions.values().stream()
                .flatMap(function -> function.references().stream())
                .map(reference -> reference.replace("&", ""))
                .filter(name -> !functions.containsKey(name))
                .distinct()
                .toList();
        List<String> all =
                Stream.concat(imported.stream(), functions.keySet().stream()).toList();
        List<WasmModule.Function> bodies = functions.values().stream()
                .map(function -> new WasmModule.Function(0, body(function, all)))
                .toList();
        CodeBuilder zero = CodeBuilder.expression(false);
        zero.i32(0);
        SegmentMode active = new SegmentMode.Active(0, zero.finish());
        WasmModule module = new WasmModule(
                List.of(DefinedType.plain(FunctionType.NOTHING, 0)),
                imported.stream()
                        .map(name -> new WasmModule.Import("env", name, new ExternalType.Function(0)))
                        .toList(),
                bodies,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                OptionalInt.empty(),
                List.of(),
                OptionalInt.empty(),
                segments.stream()
                        .map(segment -> new DataSegment(active, Slice.of(segment.bytes())))
                        .toList(),
                new ArrayList<>(customSections));
        Section code =
                Sections.split(Source.generated(ModuleWriter.write(module))).find(SectionId.CODE);
        module.customSections().add(new CustomSection("linking", linking(all), SectionId.DATA));
        if (code != null) {
            module.customSections().add(new CustomSection("reloc.CODE", relocations(code, bodies), SectionId.DATA));
        }
        return ModuleWriter.write(module);
    }

    private static Code body(Definition function, List<String> symbols) {
        CodeBuilder code = CodeBuilder.body(false);
        for (String reference : function.references()) {
            if (reference.startsWith("&")) {
                code.functionAddress(symbols.indexOf(reference.substring(1)));
                code.add(Opcode.DROP);
            } else {
                code.call(symbols.indexOf(reference));
            }
        }
        return code.finish();
    }

    private Slice linking(List<String> functionSymbols) {
        ByteWriter symbols = new ByteWriter();
        symbols.u32(functionSymbols.size() + segments.size());
        for (int index = 0; index < functionSymbols.size(); index++) {
            String name = functionSymbols.get(index);
            Definition definition = functions.get(name);
            symbols.u8(FUNCTION);
            symbols.u32(
                    definition != null ? definition.flags() : UNDEFINED | (weakReferences.contains(name) ? WEAK : 0));
            symbols.u32(index);
            if (definition != null) {
                symbols.name(name);
            }
        }
        ByteWriter info = new ByteWriter();
        info.u32(segments.size());
        for (int index = 0; index < segments.size(); index++) {
            Segment segment = segments.get(index);
            symbols.u8(DATA);
            symbols.u32(EXPORTED);
            symbols.name(segment.symbol());
            IntStream.of(index, 0, segment.bytes().length).forEach(symbols::u32);
            info.name(segment.name());
            IntStream.of(0, segment.flags()).forEach(info::u32);
        }
        ByteWriter out = new ByteWriter();
        out.u32(2);
        out.u8(8);
        out.sized(symbols.toSlice());
        out.u8(5);
        out.sized(info.toSlice());
        return out.toSlice();
    }

    private static Slice relocations(Section code, List<WasmModule.Function> bodies) {
        ByteWriter out = new ByteWriter();
        out.u32(code.ordinal());
        out.u32(bodies.stream()
                .mapToInt(body -> body.code().relocations().count())
                .sum());
        ByteReader in = code.payload().reader();
        in.u32();
        for (WasmModule.Function body : bodies) {
            int start = in.sized().start() - code.payload().start();
            Relocations relocations = body.code().relocations();
            for (int i = 0; i < relocations.count(); i++) {
                out.u8(relocations.type(i).ordinal());
                out.u32(start + relocations.offset(i));
                out.u32(relocations.target(i));
            }
        }
        return out.toSlice();
    }
}
