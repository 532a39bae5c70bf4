package dev.sinter.elf;

import dev.sinter.elf.header.CText;
import dev.sinter.elf.header.Header;
import dev.sinter.elf.header.Sources;
import dev.sinter.ir.program.Blame;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.image.Image;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Links a {@link WasiCommand}'s image and the runtime with the system's C compiler. */
public final class Executable {
    private static final String REMEDY = "set CC to a compiler for Linux on x86-64 that has the C library's headers";
    private static final String PASS_REMEDY = REMEDY
            + "; a C function that a machine pass calls must be among its plugin's Sinter-Sources, under a name that nothing else has";

    private final List<String> compiler;
    private final List<String> folders;
    private final boolean namesFunctions;

    /**
     * @param compiler the C compiler's command and first arguments
     * @param folders the {@code --dir} options to build in
     */
    public Executable(List<String> compiler, List<String> folders, boolean namesFunctions) {
        this.compiler = compiler;
        this.folders = folders;
        this.namesFunctions = namesFunctions;
    }

    /** The object and header that {@link #link} takes. */
    public NativeObject object(Image image, String module) {
        return NativeObject.of(
                image, module, Blame.phase("header", () -> Header.ofExecutable(image)), namesFunctions, 1);
    }

    /** Returns the executable's bytes. {@code additions} are the files that machine passes bring. */
    public byte[] link(NativeObject program, List<Source> additions) {
        try (Scratch scratch = new Scratch(Files.createTempDirectory("sinter-"))) {
            Files.write(scratch.file("program.h"), program.header());
            Files.writeString(scratch.file("folders.h"), foldersInC());
            Files.writeString(scratch.file("environment.h"), Sources.read("probes/environment.h"));
            Path main = Files.writeString(scratch.file("main.c"), Sources.read("runtime/main.c"));
            Path object =
                    Files.write(scratch.file("program.o"), program.objects().getFirst());
            Path executable = scratch.file("program");
            List<String> command = new ArrayList<>(compiler);
            // The runtime does little but call the system, so optimising it would only take time.
            command.addAll(List.of(
                    "-D_GNU_SOURCE", "-pthread", main.toString(), object.toString(), "-o", executable.toString()));
            for (int index = 0; index < additions.size(); index++) {
                Source file = additions.get(index);
                String name = index + "-" + file.name().replaceAll("(?s).*[(/]|\\)$", "");
                command.add(Files.write(scratch.file(name), file.bytes()).toString());
            }
            command.addAll(additions.isEmpty() ? List.of() : List.of("-O2", "-lm"));
            command.addAll(namesFunctions ? List.of() : List.of("-s"));
            run(command, executable, program.needsCallees() || !additions.isEmpty() ? PASS_REMEDY : REMEDY);
            return Files.readAllBytes(executable);
        } catch (IOException cause) {
            throw new InputException(
                    "cannot use the temporary folder " + System.getProperty("java.io.tmpdir") + ": "
                            + cause.getMessage(),
                    "make room there, or name another with SINTER_JAVA_OPTIONS=-Djava.io.tmpdir=DIR");
        }
    }

    private String foldersInC() {
        StringBuilder out = new StringBuilder("static const char *const built_in_folders[] = {");
        for (String folder : folders) {
            out.append(CText.literal(folder)).append(", ");
        }
        return out.append("NULL};\n").toString();
    }

    private void run(List<String> command, Path executable, String remedy) throws IOException {
        String name = "the C compiler '" + String.join(" ", compiler) + "'";
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException cause) {
            throw new InputException(
                    "cannot run " + name + ", which links executables",
                    "install gcc or clang, or set CC to one; 'sinter run' and --emit=obj need none");
        }
        process.getOutputStream().close();
        String messages = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.onExit().join().exitValue();
        if (status != 0 || !Files.exists(executable)) {
            throw new InputException(
                    name
                            + (status == 0 ? " wrote no executable" : " failed with status " + status)
                            + ("\n" + messages.indent(2)).stripTrailing(),
                    remedy);
        }
    }

    /** A folder that is deleted with its files, among which may be some of the C compiler's own. */
    private record Scratch(Path folder) implements AutoCloseable {
        Path file(String name) {
            return folder.resolve(name);
        }

        @Override
        public void close() throws IOException {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
                for (Path file : files) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }
}
