package dev.sinter.link.demangle;

/** Prints a Rust v0 symbol as it parses it. A back reference is followed by parsing its target again. */
final class RustSymbol {
    /** Back references count from after the {@code _R}. */
    private static final int ORIGIN = 2;

    private static final int ALPHABET_SIZE = 26;

    private final Cursor in;
    private final Budget budget = new Budget();
    private final StringBuilder out = new StringBuilder(128);

    /** Parts that only make a symbol unique are parsed in silence. */
    private boolean isSilent;

    private long boundLifetimes;

    private RustSymbol(Cursor in) {
        this.in = in;
    }

    static String text(Cursor in) {
        RustSymbol symbol = new RustSymbol(in);
        in.moveTo(ORIGIN);
        symbol.closedPath("::<");
        if (in.hasMore() && in.peek() != '.') {
            // The crate that instantiated a generic item.
            symbol.skipPath();
        }
        return symbol.out.toString();
    }

    private void print(String text) {
        if (!isSilent) {
            Budget.checkLength(out.append(text));
        }
    }

    private void skipPath() {
        boolean wasSilent = isSilent;
        isSilent = true;
        closedPath("<");
        isSilent = wasSilent;
    }

    private void closedPath(String opening) {
        if (path(opening)) {
            print(">");
        }
    }

    /** Prints a path, starting generic arguments with {@code opening}, and returns whether it left a list of them open. */
    private boolean path(String opening) {
        budget.enter();
        boolean isOpen = false;
        switch (in.next()) {
            case 'C' -> {
                optionalNumber('s');
                print(identifier());
            }
            case 'M' -> implementation(true, false);
            case 'X' -> implementation(true, true);
            case 'Y' -> implementation(false, true);
            case 'N' -> nestedPath(opening);
            case 'I' -> {
                closedPath(opening);
                print(opening);
                for (int count = 0; hasAnother(count, ", "); count++) {
                    genericArgument();
                }
                isOpen = true;
            }
            case 'B' -> {
                int after = followBackReference();
                isOpen = !isSilent && path(opening);
                in.moveTo(after);
            }
            default -> throw new Unreadable();
        }
        budget.leave();
        return isOpen;
    }

    /** Moves to the target of a back reference, and returns the position to come back to. */
    private int followBackReference() {
        int start = in.position();
        long target = base62();
        int after = in.position();
        Unreadable.unless(target >= 0 && target < start - ORIGIN);
        in.moveTo(ORIGIN + (int) target);
        return after;
    }

    /** Whether a list that has had so many items goes on; if so, prints the separator. */
    private boolean hasAnother(int count, String separator) {
        if (in.take('E')) {
            return false;
        }
        print(count == 0 ? "" : separator);
        return true;
    }

    private void implementation(boolean hasParent, boolean hasTrait) {
        if (hasParent) {
            optionalNumber('s');
            skipPath();
        }
        print("<");
        type();
        if (hasTrait) {
            print(" as ");
            closedPath("<");
        }
        print(">");
    }

    private void nestedPath(String opening) {
        char namespace = in.next();
        Unreadable.unless(Cursor.isLower(namespace) || Cursor.isUpper(namespace));
        closedPath(opening);
        long disambiguator = optionalNumber('s');
        String name = identifier();
        if (Cursor.isUpper(namespace)) {
            String kind = namespace == 'C' ? "closure" : namespace == 'S' ? "shim" : String.valueOf(namespace);
            print("::{" + kind + (name.isEmpty() ? "" : ":") + name + "#" + Long.toUnsignedString(disambiguator) + "}");
        } else if (!name.isEmpty()) {
            print("::");
            print(name);
        }
    }

    private void genericArgument() {
        if (in.take('L')) {
            print(lifetime(base62()));
        } else if (in.take('K')) {
            constant();
        } else {
            type();
        }
    }

    private void type() {
        budget.enter();
        char code = in.next();
        switch (code) {
            case 'A', 'S' -> array(code == 'A');
            case 'T' -> print(types("(") == 1 ? ",)" : ")");
            case 'R', 'Q' -> {
                long lifetime = in.take('L') ? base62() : 0;
                print("&" + (lifetime == 0 ? "" : lifetime(lifetime) + " ") + (code == 'Q' ? "mut " : ""));
                type();
            }
            case 'P', 'O' -> {
                print(code == 'P' ? "*const " : "*mut ");
                type();
            }
            case 'F' -> functionPointer();
            case 'D' -> traitObject();
            case 'B' -> {
                int after = followBackReference();
                if (!isSilent) {
                    type();
                }
                in.moveTo(after);
            }
            case 'C', 'M', 'X', 'Y', 'N', 'I' -> {
                in.moveTo(in.position() - 1);
                closedPath("<");
            }
            default -> print(basicType(code));
        }
        budget.leave();
    }

