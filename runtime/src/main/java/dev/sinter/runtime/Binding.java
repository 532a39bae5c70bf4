package dev.sinter.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** A host function, as compiled code calls it: with its arguments and results in the store's slots. */
interface Binding {
    boolean fits(ExternType.Function type);

    /** Serves an import whose type it fits. */
    void call(Instance caller, ImportedFunction imported) throws Throwable;

    record Boxed(ExternType.Function type, HostFunction function) implements Binding {
        @Override
        public boolean fits(ExternType.Function wanted) {
            return type.equals(wanted);
        }

        @Override
        public void call(Instance caller, ImportedFunction imported) throws Exception {
            Values values = caller.store().values;
            imported.writeResults(values, function.call(caller, values.readSlots(type.parameters())));
        }

        @Override
        public String toString() {
            return type.toString();
        }
    }

    final class Typed implements Binding {
        private final MethodHandle target;
        private final boolean takesCaller;

        /** Made on the first call, since a program calls few of the functions that it imports. */
        private volatile @Nullable MethodHandle adaptor;

        Typed(MethodHandle target) {
            this.target = target.asFixedArity();
            this.takesCaller =
                    target.type().parameterCount() > 0 && target.type().parameterType(0) == Instance.class;
        }

        @Override
        public boolean fits(ExternType.Function wanted) {
            MethodType type = takesCaller ? target.type().dropParameterTypes(0, 1) : target.type();
            return type.parameterCount() == wanted.parameters().size() && type.equals(wanted.methodType());
        }

        @Override
        public void call(Instance caller, ImportedFunction imported) throws Throwable {
            Values values = caller.store().values;
            ExternType.Function type = imported.type();
            MethodHandle known = adaptor;
            if (known == null) {
                known = Handles.forImport(
                        takesCaller ? target : MethodHandles.dropArguments(target, 0, Instance.class), type);
                adaptor = known;
            }
            if (type.results().size() > 1) {
                imported.writeResults(values, (Object[]) known.invokeExact(caller, values));
            } else {
                known.invokeExact(caller, values);
            }
        }

        @Override
        public String toString() {
            return "a method of type " + target.type();
        }
    }
}
