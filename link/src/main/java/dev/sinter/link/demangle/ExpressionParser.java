package dev.sinter.link.demangle;

import java.util.ArrayList;
import java.util.List;

/** Parses the expressions in template arguments, {@code decltype} and constraints. */
final class ExpressionParser {
    private final Cursor in;
    private final ItaniumParser parser;
    private final PrimaryParser primaries;

    ExpressionParser(Cursor in, ItaniumParser parser) {
        this.in = in;
        this.parser = parser;
        this.primaries = new PrimaryParser(in, parser);
    }

    Node expression() {
        parser.budget().enter();
        String scope = in.take("gs") ? "::" : "";
        Operator operator = Operator.take(in);
        Node expression = operator == null ? withoutOperator(scope) : operation(operator, scope);
        parser.budget().leave();
        return expression;
    }

    /** The next expression, in parentheses unless it binds more tightly than this. */
    private Node tighterThan(Precedence limit) {
        Node operand = expression();
        return operand.precedence().compareTo(limit) < 0 ? operand : Node.parenthesized(operand);
    }

    private Node asTightAs(Precedence limit) {
        Node operand = expression();
        return operand.precedence().compareTo(limit) <= 0 ? operand : Node.parenthesized(operand);
    }

    private List<Node> expressionsUntil(char end) {
        List<Node> expressions = new ArrayList<>();
        while (!in.take(end)) {
            expressions.add(expression());
        }
        return expressions;
    }

    private Node operation(Operator operator, String scope) {
        Precedence level = operator.precedence();
        String symbol = operator.symbol();
        return switch (operator.form()) {
            case PREFIX -> Node.expression(level, symbol, tighterThan(level));
            case INCREMENT ->
                in.take('_')
                        ? Node.expression(level, symbol, tighterThan(level))
                        : Node.expression(level, asTightAs(level), symbol);
            case BINARY -> binary(level, symbol);
            case MEMBER, DOT -> Node.expression(level, asTightAs(level), symbol, tighterThan(level));
            case SUBSCRIPT -> Node.expression(level, tighterThan(level), new Node.Bracketed('[', expression(), ']'));
            case CALL -> Node.expression(level, expression(), Node.parenthesized(expressionsUntil('E')));
            case CONDITIONAL ->
                Node.expression(
                        level, tighterThan(level), " ? ", expression(), " : ", asTightAs(Precedence.ASSIGNMENT));
            case NEW -> allocation(scope + symbol);
            case DELETE -> Node.expression(level, scope, symbol, " ", expression());
            case CONVERSION -> {
                Node type = Node.parenthesized(parser.templates().conversionType(false));
                yield Node.expression(
                        level, type, Node.parenthesized(in.take('_') ? expressionsUntil('E') : List.of(expression())));
            }
            case NAMED_CAST -> Node.expression(level, symbol, Node.angled(List.of(type())), parenthesized());
            case OF_TYPE -> Node.of(symbol, Node.parenthesized(type()));
            case OF_EXPRESSION -> Node.of(symbol, parenthesized());
        };
    }

    private Node type() {
        return parser.types().type();
    }

    private Node parenthesized() {
        return Node.parenthesized(expression());
    }

    private Node binary(Precedence level, String symbol) {
        boolean assigns = level == Precedence.ASSIGNMENT;
        Node left = assigns ? tighterThan(Precedence.LOGICAL_OR) : asTightAs(level);
        Node right = assigns ? asTightAs(level) : tighterThan(level);
        Node whole = Node.expression(level, left, level == Precedence.COMMA ? "" : " ", symbol, " ", right);
        return symbol.equals(">") || symbol.equals(">>") ? new Node.Greater(whole) : whole;
    }

    private Node allocation(String keyword) {
        Node placement = optionalList(expressionsUntil('_'));
        Node type = type();
        Unreadable.unless(in.take("pi") || in.peek() == 'E');
        return Node.expression(Precedence.UNARY, keyword, placement, " ", type, optionalList(expressionsUntil('E')));
    }

    private static Node optionalList(List<Node> items) {
        return items.isEmpty() ? Node.Word.EMPTY : Node.parenthesized(items);
    }