    private static String basicType(char code) {
        return switch (code) {
            case 'a' -> "i8";
            case 's' -> "i16";
            case 'l' -> "i32";
            case 'x' -> "i64";
            case 'n' -> "i128";
            case 'i' -> "isize";
            case 'h' -> "u8";
            case 't' -> "u16";
            case 'm' -> "u32";
            case 'y' -> "u64";
            case 'o' -> "u128";
            case 'j' -> "usize";
            case 'f' -> "f32";
            case 'd' -> "f64";
            case 'b' -> "bool";
            case 'c' -> "char";
            case 'e' -> "str";
            case 'u' -> "()";
            case 'v' -> "...";
            case 'z' -> "!";
            case 'p' -> "_";
            default -> throw new Unreadable();
        };
    }

    private void array(boolean hasLength) {
        print("[");
        type();
        if (hasLength) {
            print("; ");
            constant();
        }
        print("]");
    }

    /** Prints a list of types, and returns how many there were. */
    private int types(String opening) {
        print(opening);
        int count = 0;
        for (; hasAnother(count, ", "); count++) {
            type();
        }
        return count;
    }

    private void functionPointer() {
        long outerLifetimes = bindLifetimes();
        print(in.take('U') ? "unsafe " : "");
        if (in.take('K')) {
            print("extern \"" + (in.take('C') ? "C" : identifier().replace('_', '-')) + "\" ");
        }
        types("fn(");
        print(")");
        if (!in.take('u')) {
            print(" -> ");
            type();
        }
        boundLifetimes = outerLifetimes;
    }

    private void traitObject() {
        print("dyn ");
        long outerLifetimes = bindLifetimes();
        for (int count = 0; hasAnother(count, " + "); count++) {
            boolean isOpen = path("<");
            for (; in.take('p'); isOpen = true) {
                print((isOpen ? ", " : "<") + identifier() + " = ");
                type();
            }
            print(isOpen ? ">" : "");
        }
        boundLifetimes = outerLifetimes;
        in.expect('L');
        long lifetime = base62();
        print(lifetime == 0 ? "" : " + " + lifetime(lifetime));
    }

    /** Prints a binder, if there is one, and returns how many lifetimes were bound before it. */
    private long bindLifetimes() {
        long outer = boundLifetimes;
        long count = optionalNumber('G');
        Unreadable.unless(count >= 0);
        for (long i = 0; i < count; i++) {
            budget.step();
            boundLifetimes++;
            print((i == 0 ? "for<" : ", ") + lifetime(1) + (i == count - 1 ? "> " : ""));
        }
        return outer;
    }

    /** Lifetimes count outwards from the innermost binder, and are named inwards from the outermost. */
    private String lifetime(long index) {
        Unreadable.unless(index >= 0 && index <= boundLifetimes);
        long depth = boundLifetimes - index;
        if (index == 0) {
            return "'_";
        }
        return depth < ALPHABET_SIZE ? "'" + (char) ('a' + depth) : "'z" + (depth - ALPHABET_SIZE + 1);
    }

    private void constant() {
        budget.enter();
        if (in.take('B')) {
            int after = followBackReference();
            if (!isSilent) {
                constant();
            }
            in.moveTo(after);
        } else {
            print(RustLiteral.text(in));
        }
        budget.leave();
    }

    private String identifier() {
        boolean isPunycode = in.take('u');
        int length = in.take('0') ? 0 : in.number();
        in.take('_');
        String name = in.text(length);
        return isPunycode ? Punycode.decode(name) : name;
    }

    /** 0 if the tag is absent, and otherwise one more than the number after it. */
    private long optionalNumber(char tag) {
        return in.take(tag) ? base62() + 1 : 0;
    }

    /** Reads {@code _} as 0, and digits before it as one more than their value, modulo 2^64. */
    private long base62() {
        if (in.take('_')) {
            return 0;
        }
        long value = 0;
        for (char c = in.next(); c != '_'; c = in.next()) {
            Unreadable.unless(Cursor.isDigit(c) || Cursor.isLower(c) || Cursor.isUpper(c));
            value = 62 * value + Character.digit(c, 36) + (Cursor.isUpper(c) ? ALPHABET_SIZE : 0);
        }
        return value + 1;
    }
}
