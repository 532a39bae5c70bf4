package dev.sinter.discover;

import dev.sinter.ir.program.History;
import dev.sinter.ir.program.PluginChoices;
import dev.sinter.wasm.io.InputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The plugins that run on one program, in their order, and why each does or does not. */
public final class Selection {
    public record Verdict(PluginJar plugin, boolean runs, String reason) {}

    private final Catalogue catalogue;
    private final History history;
    private final PluginChoices choices;
    private final Occasion occasion;
    private final List<Verdict> verdicts = new ArrayList<>();
    private final List<PluginJar> early = new ArrayList<>();
    private final List<PluginJar> late = new ArrayList<>();
    private final List<PluginJar> machine = new ArrayList<>();

    public Selection(Catalogue catalogue, History history, Occasion occasion) {
        this.catalogue = catalogue;
        this.history = history;
        this.choices = history.choices();
        this.occasion = occasion;
        for (String name : choices.named()) {
            if (!history.plugins().contains(name) && !choices.refused().contains(name)) {
                catalogue.require(name, "--plugin");
            }
        }
        Map<String, PluginJar> running = new TreeMap<>();
        for (PluginJar plugin : catalogue.plugins()) {
            verdicts.add(judge(plugin));
            if (verdicts.getLast().runs) {
                plugin.check();
                catalogue.refuseRivalsOf(plugin);
                running.put(plugin.name(), plugin);
            }
        }
        for (String option : choices.options()) {
            checkOption(option);
        }
        arrange(running.values());
    }

    /** One for each plugin of the catalogue. */
    public List<Verdict> verdicts() {
        return verdicts;
    }

    /** Those that run before the standard passes. */
    public List<PluginJar> early() {
        return early;
    }

    public List<PluginJar> late() {
        return late;
    }

    /** Those that run in the back end. */
    public List<PluginJar> machine() {
        return machine;
    }

    /** Those that are early or late. */
    public List<PluginJar> all() {
        List<PluginJar> all = new ArrayList<>(early);
        all.addAll(late);
        return all;
    }

    /** A plugin's options, each with its values in order; one that has no value has an empty one. */
    public Map<String, List<String>> optionsOf(PluginJar plugin) {
        Map<String, List<String>> options = new HashMap<>();
        for (String key : plugin.options()) {
            options.put(key, new ArrayList<>());
        }
        String prefix = plugin.name() + ":";
        for (String option : choices.options()) {
            if (option.startsWith(prefix)) {
                String[] parts = option.substring(prefix.length()).split("=", 2);
                Objects.requireNonNull(options.get(parts[0])).add(parts.length == 1 ? "" : parts[1]);
            }
        }
        return options;
    }

    private Verdict judge(PluginJar plugin) {
        PluginJar first = Objects.requireNonNull(catalogue.find(plugin.name()));
        if (!first.equals(plugin)) {
            return new Verdict(plugin, false, "it is hidden by " + first.path());
        }
        if (choices.refused().contains(plugin.name())) {
            return new Verdict(plugin, false, "--no-plugin names it");
        }
        if (history.plugins().contains(plugin.name())) {
            return new Verdict(plugin, false, "it has run on this program already");
        }
        String obstacle = obstacle(plugin);
        if (!choices.named().contains(plugin.name())) {
            return obstacle != null ? new Verdict(plugin, false, obstacle) : match(plugin);
        }
        if (obstacle != null) {
            plugin.check();
            throw plugin.fault(obstacle, "leave out --plugin=" + plugin.name());
        }
        return new Verdict(plugin, true, "--plugin names it");
    }

    private @Nullable String obstacle(PluginJar plugin) {
        if (plugin.point() == PluginJar.Point.MACHINE && !isNative()) {
            return "it works on machine code, which only 'sinter compile' and 'sinter run' make";
        }
        boolean servesProcessor = isNative() && plugin.targets().contains(PluginJar.NATIVE);
        if (!servesProcessor && !plugin.targets().contains(occasion.target())) {
            return "it serves " + String.join(" and ", plugin.targets()) + ", not " + occasion.target();
        }
        return occasion.isFinished() && plugin.needsLink() ? "its library cannot join a finished module" : null;
    }

    private boolean isNative() {
        return occasion.purpose() == Occasion.Purpose.MACHINE_CODE;
    }

