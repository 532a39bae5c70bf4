package dev.sinter.cli;

import static dev.sinter.runtime.WasmType.I32;
import static dev.sinter.runtime.WasmType.I64;

import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Extern;
import dev.sinter.runtime.ExternType;
import dev.sinter.runtime.Global;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Memory;
import dev.sinter.runtime.Size;
import dev.sinter.runtime.Store;
import dev.sinter.runtime.Table;
import dev.sinter.runtime.Tag;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.WasmFunction;
import dev.sinter.runtime.WasmType;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleReader;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Does to native code what {@code runExports} in {@code engine.mjs} does under V8, and tells of it in the same words. */
final class NativeExports {
    private static final long[] ARGUMENTS = {
        0,
        1,
        2,
        3,
        -1,
        4,
        7,
        8,
        5,
        -2,
        16,
        31,
        32,
        127,
        128,
        255,
        256,
        65535,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 32,
        Long.MIN_VALUE,
        1234567891,
        -77
    };
    private static final List<WasmType> NOT_IN_JAVASCRIPT = List.of(WasmType.V128, WasmType.EXNREF);
    private static final int ROUNDS = 4;
    private static final int MOST_REENTRIES = 3;
    private static final int BUSY_BYTES = 320;

    private static final class HostException extends RuntimeException {
        HostException() {
            super("the host's exception", null, false, false);
        }
    }

    private record Export(String name, WasmFunction function) {}

    private final Store store;
    private final List<String> lines = new ArrayList<>(List.of("valid"));
    private final List<Memory> memories = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final List<Global> globals = new ArrayList<>();
    private final List<Export> functions = new ArrayList<>();
    private final Map<Tag, String> tags = new HashMap<>();
    private @Nullable WasmFunction reset;
    private int chance = 1;
    private int reentries;

    /** Any JavaScript exception can be caught, so a module with handlers gets one of a tag that it does not know. */
    private final Tag foreignTag;

    private final boolean mayCatch;

    private NativeExports(Store store, CompiledModule module) {
        this.store = store;
        this.foreignTag = store.newTag(new ExternType.Tag(List.of()));
        this.mayCatch =
                module.imports().stream().anyMatch(wanted -> wanted.name().equals("throwTagged"));
    }

    static String run(Path file, CompiledModule module) throws IOException {
        try (Store store = new Store()) {
            NativeExports host = new NativeExports(store, module);
            host.instantiate(module, host.imports(file));
            host.callAll();
            host.lines.add("at the end: " + host.state(Long.MAX_VALUE));
            return String.join("\n", host.lines);
        }
    }

    private int below(int bound) {
        chance = chance * 1103515245 + 12345;
        return (chance >>> 8) % bound;
    }

    private Imports imports(Path file) throws IOException {
        Imports imports = new Imports();
        for (WasmType type : List.of(I32, I64)) {
            String name = type == I32 ? "log32" : "log64";
            imports.function("host", name, new ExternType.Function(List.of(type), List.of()), (_, arguments) -> {
                log(name, arguments[0]);
                return null;
            });
        }
        imports.function("host", "raise", new ExternType.Function(List.of(I32), List.of()), (_, arguments) -> {
            log("raise", arguments[0]);
            if (arguments[0] instanceof Integer value && value % 2 != 0) {
                throw mayCatch ? new ThrownException(foreignTag) : new HostException();
            }
            return null;
        });
        imports.function("host", "meddle", new ExternType.Function(List.of(I32), List.of(I32)), (_, arguments) -> {
            log("meddle", arguments[0]);
            meddle();
            return new Object[] {below(4)};
        });
        addTags(imports);
        for (CustomSection section : ModuleReader.read(new Source("module", Files.readAllBytes(file)))
                .customSections()) {
            if (section.name().equals("host")) {
                String names = new String(section.payload().toArray(), StandardCharsets.UTF_8);
                LinkerCase.words(names).stream()
                        .filter(name -> !name.isEmpty())
                        .forEach(name -> imports.add("host", name, see(supply(name))));
            }
        }
        return imports;
    }

    private void addTags(Imports imports) {
        Tag tag = store.newTag(new ExternType.Tag(List.of(I32)));
        Tag otherTag = store.newTag(tag.type());
        tags.put(tag, "tag");
        tags.put(otherTag, "otherTag");
        imports.add("host", "tag", tag).add("host", "sameTag", tag).add("host", "otherTag", otherTag);
        imports.function("host", "throwTagged", new ExternType.Function(List.of(I32), List.of()), (_, arguments) -> {
            log("throwTagged", arguments[0]);
            if (arguments[0] instanceof Integer value && value % 2 != 0) {
                throw new ThrownException((value & 2) != 0 ? otherTag : tag, value);
            }
            return null;
        });
    }

