package dev.sinter.runtime;

/** Something that an instance can import or export. */
public abstract sealed class Extern permits Global, Memory, Table, Tag, WasmFunction {
    final Store store;
    private final long address;

    Extern(Store store, long address) {
        this.store = store;
        this.address = address;
    }

    /** Returns the type. For a memory or table, the minimum is its present size. */
    public abstract ExternType type();

    /** What an importer's cell points at. */
    long address() {
        return address;
    }
}
