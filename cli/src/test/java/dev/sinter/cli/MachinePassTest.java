package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.api.Level;
import dev.sinter.machine.Access;
import dev.sinter.machine.Assembly;
import dev.sinter.machine.Callee;
import dev.sinter.machine.MachineBlock;
import dev.sinter.machine.MachineEdge;
import dev.sinter.machine.MachineFunction;
import dev.sinter.machine.MachineInstruction;
import dev.sinter.machine.MachineLoop;
import dev.sinter.machine.MachinePass;
import dev.sinter.machine.MachineProgram;
import dev.sinter.machine.Operand;
import dev.sinter.machine.Position;
import dev.sinter.machine.Register;
import dev.sinter.machine.Site;
import dev.sinter.runtime.CompileOptions;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Imports;
import dev.sinter.runtime.Instance;
import dev.sinter.runtime.TrapException;
import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a machine pass sees, and what it can insert, in the JVM. */
class MachinePassTest {
    private static final String MODULE = """
            (module
              (memory (export "memory") 1)
              (func $fetch (param i32) (result i32) (i32.load offset=4 (local.get 0)))
              (func $sum (export "sum") (param $rows i32) (result i32) (local $column i32) (local $sum i32)
                (loop $row
                  (local.set $column (i32.const 0))
                  (loop $cell
                    (local.set $sum (i32.add (local.get $sum) (call $fetch (local.get $column))))
                    (br_if $cell (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 8))) (local.get $rows))))
                  (br_if $row (local.tee $rows (i32.sub (local.get $rows) (i32.const 8)))))
                (local.get $sum))
              (func $scale (export "scale") (param i32 f64) (result f64)
                (i32.store16 (local.get 0) (i32.load (local.get 0)))
                (f64.mul (local.get 1) (f64.const 3))))
            """;

    private static Workspace here;
    private static Path module;

    /** Collects what inserted code passes it. */
    public static final class Collector {
        final List<String> lines = new ArrayList<>();

        public void access(long address, long memory, int bytes) {
            lines.add(bytes + " at " + (address - memory));
        }

        public void numbers(int small, long large, float single, double value) {
            lines.add(small + " " + large + " " + single + " " + value);
        }
    }

    @BeforeAll
    static void assemble(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        module = here.assemble("m.wasm", MODULE);
    }

    private static CompiledModule compile(Level level, MachinePass pass) throws IOException {
        return CompiledModule.compile(
                module, CompileOptions.DEFAULT.withLevel(level).withPass(pass));
    }

