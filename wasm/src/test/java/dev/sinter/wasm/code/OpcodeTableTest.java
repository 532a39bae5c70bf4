package dev.sinter.wasm.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.spec.Tools;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has other assemblers encode each row of the table from its name, one function a row, and decodes the result. Where
 * a row has a signature, wabt also type-checks it, and gives an access its natural alignment.
 */
class OpcodeTableTest {
    /** The operands that Binaryen needs for the instructions that wabt does not know. */
    private static final String GARBAGE_COLLECTION = """
            (drop (ref.eq (local.get $s) (local.get $s)))
            (drop (struct.new $s (i32.const 0) (i32.const 0)))
            (drop (struct.new_default $s))
            (drop (struct.get $s 0 (local.get $s)))
            (drop (struct.get_s $s 1 (local.get $s)))
            (drop (struct.get_u $s 1 (local.get $s)))
            (struct.set $s 0 (local.get $s) (i32.const 0))
            (drop (array.new $b (i32.const 0) (i32.const 0)))
            (drop (array.new_default $b (i32.const 0)))
            (drop (array.new_fixed $b 1 (i32.const 0)))
            (drop (array.new_data $b $data (i32.const 0) (i32.const 0)))
            (drop (array.new_elem $r $elem (i32.const 0) (i32.const 0)))
            (drop (array.get $r (local.get $r) (i32.const 0)))
            (drop (array.get_s $b (local.get $b) (i32.const 0)))
            (drop (array.get_u $b (local.get $b) (i32.const 0)))
            (array.set $b (local.get $b) (i32.const 0) (i32.const 0))
            (drop (array.len (local.get $b)))
            (array.fill $b (local.get $b) (i32.const 0) (i32.const 0) (i32.const 0))
            (array.copy $b $b (local.get $b) (i32.const 0) (local.get $b) (i32.const 0) (i32.const 0))
            (array.init_data $b $data (local.get $b) (i32.const 0) (i32.const 0) (i32.const 0))
            (array.init_elem $r $elem (local.get $r) (i32.const 0) (i32.const 0) (i32.const 0))
            (drop (ref.test (ref $s) (local.get $any)))
            (drop (ref.test_null (ref null $s) (local.get $any)))
            (drop (ref.cast (ref $s) (local.get $any)))
            (drop (ref.cast_null (ref null $s) (local.get $any)))
            (drop (block (result anyref) (br_on_cast 0 anyref (ref $s) (local.get $any))))
            (drop (block (result anyref) (br_on_cast_fail 0 anyref (ref $s) (local.get $any))))
            (drop (any.convert_extern (local.get $extern)))
            (drop (extern.convert_any (local.get $any)))
            (drop (ref.i31 (i32.const 0)))
            (drop (i31.get_s (local.get $i31)))
            (drop (i31.get_u (local.get $i31)))
            """;

    @TempDir
    Path folder;

    private static List<Opcode> rows(Predicate<Opcode> wanted) {
        return Stream.of(Opcode.values())
                .filter(Opcode::isEncodable)
                .filter(wanted)
                .toList();
    }

    private static boolean isKnownToWabt(Opcode opcode) {
        return opcode.prefix() != 0xfb && opcode != Opcode.REF_EQ;
    }

    @Test
    void wabtAgreesOnRowsWithSignatures() throws IOException {
        List<Opcode> rows = rows(opcode -> opcode.signature() != null);
        for (String address : List.of("i32", "i64")) {
            String functions = rows.stream().map(OpcodeTableTest::typedFunction).collect(Collectors.joining("\n"));
            String text = "(memory address 1 1 shared) (data \"\") (elem func)" + functions;

            assertEncoded(rows, assemble(text.replace("address", address), Tools.peer("wat2wasm"), "--enable-all"));
        }
    }

    @Test
    void wabtAgreesOnTheOtherRowsThatItKnows() throws IOException {
        List<Opcode> rows = rows(opcode -> opcode.signature() == null && isKnownToWabt(opcode));
        String text = rows.stream().map(row -> "(func " + inContext(row) + ")").collect(Collectors.joining("\n"));

        assertEncoded(rows, assemble(text, Tools.peer("wat2wasm"), "--enable-all", "--no-check"));
    }

