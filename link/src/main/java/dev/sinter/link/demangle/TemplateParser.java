package dev.sinter.link.demangle;

import java.util.ArrayList;
import java.util.List;

/** Parses template arguments, parameters and their declarations, and knows what each parameter stands for. */
final class TemplateParser {
    /** The bindings of one encoding, which an encoding inside it does not see. */
    static final class Scope {
        /** What the parameters stand for, level by level from the outermost template. */
        private final List<List<Node>> levels = new ArrayList<>();

        private final List<ForwardReference> unresolved = new ArrayList<>();
    }

    /** A parameter in the type of a conversion operator, which comes before the operator's own arguments. */
    private static final class ForwardReference implements Node.Placeholder {
        private final int index;
        private Node argument = Node.Word.EMPTY;

        ForwardReference(int index) {
            this.index = index;
        }

        @Override
        public Node target(Printer out) {
            return argument;
        }
    }

    /** The names invented for parameters that are types, values and templates. */
    private static final String[] INVENTED_NAMES = {"$T", "$N", "$TT"};

    private static final int TYPE = 0;
    private static final int VALUE = 1;
    private static final int TEMPLATE = 2;
    private static final int NO_LEVEL = -1;

    private final Cursor in;
    private final ItaniumParser parser;
    private final int[] inventedCounts = new int[INVENTED_NAMES.length];
    private Scope scope = new Scope();

    /** The level of the lambda whose signature is being read. Parameters that it does not declare are {@code auto}. */
    private int lambdaLevel = NO_LEVEL;

    private boolean isInConversionType;
    private boolean allowsForwardReferences;
    private boolean isInConstraint;

    TemplateParser(Cursor in, ItaniumParser parser) {
        this.in = in;
        this.parser = parser;
    }

    /** Starts with no bindings, and returns those to {@link #restore} afterwards. */
    Scope enterEntity() {
        Scope outer = scope;
        scope = new Scope();
        return outer;
    }

    void restore(Scope outer) {
        outer.unresolved.addAll(scope.unresolved);
        scope = outer;
    }

    void unbind() {
        scope.levels.clear();
    }

    /** In a conversion operator's type, the arguments after a parameter or substitution are the operator's. */
    boolean isInConversionType() {
        return isInConversionType;
    }

    Node conversionType(boolean namesEntity) {
        boolean wasInConversionType = isInConversionType;
        boolean allowed = allowsForwardReferences;
        isInConversionType = true;
        allowsForwardReferences |= namesEntity;
        Node type = parser.types().type();
        isInConversionType = wasInConversionType;
        allowsForwardReferences = allowed;
        return type;
    }

    void resolveForwardReferences() {
        for (ForwardReference reference : scope.unresolved) {
            Unreadable.unless(isBound(0, reference.index));
            reference.argument = scope.levels.getFirst().get(reference.index);
        }
        scope.unresolved.clear();
    }

    private boolean isBound(int level, int index) {
        return level < scope.levels.size() && index < scope.levels.get(level).size();
    }

    Node parameter() {
        int start = in.position();
        in.expect('T');
        int level = in.take('L') ? successor() : 0;
        int index = in.take('_') ? 0 : successor();
        if (isInConstraint) {
            // A constraint may name parameters of enclosing templates, whose arguments are not kept.
            String code = in.since(start);
            return new Node.Word(code.substring(0, code.length() - 1));
        }
        if (allowsForwardReferences && level == 0) {
            scope.unresolved.add(new ForwardReference(index));
            return scope.unresolved.getLast();
        }
        if (isBound(level, index)) {
            return scope.levels.get(level).get(index);
        }
        Unreadable.unless(level == lambdaLevel && level <= scope.levels.size());
        if (level == scope.levels.size()) {
            scope.levels.add(List.of());
        }
        return new Node.Word("auto");
    }

    private int successor() {
        int number = in.number();
        in.expect('_');
        return number + 1;
    }

    /** Parses {@code I...E}. If they bind, the arguments replace all bindings, each as soon as it is read. */
    Node arguments(boolean binds) {
        in.expect('I');
        List<Node> bound = new ArrayList<>();
        if (binds) {
            unbind();
            scope.levels.add(bound);
        }
        List<Node> arguments = new ArrayList<>();
        while (!in.take('E')) {
            Node argument = argument();
            arguments.add(argument);
            bound.add(argument instanceof Node.Commas pack ? new Node.Pack(pack.items()) : argument);
            if (in.take('Q')) {
                constraint();
                Unreadable.unless(in.peek() == 'E');
            }
        }
        return Node.angled(arguments);
    }

