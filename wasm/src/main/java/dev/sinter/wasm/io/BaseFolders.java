package dev.sinter.wasm.io;

import java.nio.file.Path;
import java.util.Objects;

/** Sinter's folders in a user's home, after the XDG Base Directory Specification. */
public final class BaseFolders {
    private BaseFolders() {}

    public static Path cache() {
        return find("XDG_CACHE_HOME", ".cache");
    }

    public static Path data() {
        return find("XDG_DATA_HOME", ".local/share");
    }

    /** The specification has a relative path ignored. */
    private static Path find(String variable, String inHome) {
        Path chosen = Path.of(Objects.requireNonNullElse(System.getenv(variable), ""));
        Path home = Path.of(Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        return (chosen.isAbsolute() ? chosen : home.resolve(inHome)).resolve("sinter");
    }
}