    @Test
    void binaryenAgreesOnTheRest() throws IOException {
        List<Opcode> rows = rows(opcode -> !isKnownToWabt(opcode));
        StringBuilder text = new StringBuilder("""
                (type $s (struct (field (mut i32)) (field i8)))
                (type $b (array (mut i8)))
                (type $r (array (mut funcref)))
                (data $data "") (elem $elem func)
                """);
        for (Opcode row : rows) {
            String use = GARBAGE_COLLECTION
                    .lines()
                    .filter(line -> line.contains("(" + row.text() + " "))
                    .findFirst()
                    .orElseThrow();
            text.append("(func (param $s (ref $s)) (param $b (ref $b)) (param $r (ref $r)) (param $any anyref)")
                    .append(" (param $extern externref) (param $i31 i31ref) ")
                    .append(use.replace("_null ", " "))
                    .append(")\n");
        }

        assertEncoded(
                rows,
                assemble(
                        text.toString(),
                        Tools.peer("wasm-opt"),
                        "--enable-gc",
                        "--enable-reference-types",
                        "--enable-bulk-memory"));
    }

    private static String typedFunction(Opcode opcode) {
        FunctionType signature = opcode.signature();
        StringBuilder text = new StringBuilder("(func");
        IntStream.of(signature.parameters()).forEach(type -> text.append(" (param " + ValueType.text(type) + ")"));
        IntStream.of(signature.results()).forEach(type -> text.append(" (result " + ValueType.text(type) + ")"));
        IntStream.range(0, signature.parameters().length).forEach(local -> text.append(" local.get " + local));
        return text + " " + instruction(opcode) + ")";
    }

    private static String inContext(Opcode opcode) {
        String text = instruction(opcode);
        return switch (opcode) {
            case BLOCK, LOOP, IF, TRY_TABLE -> text + " end";
            case TRY -> text + " catch_all end";
            case ELSE -> "if " + text + " nop end";
            case END -> "block " + text;
            case CATCH, CATCH_ALL -> "try " + text + " end";
            case DELEGATE -> "try " + text;
            case SELECT_TYPED -> "select (result i32)";
            default -> text;
        };
    }

    private static String instruction(Opcode opcode) {
        int lastLane = opcode.width() == 0 ? 0 : 16 / opcode.width() - 1;
        return opcode.text()
                + switch (opcode.immediate()) {
                    case NONE, ZERO_BYTE, BLOCK_TYPE, BLOCK_TYPE_AND_CATCHES, ACCESS -> "";
                    case TYPE_AND_TABLE -> " (type 0)";
                    case HEAP_TYPE -> " func";
                    case LANE, LANE_ACCESS -> " " + lastLane;
                    case V128_BITS -> (opcode == Opcode.V128_CONST ? " i8x16" : "") + " 0".repeat(16);
                    case TWO_TABLES, TWO_MEMORIES, ELEMENT_AND_TABLE, DATA_AND_MEMORY -> " 0 0";
                    default -> " 0";
                };
    }

    private WasmModule assemble(String fields, String... assembler) throws IOException {
        Path text = Files.writeString(folder.resolve("rows.wat"), "(module " + fields + ")");
        Path binary = folder.resolve("rows.wasm");
        Tools.run(Stream.concat(Stream.of(assembler), Stream.of(text.toString(), "-o", binary.toString()))
                .toArray(String[]::new));
        return ModuleReader.read(new Source("rows.wasm", Files.readAllBytes(binary)));
    }

    private static void assertEncoded(List<Opcode> rows, WasmModule module) {
        assertThat(module.functions()).hasSameSizeAs(rows);
        for (int i = 0; i < rows.size(); i++) {
            Opcode row = rows.get(i);
            InstructionReader in =
                    new InstructionReader(module.functions().get(i).code());
            in.readLocals(new int[0]);
            List<Opcode> decoded = new ArrayList<>();
            while (in.hasMore()) {
                decoded.add(in.next());
            }
            assertThat(decoded).contains(row).endsWith(Opcode.END);
            if (row.immediate() == Immediate.ACCESS || row.immediate() == Immediate.LANE_ACCESS) {
                assertThat(1 << in.alignment()).as("the width of %s", row).isEqualTo(row.width());
            }
        }
    }
}
