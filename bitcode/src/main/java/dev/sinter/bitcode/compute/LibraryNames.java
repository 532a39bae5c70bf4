package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.llvm.Type;

/** How the libraries' functions are named after the types that they work on. */
public final class LibraryNames {
    private LibraryNames() {}

    /** A mathematical function of the C library. */
    public static String inC(String name, Type type) {
        return type.bits() == Float.SIZE ? name + "f" : type.bits() == Double.SIZE ? name : name + "l";
    }

    /** What stands for a type in the compiler's library, as "sf" and "ti" do in {@code __fixsfti}. */
    public static String mode(Type type) {
        String size = switch (type.bits()) {
            case Short.SIZE -> "h";
            case Integer.SIZE -> "s";
            case Long.SIZE -> "d";
            default -> "t";
        };
        return size + (type.isFloat() ? "f" : "i");
    }
}
