package dev.sinter.discover;

import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A plugin as its manifest describes it: a jar, or a folder with the content of one. docs/plugins.md has the attributes. */
public final class PluginJar {
    /** Where it asks to run. */
    public enum Point {
        EARLY,
        LATE,
        /** After register allocation. */
        MACHINE,
        /** Late, unless it must precede a plugin that is early. */
        UNSAID
    }

    static final String NATIVE = "x86-64";
    static final String ANY_LANGUAGE = "*";

    /** The newest version of the plugin interface. */
    private static final int INTERFACE = 1;

    private static final List<String> WASM = List.of("wasm32", "wasm64");
    private static final List<String> TARGETS = List.of("wasm32", "wasm64", NATIVE);
    private static final List<String> ATTRIBUTES = List.of(
            "plugin",
            "class",
            "interface",
            "summary",
            "languages",
            "targets",
            "levels",
            "point",
            "before",
            "after",
            "rules",
            "libraries",
            "sources",
            "symbols",
            "options");

    private final Path path;
    private final Attributes attributes;
    private final String name;

    private PluginJar(Path path, Attributes attributes, String name) {
        this.path = path;
        this.attributes = attributes;
        this.name = name;
    }

    /** Null if it is no plugin, as a library beside one is not. */
    static @Nullable PluginJar read(Path path) {
        try {
            byte[] manifest = bytes(path, JarFile.MANIFEST_NAME);
            Attributes attributes = manifest == null
                    ? new Attributes()
                    : new Manifest(new ByteArrayInputStream(manifest)).getMainAttributes();
            String name = attributes.getValue("Sinter-Plugin");
            return name == null ? null : new PluginJar(path, attributes, name.strip());
        } catch (IOException cause) {
            throw new InputException(
                    "cannot read the plugin " + path + ": " + cause.getMessage(),
                    "build it again with the jar tool, or take it out of its folder");
        }
    }

    private static byte @Nullable [] bytes(Path path, String entry) throws IOException {
        if (Files.isDirectory(path)) {
            return Files.isRegularFile(path.resolve(entry)) ? Files.readAllBytes(path.resolve(entry)) : null;
        }
        try (ZipFile jar = new ZipFile(path.toFile())) {
            ZipEntry found = jar.getEntry(entry);
            return found == null ? null : jar.getInputStream(found).readAllBytes();
        }
    }

    /** Refuses a manifest that is wrong, or that needs a later Sinter. */
    void check() {
        String version = value("Interface", "1");
        if (!version.equals(Integer.toString(INTERFACE))) {
            throw fault(
                    "it needs version " + version + " of the plugin interface, and this is version " + INTERFACE,
                    "use a later Sinter, or an earlier release of the plugin");
        }
        for (Object key : attributes.keySet()) {
            String attribute = key.toString().toLowerCase(Locale.ROOT);
            if (attribute.startsWith("sinter-") && !ATTRIBUTES.contains(attribute.substring("sinter-".length()))) {
                throw fault("its manifest has the unknown attribute " + key, "see docs/plugins.md for the known ones");
            }
        }
        if (!isName(name)) {
            throw fault("'" + name + "' cannot be a plugin's name", "use lower-case letters, digits and hyphens");
        }
        if (className().isEmpty()) {
            throw fault("its manifest has no Sinter-Class", "name the class that implements Plugin");
        }
        expectAmong("Targets", TARGETS);
        expectAmong("Levels", LinkOptions.Optimisation.LEVELS);
        expectAmong("Point", List.of("early", "late", "machine"));
        refuseWhatItsPointIgnores();
    }

    private void refuseWhatItsPointIgnores() {
        boolean isMachine = point() == Point.MACHINE;
        for (String attribute : isMachine ? List.of("Targets", "Rules", "Libraries", "Symbols") : List.of("Sources")) {
            if (!words(attribute).isEmpty() && !words(attribute).equals(List.of(NATIVE))) {
                throw fault(
                        "Sinter-" + attribute + " is " + (isMachine ? "not" : "only")
                                + " for a plugin with 'Sinter-Point: machine'",
                        "take it out of the manifest");
            }
        }
    }

    private static boolean isName(String text) {
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9') && letter != '-') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private void expectAmong(String attribute, List<String> known) {
        for (String word : words(attribute)) {
            if (!known.contains(word)) {
                throw fault("Sinter-" + attribute + " has '" + word + "'", "choose among " + String.join(" ", known));
            }
        }
    }

    public InputException fault(String cause, String remedy) {
        return new InputException("the plugin " + name + " in " + path + " cannot run: " + cause, remedy);
    }

    public Path path() {
        return path;
    }

    public String name() {
        return name;
    }

    public String className() {
        return value("Class", "");
    }

    public String summary() {
        return value("Summary", "");
    }

    List<String> languages() {
        return words("Languages");
    }

    List<String> targets() {
        if (point() == Point.MACHINE) {
            return List.of(NATIVE);
        }
        return words("Targets").isEmpty() ? WASM : words("Targets");
    }

    List<String> levels() {
        return words("Levels").isEmpty() ? LinkOptions.Optimisation.LEVELS : words("Levels");
    }

    Point point() {
        List<String> points = words("Point");
        if (points.contains("machine")) {
            return Point.MACHINE;
        }
        return points.isEmpty() ? Point.UNSAID : points.contains("early") ? Point.EARLY : Point.LATE;
    }

    boolean precedes(PluginJar other) {
        return words("Before").contains(other.name) || other.words("After").contains(name);
    }

    /** Whether it yields its turn to every plugin that is free to run. */
    boolean wouldBeLast() {
        return words("After").contains("*");
    }

    List<String> options() {
        return words("Options");
    }

    public List<String> symbols() {
        return words("Symbols");
    }

    boolean needsLink() {
        return !words("Libraries").isEmpty();
    }

    public List<Source> rules() {
        return files("Rules");
    }

    /** The C files that an executable is linked with. */
    public List<Source> sources() {
        return files("Sources");
    }

    /** Its objects and archives for a target, whose name replaces {@code {target}} in theirs. */
    public List<Source> libraries(String target) {
        List<Source> files = new ArrayList<>();
        for (String entry : words("Libraries")) {
            files.add(file(entry.replace("{target}", target)));
        }
        return files;
    }

    private List<Source> files(String attribute) {
        List<Source> files = new ArrayList<>();
        for (String entry : words(attribute)) {
            files.add(file(entry));
        }
        return files;
    }

    private Source file(String entry) {
        try {
            byte[] content = bytes(path, entry);
            if (content == null) {
                throw fault("it lacks " + entry + ", which its manifest names", "add that file to the jar");
            }
            return new Source(path + "(" + entry + ")", content);
        } catch (IOException cause) {
            throw UserFiles.cannotRead(path, cause);
        }
    }

    private String value(String attribute, String otherwise) {
        return Objects.requireNonNullElse(attributes.getValue("Sinter-" + attribute), otherwise)
                .strip();
    }

    private List<String> words(String attribute) {
        List<String> words = new ArrayList<>();
        for (StringTokenizer text = new StringTokenizer(value(attribute, ""), " \t,"); text.hasMoreTokens(); ) {
            words.add(text.nextToken());
        }
        return words;
    }
}
