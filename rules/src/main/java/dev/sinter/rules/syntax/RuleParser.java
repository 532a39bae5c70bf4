package dev.sinter.rules.syntax;

import dev.sinter.rules.syntax.Syntax.Atom;
import dev.sinter.rules.syntax.Syntax.Form;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a rule file into flat lists, by expanding its definitions, the prelude's, and its families. */
public final class RuleParser {
    private static final String VERSION = "1";
    private static final String PRELUDE = "prelude.rules";
    private static final String ANALYSES = "analyses.rules";
    private static final int MAX_RULES = 20_000;

    private static final List<String> FORWARD_CLAUSES = List.of("means", "top", "exactly", "meet", "both", "widen");
    private static final List<String> BACKWARD_CLAUSES = List.of("means", "top", "meet");

    private static final String ANALYSIS_SHAPE = "(analysis NAME forward|backward (COMPONENT (CLAUSE TERM)...)...)";
    private static final String DEFINE_SHAPE = "(define NAME BODY) or (define (NAME PARAMETER...) BODY)";
    private static final String FOR_SHAPE = "(for NAME (VALUE...) RULE...) or (for (NAME...) ((VALUE...)...) RULE...)";

    private final Definitions definitions = new Definitions();
    private final List<ComponentSyntax> components = new ArrayList<>();
    private final List<RuleSyntax> rules = new ArrayList<>();

    private RuleParser() {}

    public static FileSyntax parse(Source source) {
        RuleParser parser = new RuleParser();
        parser.file(resource(PRELUDE));
        parser.file(source);
        return new FileSyntax(parser.components, parser.rules);
    }

    /** The components that every file can use. */
    public static List<ComponentSyntax> standardAnalyses() {
        return parse(resource(ANALYSES)).components();
    }

