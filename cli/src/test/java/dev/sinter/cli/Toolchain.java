package dev.sinter.cli;

import dev.sinter.wasm.spec.Tools;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The compilers, reference linkers and libraries that {@code scripts/install} provides. */
public final class Toolchain {
    private static final Path LLVM = Path.of("/usr/lib/llvm-19");
    private static final Path WASI = Path.of("/usr/lib/wasm32-wasi");

    private Toolchain() {}

    public static String llvm(String tool) {
        return Tools.require(LLVM.resolve("bin").resolve(tool));
    }

    public static String clang() {
        return llvm("clang");
    }

    /** The command for a clang that compiles for WASI: 15 is the oldest whose bitcode is read, and 23 the newest. */
    public static List<String> clang(String version) {
        Path clang = version.equals("23")
                ? Tools.HOME.resolve("clang-23/bin/clang-23")
                : Path.of("/usr/bin/clang-" + version);
        return List.of(
                Tools.require(clang), "--target=wasm32-wasi", "-nostdlibinc", "-isystem/usr/include/wasm32-wasi");
    }

    public static String rustc() {
        return Tools.require(Tools.HOME.resolve("rust/bin/rustc"));
    }

    /** Opens a page with a script added to it, and returns what that has left in {@code data-seen}, split at bars. */
    public static List<String> browse(Workspace here, String page, Path script) throws IOException {
        Path driven = here.write("page.html", page + "<script>" + Files.readString(script) + "</script>");
        String document = here.run(
                        chromium(here.file("profile")), "--window-size=1200,800", "--dump-dom", driven.toUri())
                .succeeded()
                .text();
        String seen = document.replaceAll("(?s).*data-seen=\"([^\"]*)\".*", "$1");
        return List.of(URLDecoder.decode(seen, StandardCharsets.UTF_8).split("\\|"));
    }

    /** The command for a headless browser that keeps off the network. As root it starts only without its sandbox. */
    private static List<String> chromium(Path profile) {
        List<String> command = new ArrayList<>(List.of(
                Tools.require(Path.of(System.getenv().getOrDefault("SINTER_CHROMIUM", "/usr/bin/chromium"))),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + profile));
        if ("root".equals(System.getProperty("user.name"))) {
            command.add("--no-sandbox");
        }
        return command;
    }

    /** The command for wasm-ld of this major version: 19 is Debian's, and 22 comes with Rust. */
    public static List<String> wasmLd(String version) {
        if (version.equals("19")) {
            return List.of(llvm("wasm-ld"));
        }
        String host = System.getProperty("os.arch").replace("amd64", "x86_64") + "-unknown-linux-gnu";
        return List.of(
                Tools.require(Tools.HOME.resolve("rust/lib/rustlib/" + host + "/bin/rust-lld")), "-flavor", "wasm");
    }

    /** The start-up code and libraries of a WASI {@code command} or {@code reactor}. */
    public static List<String> runtime(String model) {
        return List.of(
                "-L" + WASI,
                Tools.require(WASI.resolve("crt1-" + model + ".o")),
                "-lc",
                Tools.require(LLVM.resolve("lib/clang/19/lib/wasi/libclang_rt.builtins-wasm32.a")),
                model.equals("reactor") ? "--entry=_initialize" : "--entry=_start");
    }

    /** Links with Sinter on one thread, verifying the code after each pass. */
    public static Outcome link(List<List<?>> arguments, String level, List<String> skippedPasses, Path output) {
        return Workspace.sinter(
                List.of("link", level, "--verify-ir", "--threads=1", "--strip-debug", "-o", output),
                skippedPasses.stream().map(pass -> "--skip-pass=" + pass).toList(),
                arguments.stream().flatMap(List::stream).toList());
    }

    /** As {@link #link}, for a WASI command. */
    public static Outcome linkCommand(List<?> inputs, String level, List<String> skippedPasses, Path output) {
        return link(List.of(inputs, runtime("command"), List.of("-zstack-size=1048576")), level, skippedPasses, output);
    }
}
