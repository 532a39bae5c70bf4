package dev.sinter.link.demangle;

import java.util.ArrayList;
import java.util.List;

/**
 * Parses a symbol of the Itanium C++ ABI by recursive descent. This class reads the outermost production, the
 * encoding, and holds what the parsers of names, types, templates and expressions share.
 */
final class ItaniumParser {
    private final Cursor in;
    private final Budget budget = new Budget();
    private final List<Node> substitutions = new ArrayList<>();
    private final NameParser names;
    private final TypeParser types;
    private final TemplateParser templates;
    private final ExpressionParser expressions;

    ItaniumParser(Cursor in) {
        this.in = in;
        this.names = new NameParser(in, this);
        this.types = new TypeParser(in, this);
        this.templates = new TemplateParser(in, this);
        this.expressions = new ExpressionParser(in, this);
    }

    NameParser names() {
        return names;
    }

    TypeParser types() {
        return types;
    }

    TemplateParser templates() {
        return templates;
    }

    ExpressionParser expressions() {
        return expressions;
    }

    /** Every cycle of the grammar passes through a production that enters this. */
    Budget budget() {
        return budget;
    }

    /** Numbers a component, so that a later substitution can repeat it. */
    Node remember(Node component) {
        substitutions.add(component);
        return component;
    }

    Node substitution() {
        in.expect('S');
        if (!Cursor.isLower(in.peek())) {
            int index = sequenceNumber();
            Unreadable.unless(index < substitutions.size());
            return substitutions.get(index);
        }
        Node abbreviation = Abbreviation.of(in.next());
        return in.peek() == 'B' ? remember(names.withAbiTags(abbreviation)) : abbreviation;
    }

    /** Reads {@code _} as 0, and a number in base 36 before it as one more than that number. */
    private int sequenceNumber() {
        if (in.take('_')) {
            return 0;
        }
        int value = 0;
        do {
            char digit = in.next();
            Unreadable.unless((Cursor.isDigit(digit) || Cursor.isUpper(digit)) && value < Integer.MAX_VALUE / 64);
            value = 36 * value + Character.digit(digit, 36);
        } while (!in.take('_'));
        return value + 1;
    }

    Node encoding() {
        budget.enter();
        TemplateParser.Scope outer = templates.enterEntity();
        Node encoding = in.isOneOf(0, "GT") ? specialName() : functionOrVariable();
        templates.restore(outer);
        budget.leave();
        return encoding;
    }

    private boolean isAtEnd() {
        return !in.hasMore() || in.isOneOf(0, "E.");
    }

    private Node functionOrVariable() {
        NameParser.Entity entity = new NameParser.Entity();
        Node name = names.name(entity);
        templates.resolveForwardReferences();
        if (isAtEnd()) {
            return name;
        }
        Node attribute = Node.Word.EMPTY;
        if (in.take("Ua9enable_ifI")) {
            attribute = Node.of(" [enable_if:", new Node.Commas(templates.argumentList()), "]");
        }
        Node result = entity.statesResult() ? types.type() : null;
        Node call = Node.of(name, Node.parenthesized(parameters(entity)));
        Node constraint = in.take('Q') ? Node.of(" requires ", templates.constraint()) : Node.Word.EMPTY;
        Node declaration = result == null ? call : new Declarator.Declaration(result, call);
        return Node.of(declaration, entity.qualifiers(), attribute, constraint);
    }

    private List<Node> parameters(NameParser.Entity function) {
        List<Node> parameters = new ArrayList<>();
        if (!in.take('v')) {
            parameters.add(function.hasExplicitObject() ? Node.of("this ", types.type()) : types.type());
            while (!isAtEnd() && in.peek() != 'Q') {
                parameters.add(types.type());
            }
        }
        return parameters;
    }

    private Node specialName() {
        if (in.take("Th") || in.take("Tv")) {
            in.moveTo(in.position() - 1);
            return Node.of(skipCallOffset() ? "virtual thunk to " : "non-virtual thunk to ", encoding());
        }
        return switch (in.text(2)) {
            case "TV" -> Node.of("vtable for ", types.type());
            case "TT" -> Node.of("VTT for ", types.type());
            case "TI" -> Node.of("typeinfo for ", types.type());
            case "TS" -> Node.of("typeinfo name for ", types.type());
            case "TA" -> Node.of("template parameter object for ", templates.argument());
            case "TW" -> Node.of("thread-local wrapper routine for ", names.name(null));
            case "TH" -> Node.of("thread-local initialization routine for ", names.name(null));
            case "GV" -> Node.of("guard variable for ", names.name(null));
            case "GI" -> Node.of("initializer for module ", names.requiredModule());
            case "Tc" -> {
                skipCallOffset();
                skipCallOffset();
                yield Node.of("covariant return thunk to ", encoding());
            }
            case "TC" -> {
                Node derived = types.type();
                skipOffset();
                yield Node.of("construction vtable for ", types.type(), "-in-", derived);
            }
            case "GR" -> {
                Node name = names.name(null);
                if (!isAtEnd()) {
                    sequenceNumber();
                }
                yield Node.of("reference temporary for ", name);
            }
            default -> throw new Unreadable();
        };
    }

    /** Returns whether the thunk is a virtual one. */
    private boolean skipCallOffset() {
        boolean isVirtual = in.take('v');
        if (isVirtual) {
            skipOffset();
        } else {
            in.expect('h');
        }
        skipOffset();
        return isVirtual;
    }

    private void skipOffset() {
        in.take('n');
        Unreadable.unless(!in.digits().isEmpty());
        in.expect('_');
    }
}
