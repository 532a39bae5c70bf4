package dev.sinter.safety;

import dev.sinter.plugin.Context;
import dev.sinter.plugin.PluginException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user's options.
 *
 * @param sharesMemory whether the shadow is to lie in the program's memory, for an engine that has only one
 * @param quarantine how many released bytes are kept from reuse
 */
record Settings(
        boolean continues,
        boolean findsLeaks,
        boolean sharesMemory,
        long quarantine,
        List<Allocator> allocators,
        Suppressions suppressions) {
    private static final long DEFAULT_QUARANTINE = 4 << 20;

    static Settings of(Context context) {
        return new Settings(
                flag(context, "continue"),
                flag(context, "leaks"),
                flag(context, "one-memory"),
                context.option("quarantine").map(Settings::bytes).orElse(DEFAULT_QUARANTINE),
                context.options("allocator").stream().map(Allocator::ofUser).toList(),
                Suppressions.read(context.options("suppressions"), context));
    }

    /** Whether the program may go on after a failed check. If not, the optimiser need keep nothing for that path. */
    boolean checksReturn() {
        return continues || !suppressions.isEmpty();
    }

    private static boolean flag(Context context, String key) {
        Optional<String> value = context.option(key);
        if (!value.orElse("").isEmpty()) {
            throw new PluginException("the option " + key + " takes no value", "write memory-safety:" + key + " alone");
        }
        return value.isPresent();
    }

    private static long bytes(String text) {
        Matcher size = Pattern.compile("([0-9]{1,9})([KMG]?)").matcher(text);
        if (!size.matches()) {
            throw new PluginException(
                    "invalid value for quarantine: '" + text + "'", "give bytes, as in 0, 512K or 64M");
        }
        return Long.parseLong(size.group(1)) << (size.group(2).isEmpty() ? 0 : 10 + 10 * "KMG".indexOf(size.group(2)));
    }
}
