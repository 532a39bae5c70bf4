package dev.sinter.trace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;

/** The forms in which {@code sinter trace export} writes a trace. */
public enum Export {
    CHROME(".json"),
    FOLDED(".folded"),
    HTML(".html"),
    TEXT(".txt");

    private final String extension;

    Export(String extension) {
        this.extension = extension;
    }

    /** Whether a file's name asks for this form. */
    public boolean suits(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }

    /** Throws {@link IOException} for the trace; whatever {@code out} throws is its own. */
    public void write(TraceFile trace, Consumer<CharSequence> out) throws IOException {
        switch (this) {
            case CHROME -> ChromeJson.write(trace, out);
            case FOLDED -> FlameGraph.writeFolded(trace, out);
            case HTML -> FlameGraph.writePage(trace, out);
            case TEXT -> trace.read(new EventLines(out));
        }
    }
}
