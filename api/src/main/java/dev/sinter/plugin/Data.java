package dev.sinter.plugin;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.wasm.io.Slice;
import java.util.Arrays;
import java.util.Set;

/** A variable, constant or string of a link, which layout will give an address in the first memory. */
public final class Data extends Member {
    Data(Members members, int index) {
        super(members, index);
    }

    DataObject object() {
        return members.bench.program().dataObjects().get(index());
    }

    @Override
    public String name() {
        return members.bench
                .program()
                .dataSymbols()
                .get(members.symbols().startOf(index()))
                .name();
    }

    /** In bytes. */
    public int size() {
        return object().bytes().length();
    }

    /** Its first value. Bytes that will hold an address mean nothing. */
    public byte[] bytes() {
        return object().bytes().toArray();
    }

    /** Whether its compiler promised that nothing writes to it. See {@link Assumption#READ_ONLY_DATA}. */
    public boolean isReadOnly() {
        return object().has(DataObject.READ_ONLY);
    }

    /** Whether its place beside its neighbours matters: it is thread-local, or in a section that code may walk. */
    public boolean isPinned() {
        return object().has(DataObject.RETAINED | DataObject.THREAD_LOCAL);
    }

    /** Whether it is exported, kept or pinned. The host can also reach what the program hands it at run time. */
    @Override
    public boolean isReachableFromOutside() {
        return isPinned()
                || members.bench.program().kept(IndexSpace.OBJECT).get(index())
                || members.exportedData().contains(this);
    }

    @Override
    public Set<Member> references() {
        return members.targets(object().relocations());
    }

    /** Makes its address a multiple of a power of two, up to 65,536. Like {@link #pad}, this is not for pinned data. */
    public void align(int bytes) {
        if (Integer.bitCount(bytes) != 1 || bytes < 0 || bytes > Memory.PAGE_SIZE) {
            throw new IllegalArgumentException("cannot align to " + bytes + " bytes");
        }
        replace(object().alignedTo(Integer.numberOfTrailingZeros(bytes)));
    }

    private void replace(DataObject object) {
        if (isPinned()) {
            throw new IllegalStateException(this + " is pinned");
        }
        members.bench.edit().dataObjects().set(index(), object);
    }

    /**
     * Changes part of its first value, but not an address in it. Code that has been optimised may hold the old value.
     *
     * @throws IllegalStateException if it is pinned
     */
    public void write(int offset, byte[] part) {
        byte[] bytes = bytes();
        System.arraycopy(part, 0, bytes, offset, part.length);
        replace(object().withContent(Slice.of(bytes), object().relocations()));
    }

    /**
     * Adds zeros to its end, in time that grows with its size. It then shares no bytes with other strings.
     *
     * @throws IllegalStateException if it is pinned
     */
    public void pad(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("cannot pad with " + count + " bytes");
        }
        Slice longer = Slice.of(Arrays.copyOf(bytes(), Math.addExact(size(), count)));
        replace(object().withContent(longer, object().relocations()));
    }
}