    private Extern supply(String name) {
        return switch (name) {
            case "memory0" -> {
                Memory memory = store.newMemory(new ExternType.Memory(Size.between(1, 3), false));
                memory.segment().asSlice(0, BUSY_BYTES).fill((byte) 0xa5);
                yield memory;
            }
            case "table0" -> store.newTable(new ExternType.Table(Size.between(8, 16), WasmType.FUNCREF));
            case "global0" -> store.newGlobal(new ExternType.Global(I32, false), 2);
            case "global1" -> store.newGlobal(new ExternType.Global(I32, true), 9);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private Extern see(Extern extern) {
        switch (extern) {
            case Memory memory -> memories.add(memory);
            case Table table -> tables.add(table);
            case Global global -> globals.add(global);
            case WasmFunction _, Tag _ -> {}
        }
        return extern;
    }

    private void instantiate(CompiledModule module, Imports imports) {
        try {
            new TreeMap<>(store.instantiate(module, imports).exports()).forEach((name, extern) -> {
                if (extern instanceof Tag tag) {
                    tags.put(tag, name);
                } else if (see(extern) instanceof WasmFunction function) {
                    if (name.equals("reset")) {
                        reset = function;
                    } else {
                        functions.add(new Export(name, function));
                    }
                }
            });
        } catch (TrapException | ThrownException | HostException fault) {
            lines.add("not instantiated: " + describe(fault));
        }
    }

    private void callAll() {
        for (int round = 0; round < ROUNDS; round++) {
            functions.forEach(this::callAfresh);
        }
        for (Table table : tables) {
            for (int slot = 0; slot < table.size(); slot++) {
                if (table.get(slot) instanceof WasmFunction function) {
                    callAfresh(new Export("slot " + slot, function));
                }
            }
        }
    }

    private void callAfresh(Export export) {
        if (reset != null) {
            reset.call();
        }
        reentries = 0;
        call(export, false);
    }

    private void call(Export export, boolean isNested) {
        ExternType.Function type = export.function().type();
        List<Long> numbers = new ArrayList<>();
        List<Object> arguments = new ArrayList<>();
        for (WasmType parameter : type.parameters()) {
            numbers.add(ARGUMENTS[below(below(2) != 0 ? 6 : ARGUMENTS.length)]);
            arguments.add(convert(numbers.getLast(), parameter));
        }
        String result;
        if (!Collections.disjoint(type.parameters(), NOT_IN_JAVASCRIPT)
                || !Collections.disjoint(type.results(), NOT_IN_JAVASCRIPT)) {
            result = "TypeError: type incompatibility when transforming from/to JS";
        } else {
            try {
                Object[] results = export.function().call(arguments.toArray());
                result = results.length == 0 ? "undefined" : text(Arrays.stream(results));
            } catch (TrapException | ThrownException | HostException fault) {
                if (isNested
                        && fault instanceof ThrownException thrown
                        && !thrown.tag().equals(foreignTag)) {
                    throw fault;
                }
                result = describe(fault);
            }
        }
        lines.add(export.name() + "(" + text(numbers.stream()) + ") => " + result + "; " + state(BUSY_BYTES));
    }

    private void meddle() {
        for (Memory memory : memories) {
            memory.segment().asSlice(below(24), 8).fill((byte) below(256));
        }
        for (Table table : tables) {
            table.set(below(8), table.get(below(8)));
        }
        for (Global global : globals) {
            long number = ARGUMENTS[below(ARGUMENTS.length)];
            if (global.type().isMutable()) {
                global.set(convert(number, global.type().value()));
            }
        }
        if (reentries++ < MOST_REENTRIES && !functions.isEmpty()) {
            call(functions.get(below(functions.size())), true);
        }
    }

    private static Object convert(long number, WasmType type) {
        return switch (type) {
            case I32 -> (int) number;
            case F32 -> (float) number;
            case F64 -> (double) number;
            default -> number;
        };
    }

    // The words of the run.

    private void log(String name, @Nullable Object value) {
        lines.add(name + " " + value + "; " + state(BUSY_BYTES));
    }

    private String state(long mostBytes) {
        StringJoiner checksums = new StringJoiner(",");
        for (Memory memory : memories) {
            CRC32 checksum = new CRC32();
            MemorySegment bytes = memory.segment();
            checksum.update(
                    bytes.asSlice(0, Math.min(mostBytes, bytes.byteSize())).toArray(ValueLayout.JAVA_BYTE));
            checksums.add(Long.toHexString(checksum.getValue()));
        }
        return checksums + " [" + text(globals.stream().map(Global::get)) + "]";
    }

    private static String text(Stream<?> values) {
        return values.map(value -> value instanceof Float || value instanceof Double
                        ? text(((Number) value).doubleValue())
                        : String.valueOf(value))
                .collect(Collectors.joining(","));
    }

    private static String text(double number) {
        long bits = Double.doubleToRawLongBits(number);
        if (Double.isNaN(number)) {
            return "NaN";
        }
        if (bits == Long.MIN_VALUE) {
            return "-0";
        }
        return Math.abs(number) < 0x1p53 && number == Math.rint(number)
                ? Long.toString((long) number)
                : "0x" + Long.toHexString(bits);
    }

    private String describe(RuntimeException fault) {
        if (fault instanceof ThrownException thrown) {
            if (thrown.tag().equals(foreignTag)) {
                return new HostException().getMessage();
            }
            String name = tags.get(thrown.tag());
            return name == null ? "exception" : "exception " + name + "(" + text(thrown.payload().stream()) + ")";
        }
        return fault instanceof TrapException trap ? "trap: " + cause(trap.kind()) : String.valueOf(fault.getMessage());
    }

    static String cause(TrapException.Kind kind) {
        return switch (kind) {
            case UNREACHABLE -> "unreachable";
            case DIVISION_BY_ZERO -> "division by zero";
            case INTEGER_OVERFLOW, INVALID_CONVERSION -> "float unrepresentable in integer range";
            case MEMORY_BOUNDS -> "memory access out of bounds";
            case TABLE_BOUNDS, UNDEFINED_ELEMENT -> "table index is out of bounds";
            case UNINITIALIZED_ELEMENT, INDIRECT_CALL_TYPE -> "bad indirect call";
            case UNALIGNED_ATOMIC -> "operation does not support unaligned accesses";
            case NULL_REFERENCE -> "rethrowing null value";
            default -> kind.name();
        };
    }
}
