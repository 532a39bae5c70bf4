package dev.sinter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.spec.Hex;
import dev.sinter.x64.abi.TraceFormat;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs at and past {@link InputLimits}, in a JVM that has little memory and time. Numbers in strings are hexadecimal. */
class ModuleLimitsTest {
    private static final String HEAP = "-Xmx192m";
    private static final String SECONDS = "30";

    private static final String HUGE = "ffffffff07";
    private static final String NOTHING = "600000";
    private static final String WIDE = leb(InputLimits.RESULTS) + "7f".repeat(InputLimits.RESULTS);
    private static final String MOST_LOCALS = "01" + leb(InputLimits.LOCALS) + "7f";

    private Workspace here;

    /** What is to be said about each input. */
    private final Map<Path, String> messages = new LinkedHashMap<>();

    @BeforeEach
    void enter(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @Test
    void modulesPastTheLimitsAreRefused() throws IOException {
        expectFalseCounts();
        expectLargeDeclarations();
        expectLargeCode();
        expect(padded(add("file", Hex.module("").bytes()), 1L << 31), "2147483648 bytes are over the limit");

        Outcome outcome = capped("opt", "-O1", List.copyOf(messages.keySet()), "--out-dir", "out");

        assertThat(outcome.status()).isEqualTo(Main.BAD_INPUT);
        assertMessages(outcome, "sinter: error: ");
    }

    /** A tiny file says that it holds two billion things. */
    private void expectFalseCounts() throws IOException {
        String tooLong = "length 2147483647 is more than";
        for (SectionId id : SectionId.values()) {
            if (id != SectionId.START && id != SectionId.DATA_COUNT) {
                expect(module("false-" + id.code(), section(id, HUGE)), tooLong);
            }
        }
        expect(module("false-group", types("4e" + HUGE)), tooLong);
        expect(module("false-elements", section(SectionId.ELEMENT, "01 0100" + HUGE)), tooLong);
        expect(module("false-labels", types(NOTHING) + functions(1, "00 4100 0e" + HUGE)), tooLong);
    }

    private void expectLargeDeclarations() throws IOException {
        expect(module("sections", "000100".repeat(InputLimits.SECTIONS + 1)), "1000001 sections are over");
        expect(module("parameters", types("60 e907" + "7f".repeat(1_001) + "00")), "1001 parameters are over");
        expect(module("results", types("6000 e907" + "7f".repeat(1_001))), "1001 results are over");
        expect(module("fields", types("5f" + vector(10_001, "7f00"))), "10001 fields are over");
        expect(endingInZeros("types", "", SectionId.TYPE, "01 4e", InputLimits.TYPES + 1), "1000001 types are over");
        expect(
                endingInZeros("entries", "", SectionId.FUNCTION, "", InputLimits.SECTION_ENTRIES + 1),
                "10000001 entries in a section are over");
    }

    private void expectLargeCode() throws IOException {
        String declared = types(NOTHING) + section(SectionId.FUNCTION, "01 00");
        expect(
                endingInZeros("body", declared, SectionId.CODE, "01", InputLimits.BODY_BYTES + 1),
                "67108865 bytes in a function are over");
        expect(module("locals", types(NOTHING) + functions(1, "01" + HUGE + "7f")), "2147483647 locals are over");
        expect(
                module("all-locals", types(NOTHING) + functions(100, MOST_LOCALS)),
                "5000000 locals in all functions are over");
        expect(
                module("nesting", types(NOTHING) + functions(1, "00" + "0240".repeat(InputLimits.BLOCK_DEPTH + 1))),
                "1000001 nested blocks are over");
        String values = "values that calls, blocks, branches and objects take or give are over";
        expect(module("calls", types("6000" + WIDE) + functions(1, "00" + "1000".repeat(100_000))), values);
        expect(module("all-calls", types("6000" + WIDE) + functions(1_000, "00 1000")), values);
        String large = "5f" + vector(InputLimits.FIELDS, "7f00");
        expect(module("objects", types(NOTHING, large) + functions(1, "00" + "fb0101 1a".repeat(1_000))), values);
    }

    @Test
    void largeModulesWithinTheLimitsAreOptimised() throws IOException {
        String names = custom("name", "01" + sized("01 00" + sized("61".repeat(100_000))));
        List<Path> inputs = List.of(
                module("locals", types(NOTHING) + functions(10, MOST_LOCALS)),
                module("results", types("6000" + WIDE) + functions(10, "00 1000")),
                module(
                        "names",
                        types(NOTHING)
                                + functions(1, "00 4100 1a")
                                + names
                                + custom("name", "").repeat(10_000)),
                module("tags", manyTags(50_000)),
                module(
                        "memory",
                        section(SectionId.MEMORY, "01 04 80808080808040")
                                + section(SectionId.DATA, "01 00 42 8080808080808001 0b 01ff")));

        capped("opt", "-O1", inputs, "--out-dir", "out").succeeded();

        assertThat(inputs)
                .allSatisfy(input -> assertThat(here.file("out").resolve(input.getFileName()))
                        .isNotEmptyFile());
        assertThat(here.file("out/names.wasm")).binaryContent().hasSizeBetween(100_000, 101_000);
    }

    /** Each has a type of its own, whose parameters spell its number. */
    private static String manyTags(int count) {
        List<String> types = new ArrayList<>(List.of(NOTHING));
        StringBuilder tags = new StringBuilder(leb(count));
        for (int tag = 1; tag <= count; tag++) {
            StringBuilder type = new StringBuilder("6008");
            for (int shift = 0; shift < Short.SIZE; shift += 2) {
                type.append(Integer.toHexString(0x7c + (tag >> shift & 3)));
            }
            types.add(type + "00");
            tags.append("00").append(leb(tag));
        }
        return types(types.toArray(String[]::new))
                + section(SectionId.FUNCTION, "01 00")
                + section(SectionId.TAG, tags.toString())
                + section(SectionId.CODE, "01" + sized("00 0240 1f40 01 0200 1000 0b 0b 0b"));
    }

    @Test
    void dwarfPastTheLimitsLosesItsLines() throws IOException {
        String root = "01 11 01 1017 0000";
        String scopes = root + "02 2e 01 1101 120b 0000  03 1d 01 1101 120b 0000 00";
        String nested = "02 03000000 01" + "03 03000000 01".repeat(InputLimits.INLINING_DEPTH + 1);
        expect(debugged("inlining", scopes, unit(nested), 1), "1025 nested inlined calls are over");
        expect(
                debugged("attributes", "01 11 01" + "3f19".repeat(257) + "0000 00", unit(""), 1),
                "257 attributes are over");
        expect(debugged("sharing", root + "00", unit("").repeat(10_000), 100_000), "the same bytes over and over");

        assertMessages(
                capped("opt", "-O1", List.copyOf(messages.keySet()), "--out-dir", "out")
                        .succeeded(),
                "sinter: warning: ");
    }

    /** A unit of DWARF 4 whose root has abbreviation 1 and the first line program. */
    private static String unit(String children) {
        return framed("0400 00000000 04  01 00000000" + children);
    }

    /** A module with one line program, which has so many rows. */
    private Path debugged(String name, String abbreviations, String units, int rows) throws IOException {
        String header = framed("01 01 01 fb 0e 0d 000101010000000100000100  6100000000 00");
        String lines = framed("0400" + header + "000502 03000000" + "01".repeat(rows) + "0201 000101");
        return module(
                name,
                types(NOTHING)
                        + functions(1, "00 4100 1a")
                        + custom(Dwarf.ABBREVIATIONS, abbreviations)
                        + custom(Dwarf.INFO, units)
                        + custom(Dwarf.LINES, lines));
    }

    @Test
    void aSourceMapMayNestToAnyDepth() throws IOException {
        String nested = "[".repeat(1_000_000) + "]".repeat(1_000_000);
        Path map = here.write("in.map", "{\"version\":3,\"sources\":[],\"mappings\":\"\",\"other\":" + nested + "}");

        capped(
                        "opt",
                        "-O0",
                        module("in", ""),
                        "--input-source-map",
                        map,
                        "--output-source-map=out.map",
                        "-o",
                        "out.wasm")
                .succeeded();

        assertThat(here.file("out.map")).content().startsWith("{\"version\":3,");
    }

    @Test
    void aTraceWithTooManyBytesOfNamesIsRefused() throws IOException {
        String header = hex(TraceFormat.MAGIC) + "01000000" + "00".repeat(20);
        Path trace = padded(here.write("names.trace", Hex.bytes(header + "01000000 ffffffff")), 1L << 30);

        capped("trace", "report", trace)
                .refused("bytes of names are over the limit of " + InputLimits.TRACE_NAME_BYTES);
    }

    private Outcome capped(Object... arguments) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return here.run(
                List.of(
                        "timeout",
                        SECONDS,
                        java,
                        "@" + Workspace.ROOT.resolve("launcher/jvm.options"),
                        HEAP,
                        "-Xmn32m"),
                List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()),
                Workspace.words(arguments));
    }

    private void expect(Path input, String message) {
        messages.put(input, message);
    }

    private void assertMessages(Outcome outcome, String prefix) {
        List<String> lines =
                outcome.errors().lines().filter(line -> line.startsWith(prefix)).toList();
        assertThat(lines)
                .as(outcome.errors())
                .zipSatisfy(
                        messages.entrySet(),
                        (line, expected) -> assertThat(line).contains(expected.getKey() + ": ", expected.getValue()));
    }

    private Path add(String name, byte[] bytes) throws IOException {
        return here.write(name + ".wasm", bytes);
    }

    private Path module(String name, String sections) throws IOException {
        return add(name, Hex.module(sections).bytes());
    }

    /** A module whose last section has a prefix, a count, and so many zeros. */
    private Path endingInZeros(String name, String sections, SectionId id, String prefix, int count)
            throws IOException {
        String start = prefix + leb(count);
        byte[] bytes = Hex.module(sections + leb(id.code()) + leb(length(start) + count) + start)
                .bytes();
        return padded(add(name, bytes), (long) bytes.length + count);
    }

    /** The zeros take no room on the disk. */
    private static Path padded(Path file, long length) throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(length);
        }
        return file;
    }

    private static String types(String... types) {
        return section(SectionId.TYPE, leb(types.length) + String.join("", types));
    }

    /** So many of type 0, with these locals and instructions. */
    private static String functions(int count, String body) {
        return section(SectionId.FUNCTION, vector(count, "00"))
                + section(SectionId.CODE, vector(count, sized(body + "0b")));
    }

    private static String custom(String name, String payload) {
        return section(SectionId.CUSTOM, sized(hex(name)) + payload);
    }

    private static String section(SectionId id, String payload) {
        return leb(id.code()) + sized(payload);
    }

    private static String vector(int count, String element) {
        return leb(count) + element.repeat(count);
    }

    private static String sized(String bytes) {
        return leb(length(bytes)) + bytes;
    }

    /** After a length of four bytes. */
    private static String framed(String bytes) {
        return HexFormat.of().toHexDigits(Integer.reverseBytes(length(bytes))) + bytes;
    }

    private static int length(String bytes) {
        return bytes.replace(" ", "").length() / 2;
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String leb(int number) {
        ByteWriter out = new ByteWriter();
        out.u32(number);
        return HexFormat.of().formatHex(out.toArray());
    }
}
