package dev.sinter.rules.typed;

import dev.sinter.rules.syntax.ComponentSyntax;
import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.typed.Term.Variable;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The analyses that have been declared so far, at both integer types. */
final class Analyses {
    private static final List<Shape> SHAPES = List.of(Shape.I32, Shape.I64);

    private final List<Component> components = new ArrayList<>();
    private final List<Need> needs = new ArrayList<>();

    List<Component> components() {
        return List.copyOf(components);
    }

    List<Need> needs() {
        return List.copyOf(needs);
    }

    @Nullable
    Component component(String name, int type) {
        return components.stream()
                .filter(component -> component.name().equals(name) && component.type() == type)
                .findFirst()
                .orElse(null);
    }

    @Nullable
    Need need(int type) {
        return needs.stream().filter(need -> need.type() == type).findFirst().orElse(null);
    }

    boolean isComponent(String name) {
        return component(name, ValueType.I32) != null;
    }

    void declare(ComponentSyntax syntax) {
        Atom name = syntax.name();
        if (isComponent(name.text()) || Shape.I64.resolve(name.text()) != null) {
            throw name.position().error(name.text() + " already names a component or an operation", "rename it");
        }
        if (syntax.isBackward() && !needs.isEmpty()) {
            throw name.position()
                    .error(
                            "there is a backward component already",
                            "use " + needs.getFirst().name());
        }
        int index = components.size() / SHAPES.size();
        for (Shape shape : SHAPES) {
            if (syntax.isBackward()) {
                needs.add(backward(syntax, shape));
            } else {
                components.add(forward(syntax, index, shape));
            }
        }
    }

    private Component forward(ComponentSyntax syntax, int index, Shape shape) {
        return new Component(
                syntax.analysis().text(),
                syntax.name().text(),
                index,
                shape.valueType,
                scope(syntax, shape, "x", "a").condition(syntax.clause("means")),
                function(syntax, shape, "top"),
                function(syntax, shape, "exactly", "x"),
                function(syntax, shape, "meet", "a", "b"),
                function(syntax, shape, "both", "a", "b"),
                function(syntax, shape, "widen", "a", "b"));
    }

    private Need backward(ComponentSyntax syntax, Shape shape) {
        return new Need(
                syntax.analysis().text(),
                syntax.name().text(),
                shape.valueType,
                scope(syntax, shape, "x", "y", "a").condition(syntax.clause("means")),
                function(syntax, shape, "top"),
                function(syntax, shape, "meet", "a", "b"));
    }

    private Term function(ComponentSyntax syntax, Shape shape, String clause, String... parameters) {
        return scope(syntax, shape, parameters).constant(syntax.clause(clause), shape.valueType);
    }

    private GuardChecker scope(ComponentSyntax syntax, Shape shape, String... parameters) {
        TermChecker terms = new TermChecker(syntax.name().text(), shape, this);
        for (String parameter : parameters) {
            terms.bind(parameter, new Variable("#" + parameter, shape.valueType));
        }
        return new GuardChecker(terms);
    }
}
