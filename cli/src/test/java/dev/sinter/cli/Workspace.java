package dev.sinter.cli;

import dev.sinter.wasm.spec.Tools;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A test's folder, and the commands that run in it. Arguments may be strings, paths or lists of them.
 *
 * @param environment what other processes get beside the test's own environment
 */
public record Workspace(Path folder, Map<String, String> environment) {
    public static final Path ROOT =
            Path.of(System.getProperty("sinter.root", "..")).toAbsolutePath();

    public static final Path RESOURCES = ROOT.resolve("cli/src/test/resources");

    /** Turns a hang into a failure. It leaves room for the launcher's first build on a slow machine. */
    private static final int PATIENCE_IN_MINUTES = 10;

    private static final List<String> TEXT_FEATURES = List.of(
            "--enable-exceptions",
            "--enable-tail-call",
            "--enable-annotations",
            "--enable-memory64",
            "--enable-multi-memory",
            "--enable-threads");

    /** The files in a folder of the tests' resources. {@code -Dcase=archives} takes only those whose names start so. */
    public static List<Path> resources(String folder) throws IOException {
        try (Stream<Path> files = Files.list(RESOURCES.resolve(folder))) {
            return files.filter(file -> file.getFileName().toString().startsWith(System.getProperty("case", "")))
                    .sorted()
                    .toList();
        }
    }

    public Workspace(Path folder) {
        this(folder, Map.of());
    }

    public Workspace with(String variable, Object value) {
        Map<String, String> extended = new HashMap<>(environment);
        extended.put(variable, value.toString());
        return new Workspace(folder, extended);
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    public Path write(String name, String content) throws IOException {
        return write(name, content.getBytes(StandardCharsets.UTF_8));
    }

    public Path write(String name, byte[] content) throws IOException {
        Files.createDirectories(file(name).getParent());
        return Files.write(file(name), content);
    }

    /** Compiles a source for WASI into an object file of the same stem. */
    public Path compile(String name, String source, Object... flags) throws IOException {
        write(name, source);
        return compile(name, words(flags));
    }

    public Path compile(String name, List<?> flags) throws IOException {
        String object = name.substring(0, name.lastIndexOf('.')) + ".o";
        run(Toolchain.clang(), "--target=wasm32-wasi", "-O1", flags, "-c", name, "-o", object)
                .succeeded();
        return file(object);
    }

    /** Assembles a module from the text format. */
    public Path assemble(String name, String text) throws IOException {
        Path source = write(name + ".wat", text);
        run(Tools.peer("wat2wasm"), TEXT_FEATURES, "--debug-names", source, "-o", name)
                .succeeded();
        return file(name);
    }

    /** Runs Sinter in this process, where paths must be absolute. */
    public static Outcome sinter(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(words(arguments), new Console(out, err));
        return new Outcome(status, out.toByteArray(), err.toString(StandardCharsets.UTF_8));
    }

    /** The command that runs the same classes in a process of their own. */
    public static List<String> sinterProcess(String... jvmFlags) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return words(
                java,
                "@" + ROOT.resolve("launcher/jvm.options"),
                List.of(jvmFlags),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }

    /** Runs a WASI command under V8, and returns what it prints. */
    public String execute(Object module) throws IOException {
        return attempt(module).succeeded().text();
    }

    /** The same, however it ends. */
    public Outcome attempt(Object module, Object... arguments) throws IOException {
        return WasiHost.run(file(module.toString()), words(module, List.of(arguments)));
    }

    public Outcome run(Object... command) throws IOException {
        Path out = Files.createTempFile("sinter-test", ".out");
        Path err = Files.createTempFile("sinter-test", ".err");
        ProcessBuilder builder = new ProcessBuilder(words(command))
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            int status = process.onExit()
                    .orTimeout(PATIENCE_IN_MINUTES, TimeUnit.MINUTES)
                    .join()
                    .exitValue();
            return new Outcome(
                    status, Files.readAllBytes(out), new String(Files.readAllBytes(err), StandardCharsets.UTF_8));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    public static List<String> words(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(Object::toString)
                .toList();
    }
}
