package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Global;
import dev.sinter.plugin.Member;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Signature;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The run-time half, once it is in the program, and the code that reaches it. support.h describes it. */
final class Support {
    private static final String MODULE = "support.wasm";

    /** The bits of a site that say how an access is made. */
    private static final int ACCESS_BITS = 6;

    private final Program program;
    private final Settings settings;
    private final Memory memory;
    private final Map<Function, Integer> ids = new HashMap<>();
    private final Map<String, Function> imports = new HashMap<>();
    private final Map<String, Member> exports;
    private final long shadowStart;
    private final Optional<Global> stackPointer;
    private final Wasi wasi;

    /** Four times the depth of calls. */
    final Global callTop;

    /** The lowest address that the stack may use. It sinks as guards take room, as far as the floor. */
    final Global stackLimit;

    final Global stackFloor;

    /** The size of the memory as the program knows it, if the shadow lies above that. */
    final Optional<Global> visibleBytes;

    /** Numbers the functions from 1. */
    Support(Program program, Settings settings, List<Function> functions) {
        this.program = program;
        this.settings = settings;
        memory = program.memories().getFirst();
        functions.forEach(function -> ids.put(function, ids.size() + 1));
        stackPointer = program.stackPointer();
        callTop = program.addGlobal("memory_safety.call_top", Type.I32, 0);
        stackLimit = program.addGlobal("memory_safety.stack_limit", address(), 0);
        stackFloor = program.addGlobal("memory_safety.stack_floor", address(), 0);
        visibleBytes = settings.sharesMemory()
                ? Optional.of(program.addGlobal("memory_safety.visible_bytes", Type.I64, 0))
                : Optional.empty();
        wasi = new Wasi(program);
        defineImports();
        exports = program.addLibrary(MODULE, readModule(), imports);
        shadowStart = shadow().pages() * Memory.PAGE_SIZE;
        List.of("check_access", "exhausted").forEach(name -> function(name).markCold());
    }

