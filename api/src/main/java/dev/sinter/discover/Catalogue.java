package dev.sinter.discover;

import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.io.BaseFolders;
import dev.sinter.wasm.io.InputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The plugins that Sinter can see: those on the user's path, then in the user's folder, then in its own. Nothing else is
 * searched, since a plugin runs with the user's rights, and the current folder and the inputs may be anybody's.
 */
public final class Catalogue {
    /** The system property in which the launcher names Sinter's own plugins. */
    private static final String OWN = "sinter.plugins";

    private final List<Path> places = new ArrayList<>();
    private final List<PluginJar> plugins = new ArrayList<>();

    /** Each element of the path is a list of folders and jars, with colons between them. */
    public Catalogue(List<String> pluginPath) {
        for (String list : pluginPath) {
            for (Path place : split(list)) {
                if (!Files.exists(place)) {
                    throw new InputException(
                            "--plugin-path names " + place + ", which does not exist",
                            "name a folder of jars, or a jar");
                }
                search(place);
            }
        }
        Path users = BaseFolders.data().resolve("plugins");
        if (users.isAbsolute()) {
            search(users);
        }
        for (Path place : split(System.getProperty(OWN, ""))) {
            search(place);
        }
    }

    /** An empty element does not stand for the current folder, as it would in the shell's path. */
    private static List<Path> split(String list) {
        List<Path> paths = new ArrayList<>();
        for (StringTokenizer names = new StringTokenizer(list, File.pathSeparator); names.hasMoreTokens(); ) {
            paths.add(UserFiles.path(names.nextToken()));
        }
        return paths;
    }

    private void search(Path place) {
        if (places.contains(place)) {
            return;
        }
        places.add(place);
        String[] names = place.toFile().list();
        if (names == null) {
            if (Files.exists(place)) {
                add(place);
            }
            return;
        }
        Arrays.sort(names);
        add(place);
        for (String name : names) {
            if (name.endsWith(".jar") && !name.startsWith(".")) {
                add(place.resolve(name));
            }
        }
    }

    private void add(Path path) {
        PluginJar plugin = PluginJar.read(path);
        if (plugin != null) {
            plugins.add(plugin);
        }
    }

    /** Where it has looked, in order. */
    public List<Path> places() {
        return places;
    }

    /** In the order of the search. Several may have one name. */
    List<PluginJar> plugins() {
        return plugins;
    }

    /** The first plugin of this name, which hides any others; or null. */
    @Nullable
    PluginJar find(String name) {
        for (PluginJar plugin : plugins) {
            if (plugin.name().equals(name)) {
                return plugin;
            }
        }
        return null;
    }

    /** Of two in one folder, neither can be said to come first. */
    void refuseRivalsOf(PluginJar chosen) {
        for (PluginJar other : plugins) {
            if (!other.equals(chosen)
                    && other.name().equals(chosen.name())
                    && !places.contains(other.path())
                    && Objects.equals(other.path().getParent(), chosen.path().getParent())
                    && !places.contains(chosen.path())) {
                throw chosen.fault(other.path() + " has the same name", "keep one of them in that folder");
            }
        }
    }

    PluginJar require(String name, String flag) {
        PluginJar plugin = find(name);
        if (plugin == null) {
            Set<String> known = new TreeSet<>();
            plugins.forEach(other -> known.add(other.name()));
            throw new InputException(
                    flag + " names the unknown plugin '" + name + "'",
                    (known.isEmpty() ? "" : "choose among " + String.join(", ", known) + "; or ")
                            + "give its jar or folder with --plugin-path");
        }
        return plugin;
    }
}
