package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.ir.program.Promises;

/** What a function's attributes tell the optimiser. */
public final class Attribution {
    private Attribution() {}

    static boolean favoursSize(Global function) {
        Attributes own = function.attributes.function();
        return own.has(Attributes.OPTIMISE_FOR_SIZE) || own.has(Attributes.MIN_SIZE);
    }

    public static Promises promises(Global function, Target target) {
        Attributes own = function.attributes.function();
        boolean returnsInMemory = target.returnsInMemory(function.content.result());
        boolean onlyReads = (own.has(Attributes.READ_NONE) || own.has(Attributes.READ_ONLY)) && !returnsInMemory;
        int traits = (own.has(Attributes.ALWAYS_INLINE) ? Promises.ALWAYS_INLINE : 0)
                | (own.has(Attributes.INLINE_HINT) ? Promises.INLINE_HINT : 0)
                | (own.has(Attributes.NO_INLINE) ? Promises.NO_INLINE : 0)
                | (own.has(Attributes.COLD) ? Promises.COLD : 0)
                | (favoursSize(function) ? Promises.SMALL : 0);
        long distinct = returnsInMemory ? 1 : 0;
        int position = returnsInMemory ? 1 : 0;
        for (int i = 0; i < function.content.parameterCount(); i++) {
            Attributes parameter = function.attributes.parameter(i);
            // LLVM does not count writes to a copy of the function's own, which is in its caller's frame.
            onlyReads &= parameter.byValue == null;
            if ((parameter.has(Attributes.NO_ALIAS) || parameter.byValue != null) && position < Long.SIZE) {
                distinct |= 1L << position;
            }
            position += target.parts(function.content.parameter(i)).length;
        }
        return new Promises(traits | (onlyReads ? Promises.WRITES_NO_MEMORY : 0), distinct);
    }
}
