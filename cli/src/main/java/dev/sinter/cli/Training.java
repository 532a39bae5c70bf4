package dev.sinter.cli;

import dev.sinter.link.options.LinkArguments;
import dev.sinter.link.options.Stripping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The run from which the launcher makes the JVM's AOT cache. The cache holds the classes that this run loads and
 * the lambdas that it links, so it takes the commands down their usual paths.
 *
 * <p>It keeps away from picocli. Its class files are too old to be cached, and a cached class that names one of them
 * makes every launch open the jar.
 */
public final class Training {
    private Training() {}

    /** Takes the folder of the training objects, and a folder to write in. */
    public static void main(String[] arguments) throws IOException {
        Path objects = Path.of(arguments[0]);
        Path scratch = Path.of(arguments[1]);
        Path module = scratch.resolve("training.wasm");
        String flags = "@" + Files.writeString(scratch.resolve("flags.rsp"), "-m wasm32 -z stack-size=1048576\n");
        String main = objects.resolve("main.o").toString();
        Console console = new Console(System.out, System.err);
        for (String form : List.of("--strip-all", "--demangle", "--strip-debug")) {
            for (String level : List.of("-O2", "-O1", "-O0")) {
                List<String> link = List.of(
                        "link", flags, main, "-L" + objects, "-ltraining", "-o", module.toString(), form, level);
                if (Main.run(link, console) != Main.SUCCESS) {
                    throw new IllegalStateException("failed: sinter " + String.join(" ", link));
                }
            }
        }
        for (String level : List.of("-O3", "-Oz")) {
            new Job(LinkArguments.parse(main, level).optimisation(), console).rewrite(module, module, Stripping.NONE);
        }
    }
}
