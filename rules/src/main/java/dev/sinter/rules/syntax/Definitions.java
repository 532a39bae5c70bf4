package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that {@code define} has given to pieces of syntax. A body is expanded where it is defined and only copied
 * where it is used, so definitions cannot recurse. A copy takes the position of its use, which is where errors point.
 */
final class Definitions {
    private static final int MAX_EXPANSION = 1000;

    /** Families multiply, even those that have no rule in them. */
    private static final int MAX_ITEMS_IN_FILE = 2_000_000;

    private static final String LET_REMEDY = "write (let ((NAME TERM)...) BODY)";

    private record Definition(List<String> parameters, Syntax body) {}

    private final Map<String, Definition> byName = new HashMap<>();
    private int itemsMade;

    /** Adds a definition, which stands for its body alone if it has no parameters. */
    void define(Atom name, List<Atom> parameters, Syntax body) {
        requireFresh(name);
        List<String> names = new ArrayList<>();
        for (Atom parameter : parameters) {
            requireFresh(parameter);
            names.add(parameter.text());
        }
        byName.put(name.text(), new Definition(names, expand(body, Map.of())));
    }

    void requireFresh(Atom name) {
        if (byName.containsKey(name.text())) {
            throw name.position().error(name.text() + " is already defined", "choose another name");
        }
    }

    /** Replaces every use of a definition, or of a variable that {@code for} or {@code let} has bound. */
    Syntax expand(Syntax syntax, Map<String, Syntax> bindings) {
        return switch (syntax) {
            case Atom atom -> {
                Syntax bound = bindings.get(atom.text());
                if (bound != null) {
                    yield copy(bound, Map.of(), atom.position());
                }
                Definition definition = byName.get(atom.text());
                yield definition == null || !definition.parameters().isEmpty()
                        ? atom
                        : copy(definition.body(), Map.of(), atom.position());
            }
            case Form form when form.head().equals("let") -> let(form, bindings);
            case Form form -> {
                List<Syntax> items = new ArrayList<>();
                for (Syntax item : form.items()) {
                    items.add(expand(item, bindings));
                }
                yield apply(bounded(items, form.position()));
            }
        };
    }

    private Syntax let(Form form, Map<String, Syntax> outer) {
        if (form.items().size() != 3 || !(form.items().get(1) instanceof Form pairs)) {
            throw form.position().error("malformed let", LET_REMEDY);
        }
        Map<String, Syntax> bindings = new HashMap<>(outer);
        for (Syntax item : pairs.items()) {
            if (!(item instanceof Form pair)
                    || pair.items().size() != 2
                    || pair.head().isEmpty()) {
                throw item.position().error("expected a name and a term", LET_REMEDY);
            }
            requireFresh((Atom) pair.items().getFirst());
            bindings.put(pair.head(), expand(pair.items().getLast(), bindings));
        }
        return expand(form.items().getLast(), bindings);
    }

    private Syntax apply(Form form) {
        Definition definition = byName.get(form.head());
        if (definition == null) {
            return form;
        }
        List<String> parameters = definition.parameters();
        if (form.arguments().size() != parameters.size()) {
            throw form.position()
                    .error(
                            "wrong number of arguments for " + form.head(),
                            "write (" + form.head() + " " + String.join(" ", parameters) + ")");
        }
        Map<String, Syntax> arguments = new HashMap<>();
        for (int i = 0; i < parameters.size(); i++) {
            arguments.put(parameters.get(i), form.arguments().get(i));
        }
        return copy(definition.body(), arguments, form.position());
    }

    private Syntax copy(Syntax body, Map<String, Syntax> arguments, Position use) {
        return switch (body) {
            case Atom atom -> arguments.getOrDefault(atom.text(), new Atom(atom.text(), use));
            case Form form -> {
                List<Syntax> items = new ArrayList<>();
                for (Syntax item : form.items()) {
                    items.add(copy(item, arguments, use));
                }
                yield bounded(items, use);
            }
        };
    }

    private Form bounded(List<Syntax> items, Position position) {
        Form form = Form.of(items, position);
        if (form.size() > MAX_EXPANSION) {
            throw position.error("this expands to more than " + MAX_EXPANSION + " items", "split it up");
        }
        itemsMade += 1 + items.size();
        if (itemsMade > MAX_ITEMS_IN_FILE) {
            throw position.error(
                    "the file expands to more than " + MAX_ITEMS_IN_FILE + " items", "use smaller families");
        }
        return form;
    }
}
