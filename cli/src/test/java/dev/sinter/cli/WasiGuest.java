package dev.sinter.cli;

import dev.sinter.api.Level;
import dev.sinter.runtime.Caps;
import dev.sinter.runtime.CompileOptions;
import dev.sinter.runtime.CompiledModule;
import dev.sinter.runtime.Wasi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The module of {@code wasi/main.c}, compiled once for both hosts, and the folders in which its cases run. */
final class WasiGuest {
    enum Host {
        EXECUTABLE,
        JVM
    }

    static final String SECRET = "for the host alone";

    private static @Nullable WasiGuest only;

    final Path module;
    final Path executable;
    final CompiledModule compiled;

    private WasiGuest(Workspace here) throws IOException {
        module = here.file("guest.wasm");
        executable = here.file("guest");
        module.toFile().deleteOnExit();
        executable.toFile().deleteOnExit();
        here.run(
                        Toolchain.clang(),
                        "--target=wasm32-wasi",
                        "-O1",
                        "-Wall",
                        "-Werror",
                        Workspace.RESOURCES.resolve("wasi/main.c"),
                        "-o",
                        module)
                .succeeded();
        Workspace.sinter("compile", "-O1", module, "-o", executable).succeeded();
        compiled = CompiledModule.compile(
                module, CompileOptions.DEFAULT.withLevel(Level.O1).withInterruptible(true));
    }

    static synchronized WasiGuest get() throws IOException {
        if (only == null) {
            Path folder = Files.createTempDirectory("sinter-wasi");
            folder.toFile().deleteOnExit();
            only = new WasiGuest(new Workspace(folder));
        }
        return only;
    }

    /** Makes the folders that {@code wasi/guest.h} describes. */
    static Workspace furnish(Path folder) throws IOException {
        Workspace here = new Workspace(folder);
        here.write("outside/secret", SECRET);
        Files.createDirectory(here.file("box"));
        Files.createDirectory(here.file("spare"));
        Files.createSymbolicLink(here.file("box/exit"), Path.of("../outside"));
        Files.createSymbolicLink(here.file("box/absolute"), here.file("outside"));
        return here;
    }

    /** The settings for a case in the JVM, with no output. */
    static Wasi settings(Workspace here, String... arguments) {
        return new Wasi()
                .arguments("guest")
                .arguments(arguments)
                .folder(here.file("box"), "/")
                .folder(here.file("spare"), "spare")
                .environment("OUTSIDE", here.file("outside").toString())
                .input(InputStream.nullInputStream())
                .output(OutputStream.nullOutputStream())
                .errors(OutputStream.nullOutputStream());
    }

    Outcome run(Host host, Workspace here, String... arguments) throws IOException {
        if (host == Host.EXECUTABLE) {
            return here.run(
                    executable,
                    "--dir=box::/",
                    "--dir=spare",
                    "--env=OUTSIDE=" + here.file("outside"),
                    List.of(arguments));
        }
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int code = settings(here, arguments)
                .output(output)
                .errors(errors)
                .run(compiled, Caps.DEFAULT.withTime(Duration.ofMinutes(5)));
        return new Outcome(code, output.toByteArray(), errors.toString(StandardCharsets.UTF_8));
    }
}
