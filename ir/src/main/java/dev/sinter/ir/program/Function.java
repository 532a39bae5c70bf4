package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** A function of a program: imported, or defined by code that passes may replace. */
public final class Function {
    /** What a stand-in's slot holds if no call through it can succeed. */
    public static final int NO_FUNCTION = -1;

    private @Nullable String name;
    private final @Nullable ImportName importName;
    private final @Nullable LayoutTask layoutTask;
    private int typeIndex;
    private @Nullable Code code;
    private @Nullable String origin;
    private Promises promises = Promises.NONE;
    private boolean isStandIn;
    private int slotContent = NO_FUNCTION;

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

    /**
     * What is left of this function when only its address is needed: a slot of its own in the indirect function table,
     * which holds another function or {@link #NO_FUNCTION}. Nothing calls a stand-in directly, and the output omits it.
     */
    public Function standIn(int content) {
        Function standIn = new Function(name, typeIndex, null);
        standIn.isStandIn = true;
        standIn.slotContent = content;
        return standIn;
    }

    public boolean isStandIn() {
        return isStandIn;
    }

    /** What a stand-in's slot holds. */
    public int slotContent() {
        return slotContent;
    }

    void renumber(int newTypeIndex, int newSlotContent) {
        typeIndex = newTypeIndex;
        slotContent = newSlotContent;
    }

    /** The name for the name section and for messages, if it has one. */
    public @Nullable String name() {
        return name;
    }

    public void setName(@Nullable String name) {
        this.name = name;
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

    /** The body; null for an import, a stand-in, and a function that layout writes. */
    public @Nullable Code code() {
        return code;
    }

    public void setCode(Code code) {
        this.code = code;
    }

    /** Decodes its code, if it has any. */
    public boolean hasInstruction(Opcode opcode) {
        if (code == null) {
            return false;
        }
        InstructionReader in = new InstructionReader(code);
        in.readLocals(IntArrays.EMPTY_ARRAY);
        while (in.hasMore()) {
            if (in.next() == opcode) {
                return true;
            }
        }
        return false;
    }

    /** The input file that defined it, or the function that it is a variant of; null if it has no one such file. */
    public @Nullable String origin() {
        return origin;
    }

    public void setOrigin(@Nullable String file) {
        origin = file;
    }

    public Promises promises() {
        return promises;
    }

    public void setPromises(Promises promises) {
        this.promises = promises;
    }
}
