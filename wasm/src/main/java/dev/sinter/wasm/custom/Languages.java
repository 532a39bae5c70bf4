package dev.sinter.wasm.custom;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Tells the source languages of a file from what its producers say. */
public final class Languages {
    public static final String C = "c";
    public static final String CPP = "c++";

    private Languages() {}

    /**
     * The languages in lower case and without their versions. clang names one only with debug information; without it,
     * mangled symbols tell C++ from C.
     */
    public static Set<String> of(ProducersSection producers, boolean hasMangledNames) {
        Set<String> languages = new TreeSet<>();
        for (String name : producers.entries(ProducersSection.LANGUAGE).keySet()) {
            languages.add(withoutVersion(name.toLowerCase(Locale.ROOT)));
        }
        for (String tool : producers.entries(ProducersSection.PROCESSED_BY).keySet()) {
            if (tool.equals("rustc")) {
                languages.add("rust");
            } else if (tool.endsWith("clang")) {
                if (hasMangledNames) {
                    languages.add(CPP);
                } else if (!languages.contains(CPP)) {
                    languages.add(C);
                }
            }
        }
        return languages;
    }

    /** Whether a symbol is mangled as C++ does it. Rust's older scheme ends in a hash. */
    public static boolean isMangled(String symbol) {
        int hash = symbol.length() - "17h0123456789abcdefE".length();
        return symbol.startsWith("_Z") && !symbol.startsWith("17h", hash);
    }

    /** LLVM uses DWARF's names, such as {@code C11} and {@code C_plus_plus_14}. */
    private static String withoutVersion(String name) {
        if (name.startsWith("c_plus_plus")) {
            return CPP;
        }
        return name.length() > 1 && name.startsWith(C) && Character.isDigit(name.charAt(1)) ? C : name;
    }
}
