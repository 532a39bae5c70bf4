package dev.sinter.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Inputs to a link that pass a limit, or claim more than they hold, are refused in little time and memory. */
class InputLimitsTest {
    private static final String HEAP = "-Xmx256m";
    private static final int SECONDS = 60;

    /** A file in the test's folder, and what its refusal must say. */
    private record Case(Path file, String message) {}

    @TempDir
    Path folder;

    private final List<Case> cases = new ArrayList<>();

    /** Links each file in turn, and writes the status and the errors beside it. */
    public static void main(String[] files) throws IOException {
        for (String file : files) {
            Outcome outcome = Workspace.sinter(
                    List.of("link", "-O0", "--threads=1", "-o", "-", file),
                    file.endsWith(".rules") ? List.of("--rules=" + file) : List.of());
            Files.writeString(Path.of(file + ".status"), Integer.toString(outcome.status()));
            Files.writeString(Path.of(file + ".errors"), outcome.errors());
        }
    }

    /** One JVM serves all cases, since starting it takes longer than most of them. */
    @TestFactory
    Stream<DynamicTest> eachIsRefused() throws IOException {
        archives();
        objectsAndPrograms();
        bitcode();
        rules();
        new Workspace(folder)
                .run(
                        List.of("timeout", SECONDS, Path.of(System.getProperty("java.home"), "bin/java")),
                        List.of(HEAP, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                        List.of(
                                "-cp",
                                System.getProperty("java.class.path"),
                                getClass().getName()),
                        cases.stream().map(Case::file).toList())
                .succeeded();

        return cases.stream()
                .map(each -> DynamicTest.dynamicTest(each.file().getFileName().toString(), () -> {
                    int status = Integer.parseInt(Files.readString(Path.of(each.file() + ".status")));
                    new Outcome(status, new byte[0], Files.readString(Path.of(each.file() + ".errors")))
                            .refused(each.message());
                }));
    }

    /** Each character of the content is a byte. */
    private void add(String name, String content, String message) throws IOException {
        cases.add(new Case(Files.writeString(folder.resolve(name), content, ISO_8859_1), message));
    }

    private static String repeated(int count, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).collect(joining());
    }

    private void archives() throws IOException {
        String misfit = "index does not fit the archive";
        add("long-member.a", "!<arch>\n" + header("a.o/", 2_000_000_000), "the archive ends after 0");
        add("long-index.a", "!<arch>\n" + member("/", "\177\377\377\377"), misfit);
        add("long-name.a", "!<arch>\n" + member("//", "n".repeat(5000)) + member("/0", ""), "more than 4096 bytes");

        int entries = 10_000;
        String name = "n".repeat(100_000) + "\0\0";
        String index = word(8 * entries, ByteOrder.LITTLE_ENDIAN) + "\0".repeat(8 * entries + 4) + name;
        add("one-name.a", "!<arch>\n" + member("__.SYMDEF", index), misfit);

        // The outer member needs the inner one, which lies in its last section.
        String inner = member("inner.o/", object("") + custom("padding", "\0".repeat(1001)));
        String needsX = "\10" + sized("\1\1\20" + sized("x"));
        String outer = object(needsX) + custom("p", inner);
        int first = "!<arch>\n".length() + member("/", "\0".repeat(22)).length();
        int second = first + header("", 0).length() + outer.length() - inner.length();
        String offsets =
                word(2, ByteOrder.BIG_ENDIAN) + word(first, ByteOrder.BIG_ENDIAN) + word(second, ByteOrder.BIG_ENDIAN);
        add(
                "overlap.a",
                "!<arch>\n" + member("/", offsets + "_start\0x\0\0") + member("outer.o/", outer),
                "members overlap");
    }

    private static String header(String name, int size) {
        return "%-48s%-10s`\n".formatted(name, size);
    }

    private static String member(String name, String content) {
        return header(name, content.length()) + content + "\n".repeat(content.length() % 2);
    }

    private static String word(int value, ByteOrder order) {
        return new String(
                ByteBuffer.allocate(Integer.BYTES).order(order).putInt(value).array(), ISO_8859_1);
    }

    private static String object(String linkingSubsections) {
        return "\0asm\1\0\0\0" + custom("linking", "\2" + linkingSubsections);
    }

    private static String custom(String name, String content) {
        return "\0" + sized(sized(name) + content);
    }

    /** For less than 16 KiB. */
    private static String sized(String content) {
        return new String(new char[] {(char) ((content.length() & 0x7f) | 0x80), (char) (content.length() >> 7)})
                + content;
    }

