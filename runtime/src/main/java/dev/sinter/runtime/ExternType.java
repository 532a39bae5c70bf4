package dev.sinter.runtime;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The type of an import or export. */
public sealed interface ExternType {
    /**
     * A function's type.
     *
     * @param parameters what it takes
     * @param results what it gives
     */
    record Function(List<WasmType> parameters, List<WasmType> results) implements ExternType {
        /** Copies the lists. */
        public Function {
            parameters = List.copyOf(parameters);
            results = List.copyOf(results);
        }

        /**
         * Returns the type that such a function has in Java, as {@link WasmType} gives it. With no result it returns
         * {@code void}, and with several an {@code Object[]} of their boxes.
         *
         * @throws IllegalArgumentException if a Java method cannot have so many parameters
         */
        public MethodType methodType() {
            List<Class<?>> carriers = new ArrayList<>();
            for (WasmType parameter : parameters) {
                carriers.add(parameter.carrier());
            }
            Class<?> result = switch (results.size()) {
                case 0 -> void.class;
                case 1 -> results.getFirst().carrier();
                default -> Object[].class;
            };
            return MethodType.methodType(result, carriers);
        }

        @Override
        public String toString() {
            return "func " + parameters + " -> " + results;
        }
    }

    /** A memory's type. It is no record, so that it can gain a size of page. */
    final class Memory implements ExternType {
        private final Size size;
        private final boolean isShared;

        /**
         * Makes the type of a memory with pages of 65,536 bytes.
         *
         * @throws IllegalArgumentException if it is shared and has no maximum
         */
        public Memory(Size size, boolean isShared) {
            if (size.maximum().isEmpty() && isShared) {
                throw new IllegalArgumentException("a shared memory needs a maximum");
            }
            this.size = size;
            this.isShared = isShared;
        }

        /** Returns its limits, in pages. */
        public Size size() {
            return size;
        }

        /** Returns whether several stores, and so several threads, may use it. */
        public boolean isShared() {
            return isShared;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Memory that && size.equals(that.size) && isShared == that.isShared;
        }

        @Override
        public int hashCode() {
            return Objects.hash(size, isShared);
        }

        @Override
        public String toString() {
            return "memory " + size + (isShared ? " shared" : "");
        }
    }

    /**
     * A table's type.
     *
     * @param size in elements
     * @param element a type of reference
     */
    record Table(Size size, WasmType element) implements ExternType {
        /** Checks that the elements are references. */
        public Table {
            Objects.requireNonNull(size);
            if (element != WasmType.FUNCREF && element != WasmType.EXTERNREF && element != WasmType.EXNREF) {
                throw new IllegalArgumentException("a table holds references, not " + element);
            }
        }

        @Override
        public String toString() {
            return "table " + size + " " + element;
        }
    }

    /**
     * A global's type.
     *
     * @param value what it holds
     * @param isMutable whether it can be set
     */
    record Global(WasmType value, boolean isMutable) implements ExternType {
        /** Checks that there is a type of value. */
        public Global {
            Objects.requireNonNull(value);
        }

        @Override
        public String toString() {
            return isMutable ? "global (mut " + value + ")" : "global " + value;
        }
    }

    /**
     * A tag's type.
     *
     * @param payload what its exceptions carry
     */
    record Tag(List<WasmType> payload) implements ExternType {
        /** Copies the list. */
        public Tag {
            payload = List.copyOf(payload);
        }

        @Override
        public String toString() {
            return "tag " + payload;
        }
    }
}
