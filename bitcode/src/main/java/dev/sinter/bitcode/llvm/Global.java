package dev.sinter.bitcode.llvm;

import dev.sinter.bitcode.stream.Refusal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A function, variable or alias. As a value it is its address. It no longer changes once its file has been read. */
public final class Global implements Value {
    public enum Kind {
        FUNCTION,
        VARIABLE,
        ALIAS
    }

    public enum Linkage {
        EXTERNAL,
        WEAK,
        INTERNAL,
        /** Internal, and with a name that means nothing to the user. */
        PRIVATE,
        /** A copy, for inlining, of what another file defines. */
        AVAILABLE_EXTERNALLY
    }

    public static final String RESERVED_PREFIX = "llvm.";

    public static final int NO_SYMBOL = -1;

    public final Kind kind;
    public final Type pointer;

    /** What is at the address. */
    public final Type content;

    public String name;

    /** See {@link Instruction#intrinsic}. */
    public String intrinsic = "";

    public Linkage linkage = Linkage.EXTERNAL;
    public boolean isHidden;
    public boolean isConstant;
    public boolean isThreadLocal;

    /** Whether nothing depends on its address being distinct. */
    public boolean isAnonymous;

    /** In bytes, or 0 for that of its type. */
    public long alignment;

    public String section = "";
    public @Nullable String comdat;
    public AttributeList attributes = AttributeList.NONE;

    /** A variable's first value, or what an alias stands for. */
    public @Nullable Value initialiser;

    /** Reads a function's body. */
    public @Nullable Supplier<Procedure> body;

    /** Where in the file its definition starts, for messages. */
    public int offset;

    /** The bytes of the file that a function's body takes. */
    public int length;

    /** Its index among the symbols that the linker sees. */
    public int symbol = NO_SYMBOL;

    /** Why it has no symbol, if that is for its signature. */
    public @Nullable Refusal objection;

    public Global(Kind kind, String name, Type pointer, Type content) {
        this.kind = kind;
        this.name = name;
        this.pointer = pointer;
        this.content = content;
    }

    @Override
    public Type type() {
        return pointer;
    }

    /** Whether it is a function or an alias of one. */
    public boolean isLocal() {
        return isDefined() && (linkage == Linkage.INTERNAL || linkage == Linkage.PRIVATE);
    }

    public boolean isFunction() {
        return content.kind() == Type.Kind.FUNCTION;
    }

    public boolean isDefined() {
        return (initialiser != null || body != null) && linkage != Linkage.AVAILABLE_EXTERNALLY;
    }

    /** Whether it is an intrinsic, or one of the lists in which a compiler talks to its back end. */
    public boolean isReserved() {
        return name.startsWith(RESERVED_PREFIX) || section.equals("llvm.metadata");
    }

    /** Whether it declares this function of the C library, with or without an underscore before the name. */
    public boolean isLibrary(String function) {
        return isFunction()
                && !isDefined()
                && name.endsWith(function)
                && (name.length() == function.length() || name.equals("_" + function));
    }

    /** Whether it was declared in C as {@code f()}, so that only its calls tell its parameters. */
    public boolean lacksPrototype() {
        return !isDefined() && attributes.function().texts.containsKey("no-prototype");
    }
}