    private void objectsAndPrograms() throws IOException {
        String twoBillion = "\377\377\377\377\7";
        add("many-symbols.o", object("\10" + sized(twoBillion)), "2147483647");
        add("many-relocations.o", object("") + "\13\1\0" + custom("reloc.DATA", "\1" + twoBillion), "2147483647");

        String content = sized("words") + sized(twoBillion);
        CRC32 checksum = new CRC32();
        checksum.update(content.getBytes(ISO_8859_1));
        String fields = word(content.length(), ByteOrder.LITTLE_ENDIAN)
                + word((int) checksum.getValue(), ByteOrder.LITTLE_ENDIAN);
        add("many-words.program", "\0snt\2\0\0\0" + fields + content, "2147483647");
    }

    private void bitcode() throws IOException {
        assemble("zeros", "@heap = global [1500000000 x i8] zeroinitializer", "more than 1 GiB of variables");
        assemble("aligned", "@x = global i8 0, align 33554432", "above 2^24 bytes");
        assemble("deep-type", "@x = external global " + "[1 x ".repeat(500) + "i8" + "]".repeat(500), "500 deep");
        assemble(
                "long-constant",
                "@x = global i32 " + "add (i32 ".repeat(200) + "ptrtoint (ptr @x to i32)"
                        + ", i32 ptrtoint (ptr @x to i32))".repeat(200),
                "more than 256 terms");
        assemble("parameters", "define void @f(i32" + ", i32".repeat(1000) + ") { ret void }", "1000 parameters");
        assemble("wide-integer", copying("i4097"), "i4097");
        assemble("long-vector", copying("<2049 x i8>"), "<2049 x");
        assemble("long-array", copying("[65536 x i8]"), "more than 65536 members");
        assemble("large-frame", start("%a = alloca [1500000000 x i8]\nstore volatile i8 0, ptr %a"), "over 1 GiB");
        String products = repeated(100, i -> "%x" + (i + 1) + " = mul i4096 %x" + i + ", %x0\n");
        assemble(
                "products",
                start("%x0 = load i4096, ptr null\n" + products + "store i4096 %x100, ptr null"),
                "more than a million values");
        String deepName = "_Z1f" + "P".repeat(10_000) + "i";
        assemble(
                "deep-name",
                "declare void @" + deepName + "()\n" + start("call void @" + deepName + "()"),
                "undefined symbol: " + deepName);
        Path crafted = Workspace.RESOURCES.resolve("findings/overlapping-names.bitcode");
        add("one-name.bc", Files.readString(crafted, ISO_8859_1), "names of the symbols overlap");
    }

    private static String copying(String type) {
        return start("%x = load " + type + ", ptr null\nstore " + type + " %x, ptr null");
    }

    private static String start(String instructions) {
        return "define void @_start() {\n" + instructions + "\nret void\n}";
    }

    private void assemble(String name, String text, String message) throws IOException {
        Workspace here = new Workspace(folder);
        Path source = here.write(name + ".ll", "target triple = \"wasm32\"\n" + text);
        here.run(Toolchain.llvm("llvm-as"), source).succeeded();
        cases.add(new Case(here.file(name + ".bc"), message));
    }

    private void rules() throws IOException {
        String hundred = "(version 1) (define Hundred (" + repeated(100, i -> i + " ") + "))";
        add("large.rules", " ".repeat(17 << 20), "the limit is 16 MiB");
        add("long-number.rules", hundred + "9".repeat(1_000_000), "more than 1024 characters");
        add("many.rules", hundred + "(for a Hundred ".repeat(3) + "(rule r i32 (clz x) => x))))", "20000 rules");
        add(
                "empty-families.rules",
                hundred + "(for a Hundred ".repeat(9) + "(for b () _" + ")".repeat(10),
                "more than 2000000 items");

        String sum = "(add ".repeat(9) + "x" + repeated(9, i -> " y" + i + ")");
        add("orders.rules", hundred + "(for a Hundred (for b Hundred (rule r Int " + sum + " => x)))", "each order");

        IntFunction<String> numbers = rule -> "(sub ".repeat(40) + "x" + repeated(40, i -> " " + (40 * rule + i) + ")");
        add(
                "numbers.rules",
                hundred + repeated(850, i -> "(rule r" + i + " i64 (clz x) => " + numbers.apply(i) + ")"),
                "too many distinct numbers");
    }
}
