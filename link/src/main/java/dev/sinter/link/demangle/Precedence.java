package dev.sinter.link.demangle;

/** How tightly C++ expressions bind, tightest first. */
enum Precedence {
    PRIMARY,
    POSTFIX,
    UNARY,
    CAST,
    MEMBER_POINTER,
    MULTIPLICATIVE,
    ADDITIVE,
    SHIFT,
    THREE_WAY,
    RELATIONAL,
    EQUALITY,
    AND,
    XOR,
    OR,
    LOGICAL_AND,
    LOGICAL_OR,
    CONDITIONAL,
    ASSIGNMENT,
    COMMA
}
