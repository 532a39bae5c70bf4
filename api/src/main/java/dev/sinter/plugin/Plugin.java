package dev.sinter.plugin;

import dev.sinter.api.Level;
import java.util.List;

/**
 * A pass over a whole program. Its class is public, has a public constructor without parameters, and is named in the
 * manifest of its jar.
 */
@FunctionalInterface
public interface Plugin {
    /**
     * Runs once for each link. The verifier then checks the result.
     *
     * @param passesRun the standard passes and the plugins that have run on the program so far, in order
     * @return the same program, edited or not; or a replacement from {@link Program#copy} or {@link Context#read}
     * @throws PluginException to refuse the program or an option with a message for the user
     */
    Program run(Program program, Level level, List<String> passesRun, Context context);
}
