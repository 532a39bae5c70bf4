package dev.sinter.link.input;

import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.Locale;

/** What a symbol stands for, in terms that mean the same in every object file. */
public sealed interface SymbolType {
    SymbolType DATA = new Untyped(Kind.DATA);
    SymbolType SECTION = new Untyped(Kind.SECTION);

    /** In the order of their codes in a symbol table. */
    enum Kind {
        FUNCTION,
        DATA,
        GLOBAL,
        SECTION,
        TAG,
        TABLE;

        /** The kind of import or export for such a symbol, which must not be data or a section. */
        public ExternalType.Kind external() {
            return ExternalType.Kind.valueOf(name());
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Kind kind();

    /** Whether code that was compiled against this type is valid against the other. */
    boolean matches(SymbolType other);

    /** The type as messages give it. */
    String text();

    /** A function or a tag. */
    record Signed(Kind kind, FunctionType signature) implements SymbolType {
        @Override
        public boolean matches(SymbolType other) {
            return other instanceof Signed that && kind == that.kind && signature.equals(that.signature);
        }

        @Override
        public String text() {
            return kind + " " + signature;
        }
    }

    record Global(GlobalType type) implements SymbolType {
        @Override
        public Kind kind() {
            return Kind.GLOBAL;
        }

        @Override
        public boolean matches(SymbolType other) {
            return other instanceof Global that
                    && type.type() == that.type.type()
                    && type.mutable() == that.type.mutable();
        }

        @Override
        public String text() {
            return (type.mutable() ? "mutable global " : "constant global ") + ValueType.text(type.type());
        }
    }

    record Table(TableType type) implements SymbolType {
        @Override
        public Kind kind() {
            return Kind.TABLE;
        }

        @Override
        public boolean matches(SymbolType other) {
            return other instanceof Table that && type.element() == that.type.element();
        }

        @Override
        public String text() {
            return "table of " + ValueType.text(type.element());
        }
    }

    /** Data or a section. */
    record Untyped(Kind kind) implements SymbolType {
        @Override
        public boolean matches(SymbolType other) {
            return kind == other.kind();
        }

        @Override
        public String text() {
            return kind.toString();
        }
    }

    static SymbolType function(FunctionType signature) {
        return new Signed(Kind.FUNCTION, signature);
    }

    /** The signature of a type that is known to be a function's or a tag's. */
    static FunctionType signatureOf(SymbolType type) {
        return ((Signed) type).signature();
    }
}
