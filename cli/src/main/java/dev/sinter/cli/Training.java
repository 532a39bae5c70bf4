package dev.sinter.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The runs from which the launcher makes the JVM's AOT caches. A cache holds the classes that its run loads and the
 * lambdas that it links, so the run takes the commands down their usual paths.
 *
 * <p>Every launch loads its whole cache. Links are many and short, so they have a small one of their own.
 */
public final class Training {
    private static final Console CONSOLE = new Console(System.out, System.err);

    private Training() {}

    /** Takes {@code link} or {@code other}, the folder of the training objects, and a folder to write in. */
    public static void main(String[] arguments) throws IOException {
        Path objects = Path.of(arguments[1]);
        Path scratch = Path.of(arguments[2]);
        String module = scratch.resolve("training.wasm").toString();
        String flags = "@" + Files.writeString(scratch.resolve("flags.rsp"), "-m wasm32 -z stack-size=1048576\n");
        String main = objects.resolve("main.o").toString();
        BiConsumer<String, String> link =
                (form, level) -> run("link", flags, main, "-L" + objects, "-ltraining", "-o", module, form, level);
        if (arguments[0].equals("link")) {
            linkInManyWays(link);
            run("link", flags, main, "-L" + objects, "-lbitcode", "-o", module);
        } else {
            link.accept("--strip-debug", "-O0");
            useModule(module, scratch.resolve("output").toString());
        }
    }

    private static void linkInManyWays(BiConsumer<String, String> link) {
        for (String form : List.of("--strip-all", "--demangle", "--strip-debug")) {
            for (String level : List.of("-O2", "-O1", "-O0")) {
                link.accept(form, level);
            }
        }
        link.accept("--no-stack-first", "-O2");
        link.accept("--strip-all", "-O3");
        link.accept("--strip-all", "-Oz");
    }

    private static void useModule(String module, String output) {
        for (String level : List.of("-O1", "-O3", "-Oz")) {
            run("opt", level, module, "-o", output);
        }
        run("wasm-opt", module, "--strip-producers", "-o", output);
        run("size", module);
        run("compile", "-O1", "--emit=obj", module, "-o", output);
        run("compile", "-O2", "--emit=obj", "--bounds=explicit", module, "-o", output);
        // Only Linux on x86-64 can do this. Elsewhere the other commands still get their cache.
        Main.run(List.of("run", "-O1", module), CONSOLE);
    }

    private static void run(String... arguments) {
        if (Main.run(List.of(arguments), CONSOLE) != Main.SUCCESS) {
            throw new IllegalStateException("failed: sinter " + String.join(" ", arguments));
        }
    }
}
