package dev.sinter.link.demangle;

import static dev.sinter.link.demangle.Precedence.ADDITIVE;
import static dev.sinter.link.demangle.Precedence.AND;
import static dev.sinter.link.demangle.Precedence.ASSIGNMENT;
import static dev.sinter.link.demangle.Precedence.CAST;
import static dev.sinter.link.demangle.Precedence.COMMA;
import static dev.sinter.link.demangle.Precedence.CONDITIONAL;
import static dev.sinter.link.demangle.Precedence.EQUALITY;
import static dev.sinter.link.demangle.Precedence.LOGICAL_AND;
import static dev.sinter.link.demangle.Precedence.LOGICAL_OR;
import static dev.sinter.link.demangle.Precedence.MEMBER_POINTER;
import static dev.sinter.link.demangle.Precedence.MULTIPLICATIVE;
import static dev.sinter.link.demangle.Precedence.OR;
import static dev.sinter.link.demangle.Precedence.POSTFIX;
import static dev.sinter.link.demangle.Precedence.RELATIONAL;
import static dev.sinter.link.demangle.Precedence.SHIFT;
import static dev.sinter.link.demangle.Precedence.THREE_WAY;
import static dev.sinter.link.demangle.Precedence.UNARY;
import static dev.sinter.link.demangle.Precedence.XOR;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operators of the Itanium ABI, each with its two-letter code. */
record Operator(String code, Form form, Precedence precedence, String symbol) {
    /** How an operator and its operands are written. */
    enum Form {
        PREFIX,
        /** Postfix, or prefix if an underscore follows the code. */
        INCREMENT,
        BINARY,
        MEMBER,
        SUBSCRIPT,
        CALL,
        CONDITIONAL,
        NEW,
        DELETE,
        /** A member access that no class can overload. This form and those below it are never a function's name. */
        DOT,
        CONVERSION,
        NAMED_CAST,
        OF_TYPE,
        OF_EXPRESSION
    }

    private static final List<Operator> ALL = List.of(
            binary("aN", ASSIGNMENT, "&="),
            binary("aS", ASSIGNMENT, "="),
            binary("aa", LOGICAL_AND, "&&"),
            prefix("ad", "&"),
            binary("an", AND, "&"),
            new Operator("at", Form.OF_TYPE, UNARY, "alignof "),
            prefix("aw", "co_await"),
            new Operator("az", Form.OF_EXPRESSION, UNARY, "alignof "),
            new Operator("cc", Form.NAMED_CAST, POSTFIX, "const_cast"),
            new Operator("cl", Form.CALL, POSTFIX, "()"),
            binary("cm", COMMA, ","),
            prefix("co", "~"),
            new Operator("cv", Form.CONVERSION, CAST, ""),
            binary("dV", ASSIGNMENT, "/="),
            new Operator("da", Form.DELETE, UNARY, "delete[]"),
            new Operator("dc", Form.NAMED_CAST, POSTFIX, "dynamic_cast"),
            prefix("de", "*"),
            new Operator("dl", Form.DELETE, UNARY, "delete"),
            new Operator("ds", Form.DOT, MEMBER_POINTER, ".*"),
            new Operator("dt", Form.DOT, POSTFIX, "."),
            binary("dv", MULTIPLICATIVE, "/"),
            binary("eO", ASSIGNMENT, "^="),
            binary("eo", XOR, "^"),
            binary("eq", EQUALITY, "=="),
            binary("ge", RELATIONAL, ">="),
            binary("gt", RELATIONAL, ">"),
            new Operator("ix", Form.SUBSCRIPT, POSTFIX, "[]"),
            binary("lS", ASSIGNMENT, "<<="),
            binary("le", RELATIONAL, "<="),
            binary("ls", SHIFT, "<<"),
            binary("lt", RELATIONAL, "<"),
            binary("mI", ASSIGNMENT, "-="),
            binary("mL", ASSIGNMENT, "*="),
            binary("mi", ADDITIVE, "-"),
            binary("ml", MULTIPLICATIVE, "*"),
            new Operator("mm", Form.INCREMENT, POSTFIX, "--"),
            new Operator("na", Form.NEW, UNARY, "new[]"),
            binary("ne", EQUALITY, "!="),
            prefix("ng", "-"),
            prefix("nt", "!"),
            new Operator("nw", Form.NEW, UNARY, "new"),
            new Operator("nx", Form.OF_EXPRESSION, UNARY, "noexcept "),
            binary("oR", ASSIGNMENT, "|="),
            binary("oo", LOGICAL_OR, "||"),
            binary("or", OR, "|"),
            binary("pL", ASSIGNMENT, "+="),
            binary("pl", ADDITIVE, "+"),
            new Operator("pm", Form.MEMBER, MEMBER_POINTER, "->*"),
            new Operator("pp", Form.INCREMENT, POSTFIX, "++"),
            prefix("ps", "+"),
            new Operator("pt", Form.MEMBER, POSTFIX, "->"),
            new Operator("qu", Form.CONDITIONAL, CONDITIONAL, "?"),
            binary("rM", ASSIGNMENT, "%="),
            binary("rS", ASSIGNMENT, ">>="),
            new Operator("rc", Form.NAMED_CAST, POSTFIX, "reinterpret_cast"),
            binary("rm", MULTIPLICATIVE, "%"),
            binary("rs", SHIFT, ">>"),
            new Operator("sc", Form.NAMED_CAST, POSTFIX, "static_cast"),
            binary("ss", THREE_WAY, "<=>"),
            new Operator("st", Form.OF_TYPE, UNARY, "sizeof "),
            new Operator("sz", Form.OF_EXPRESSION, UNARY, "sizeof "),
            new Operator("te", Form.OF_EXPRESSION, POSTFIX, "typeid "),
            new Operator("ti", Form.OF_TYPE, POSTFIX, "typeid "));

    private static Operator binary(String code, Precedence precedence, String symbol) {
        return new Operator(code, Form.BINARY, precedence, symbol);
    }

    private static Operator prefix(String code, String symbol) {
        return new Operator(code, Form.PREFIX, UNARY, symbol);
    }

    /** Moves past the operator at the cursor, if there is one. */
    static @Nullable Operator take(Cursor in) {
        for (Operator operator : ALL) {
            if (in.take(operator.code)) {
                return operator;
            }
        }
        return null;
    }

    String functionName() {
        Unreadable.unless(form.compareTo(Form.DOT) < 0);
        return (Cursor.isLower(symbol.charAt(0)) ? "operator " : "operator") + symbol;
    }
}
