package dev.sinter.rules.compile;

/** What a matcher asks at a fork of its tree. Answers are numbers. */
sealed interface Question {
    long YES = 1;

    /** The opcode's ordinal: of the root, or of each member of a class in turn. */
    record OpcodeOf(Place node) implements Question {}

    record TypeOf(Place eclass) implements Question {}

    record ValueOf(Place word) implements Question {}

    /** Whether two classes, or two words, are equal. */
    record Same(Place first, Place second) implements Question {}

    record Holds(Expression guard) implements Question {}
}
