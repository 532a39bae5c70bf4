package dev.sinter.runtime;

import java.nio.file.Path;
/** The JDK that runs the tests, for starting others like it. */
final class Jdk {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private Jdk() {}

    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
