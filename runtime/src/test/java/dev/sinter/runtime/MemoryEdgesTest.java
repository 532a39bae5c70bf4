package dev.sinter.runtime;

import static dev.sinter.runtime.Modules.assertTraps;
import static dev.sinter.runtime.Modules.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.api.Level;
import dev.sinter.wasm.type.MemoryType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accesses at the last bytes of each kind of memory, as it grows. */
class MemoryEdgesTest {
    private static final long PAGE = MemoryType.PAGE_SIZE;

    /** With a width of 4, the extents lie on both sides of the last fence and of the minimum. */
    private static final long[] OFFSETS = {0, 1, 507, 508, 509, 65_532, 65_533};

    private static final String FUNCTIONS = """
            (func (export "grow") (drop (memory.grow $m (ADDRESS.const 1))))
            (func (export "byte") (param ADDRESS) (result i32) (i32.load8_u $m (local.get 0)))
            (func (export "far") (param ADDRESS) (result i32) (i32.load $m offset=0xffffffff (local.get 0)))
            (func (export "atomic") (param ADDRESS) (result i32) (i32.atomic.rmw.or INDEX (local.get 0) (i32.const 0)))
            (func (export "pair") (param ADDRESS)
              (i32.store $m (local.get 0) (i32.const 7))
              (i32.store $m offset=4 (local.get 0) (i32.const 8)))
            (func (export "neighbours") (param ADDRESS) (result i32)
              (i32.add (i32.load $m (local.get 0)) (i32.load $m (ADDRESS.add (local.get 0) (ADDRESS.const 4)))))
            (func (export "fill") (param ADDRESS) (memory.fill $m (local.get 0) (i32.const 9) (ADDRESS.const 35)))
            (func (export "grow and load") (param ADDRESS) (result i32)
              (drop (i32.load $m (ADDRESS.sub (local.get 0) (ADDRESS.const 4))))
              (drop (memory.grow $m (ADDRESS.const 1)))
              (i32.load $m (local.get 0)))
            """;

    /** A module that declares {@code $m} in this way. */
    private static Instance instantiate(Store store, String declaration, Imports imports, CompileOptions options) {
        StringBuilder text =
                new StringBuilder("(module " + declaration + " (export \"memory\" (memory $m))" + FUNCTIONS);
        for (long offset : OFFSETS) {
            text.append("(func (export \"load %d\") (param ADDRESS) (result i32) (i32.load $m offset=%d (local.get 0)))"
                    .formatted(offset, offset));
        }
        String type = declaration.contains("i64") ? "i64" : "i32";
        // The assembler resolves no name of a memory in an atomic instruction.
        String index = declaration.contains(") (memory") ? "1" : "0";
        String source = text.toString().replace("ADDRESS", type).replace("INDEX", index) + ")";
        try (CompiledModule module = Modules.compile(source, options)) {
            return store.instantiate(module, imports);
        }
    }

    private static Object address(Instance instance, long address) {
        return instance.memory("memory").type().size().is64() ? (Object) address : (Object) (int) address;
    }

    private static void assertEdge(Instance instance, String export, long last) {
        instance.function(export).call(address(instance, last));
        assertOutside(instance, export, last + 1);
    }

    private static void assertOutside(Instance instance, String export, long address) {
        assertTraps(
                TrapException.Kind.MEMORY_BOUNDS,
                () -> instance.function(export).call(address(instance, address)));
    }

    private static void assertEdges(Instance instance) {
        long length = instance.memory("memory").pages() * PAGE;
        for (long offset : OFFSETS) {
            if (offset + 4 <= length) {
                assertEdge(instance, "load " + offset, length - offset - 4);
            }
            assertOutside(instance, "load " + offset, -offset - 1);
            assertOutside(instance, "load " + offset, -4);
        }
        assertOutside(instance, "far", 1);
        assertOutside(instance, "byte", length);
        assertOutside(instance, "atomic", length);
        assertTraps(
                TrapException.Kind.UNALIGNED_ATOMIC, () -> result(instance, "atomic", address(instance, length + 1)));
        if (length > 0) {
            assertEdge(instance, "byte", length - 1);
            assertEdge(instance, "neighbours", length - 8);
            assertWritesUpToTheTrap(instance, length);
        }
    }

    private static void assertWritesUpToTheTrap(Instance instance, long length) {
        MemorySegment last = instance.memory("memory").segment().asSlice(length - 34);
        assertOutside(instance, "fill", length - 34);
        assertThat(last.toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
        assertOutside(instance, "pair", length - 7);
        assertThat(last.get(ValueLayout.JAVA_LONG_UNALIGNED, 26)).isEqualTo(7 << 8);
        assertEdge(instance, "fill", length - 35);
        assertThat(result(instance, "atomic", address(instance, length - 4))).isEqualTo(0x09090909);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(memory $m 1)",
                "(memory $m 0)",
                "(memory $m 1 9)",
                "(memory $m 1 9 shared)",
                "(memory $m i64 1)",
                "(memory $m i64 0)",
                "(memory 3) (memory $m 1)",
                "(import \"host\" \"memory\" (memory $m 1))",
                "(import \"host\" \"memory\" (memory $m i64 1))"
            })
    void theEdgeMovesWhoeverGrowsTheMemory(String declaration) {
        String limits = declaration.contains("i64") ? "i64 1" : "1";
        CompileOptions explicit = CompileOptions.DEFAULT.withExplicitBounds(true);
        for (CompileOptions options : List.of(CompileOptions.DEFAULT, explicit.withLevel(Level.O1), explicit)) {
            try (Store store = new Store()) {
                Instance host = Modules.instantiate(
                        store, "(module (memory (export \"memory\") " + limits + "))", new Imports());
                Instance instance = instantiate(store, declaration, new Imports().addAll("host", host), options);
                assertEdges(instance);
                instance.function("grow").call();
                assertEdges(instance);
                instance.memory("memory").grow(2);
                assertEdges(instance);
                long length = instance.memory("memory").pages() * PAGE;
                assertThat(result(instance, "grow and load", address(instance, length)))
                        .isEqualTo(0);
                assertEdges(instance);
            }
        }
    }

    @Test
    void theEdgeMovesWhenAnotherInstanceGrowsTheMemory() {
        try (Store store = new Store()) {
            CompileOptions options = CompileOptions.DEFAULT.withExplicitBounds(true);
            Instance owner = instantiate(store, "(memory $m 1)", new Imports(), options);
            Imports imports = new Imports().addAll("owner", owner);
            instantiate(store, "(import \"owner\" \"memory\" (memory $m 1))", imports, options)
                    .function("grow")
                    .call();
            assertThat(owner.memory("memory").pages()).isEqualTo(2);
            assertEdges(owner);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSumWrapsInAMemoryOfFourGigabytes(boolean hasExplicitBounds) {
        try (Store store = new Store()) {
            CompileOptions options = CompileOptions.DEFAULT.withExplicitBounds(hasExplicitBounds);
            Instance instance = instantiate(store, "(memory $m 1)", new Imports(), options);
            assertThat(instance.memory("memory").grow(65_535)).isEqualTo(1);
            instance.function("pair").call(0);
            assertThat(result(instance, "neighbours", -4)).isEqualTo(7);
            assertThat(result(instance, "byte", -1)).isEqualTo(0);
            assertEdge(instance, "load 0", -4);
            assertEdge(instance, "load 509", -513);
            assertOutside(instance, "far", 0);
        }
    }
}
