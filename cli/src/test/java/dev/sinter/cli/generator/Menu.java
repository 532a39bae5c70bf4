package dev.sinter.cli.generator;

import java.util.ArrayList;
import java.util.List;

/** Ways to make one thing, each as likely as its own weight and its ingredient's say. */
final class Menu<T> {
    private final Plan plan;
    private final List<T> lots = new ArrayList<>();

    Menu(Plan plan) {
        this.plan = plan;
    }

    void add(Ingredient ingredient, int weight, T way) {
        for (int i = weight * plan.weight(ingredient); i > 0; i--) {
            lots.add(way);
        }
    }

    T choose() {
        return plan.dice.pick(lots);
    }
}
