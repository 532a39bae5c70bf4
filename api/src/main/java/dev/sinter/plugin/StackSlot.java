package dev.sinter.plugin;

/** The room that a {@code stack.slot} reserves for a variable. */
public final class StackSlot {
    private final long size;
    private final long alignment;

    StackSlot(long size, long alignment) {
        this.size = size;
        this.alignment = alignment;
    }

    /** In bytes. */
    public long size() {
        return size;
    }

    /** The power of two of which its address is a multiple. */
    public long alignment() {
        return alignment;
    }
}