    private Node withoutOperator(String scope) {
        if (in.peek() == 'f' && in.isOneOf(1, "lrLR") && !Cursor.isDigit(in.peek(2))) {
            return fold();
        }
        if (in.take('u')) {
            Node name = parser.names().sourceName();
            return Node.expression(
                    Precedence.POSTFIX,
                    name,
                    Node.parenthesized(parser.templates().argumentList()));
        }
        int start = in.position();
        return switch (in.text(2)) {
            case "il" -> braces();
            case "tl" -> Node.of(type(), braces());
            case "sp" -> new Node.Expansion(expression());
            case "sP" ->
                Node.of("sizeof... ", Node.parenthesized(parser.templates().argumentList()));
            case "sZ" ->
                in.peek() == 'T'
                        ? Node.of("sizeof...", Node.parenthesized(new Node.Expansion(expression())))
                        : Node.of("sizeof... ", parenthesized());
            case "tr" -> Node.of("throw");
            case "tw" -> Node.of("throw ", expression());
            case "so" -> subobject();
            case "mc" -> memberPointerConversion();
            case "rq" -> Node.of("requires ", requirements());
            case "rQ" -> Node.of("requires ", Node.parenthesized(parser.types().typesUntil('_')), " ", requirements());
            default -> {
                in.moveTo(start);
                yield primaries.primary(scope);
            }
        };
    }

    /** Folds from the left or right; a capital letter says that there is an initial value. */
    private Node fold() {
        char form = in.text(2).charAt(1);
        Operator operator = Operator.take(in);
        if (operator == null
                || (operator.form() != Operator.Form.BINARY && operator.precedence() != Precedence.MEMBER_POINTER)) {
            throw new Unreadable();
        }
        String infix = " " + operator.symbol() + " ";
        return Node.parenthesized(
                switch (form) {
                    case 'l' -> Node.of("...", infix, foldedPack());
                    case 'r' -> Node.of(foldedPack(), infix, "...");
                    case 'L' -> Node.of(asTightAs(Precedence.CAST), infix, "...", infix, foldedPack());
                    default -> Node.of(foldedPack(), infix, "...", infix, asTightAs(Precedence.CAST));
                });
    }

    private Node foldedPack() {
        return Node.parenthesized(new Node.Expansion(expression()));
    }

    private Node braces() {
        List<Node> items = new ArrayList<>();
        while (!in.take('E')) {
            items.add(initializer());
        }
        return Node.of("{", new Node.Commas(items), "}");
    }

    private Node initializer() {
        Node designators = null;
        while (in.peek() == 'd' && in.isOneOf(1, "ixX")) {
            Node designator = switch (in.text(2)) {
                case "di" -> Node.of(".", parser.names().sourceName());
                case "dx" -> Node.of("[", expression(), "]");
                default -> Node.of("[", expression(), " ... ", expression(), "]");
            };
            designators = designators == null ? designator : Node.of(designators, designator);
        }
        return designators == null ? expression() : Node.of(designators, " = ", expression());
    }

    private Node subobject() {
        Node type = type();
        Node whole = expression();
        String offset = primaries.signedDigits();
        // Which members of unions lead there, and whether the address is one past the end, is not shown.
        while (in.take('_')) {
            in.digits();
        }
        in.take('p');
        in.expect('E');
        return Node.of(whole, ".<", type, " at offset ", offset.isEmpty() ? "0" : offset, ">");
    }

    private Node memberPointerConversion() {
        Node conversion = Node.expression(Precedence.UNARY, Node.parenthesized(type()), parenthesized());
        primaries.signedDigits();
        in.expect('E');
        return conversion;
    }

    private Node requirements() {
        List<Object> parts = new ArrayList<>();
        do {
            parts.add(
                    switch (in.next()) {
                        case 'X' -> Node.of(" ", expressionRequirement(), ";");
                        case 'T' -> Node.of(" typename ", type(), ";");
                        case 'Q' -> Node.of(" requires ", expression(), ";");
                        default -> throw new Unreadable();
                    });
        } while (!in.take('E'));
        parts.add(" ");
        return new Node.Bracketed('{', Node.of(parts.toArray()), '}');
    }

    private Node expressionRequirement() {
        Node expression = expression();
        if (!in.isOneOf(0, "NR")) {
            return expression;
        }
        return Node.of(
                new Node.Bracketed('{', expression, '}'),
                in.take('N') ? " noexcept" : "",
                in.take('R') ? Node.of(" -> ", parser.names().name(null)) : "");
    }
}
