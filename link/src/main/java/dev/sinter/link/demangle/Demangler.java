package dev.sinter.link.demangle;

/**
 * Turns mangled symbols into source names, spelled as LLVM spells them: C++ names in the Itanium ABI, Rust's legacy
 * names, which are a subset of those, and Rust's v0 names. It keeps no state, so threads may share it.
 */
public final class Demangler {
    private Demangler() {}

    /** The source name; or the symbol itself if it is not mangled, is malformed, or passes the limits of size. */
    public static String demangle(String symbol) {
        // WebAssembly cannot call a function with too many arguments, so clang renames the main that takes two.
        if (symbol.equals("__main_argc_argv")) {
            return "main";
        }
        if (!symbol.startsWith("_Z") && !symbol.startsWith("_R")) {
            return symbol;
        }
        Cursor in = new Cursor(symbol);
        try {
            String name = in.take("_Z") ? Printer.text(new ItaniumParser(in).encoding()) : RustSymbol.text(in);
            if (!in.hasMore()) {
                return name;
            }
            // Compilers add suffixes such as .cold.1 to the copies of a function.
            return in.peek() == '.' ? name + " (" + in.rest() + ")" : symbol;
        } catch (Unreadable e) {
            return symbol;
        }
    }
}
