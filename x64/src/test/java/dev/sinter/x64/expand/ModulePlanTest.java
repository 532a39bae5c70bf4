package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.EXTERNREF;
import static dev.sinter.wasm.type.ValueType.F32;
import static dev.sinter.wasm.type.ValueType.F64;
import static dev.sinter.wasm.type.ValueType.FUNCREF;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.V128;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.abi.Descriptor;
import dev.sinter.x64.image.CatalogueRow;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModulePlanTest {
    private static final int[] TYPES = {I32, I64, F32, F64, V128, FUNCREF, EXTERNREF};

    @Test
    void theLengthOfMemoryAndTheMutableGlobalsAreNearTheInstance() {
        Layout layout = Programs.plan("""
                        memory @m: min=1
                        table @t: funcref min=100
                        global @fixed: v128 = (v128.const 0x00000000000000000000000000000001)
                        global @pointer: mut i32 = (i32.const 0)
                        global @vector: mut v128 = (v128.const 0x00000000000000000000000000000001)
                        """).layout();
        assertThat(List.of(layout.memory(0), layout.globalValue(1), layout.globalValue(2)))
                .allMatch(offset -> offset >= -128 && offset < 0);
        assertThat(layout.globalValue(2) % 16).isZero();
        assertThat(layout.contextBytes()).isEqualTo(4096);
    }

    @Test
    void onlyTablesThatCanGrowGetRoom() {
        Layout layout = Programs.plan("""
                        table @closed: funcref min=3
                        table @public_bounded: funcref min=3 max=9
                        table @public_free: externref i64 min=3 max=0xffffffffffffffff
                        table @grown: funcref min=3
                        func @grow(%r: funcref, %n: i32) -> i32 {
                          %old = table.grow @grown, %r, %n
                          return %old
                        }
                        """).layout();
        assertThat(IntStream.range(0, 4).map(layout::capacity)).containsExactly(3, 9, 10_000_000, 10_000_000);
    }

    @Test
    void manyGrowingTablesShareOneGigabyte() {
        String tables = IntStream.range(0, 64)
                .mapToObj(index -> "table @public" + index + ": funcref min=0\n")
                .collect(Collectors.joining());
        Layout layout = Programs.plan(tables).layout();
        assertThat(layout.contextBytes()).isBetween(1 << 30, (1 << 30) + 4096);
        assertThat(IntStream.range(0, 64).map(layout::capacity)).containsOnly((1 << 30) / 8 / 64);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "table @public: funcref min=1",
                "table @given: funcref min=1 import \"a\" \"b\"",
                "global @public: mut funcref = (ref.null func)",
                "global @given: funcref import \"a\" \"b\"",
                "func @give() -> funcref import \"a\" \"b\"",
                "func @public(%f: funcref) {\n return\n}",
                "func @given() import \"a\" \"b\"\nelem @e = [@given]"
            })
    void aForeignFunctionMayComeThrough(String declaration) {
        assertThat(Programs.plan(declaration + "\n").usage().holdsForeignFunctions())
                .isTrue();
    }

    @Test
    void anImportThatIsExportedAgainMayBeReferencedByCodeThatIsNotRead() {
        Program program = Programs.parse("func @public() import \"a\" \"b\"\n").program();
        program.features().remove(Feature.TAIL_CALL);
        assertThat(new Usage(program).holdsForeignFunctions()).isTrue();
    }

    @Test
    void noForeignFunctionComesThroughOtherImportsAndExports() {
        ModulePlan plan = Programs.plan("""
                table @public: externref min=1
                func @given(externref) import "a" "b"
                func @public() {
                  return
                }
                func @kept() {
                  return
                }
                func @plain() {
                  return
                }
                elem @e = [@public, @kept]
                """);
        assertThat(plan.usage().holdsForeignFunctions()).isFalse();
        assertThat(plan.catalogue()).extracting(CatalogueRow::code).containsExactly(0, 1, 2);
        assertThat(plan.catalogue())
                .extracting(row -> row.entry() != row.code())
                .containsExactly(false, true, false);
    }

    @Test
    void signaturesHaveDistinctIdsAndCommonOnesFitAnImmediate() {
        SplittableRandom random = new SplittableRandom(1);
        Map<Long, FunctionType> seen = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            int choices = random.nextInt(1, TYPES.length + 1);
            FunctionType signature = new FunctionType(
                    random.ints(random.nextInt(24), 0, choices)
                            .map(type -> TYPES[type])
                            .toArray(),
                    random.ints(random.nextInt(4), 0, choices)
                            .map(type -> TYPES[type])
                            .toArray());
            long id = Descriptor.typeOf(signature);
            assertThat(seen.computeIfAbsent(id, _ -> signature)).isEqualTo(signature);
            if (signature.parameters().length + signature.results().length <= 9) {
                assertThat(id).isBetween(1L, (long) Integer.MAX_VALUE);
            }
        }
    }

    static Stream<Arguments> refusals() {
        FunctionType typed = new FunctionType(new int[] {ValueType.reference(0, true)}, new int[0]);
        FunctionType wide =
                new FunctionType(IntStream.generate(() -> I32).limit(1001).toArray(), new int[0]);
        return Stream.of(
                refusal(
                        "garbage collection",
                        program -> program.types()
                                .add(new DefinedType(new CompositeType.Struct(List.of()), true, -1, 1, 1))),
                refusal("typed references ((ref null 0) in type 1)", program -> program.typeIndexFor(typed)),
                refusal("more than 1000 parameters", program -> program.typeIndexFor(wide)),
                refusal(
                        "more than 10000000 elements",
                        program -> program.tables().add(table(10_000_001))),
                refusal(
                        "more than 2 GB",
                        program -> program.tables().addAll(Collections.nCopies(27, table(10_000_000)))));
    }

    private static Arguments refusal(String reason, Consumer<Program> change) {
        return Arguments.of(reason, change);
    }

    private static <T extends ExternalType> Entity<T> entity(T type) {
        return new Entity<>(null, type, null, null);
    }

    private static Entity<TableType> table(int minimum) {
        return entity(new TableType(FUNCREF, new Limits(minimum, OptionalLong.empty(), false, false)));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWithTheReason(String reason, Consumer<Program> change) {
        Program program = Programs.parse("func @f() {\n return\n}\n").program();
        program.functions().getFirst().setOrigin("app.wasm");
        change.accept(program);
        assertThatThrownBy(() -> new ModulePlan(program, Programs.settings(Level.O2, Bounds.GUARD, false)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("app.wasm: the module ")
                .hasMessageContaining(reason);
    }
}
