package dev.sinter.ir.interpret;

import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.wasm.code.RelocationType;
import org.jspecify.annotations.Nullable;

/** What an instance needs from outside its program. */
public interface Host {
    /** A host that supplies nothing. */
    Host EMPTY = _ -> null;

    /** What goes by this name, or null if nothing does. */
    @Nullable
    External resolve(ImportName name);

    /** The address of a data symbol or a function, counted from its base. A linked program has none before layout. */
    default long address(IndexSpace space, int index, RelocationType.Base base) {
        throw new IllegalStateException("the host gives no address for " + space.keyword() + " " + index);
    }
}
