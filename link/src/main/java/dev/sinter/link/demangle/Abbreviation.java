package dev.sinter.link.demangle;

/**
 * A class of the standard library that has a two-letter substitution.
 *
 * @param templateArguments what a type alias hides; they are spelled out before the name of a constructor
 */
record Abbreviation(String baseName, String templateArguments) implements Node {
    private static final String CHARACTERS = "<char, std::char_traits<char>";

    static Abbreviation of(char code) {
        return switch (code) {
            case 'a' -> new Abbreviation("allocator", "");
            case 'b' -> new Abbreviation("basic_string", "");
            case 's' -> new Abbreviation("string", CHARACTERS + ", std::allocator<char>>");
            case 'i' -> new Abbreviation("istream", CHARACTERS + ">");
            case 'o' -> new Abbreviation("ostream", CHARACTERS + ">");
            case 'd' -> new Abbreviation("iostream", CHARACTERS + ">");
            default -> throw new Unreadable();
        };
    }

    Node expanded() {
        Node template = new Word("basic_" + baseName);
        return templateArguments.isEmpty() ? this : Node.around(template, "std::", template, templateArguments);
    }

    @Override
    public void printLeft(Printer out) {
        out.append("std::");
        out.append(baseName);
    }
}