    private static byte[] readModule() {
        try (InputStream module = requireNonNull(Support.class.getResourceAsStream(MODULE))) {
            return module.readAllBytes();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private void defineImports() {
        Signature wide = Signature.of(Type.I64);
        define(
                "peek",
                wide.returning(Type.I64),
                (at, in) -> List.of(at.access("i64.load", memory, 0, narrow(at, in.getFirst()))));
        define("poke", Signature.of(Type.I64, Type.I64), (at, in) -> {
            at.access("i64.store", memory, 0, narrow(at, in.get(0)), in.get(1));
            return List.of();
        });
        define(
                "memory_pages",
                Signature.of().returning(Type.I64),
                (at, _) -> List.of(convert(at, at.onMemory("memory.size", memory), Type.I64)));
        define(
                "stack_pointer",
                Signature.of().returning(Type.I64),
                (at, _) -> List.of(stackPointer
                        .map(global -> convert(at, at.get(global), Type.I64))
                        .orElseGet(() -> at.constant(Type.I64, 0))));
        define("call_top", Signature.of().returning(Type.I32), (at, _) -> List.of(at.get(callTop)));
        define("set_call_top", Signature.of(Type.I32), (at, in) -> {
            at.set(callTop, in.getFirst());
            return List.of();
        });
        define("write_text", Signature.of(Type.I64, Type.I32), (at, in) -> {
            wasi.writeError(at, memory, narrow(at, in.get(0)), in.get(1));
            return List.of();
        });
        define("leave", Signature.of(Type.I32), (at, in) -> at.call(wasi.exit(), in.getFirst()));
        imports.put("allocate_block", program.addFunction("memory_safety.allocate_block", wide.returning(Type.I64)));
        imports.put("release_block", program.addFunction("memory_safety.release_block", wide));
    }

    private void define(String name, Signature signature, BiFunction<Builder, List<Value>, List<Value>> code) {
        imports.put(name, add(name, signature, code));
    }

    /** Adds a function whose code makes its results from its parameters. */
    Function add(String name, Signature signature, BiFunction<Builder, List<Value>, List<Value>> code) {
        Function function = program.addFunction("memory_safety." + name, signature);
        write(function, code);
        return function;
    }

    private static void write(Function function, BiFunction<Builder, List<Value>, List<Value>> code) {
        Body body = function.newBody();
        Builder at = body.entry().atEnd();
        at.returnWith(code.apply(at, body.entry().parameters()).toArray(Value[]::new));
        function.setBody(body);
    }

    /** Gives it the C library's own functions. */
    void useAllocator(Optional<Function> malloc, Optional<Function> free) {
        write(
                requireNonNull(imports.get("allocate_block")),
                (at, in) -> List.of(
                        malloc.isPresent() && free.isPresent()
                                ? convert(
                                        at,
                                        callWithIntegers(at, malloc.get(), in.getFirst())
                                                .getFirst(),
                                        Type.I64)
                                : at.constant(Type.I64, 0)));
        write(
                requireNonNull(imports.get("release_block")),
                (at, in) -> free.map(function -> at.call(function, narrow(at, in.getFirst())))
                        .orElse(List.of()));
    }

    Program program() {
        return program;
    }

    Settings settings() {
        return settings;
    }

    Wasi wasi() {
        return wasi;
    }

    /** The memory that is checked. */
    Memory memory() {
        return memory;
    }

    /** The run-time half's own. */
    Memory shadow() {
        return (Memory) requireNonNull(exports.get("memory"));
    }

    long shadowStart() {
        return shadowStart;
    }

    /** Where one of its arrays lies in its memory. */
    long placeOf(String array) {
        return ((Global) requireNonNull(exports.get(array))).firstValue().orElseThrow();
    }

    boolean guardsStack() {
        return stackPointer.isPresent() && !program.usesExceptions();
    }

    Type address() {
        return memory.addressType();
    }

    int addressSize() {
        return address() == Type.I64 ? Long.BYTES : Integer.BYTES;
    }

    int id(Function function) {
        return requireNonNull(ids.get(function));
    }

    /** How many bits the functions' numbers take. */
    int functionBits() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(ids.size() | 1);
    }

    /** Says who makes an access and how, as report.c reads it. Ordinals tell apart the accesses of one {@link Places} entry. */
    long site(int entry, int ordinal, int size, boolean writes) {
        long place = settings.checksReturn() ? ordinal : 0;
        return (place << Integer.SIZE | Integer.toUnsignedLong(entry)) << ACCESS_BITS
                | (long) size << 1
                | (writes ? 1 : 0);
    }

    private Function function(String name) {
        return (Function) requireNonNull(exports.get(name));
    }

    /** Calls one of its functions with integers of any width. */
    List<Value> call(Builder at, String name, Value... arguments) {
        return callWithIntegers(at, function(name), arguments);
    }

    static List<Value> callWithIntegers(Builder at, Function callee, Value... arguments) {
        List<Type> types = callee.signature().parameters();
        Value[] converted = new Value[arguments.length];
        Arrays.setAll(converted, i -> convert(at, arguments[i], types.get(i)));
        return at.call(callee, converted);
    }

    /** The same, for a result that is an address or a size. */
    Value addressFrom(Builder at, String name, Value... arguments) {
        return narrow(at, call(at, name, arguments).getFirst());
    }

    void checkRange(Builder at, Value start, Value size, Function accessor, boolean writes) {
        call(at, "check_range", start, size, at.constant(Type.I64, site(id(accessor), 0, 0, writes)));
    }

    Value loadAddress(Builder at, Value place) {
        return at.access(address() == Type.I64 ? "i64.load" : "i32.load", memory, 0, place);
    }

    /** If an instruction grows the memory, has the shadow grow after it. The new bytes of a heap start poisoned. */
    void followGrowth(Value instruction, boolean isHeap) {
        if (instruction.operation().equals("memory.grow")
                && instruction.memories().contains(memory)) {
            if (isHeap) {
                call(instruction.after(), "cover_heap", instruction);
            } else {
                call(instruction.after(), "cover");
            }
        }
    }

    /** Where the shadow of an address lies, from the shadow's start. */
    Value shadowIndex(Builder at, Value address) {
        return convert(at, at.op("shr_u", address, 3), Type.I32);
    }

    Value narrow(Builder at, Value value) {
        return convert(at, value, address());
    }

    static boolean isInteger(Type type) {
        return type == Type.I32 || type == Type.I64;
    }

    /** An unsigned integer at another width. */
    static Value convert(Builder at, Value value, Type type) {
        return value.type() == type ? value : at.op(type == Type.I64 ? "i64.extend_i32_u" : "i32.wrap_i64", value);
    }
}
