package dev.sinter.machine;

import dev.sinter.x64.machine.Argument;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operand that the back end gave out.
 *
 * @param what how messages call it
 * @param meaning what it is at a site, or else a refusal
 * @param owner the only code that may use it, if any
 */
record Given(
        String what,
        Function<Site, Argument> meaning,
        @Nullable Assembly owner) implements Operand {}
