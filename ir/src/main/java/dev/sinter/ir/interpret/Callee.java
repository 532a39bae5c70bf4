package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.wasm.type.FunctionType;
import java.util.List;
import java.util.function.UnaryOperator;

/** A function that can be called: the host's, or one of an instance. */
public sealed interface Callee extends External {
    FunctionType signature();

    /** A function of the host, from arguments to results. It may throw a {@link Trap}. */
    record OfHost(FunctionType signature, UnaryOperator<List<Vector>> action) implements Callee {}

    record Defined(Instance instance, int index) implements Callee {
        @Override
        public FunctionType signature() {
            return instance.program().functionType(index);
        }
    }
}
