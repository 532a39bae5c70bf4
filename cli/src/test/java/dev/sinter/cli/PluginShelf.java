package dev.sinter.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** A folder of plugins for a test. Their classes are those in the resources' {@code plugins} folder, compiled once. */
record PluginShelf(Path classes, Path folder) {
    static Path compileClasses(Path classes) throws IOException {
        Guide.compile(classes, List.of(Workspace.RESOURCES.resolve("plugins/Samples.java")));
        return classes;
    }

    /** Adds a jar for a class within {@code Samples}. An attribute is given without its {@code Sinter-}. */
    Path add(String name, String sample, String... attributes) throws IOException {
        return add(name, sample, Map.of(), attributes);
    }

    Path add(String name, String sample, Map<String, byte[]> files, String... attributes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Sinter-Plugin", name);
        manifest.getMainAttributes().putValue("Sinter-Class", "Samples$" + sample);
        for (String attribute : attributes) {
            String[] parts = attribute.split(": ", 2);
            manifest.getMainAttributes().putValue("Sinter-" + parts[0], parts[1]);
        }
        Map<String, byte[]> entries = new TreeMap<>(files);
        try (Stream<Path> compiled = Files.list(classes)) {
            for (Path file : compiled.toList()) {
                entries.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        Path path = Files.createDirectories(folder).resolve(name + ".jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(path), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return path;
    }

    String flag() {
        return "--plugin-path=" + folder;
    }

    /** What the plugins said, without the prefix that every line of Sinter's has. */
    static List<String> notes(Outcome outcome) {
        return outcome.succeeded()
                .errors()
                .lines()
                .map(line -> line.replaceFirst("^sinter: ", ""))
                .toList();
    }
}