    /** Arguments up to an {@code E}. */
    List<Node> argumentList() {
        List<Node> arguments = new ArrayList<>();
        while (!in.take('E')) {
            arguments.add(argument());
        }
        return arguments;
    }

    Node argument() {
        parser.budget().enter();
        while (isDeclarationNext()) {
            declaration(new ArrayList<>(), "");
        }
        Node argument;
        if (in.take('J')) {
            argument = new Node.Commas(argumentList());
        } else if (in.peek() == 'L') {
            argument = parser.expressions().expression();
        } else if (in.take('X')) {
            argument = parser.expressions().expression();
            in.expect('E');
        } else {
            argument = parser.types().type();
        }
        parser.budget().leave();
        return argument;
    }

    Node constraint() {
        boolean wasInConstraint = isInConstraint;
        isInConstraint = true;
        Node constraint = parser.expressions().expression();
        isInConstraint = wasInConstraint;
        return constraint;
    }

    /** Parses a lambda's template parameters, constraints and parameters, and the {@code E} after them. */
    Node lambdaSignature() {
        int outerLambda = lambdaLevel;
        lambdaLevel = scope.levels.size();
        List<Node> declarations = declarations();
        Node head = declarations.isEmpty() ? Node.Word.EMPTY : Node.angled(declarations);
        Node earlyConstraint = in.take('Q') ? Node.of(" requires ", constraint(), " ") : Node.Word.EMPTY;
        List<Node> parameters = new ArrayList<>();
        if (!in.take('v')) {
            do {
                parameters.add(parser.types().type());
            } while (!in.isOneOf(0, "EQ"));
        }
        Node lateConstraint = in.take('Q') ? Node.of(" requires ", constraint()) : Node.Word.EMPTY;
        in.expect('E');
        dropLevelsFrom(lambdaLevel);
        lambdaLevel = outerLambda;
        return Node.of(head, earlyConstraint, Node.parenthesized(parameters), lateConstraint);
    }

    private void dropLevelsFrom(int level) {
        while (scope.levels.size() > level) {
            scope.levels.removeLast();
        }
    }

    private boolean isDeclarationNext() {
        return in.peek() == 'T' && in.isOneOf(1, "ykntp");
    }

    /** Declares a new level of parameters, if any follow. */
    private List<Node> declarations() {
        List<Node> names = new ArrayList<>();
        if (isDeclarationNext()) {
            scope.levels.add(names);
        }
        List<Node> declarations = new ArrayList<>();
        while (isDeclarationNext()) {
            declarations.add(declaration(names, ""));
        }
        return declarations;
    }

    private Node declaration(List<Node> names, String ellipsis) {
        parser.budget().enter();
        Node declaration = switch (in.text(2)) {
            case "Ty" -> Node.of("typename ", ellipsis, invent(TYPE, names));
            case "Tk" -> Node.of(parser.names().name(null), " ", ellipsis, invent(TYPE, names));
            case "Tn" -> {
                Node name = Node.of(ellipsis, invent(VALUE, names));
                yield new Declarator.Declaration(parser.types().type(), name);
            }
            case "Tt" -> templateDeclaration(Node.of(ellipsis, invent(TEMPLATE, names)));
            case "Tp" -> declaration(names, "...");
            default -> throw new Unreadable();
        };
        parser.budget().leave();
        return declaration;
    }

    private Node templateDeclaration(Node name) {
        int level = scope.levels.size();
        Node parameters = Node.angled(declarations());
        Node constraint = in.take('Q') ? Node.of(" requires ", constraint()) : Node.Word.EMPTY;
        in.expect('E');
        dropLevelsFrom(level);
        return Node.of("template", parameters, " typename ", name, constraint);
    }

    private Node invent(int kind, List<Node> names) {
        int earlier = inventedCounts[kind]++;
        names.add(new Node.Word(earlier == 0 ? INVENTED_NAMES[kind] : INVENTED_NAMES[kind] + (earlier - 1)));
        return names.getLast();
    }
}
