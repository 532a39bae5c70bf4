package dev.sinter.plugin;

import dev.sinter.ir.program.Entity;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A linear memory. */
public final class Memory extends Member {
    /** The bytes in a page. */
    public static final int PAGE_SIZE = MemoryType.PAGE_SIZE;

    Memory(Members members, int index) {
        super(members, index);
    }

    private Entity<MemoryType> entity() {
        return members.bench.program().memories().get(index());
    }

    private Limits limits() {
        return entity().type().limits();
    }

    @Override
    public String name() {
        return Objects.requireNonNullElse(entity().name(), "memory[" + index() + "]");
    }

    /** {@link Type#I32} or {@link Type#I64}. */
    public Type addressType() {
        return Type.of(limits().addressType());
    }

    /** Whether the host supplies it. */
    public boolean isImported() {
        return entity().importName() != null;
    }

    /** Whether several threads may use it. */
    public boolean isShared() {
        return limits().shared();
    }

    /** Whether it is imported or exported. */
    @Override
    public boolean isReachableFromOutside() {
        return isImported() || members.isExported(ExternalType.Kind.MEMORY, index());
    }

    @Override
    public Set<Member> references() {
        return Set.of();
    }

    /**
     * How many pages it starts with.
     *
     * @throws IllegalStateException if it is the first memory of a link, whose size and content layout decides
     */
    public long pages() {
        if (index() == 0 && !members.bench.program().isLaidOut()) {
            throw new IllegalStateException("the first memory of a link has no addresses until layout; use Data");
        }
        return limits().minimum();
    }

    /**
     * Puts bytes into it at instantiation, and makes it large enough for them.
     *
     * @throws IllegalStateException as for {@link #pages}
     */
    public void write(long address, byte[] bytes) {
        long pages = Math.max(pages(), Math.ceilDiv(address + bytes.length, PAGE_SIZE));
        Limits old = limits();
        if (address < 0 || pages > old.maximum().orElse(old.is64() ? Long.MAX_VALUE : 1 << Short.SIZE)) {
            throw new IllegalArgumentException(this + " cannot reach the address " + (address + bytes.length));
        }
        MemoryType type = new MemoryType(new Limits(pages, old.maximum(), old.is64(), old.shared()));
        members.bench.edit().memories().set(index(), new Entity<>(entity().name(), type, entity().importName(), null));
        members.bench
                .edit()
                .dataSegments()
                .add(new DataSegment(SegmentMode.Active.at(index(), address, old.is64()), Slice.of(bytes.clone())));
    }

    /**
     * Removes the last of several memories, and returns the bytes that it started with. When the plugin returns, no code
     * may use it.
     */
    public byte[] remove() {
        if (index() == 0 || index() != members.memories().size() - 1 || isReachableFromOutside()) {
            throw new IllegalStateException("only the last of several memories can go, if the host does not see it");
        }
        byte[] content = new byte[Math.toIntExact(pages() * PAGE_SIZE)];
        List<DataSegment> segments = members.bench.edit().dataSegments();
        for (int position = 0; position < segments.size(); position++) {
            if (segments.get(position).mode() instanceof SegmentMode.Active(int target, Code offset)
                    && target == index()) {
                InstructionReader address = new InstructionReader(offset);
                if (!address.next().has(Traits.CONSTANT)) {
                    throw new IllegalStateException(this + " has data at an address that is not constant");
                }
                byte[] bytes = segments.get(position).bytes().toArray();
                System.arraycopy(bytes, 0, content, Math.toIntExact(address.bits()), bytes.length);
            }
        }
        members.bench.removeLastMemory();
        members.refresh();
        return content;
    }
}
