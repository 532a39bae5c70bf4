package dev.sinter.link.demangle;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the names of C++ entities: plain, nested, local and unnamed ones, operators and constructors. */
final class NameParser {
    /** What the name of a function says about its type. Only such a name binds the template parameters. */
    static final class Entity {
        private boolean endsWithArguments;
        private boolean hasImpliedResult;
        private boolean hasExplicitObject;
        private String qualifiers = "";

        /** Only a template has its result mangled, and not if it is a constructor, destructor or conversion. */
        boolean statesResult() {
            return endsWithArguments && !hasImpliedResult;
        }

        boolean hasExplicitObject() {
            return hasExplicitObject;
        }

        String qualifiers() {
            return qualifiers;
        }
    }

    /** A C++20 module. A substitution may stand for one, and is then part of the name that follows it. */
    private record ModuleName(Node name) implements Node {
        @Override
        public void printLeft(Printer out) {
            out.print(name);
        }
    }

    private static final Node STD = new Node.Word("std");

    private final Cursor in;
    private final ItaniumParser parser;

    NameParser(Cursor in, ItaniumParser parser) {
        this.in = in;
        this.parser = parser;
    }

    /** Parses the name of the entity that an encoding is about, or, given null, that of a type. */
    Node name(@Nullable Entity entity) {
        parser.budget().enter();
        Node name;
        if (in.take('N')) {
            name = nested(entity);
        } else if (in.take('Z')) {
            name = local(entity);
        } else {
            name = unscoped(entity);
        }
        parser.budget().leave();
        return name;
    }

    private Node unscoped(@Nullable Entity entity) {
        Node scope = in.take("St") ? STD : null;
        Node substitute = in.peek() == 'S' ? parser.substitution() : null;
        if (substitute != null && !(substitute instanceof ModuleName)) {
            Unreadable.unless(scope == null);
            return withArguments(substitute, entity);
        }
        Node name = unqualified(entity, scope, substitute);
        return in.peek() == 'I' ? withArguments(parser.remember(name), entity) : name;
    }

    /** Whether a substitution is no whole name, but only the module of the one that follows. */
    static boolean isModule(Node substitute) {
        return substitute instanceof ModuleName;
    }

    Node withArguments(Node template, @Nullable Entity entity) {
        Node arguments = parser.templates().arguments(entity != null);
        if (entity != null) {
            entity.endsWithArguments = true;
        }
        return Node.around(template, template, arguments);
    }

    private Node nested(@Nullable Entity entity) {
        boolean hasExplicitObject = in.take('H');
        String qualifiers = hasExplicitObject
                ? ""
                : parser.types().qualifiers() + parser.types().referenceQualifier();
        if (entity != null) {
            entity.hasExplicitObject = hasExplicitObject;
            entity.qualifiers = qualifiers;
        }
        Node name = null;
        while (true) {
            Node substitute = in.peek() != 'S' ? null : in.take("St") ? STD : parser.substitution();
            if (substitute != null && !isModule(substitute)) {
                Unreadable.unless(name == null);
                name = substitute;
                continue;
            }
            name = extend(name, substitute, entity);
            // M follows a data member whose initialiser holds what comes next.
            in.take('M');
            if (in.take('E')) {
                return name;
            }
            parser.remember(name);
        }
    }

    private Node extend(@Nullable Node prefix, @Nullable Node module, @Nullable Entity entity) {
        if (entity != null) {
            entity.endsWithArguments = false;
        }
        if (prefix != null && module == null && in.peek() == 'I') {
            Node instance = withArguments(prefix, entity);
            Unreadable.unless(in.peek() != 'I');
            return instance;
        }
        if (prefix == null && in.peek() == 'T') {
            return parser.templates().parameter();
        }
        if (prefix == null && in.peek() == 'D' && in.isOneOf(1, "tT")) {
            return parser.types().decltype();
        }
        return unqualified(entity, prefix, module);
    }

    private Node local(@Nullable Entity entity) {
        Node function = parser.encoding();
        in.expect('E');
        if (in.take('s')) {
            skipDiscriminator();
            return Node.of(function, "::string literal");
        }
        // The name does not see the bindings around it. If it is a function's, its own last through the signature.
        TemplateParser.Scope outer = entity == null ? parser.templates().enterEntity() : null;
        boolean isInDefaultArgument = in.take('d');
        if (isInDefaultArgument) {
            ordinal();
        }
        Node name = name(entity);
        if (!isInDefaultArgument) {
            skipDiscriminator();
        }
        if (outer != null) {
            parser.templates().restore(outer);
        }
        return Node.of(function, "::", name);
    }

