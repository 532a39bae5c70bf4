package dev.sinter.rules.compile;

import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The text of some rule files as one resource, so that a build can prove and name the rules that it has compiled. */
public final class RuleBundle {
    private RuleBundle() {}

    /** The build's entry point. It takes a folder of rule files, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Path output = Path.of(arguments[1]);
        Files.createDirectories(output.getParent());
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(output))) {
            for (Source file : RuleCompiler.ruleFiles(Path.of(arguments[0]))) {
                ZipEntry entry = new ZipEntry(Path.of(file.name()).getFileName().toString());
                entry.setTime(0);
                zip.putNextEntry(entry);
                zip.write(file.bytes());
            }
        }
    }

    /** The files, in the order in which they were compiled. This closes the stream. */
    public static List<Source> read(InputStream bundle) {
        List<Source> files = new ArrayList<>();
        try (ZipInputStream zip = new ZipInputStream(bundle)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.add(new Source(entry.getName(), zip.readAllBytes()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
