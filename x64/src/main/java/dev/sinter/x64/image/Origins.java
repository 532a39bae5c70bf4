package dev.sinter.x64.image;

import dev.sinter.ir.ssa.Body;
import java.util.List;

/** Says which functions a piece of optimised code was written in. */
public interface Origins {
    /** The names for a {@link Body#location} in a symbol's code, innermost first. An adaptor has none. */
    List<String> of(int symbol, int location);
}