    /** Skips the number that tells apart the namesakes in one function. */
    private void skipDiscriminator() {
        int start = in.position();
        if (in.take("__")) {
            in.digits();
            if (!in.take('_')) {
                in.moveTo(start);
            }
        } else if (in.peek() == '_' && Cursor.isDigit(in.peek(1))) {
            in.moveTo(start + 2);
        } else if (!in.digits().isEmpty() && in.hasMore()) {
            in.moveTo(start);
        }
    }

    private Node unqualified(@Nullable Entity entity, @Nullable Node enclosing, @Nullable Node outerModule) {
        Node module = module(outerModule);
        String separator = enclosing != null && in.take('F') ? "::friend " : "::";
        // L marks internal linkage.
        in.take('L');
        Node scope = enclosing;
        Node name;
        if (scope != null && in.isOneOf(0, "CD") && !(in.peek() == 'D' && in.peek(1) == 'C')) {
            scope = scope instanceof Abbreviation abbreviation ? abbreviation.expanded() : scope;
            name = constructorOrDestructor(scope, entity);
        } else {
            name = bareName(entity);
        }
        Node tagged = withAbiTags(module == null ? name : Node.around(name, name, "@", module));
        return scope == null ? tagged : Node.around(tagged, scope, separator, tagged);
    }

    private Node bareName(@Nullable Entity entity) {
        if (Cursor.isDigit(in.peek())) {
            return sourceName();
        }
        if (in.take('U')) {
            return unnamedType(entity);
        }
        if (!in.take("DC")) {
            return operatorName(entity);
        }
        List<Node> bindings = new ArrayList<>();
        do {
            bindings.add(sourceName());
        } while (!in.take('E'));
        return Node.of("[", new Node.Commas(bindings), "]");
    }

    private @Nullable Node module(@Nullable Node outer) {
        Node module = outer;
        while (in.take('W')) {
            String separator = in.take('P') ? ":" : module == null ? "" : ".";
            module = parser.remember(new ModuleName(Node.of(module == null ? "" : module, separator, sourceName())));
        }
        return module;
    }

    Node requiredModule() {
        Node module = module(null);
        if (module == null) {
            throw new Unreadable();
        }
        return module;
    }

    String identifier() {
        int length = in.number();
        Unreadable.unless(length > 0);
        return in.text(length);
    }

    Node sourceName() {
        String name = identifier();
        return new Node.Word(name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name);
    }

    Node withAbiTags(Node name) {
        Node tagged = name;
        while (in.take('B')) {
            tagged = Node.around(name, tagged, "[abi:", identifier(), "]");
        }
        return tagged;
    }

    private Node constructorOrDestructor(Node owner, @Nullable Entity entity) {
        if (entity != null) {
            entity.hasImpliedResult = true;
        }
        boolean isDestructor = in.next() == 'D';
        boolean isInherited = !isDestructor && in.take('I');
        Unreadable.unless((isDestructor ? "01245" : "12345").indexOf(in.next()) >= 0);
        if (isInherited) {
            name(entity);
        }
        return Node.of(isDestructor ? "~" : "", owner.baseName());
    }

    Node operatorName(@Nullable Entity entity) {
        if (in.take("cv")) {
            if (entity != null) {
                entity.hasImpliedResult = true;
            }
            return Node.of("operator ", parser.templates().conversionType(entity != null));
        }
        if (in.take("li")) {
            return Node.of("operator\"\" ", sourceName());
        }
        if (in.take('v')) {
            Unreadable.unless(Cursor.isDigit(in.next()));
            return Node.of("operator ", sourceName());
        }
        Operator operator = Operator.take(in);
        if (operator == null) {
            throw new Unreadable();
        }
        return new Node.Word(operator.functionName());
    }

    private Node unnamedType(@Nullable Entity entity) {
        if (entity != null) {
            parser.templates().unbind();
        }
        if (in.take('t')) {
            return Node.of("'unnamed", ordinal(), "'");
        }
        in.expect('l');
        Node signature = parser.templates().lambdaSignature();
        return Node.of("'lambda", ordinal(), "'", signature);
    }

    /** Digits, if any, and an underscore. */
    String ordinal() {
        String digits = in.digits();
        in.expect('_');
        return digits;
    }
}
