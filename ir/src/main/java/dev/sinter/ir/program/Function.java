package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import org.jspecify.annotations.Nullable;

/** A function of a program: imported, or defined by code that passes may replace. */
public final class Function {
    private final @Nullable String name;
    private final int typeIndex;
    private final @Nullable ImportName importName;
    private final @Nullable LayoutTask layoutTask;
    private @Nullable Code code;
    private @Nullable String origin;

    /** A function that is imported under {@code importName} or, if that is null, has yet to receive its code. */
    public Function(@Nullable String name, int typeIndex, @Nullable ImportName importName) {
        this(name, typeIndex, importName, null);
    }

    private Function(
            @Nullable String name, int typeIndex, @Nullable ImportName importName, @Nullable LayoutTask layoutTask) {
        this.name = name;
        this.typeIndex = typeIndex;
        this.importName = importName;
        this.layoutTask = layoutTask;
    }

    public static Function writtenByLayout(String name, int typeIndex, LayoutTask task) {
        return new Function(name, typeIndex, null, task);
    }

    /** The name for the name section and for messages, if it has one. */
    public @Nullable String name() {
        return name;
    }

    public int typeIndex() {
        return typeIndex;
    }

    public @Nullable ImportName importName() {
        return importName;
    }

    /** What it does, if layout writes it. */
    public @Nullable LayoutTask layoutTask() {
        return layoutTask;
    }

    /** The body; null for an import, and for a function that layout writes. */
    public @Nullable Code code() {
        return code;
    }

    public void setCode(Code code) {
        this.code = code;
    }

    /** The input file that defined it, or the function that it is a variant of; null if it has no one such file. */
    public @Nullable String origin() {
        return origin;
    }

    public void setOrigin(@Nullable String file) {
        origin = file;
    }
}