    private static MachineFunction function(MachineProgram program, String name) {
        return program.functions().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static MachineInstruction first(MachineProgram program, String function, String mnemonic) {
        return function(program, function).instructions().stream()
                .filter(each -> each.mnemonic().equals(mnemonic))
                .findFirst()
                .orElseThrow();
    }

    private static List<MachineInstruction> accesses(MachineFunction function) {
        return function.instructions().stream()
                .filter(each -> each.access().isPresent() && each.reads().contains(Register.R15))
                .toList();
    }

    private static Object call(CompiledModule compiled, String export, Object... arguments) {
        try (Instance instance = compiled.instantiate(new Imports())) {
            return instance.function(export).call(arguments)[0];
        }
    }

    @Test
    void positionsAreThoseOfTheFileThroughInlining() throws IOException {
        String listing =
                here.run(Tools.peer("wasm-objdump"), "-d", module).succeeded().text();
        List<Position> found = new ArrayList<>();

        compile(
                        Level.O3,
                        program -> found.addAll(
                                accesses(function(program, "sum")).getFirst().positions()))
                .close();

        assertThat(found).extracting(Position::function).containsExactly("fetch", "sum");
        assertThat(listing)
                .containsPattern(
                        " %06x: .* i32.load 2 4".formatted(found.get(0).offset().orElseThrow()))
                .containsPattern(
                        " %06x: .* call 0".formatted(found.get(1).offset().orElseThrow()));
    }

    @Test
    void countersOnBlocksAndEdgesAgreeWithTheLoops() throws IOException {
        Map<String, List<String>> incoming = new HashMap<>();
        try (CompiledModule compiled = compile(Level.O1, program -> {
            MachineFunction sum = function(program, "sum");
            for (MachineLoop loop : sum.loops()) {
                assertThat(loop.parent().isPresent()).isEqualTo(loop.depth() == 2);
                assertThat(sum.loops().getFirst().contains(loop.header())).isTrue();
                loop.header().atStart().count(program.counter("depth " + loop.depth()));
            }
            for (MachineBlock block : sum.blocks()) {
                block.atEnd().count(program.counter(block.toString()));
                for (MachineEdge edge : block.outgoing()) {
                    assertThat(edge.target().predecessors()).contains(block);
                    edge.along().count(program.counter(edge.toString()));
                    incoming.computeIfAbsent(edge.target().toString(), _ -> new ArrayList<>())
                            .add(edge.toString());
                }
            }
        })) {
            call(compiled, "sum", 32);

            Map<String, long[]> counts = compiled.counters();
            assertThat(counts.get("depth 1")).containsExactly(4);
            assertThat(counts.get("depth 2")).containsExactly(4 + 3 + 2 + 1);
            assertThat(incoming)
                    .isNotEmpty()
                    .allSatisfy((block, edges) -> assertThat(counts.get(block))
                            .containsExactly(edges.stream()
                                    .mapToLong(edge -> counts.get(edge)[0])
                                    .sum()));
        }
    }

    @Test
    void callsGetAddressesRegistersAndConstants() throws IOException {
        Collector collector = new Collector();
        try (CompiledModule compiled = compile(Level.O1, program -> {
            Callee access = program.javaMethod(collector, "access");
            for (MachineInstruction each : accesses(function(program, "scale"))) {
                Access made = each.access().orElseThrow();
                (made.writes() ? each.after() : each.before())
                        .call(access, made.address(), Register.R15, Operand.of(made.bytes()));
            }
            MachineInstruction product = first(program, "scale", "vmulsd");
            product.after()
                    .call(
                            program.javaMethod(collector, "numbers"),
                            Operand.of(-1),
                            Operand.of(1L << 40),
                            Operand.of(0.5),
                            product.result().orElseThrow());
        })) {
            assertThat(call(compiled, "scale", 100, 1.5)).isEqualTo(4.5);
            assertThat(collector.lines).containsExactly("4 at 100", "2 at 100", "-1 1099511627776 0.5 4.5");
        }
    }

    @Test
    void ownInstructionsReadTheFlagsAndIndexCounters() throws IOException {
        try (CompiledModule compiled = compile(Level.O1, program -> {
            MachineInstruction branch = function(program, "sum").instructions().stream()
                    .filter(each -> each.mnemonic().matches("j(b|ae)"))
                    .findFirst()
                    .orElseThrow();
            assertThat(branch.liveBefore()).contains(Register.FLAGS);
            assertThat(branch.liveAfter()).doesNotContain(Register.FLAGS);
            branch.before().assemble(code -> {
                Operand isBelow = code.scratch();
                Operand one = code.scratch();
                code.add("setb", isBelow);
                code.add("mov.32", one, Operand.of(1));
                code.add("lock xadd.64", code.element(program.counters("below", 2), isBelow), one);
            });
        })) {
            call(compiled, "sum", 32);
            assertThat(compiled.counters().get("below")).containsExactly(4, 6);
        }
    }

    @Test
    void aSledRunsOnlyWhileItsFunctionIsSwitchedOn() throws IOException {
        try (CompiledModule compiled = compile(
                Level.O1,
                program -> function(program, "fetch")
                        .blocks()
                        .getFirst()
                        .atStart()
                        .sled()
                        .count(program.counter("fetches")))) {
            assertThat(compiled.probes().functions()).containsExactly("fetch");
            for (boolean isOn : List.of(false, true, false)) {
                compiled.probes().setEnabled("fetch", isOn);
                call(compiled, "sum", 16);
            }
            assertThat(compiled.counters().get("fetches")).containsExactly(3);
        }
    }

    @Test
    void aTrapAmongInsertionsHasItsCallStack() throws IOException {
        for (Level level : List.of(Level.O0, Level.O3)) {
            try (CompiledModule compiled = compile(level, Meddling::everywhere)) {
                assertThatThrownBy(() -> call(compiled, "sum", 1 << 20))
                        .isInstanceOfSatisfying(
                                TrapException.class,
                                trap -> assertThat(trap.wasmStack()).containsExactly("fetch", "sum"));
            }
        }
    }

    @Test
    void whatACalleeThrowsUnwindsAndTheInstanceGoesOn() throws IOException {
        MethodHandle thrower =
                MethodHandles.throwException(void.class, IOException.class).bindTo(new IOException("full"));
        try (CompiledModule compiled = compile(
                        Level.O1,
                        program -> function(program, "fetch")
                                .blocks()
                                .getFirst()
                                .atEnd()
                                .call(program.javaMethod(thrower)));
                Instance instance = compiled.instantiate(new Imports())) {
            assertThatThrownBy(() -> instance.function("sum").call(8))
                    .isInstanceOf(IOException.class)
                    .hasMessage("full");
            assertThat(instance.function("scale").call(0, 1.0)).containsExactly(3.0);
        }
    }

    static Stream<Arguments> unsafeInsertions() {
        return Stream.of(
                unsafe(
                        "ends its block",
                        (program, _) -> first(program, "fetch", "ret").after()),
                unsafe("r9 holds no value", (program, site) -> site.call(takes(program, long.class), Register.R9)),
                unsafe("rsp moves", (program, site) -> site.call(takes(program, long.class), Register.RSP)),
                unsafe("cannot be rdi", (program, site) -> site.call(takes(program, double.class), Register.RDI)),
                unsafe("cannot be 1.5", (program, site) -> site.call(takes(program, long.class), Operand.of(1.5))),
                unsafe(
                        "cannot be 1099511627776",
                        (program, site) -> site.call(takes(program, int.class), Operand.of(1L << 40))),
                unsafe("takes 1 arguments, not 0", (program, site) -> site.call(takes(program, int.class))),
                unsafe("and nothing else", (program, _) -> takes(program, String.class)),
                unsafe("cannot call the C function", (program, _) -> program.cFunction("puts")),
                unsafe(
                        "another instruction's",
                        (program, site) -> site.call(takes(program, long.class), load(program))),
                unsafe("within a sled", (_, site) -> site.sled().sled()),
                unsafe("not a counter", (_, site) -> site.count(Register.RDI)),
                unsafe(
                        "another length",
                        (program, _) -> program.counters(
                                "pair", program.counters("pair", 2).length() + 1)),
                own("would overwrite rdi", (_, code) -> code.add("add.64", Register.RDI, Operand.of(1))),
                own("could jump, trap", (_, code) -> code.add("div.64", Register.RDI)),
                own("could jump, trap", (_, code) -> code.add("xchg.64", code.scratch(), Register.RDI)),
                own("as in 'not.64'", (_, code) -> code.add("not", code.scratch())),
                own("before anything is written", (_, code) -> code.add("add.64", code.scratch(), Register.RDI)),
                own("reads the flags", (_, code) -> code.add("sete", code.scratch())),
                own("no form of", (_, code) -> code.add("mov.64", code.vectorScratch(), Register.RDI)),
                own("no form of", (program, code) -> code.add("vmovups", program.counter("c"), Register.XMM0)),
                own("no form of", (program, code) -> code.add("add.64", program.counter("c"), Operand.of(1L << 31))),
                own("power of two", (program, code) -> code.element(program.counters("c", 3), Register.RDI)),
                own("can be had", (_, code) -> IntStream.range(0, 15).forEach(_ -> code.scratch())),
                unsafe(
                        "the program's memory",
                        (program, _) -> accesses(function(program, "fetch"))
                                .getFirst()
                                .before()
                                .assemble(code -> code.add("mov.64", code.scratch(), load(program)))),
                unsafe(
                        "lasts only as long",
                        (_, site) -> site.assemble(
                                outer -> site.assemble(inner -> inner.add("mov.64", outer.scratch(), Register.RDI)))));
    }

    private static Arguments unsafe(String reason, BiConsumer<MachineProgram, Site> insertion) {
        return Arguments.of(reason, insertion);
    }

    private static Arguments own(String reason, BiConsumer<MachineProgram, Assembly> writer) {
        return unsafe(reason, (program, site) -> site.assemble(code -> writer.accept(program, code)));
    }

    private static Callee takes(MachineProgram program, Class<?> type) {
        return program.javaMethod(MethodHandles.empty(MethodType.methodType(void.class, type)));
    }

    private static Operand load(MachineProgram program) {
        return accesses(function(program, "fetch"))
                .getFirst()
                .access()
                .orElseThrow()
                .address();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unsafeInsertions")
    void anUnsafeInsertionIsRefusedWithTheReason(String reason, BiConsumer<MachineProgram, Site> insertion) {
        assertThatThrownBy(() -> compile(
                        Level.O1,
                        program -> insertion.accept(
                                program,
                                function(program, "scale").blocks().getFirst().atStart())))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }
}