    private static Source resource(String name) {
        try (InputStream in = RuleParser.class.getResourceAsStream(name)) {
            return new Source(name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void file(Source source) {
        List<Syntax> forms = SyntaxReader.read(source);
        String remedy = "begin the file with (version " + VERSION + ")";
        if (forms.isEmpty()
                || !(forms.getFirst() instanceof Form header)
                || !header.head().equals("version")) {
            throw new Position(source.name(), 1, 1).error("the file does not state its version", remedy);
        }
        if (header.items().size() != 2 || !header.items().getLast().is(VERSION)) {
            throw header.position().error("this Sinter reads only version " + VERSION + " of rule files", remedy);
        }
        for (Syntax syntax : forms.subList(1, forms.size())) {
            if (syntax instanceof Form form && form.head().equals("define")) {
                define(form);
            } else if (syntax instanceof Form form && form.head().equals("analysis")) {
                analysis(form);
            } else {
                ruleOrFamily(syntax, Map.of());
            }
        }
    }

    private void define(Form form) {
        List<Atom> names = form.items().size() == 3 ? names(form.items().get(1), DEFINE_SHAPE) : List.of();
        if (names.isEmpty()) {
            throw malformed(form, "malformed definition", DEFINE_SHAPE);
        }
        definitions.define(
                names.getFirst(), names.subList(1, names.size()), form.items().getLast());
    }

    private void analysis(Form form) {
        List<Syntax> items = form.items();
        if (items.size() < 4
                || !(items.get(1) instanceof Atom analysis)
                || !(items.get(2).is("forward") || items.get(2).is("backward"))) {
            throw malformed(form, "malformed analysis", ANALYSIS_SHAPE);
        }
        boolean isBackward = items.get(2).is("backward");
        for (Syntax item : items.subList(3, items.size())) {
            if (!(item instanceof Form component) || component.head().isEmpty()) {
                throw malformed(item, "expected a component", ANALYSIS_SHAPE);
            }
            Atom name = (Atom) component.items().getFirst();
            definitions.requireFresh(name);
            Map<String, Syntax> clauses = clauses(component, isBackward ? BACKWARD_CLAUSES : FORWARD_CLAUSES);
            components.add(new ComponentSyntax(analysis, name, isBackward, clauses));
        }
    }

    private Map<String, Syntax> clauses(Form component, List<String> words) {
        String shape = "one (CLAUSE TERM) for each of " + String.join(", ", words);
        Map<String, Syntax> clauses = new HashMap<>();
        for (Syntax item : component.arguments()) {
            if (!(item instanceof Form clause)
                    || clause.items().size() != 2
                    || !words.contains(clause.head())
                    || clauses.containsKey(clause.head())) {
                throw malformed(item, "unexpected clause", shape);
            }
            clauses.put(clause.head(), definitions.expand(clause.items().getLast(), Map.of()));
        }
        if (clauses.size() < words.size()) {
            throw malformed(component, "a clause is missing", shape);
        }
        return clauses;
    }

    private void ruleOrFamily(Syntax syntax, Map<String, Syntax> bindings) {
        RuleSyntax.Kind kind = syntax instanceof Form form ? RuleSyntax.Kind.of(form.head()) : null;
        if (kind != null) {
            rule(kind, (Form) syntax, bindings);
        } else if (syntax instanceof Form form && form.head().equals("for")) {
            family(form, bindings);
        } else {
            throw malformed(syntax, "expected a rule", "(rule ...), (for ...) or, outside any for, (define ...)");
        }
    }

    private void family(Form form, Map<String, Syntax> outer) {
        List<Syntax> items = form.items();
        if (items.size() < 4) {
            throw malformed(form, "malformed family", FOR_SHAPE);
        }
        List<Atom> names = names(items.get(1), FOR_SHAPE);
        names.forEach(definitions::requireFresh);
        if (!(definitions.expand(items.get(2), outer) instanceof Form table)) {
            throw malformed(items.get(2), "expected a list of values, or the name of one", FOR_SHAPE);
        }
        for (Syntax row : table.items()) {
            List<Syntax> values = items.get(1) instanceof Atom ? List.of(row) : oneOrMany(row);
            if (values.size() != names.size()) {
                throw malformed(row, "expected a row of " + names.size() + " values", FOR_SHAPE);
            }
            Map<String, Syntax> bindings = new HashMap<>(outer);
            for (int i = 0; i < names.size(); i++) {
                bindings.put(names.get(i).text(), values.get(i));
            }
            for (Syntax member : items.subList(3, items.size())) {
                ruleOrFamily(member, bindings);
            }
        }
    }

    private void rule(RuleSyntax.Kind kind, Form form, Map<String, Syntax> bindings) {
        List<Syntax> items = form.items();
        boolean guarded = items.size() > 4 && items.get(4).is("if");
        int arrow = guarded ? 6 : 4;
        int resultCount = items.size() - arrow - 1;
        if (resultCount < 1
                || (resultCount > 1 && kind.rewrites())
                || !items.get(arrow).is("=>")
                || !(items.get(1) instanceof Atom name)) {
            throw malformed(form, "malformed rule", kind.shape());
        }
        if (rules.size() == MAX_RULES) {
            throw form.position()
                    .error("the file expands to more than " + MAX_RULES + " rules", "use smaller families");
        }
        List<Syntax> types = oneOrMany(definitions.expand(items.get(2), bindings));
        if (types.isEmpty()) {
            throw malformed(items.get(2), "the rule has no type", kind.shape());
        }
        rules.add(new RuleSyntax(
                kind,
                name,
                types,
                definitions.expand(items.get(3), bindings),
                guarded ? definitions.expand(items.get(5), bindings) : null,
                items.subList(arrow + 1, items.size()).stream()
                        .map(result -> definitions.expand(result, bindings))
                        .toList()));
    }

    private static List<Atom> names(Syntax syntax, String shape) {
        List<Atom> names = new ArrayList<>();
        for (Syntax item : oneOrMany(syntax)) {
            if (!(item instanceof Atom name)) {
                throw malformed(item, "expected a name", shape);
            }
            names.add(name);
        }
        return names;
    }

    private static List<Syntax> oneOrMany(Syntax syntax) {
        return syntax instanceof Form form ? form.items() : List.of(syntax);
    }

    private static InputException malformed(Syntax syntax, String cause, String shape) {
        return syntax.position().error(cause, "write " + shape);
    }
}