    private Verdict match(PluginJar plugin) {
        if (plugin.languages().isEmpty()) {
            return new Verdict(plugin, false, "it runs only if --plugin names it");
        }
        if (!choices.isAutomatic() || occasion.purpose() == Occasion.Purpose.CHOSEN_PASSES) {
            return new Verdict(plugin, false, "no plugin runs unless --plugin names it");
        }
        if (isNative() && !plugin.targets().contains(PluginJar.NATIVE)) {
            return new Verdict(plugin, false, "it does not serve " + PluginJar.NATIVE);
        }
        for (String language : plugin.languages()) {
            boolean isAny = language.equals(PluginJar.ANY_LANGUAGE);
            if (isAny || history.languages().contains(language.toLowerCase(Locale.ROOT))) {
                String reason = isAny ? "it serves every language" : "an input is in " + language;
                return plugin.levels().contains(String.valueOf(occasion.level()))
                        ? new Verdict(plugin, true, reason)
                        : new Verdict(
                                plugin,
                                false,
                                "it is for -O" + String.join(", -O", plugin.levels()) + ", although " + reason);
            }
        }
        return new Verdict(plugin, false, "no input is in " + String.join(" or ", plugin.languages()));
    }

    private void checkOption(String option) {
        int colon = option.indexOf(':');
        if (colon < 0) {
            throw new InputException(
                    "invalid value for --plugin-option: '" + option + "'", "give PLUGIN:KEY or PLUGIN:KEY=VALUE");
        }
        String name = option.substring(0, colon);
        if (history.plugins().contains(name) || choices.refused().contains(name)) {
            return;
        }
        PluginJar plugin = catalogue.require(name, "--plugin-option");
        String key = option.substring(colon + 1).split("=", 2)[0];
        if (!plugin.options().contains(key)) {
            throw new InputException(
                    "the plugin " + name + " has no option '" + key + "'",
                    plugin.options().isEmpty() ? "it takes none" : "it takes " + String.join(", ", plugin.options()));
        }
        if (plugin.languages().isEmpty() && !choices.named().contains(name)) {
            throw new InputException(
                    "the plugin " + name + " is given an option, but does not run unasked", "add --plugin=" + name);
        }
    }

    /** Gives each plugin its point. One that has asked for none is late, unless it must precede one that is early. */
    private void arrange(Collection<PluginJar> byName) {
        for (PluginJar plugin : order(byName).reversed()) {
            if (plugin.point() == PluginJar.Point.MACHINE) {
                machine.addFirst(plugin);
                continue;
            }
            PluginJar successor = null;
            for (PluginJar other : early) {
                successor = plugin.precedes(other) ? other : successor;
            }
            if (successor != null && plugin.point() == PluginJar.Point.LATE) {
                throw plugin.fault(
                        "it is to run late, but also before " + successor.name() + ", which runs early",
                        "leave one of them out with --no-plugin");
            }
            (successor != null || plugin.point() == PluginJar.Point.EARLY ? early : late).addFirst(plugin);
        }
    }

    /** Where their wishes leave the order free, plugins run by name, and those that would be last after the others. */
    private static List<PluginJar> order(Collection<PluginJar> byName) {
        List<PluginJar> waiting = new ArrayList<>();
        List<PluginJar> yielding = new ArrayList<>();
        for (PluginJar plugin : byName) {
            (plugin.wouldBeLast() ? yielding : waiting).add(plugin);
        }
        waiting.addAll(yielding);
        List<PluginJar> order = new ArrayList<>();
        while (!waiting.isEmpty()) {
            order.add(firstFree(waiting));
            waiting.remove(order.getLast());
        }
        return order;
    }

    private static PluginJar firstFree(List<PluginJar> waiting) {
        List<String> names = new ArrayList<>();
        for (PluginJar plugin : waiting) {
            boolean isFree = true;
            for (PluginJar other : waiting) {
                isFree &= other.equals(plugin) || !other.precedes(plugin);
            }
            if (isFree) {
                return plugin;
            }
            names.add(plugin.name());
        }
        throw new InputException(
                "each of the plugins " + String.join(", ", names) + " is to run after another of them",
                "leave one out with --no-plugin");
    }
}
