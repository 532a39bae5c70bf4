package dev.sinter.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.Program;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.MemoryType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutTest {
    private static final int ROUNDS = 100;

    private Workspace files;

    @BeforeEach
    void createWorkspace(@TempDir Path folder) {
        files = new Workspace(folder);
    }

    @Test
    void mergedStringsReadTheSameAndTakeTheLeastRoom() {
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            List<String> strings = Stream.generate(() -> randomWord(random))
                    .limit(1 + random.nextInt(30))
                    .toList();
            ObjectBuilder object = new ObjectBuilder();
            for (int i = 0; i < strings.size(); i++) {
                object.string("s" + i, strings.get(i));
            }
            WasmModule module = files.link(
                    files.write("s.o", object), "--no-entry", "-O1", "--export=__data_end", "--export=__global_base");
            byte[] memory = memoryOf(module);
            for (int i = 0; i < strings.size(); i++) {
                byte[] expected = (strings.get(i) + "\0").getBytes(StandardCharsets.UTF_8);
                int address = exported(module, "s" + i);
                assertThat(Arrays.copyOfRange(memory, address, address + expected.length))
                        .isEqualTo(expected);
            }
            int least = strings.stream()
                    .distinct()
                    .filter(string ->
                            strings.stream().noneMatch(other -> other.endsWith(string) && !other.equals(string)))
                    .mapToInt(string -> string.getBytes(StandardCharsets.UTF_8).length + 1)
                    .sum();
            assertThat(exported(module, "__data_end") - exported(module, "__global_base"))
                    .isEqualTo(least);
        }
    }

    @Test
    void onlyAnExplicitLevelZeroKeepsStringsApart() {
        String object =
                files.write("s.o", new ObjectBuilder().string("a", "link time").string("b", "time"));
        WasmModule merged = files.link(object, "--no-entry");
        WasmModule apart = files.link(object, "--no-entry", "-O0");
        assertThat(exported(merged, "b") - exported(merged, "a")).isEqualTo("link ".length());
        assertThat(exported(apart, "b") - exported(apart, "a")).isEqualTo("link time\0".length());
    }

    private static String randomWord(Random random) {
        return random.ints(random.nextInt(5), 0, 3)
                .mapToObj(List.of("a", "b", "é")::get)
                .collect(Collectors.joining());
    }

    @Test
    void leavingOutZerosNeverChangesMemoryOrAddsBytes() {
        Random random = new Random(2);
        for (int round = 0; round < ROUNDS; round++) {
            byte[] sparse = new byte[1 + random.nextInt(400)];
            random.ints(random.nextInt(40), 0, sparse.length).forEach(at -> sparse[at] = (byte) random.nextInt());
            String object = files.write("d.o", new ObjectBuilder().variable("v", sparse));
            WasmModule exact = files.link(object, "--no-entry");
            WasmModule compact = files.link(object, "--no-entry", "-O1");
            assertThat(Arrays.mismatch(memoryOf(compact), memoryOf(exact))).isEqualTo(-1);
            assertThat(ModuleWriter.write(compact).length).isLessThanOrEqualTo(ModuleWriter.write(exact).length);
        }
    }

    @Test
    void anImportedMemoryReceivesItsZeros() {
        String object = files.write("d.o", new ObjectBuilder().variable("v", new byte[100]));
        assertThat(files.link(object, "--no-entry", "-O1").data()).isEmpty();
        assertThat(files.link(object, "--no-entry", "-O1", "--import-memory").data())
                .singleElement()
                .satisfies(segment -> assertThat(segment.bytes().length()).isEqualTo(100));
    }

    @Test
    void theStackComesFirstUnlessTheDataIsPlaced() {
        String object = files.write("d.o", new ObjectBuilder().variable("v", new byte[] {1}));
        assertThat(exported(files.link(object, "--no-entry", "-z", "stack-size=4096"), "v"))
                .isEqualTo(4096);
        assertThat(exported(files.link(object, "--no-entry", "--no-stack-first"), "v"))
                .isEqualTo(1024);
        assertThat(exported(files.link(object, "--no-entry", "--global-base=32"), "v"))
                .isEqualTo(32);
        assertThatThrownBy(() -> files.link(object, "--no-entry", "--global-base=32", "--stack-first"))
                .hasMessageContaining("lies within the stack");
        assertThatThrownBy(() -> files.link(object, "--no-entry", "--initial-memory=65536"))
                .hasMessageContainingAll("--initial-memory=65536 is too small", "raise it to 131072");
        assertThatThrownBy(() -> files.link(object, "--no-entry", "-zstack-size=0x7ffffffffffffff0"))
                .hasMessageContaining("need more than the 4294967296 bytes");
    }

    @Test
    void onlyAddressesThatSurviveOptimisationGetSlots() {
        ObjectBuilder object = new ObjectBuilder()
                .function("_start", "&f", "user")
                .function("user", "&g")
                .function("f")
                .function("g");
        String path = files.write("a.o", object);
        Consumer<Program> emptyUser = program ->
                program.functions().get(1).setCode(CodeBuilder.body(false).finish());
        assertThat(slots(files.link(path, "-O1"))).containsExactly(2, 3);
        assertThat(slots(files.link(emptyUser, path, "-O1"))).containsExactly(2);
    }

    private static int[] slots(WasmModule module) {
        return ((ElementSegment.Functions) module.elements().getFirst().items()).indices();
    }

    private static byte[] memoryOf(WasmModule module) {
        byte[] memory = new byte[(int) module.memories().getFirst().limits().minimum() * MemoryType.PAGE_SIZE];
        for (DataSegment segment : module.data()) {
            int address = constant(((SegmentMode.Active) segment.mode()).offset());
            System.arraycopy(
                    segment.bytes().toArray(),
                    0,
                    memory,
                    address,
                    segment.bytes().length());
        }
        return memory;
    }

    private static int exported(WasmModule module, String name) {
        Export export = module.exports().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        return constant(module.globals().get(export.index()).initializer());
    }

    private static int constant(Code expression) {
        InstructionReader in = new InstructionReader(expression);
        assertThat(in.next()).isEqualTo(Opcode.I32_CONST);
        return (int) in.bits();
    }
}
