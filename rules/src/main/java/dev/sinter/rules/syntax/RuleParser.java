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

/** Turns a rule file into a flat list of rules, by expanding its definitions, the prelude's, and its families. */
public final class RuleParser {
    private static final String VERSION = "1";
    private static final String PRELUDE = "prelude.rules";
    private static final int MAX_RULES = 20_000;

    private static final String RULE_SHAPE = "(rule NAME TYPES PATTERN [if GUARD] => RESULT)";
    private static final String DEFINE_SHAPE = "(define NAME BODY) or (define (NAME PARAMETER...) BODY)";
    private static final String FOR_SHAPE = "(for NAME (VALUE...) RULE...) or (for (NAME...) ((VALUE...)...) RULE...)";

    private final Definitions definitions = new Definitions();
    private final List<RuleSyntax> rules = new ArrayList<>();

    private RuleParser() {}

    public static List<RuleSyntax> parse(Source source) {
        RuleParser parser = new RuleParser();
        parser.file(prelude());
        parser.file(source);
        return parser.rules;
    }

    private static Source prelude() {
        try (InputStream in = RuleParser.class.getResourceAsStream(PRELUDE)) {
            return new Source(PRELUDE, in.readAllBytes());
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

    private void ruleOrFamily(Syntax syntax, Map<String, Syntax> bindings) {
        if (syntax instanceof Form form && form.head().equals("rule")) {
            rule(form, bindings);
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

    private void rule(Form form, Map<String, Syntax> bindings) {
        List<Syntax> items = form.items();
        boolean guarded = items.size() == 8 && items.get(4).is("if");
        if (!(guarded || items.size() == 6)
                || !items.get(items.size() - 2).is("=>")
                || !(items.get(1) instanceof Atom name)) {
            throw malformed(form, "malformed rule", RULE_SHAPE);
        }
        if (rules.size() == MAX_RULES) {
            throw form.position()
                    .error("the file expands to more than " + MAX_RULES + " rules", "use smaller families");
        }
        List<Syntax> types = oneOrMany(definitions.expand(items.get(2), bindings));
        if (types.isEmpty()) {
            throw malformed(items.get(2), "the rule has no type", RULE_SHAPE);
        }
        rules.add(new RuleSyntax(
                name,
                types,
                definitions.expand(items.get(3), bindings),
                guarded ? definitions.expand(items.get(5), bindings) : null,
                definitions.expand(items.getLast(), bindings)));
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
