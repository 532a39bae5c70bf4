package dev.sinter.x64.image;

import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceFrame;
import java.util.List;

/** Says which functions a piece of optimised code was written in, and on which lines. */
public interface Origins {
    /** The frames for a {@linkplain Provenance location} in a symbol's code, innermost first. An adaptor has none. */
    List<SourceFrame> of(int symbol, long location);
}
