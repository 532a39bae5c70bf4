package dev.sinter.driver;

import dev.sinter.discover.Catalogue;
import dev.sinter.discover.PluginJar;
import dev.sinter.discover.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The text of {@code sinter plugins}. */
public final class PluginReport {
    private PluginReport() {}

    /** {@code subject} says what the plugins were matched against. */
    public static String describe(String subject, Catalogue catalogue, Selection selection) {
        StringBuilder text = new StringBuilder(subject).append('\n');
        List<PluginJar> order = selection.all();
        List<Selection.Verdict> verdicts = new ArrayList<>(selection.verdicts());
        verdicts.sort(
                Comparator.comparingInt(verdict -> verdict.runs() ? order.indexOf(verdict.plugin()) : order.size()));
        for (Selection.Verdict verdict : verdicts) {
            PluginJar plugin = verdict.plugin();
            String point = selection.early().contains(plugin) ? "runs before the passes" : "runs after the passes";
            text.append('\n').append(plugin.name()).append(": ");
            text.append(verdict.runs() ? point : "does not run")
                    .append(", since ")
                    .append(verdict.reason());
            text.append(plugin.summary().isEmpty() ? "" : "\n  " + plugin.summary());
            text.append("\n  ").append(plugin.path()).append('\n');
        }
        text.append("\nsearched:\n");
        catalogue.places().forEach(place -> text.append("  ").append(place).append('\n'));
        return text.toString();
    }
}
