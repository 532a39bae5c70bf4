package dev.sinter.cli;

import dev.sinter.wasm.spec.Tools;
import java.nio.file.Path;
import java.util.List;

/** The system's own compilers and debugger, which {@code scripts/install native} provides. */
final class HostTools {
    static final List<String> STRICT = List.of("-Wall", "-Wextra", "-Wpedantic", "-Werror");

    private HostTools() {}

    static String named(String tool) {
        return Tools.require(Path.of("/usr/bin").resolve(tool));
    }

    /** Sinter in a process of its own, which has the workspace's folder and environment. */
    static List<String> sinter() {
        String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
        String classes = System.getProperty("java.class.path") + ":" + System.getProperty("jdk.module.path", "");
        return List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classes,
                Main.class.getName());
    }
}
