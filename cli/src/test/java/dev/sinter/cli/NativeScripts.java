package dev.sinter.cli;

import dev.sinter.cli.spec.ScriptEngine;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.runtime.Caps;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Extern;
import dev.sinter.runtime.ExternType;
import dev.sinter.runtime.Global;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.LinkException;
import dev.sinter.runtime.Size;
import dev.sinter.runtime.Store;
import dev.sinter.runtime.ThrownException;
import dev.sinter.runtime.TrapException;
import dev.sinter.runtime.V128;
import dev.sinter.runtime.WasmFunction;
import dev.sinter.runtime.WasmType;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.WasmModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a script's modules as native code, all in one store. */
final class NativeScripts implements ScriptEngine<Instance>, AutoCloseable {
    private final NativeBuild build;
    private final Store store = new Store(Caps.DEFAULT.withStackBytes(1 << 20));
    private final List<CompiledModule> modules = new ArrayList<>();
    private final Map<String, Instance> registered = new HashMap<>();
    private final Map<String, Extern> spectest = new HashMap<>();

    /** A store tells external references apart by identity. */
    private final Map<Long, Long> references = new HashMap<>();

    NativeScripts(NativeBuild build) {
        this.build = build;
        spectest.put("memory", store.newMemory(new ExternType.Memory(Size.between(1, 2), false)));
        for (boolean is64 : List.of(false, true)) {
            Size size = new Size(10, OptionalLong.of(20), is64);
            spectest.put(is64 ? "table64" : "table", store.newTable(new ExternType.Table(size, WasmType.FUNCREF)));
        }
        Map.<WasmType, Object>of(WasmType.I32, 666, WasmType.I64, 666L, WasmType.F32, 666.6f, WasmType.F64, 666.6)
                .forEach((type, value) ->
                        spectest.put("global_" + type, store.newGlobal(new ExternType.Global(type, false), value)));
    }

    @Override
    public Supplier<Instance> load(Source source, WasmModule module, Set<Feature> features) {
        CompiledModule compiled = build.compile(source);
        modules.add(compiled);
        return () -> store.instantiate(compiled, imports());
    }

    private Imports imports() {
        Imports imports = new Imports();
        spectest.forEach((name, extern) -> imports.add("spectest", name, extern));
        for (String name : "print print_i32 print_i64 print_f32 print_f64 print_i32_f32 print_f64_f64".split(" ", -1)) {
            List<WasmType> parameters = Stream.of(name.toUpperCase(Locale.ROOT).split("_"))
                    .skip(1)
                    .map(WasmType::valueOf)
                    .toList();
            imports.function("spectest", name, new ExternType.Function(parameters, List.of()), (_, _) -> null);
        }
        registered.forEach(imports::addAll);
        return imports;
    }

    @Override
    public void register(String name, Instance instance) {
        registered.put(name, instance);
    }

    @Override
    public List<Vector> perform(Instance instance, String export, List<Vector> arguments) {
        if (instance.exports().get(export) instanceof Global global) {
            return List.of(bits(global.type().value(), global.get()));
        }
        WasmFunction function = instance.function(export);
        ExternType.Function type = function.type();
        Object[] results = function.call(IntStream.range(0, arguments.size())
                .mapToObj(i -> value(type.parameters().get(i), arguments.get(i)))
                .toArray());
        return IntStream.range(0, results.length)
                .mapToObj(i -> bits(type.results().get(i), results[i]))
                .toList();
    }

    private @Nullable Object value(WasmType type, Vector bits) {
        long low = bits.low();
        return switch (type) {
            case I32 -> (int) low;
            case I64 -> low;
            case F32 -> Float.intBitsToFloat((int) low);
            case F64 -> Double.longBitsToDouble(low);
            case V128 -> new V128(low, bits.high());
            case FUNCREF, EXTERNREF, EXNREF ->
                low == Interpreter.NULL ? null : references.computeIfAbsent(low, number -> number);
        };
    }

    private static Vector bits(WasmType type, @Nullable Object value) {
        if (value == null) {
            return Vector.scalar(Interpreter.NULL);
        }
        return switch (type) {
            case I32, I64, EXTERNREF -> Vector.scalar(((Number) value).longValue());
            case F32 -> Vector.scalar(Float.floatToRawIntBits((Float) value));
            case F64 -> Vector.scalar(Double.doubleToRawLongBits((Double) value));
            case V128 -> new Vector(((V128) value).low(), ((V128) value).high());
            case FUNCREF, EXNREF -> Vector.scalar(Interpreter.NULL + 1);
        };
    }

    @Override
    public Class<ThrownException> exception() {
        return ThrownException.class;
    }

    @Override
    public Class<TrapException> trap() {
        return TrapException.class;
    }

    @Override
    public Class<LinkException> linkFailure() {
        return LinkException.class;
    }

    @Override
    public void close() {
        store.close();
        modules.forEach(CompiledModule::close);
    }
}
