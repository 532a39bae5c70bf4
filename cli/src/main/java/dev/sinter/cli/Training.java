package dev.sinter.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The run from which the launcher makes the JVM's AOT cache. The cache holds the classes that this run loads and the
 * profiles of the methods that it makes hot, so it takes each command down its usual path, and repeats the heavy ones.
 */
public final class Training {
    private static final int ROUNDS = 8;

    private Training() {}

    /** Takes the folder of the training objects, and a folder to write in. */
    public static void main(String[] arguments) throws IOException {
        Path objects = Path.of(arguments[0]);
        Path scratch = Path.of(arguments[1]);
        String linked = scratch.resolve("linked.wasm").toString();
        String optimised = scratch.resolve("optimised.wasm").toString();
        String flags = "@" + Files.writeString(scratch.resolve("flags.rsp"), "-m wasm32 -z stack-size=1048576\n");
        String main = objects.resolve("main.o").toString();
        for (int round = 0; round < ROUNDS; round++) {
            for (String strip : List.of("--strip-all", "--strip-debug", "--demangle")) {
                run("link", flags, main, "-L" + objects, "-ltraining", "-o", optimised, strip, "-O2");
                run("link", flags, main, "-L" + objects, "-ltraining", "-o", linked, strip);
            }
            run("opt", linked, "-o", optimised, "--strip-debug", round % 2 == 0 ? "-O2" : "-Oz");
        }
    }

    private static void run(String... arguments) {
        if (Main.run(List.of(arguments), new Console(System.out, System.err)) != Main.SUCCESS) {
            throw new IllegalStateException("failed: sinter " + String.join(" ", arguments));
        }
    }
}
