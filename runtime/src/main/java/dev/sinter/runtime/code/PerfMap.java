package dev.sinter.runtime.code;

import dev.sinter.wasm.io.Printable;
import dev.sinter.x64.image.Symbol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Tells Linux's {@code perf} the names of code that has no file, as its jit-interface.txt has it. */
final class PerfMap {
    private PerfMap() {}

    /** The folder is everybody's, so a link that somebody has put in the file's place is not followed. */
    static synchronized void add(long address, List<Symbol> symbols) {
        StringBuilder lines = new StringBuilder();
        for (Symbol symbol : symbols) {
            lines.append("%x %x %s\n".formatted(address + symbol.offset(), symbol.size(), Printable.of(symbol.name())));
        }
        Path file = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
        try {
            Files.writeString(
                    file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException cause) {
            throw new UncheckedIOException("cannot write " + file + ": " + cause, cause);
        }
    }
}
