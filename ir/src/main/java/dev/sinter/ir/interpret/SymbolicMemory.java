package dev.sinter.ir.interpret;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Memory 0 before layout: separate objects with no known addresses. Changes stay here until they are committed. */
final class SymbolicMemory {
    /** What an address counts from: a data object, a function, another data symbol, or with no space the stack. */
    record Base(@Nullable IndexSpace space, int index) {
        // Those that a record gets by itself would be linked in every link of C++, outside the start-up cache.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Base that && space == that.space && index == that.index;
        }

        @Override
        public int hashCode() {
            return 31 * index + (space == null ? -1 : space.ordinal());
        }
    }

    static final int STACK_SIZE = 1 << 15;

    private static final int MAX_OBJECT_SIZE = 1 << 22;
    private static final Base STACK = new Base(null, 0);

    private final Program program;
    private final IntPredicate mayTouch;
    private final int width;

    /** The first stands for {@link Bytes#NUMBER}. */
    private final List<Base> bases = new ArrayList<>(List.of(new Base(null, -1)));

    private final Map<Base, Integer> numbers = new HashMap<>();
    private final Map<Base, Bytes> contents = new HashMap<>();
    private final BitSet written = new BitSet();

    SymbolicMemory(Program program, IntPredicate mayTouch) {
        this.program = program;
        this.mayTouch = mayTouch;
        this.width = program.memoryType(0).limits().is64() ? Long.BYTES : Integer.BYTES;
    }

    /** The bytes in an address. */
    int width() {
        return width;
    }

    Bytes stackTop() {
        return address(STACK, STACK_SIZE);
    }

    Bytes address(Base base, long offset) {
        int number = numbers.computeIfAbsent(base, _ -> bases.size());
        if (number == bases.size()) {
            bases.add(base);
        }
        return Bytes.of(offset, width, number);
    }

    Bytes addressOfSymbol(int symbol, long addend) {
        DataSymbol meaning = program.dataSymbols().get(symbol);
        if (meaning instanceof DataSymbol.InObject place) {
            return address(new Base(IndexSpace.OBJECT, place.object()), place.offset() + addend);
        }
        return meaning instanceof DataSymbol.Absolute absolute
                ? Bytes.of(absolute.address() + addend, width, Bytes.NUMBER)
                : address(new Base(IndexSpace.SYMBOL, symbol), addend);
    }

    /** The base of a value that is one whole address; otherwise null. */
    @Nullable
    Base baseOf(Bytes value) {
        int number = value.bits.length == width ? value.base(0, width) : Bytes.MIXED;
        return number > Bytes.NUMBER ? bases.get(number) : null;
    }

    /** How many bytes are known to lie at a base. */
    long size(Base base) {
        Bytes content = contents.get(base);
        if (content != null) {
            return content.bits.length;
        }
        return base.space == IndexSpace.OBJECT ? object(base).bytes().length() : base.space == null ? STACK_SIZE : 0;
    }

    long alignment(Base base) {
        return base.space == IndexSpace.OBJECT
                ? 1L << object(base).alignment()
                : base.space == null ? StackSlots.STACK_ALIGNMENT : 1;
    }

    /** Whether no other base can share its bytes. Equal constants may be folded. */
    boolean isUnique(Base base) {
        return base.space == null
                || (base.space == IndexSpace.OBJECT && !object(base).has(DataObject.READ_ONLY));
    }

    Bytes load(Bytes address, long offset, long length) {
        return content(address, offset, length).slice((int) (address.scalar() + offset), (int) length, (int) length);
    }

    void store(Bytes address, long offset, Bytes value, int length) {
        Bytes content = content(address, offset, length);
        Base base = Objects.requireNonNull(baseOf(address));
        if (base.space != null) {
            if (object(base).has(DataObject.READ_ONLY)) {
                throw new Unknowable("a write to the constant " + object(base).name());
            }
            written.set(base.index);
        }
        content.copy((int) (address.scalar() + offset), value, 0, length);
    }

    void fill(Bytes address, long value, long length) {
        content(address, 0, length);
        byte[] bytes = new byte[(int) length];
        Arrays.fill(bytes, (byte) value);
        store(address, 0, new Bytes(bytes), bytes.length);
    }

    /** Lengthens an object, and returns the address of the new bytes, which is as aligned as the object. */
    Bytes extend(int object, long length) {
        Base base = new Base(IndexSpace.OBJECT, object);
        Bytes old = content(address(base, 0), 0, 0);
        long start = StackSlots.alignUp(old.bits.length, alignment(base));
        if (length < 0 || length > MAX_OBJECT_SIZE - start) {
            throw new Unknowable("over " + MAX_OBJECT_SIZE + " bytes of heap");
        }
        contents.put(base, old.slice(0, old.bits.length, (int) (start + length)));
        written.set(object);
        return address(base, start);
    }

    private Bytes content(Bytes address, long offset, long length) {
        Base base = baseOf(address);
        long start = address.scalar() + offset;
        if (base == null || offset < 0 || start < 0 || length < 0 || length > size(base) - start) {
            throw new Unknowable("an access outside all data objects");
        }
        Bytes content = contents.get(base);
        if (content == null) {
            content = base.space == IndexSpace.OBJECT ? firstValue(base) : new Bytes(new byte[(int) size(base)]);
            contents.put(base, content);
        }
        return content;
    }

    private Bytes firstValue(Base base) {
        DataObject object = object(base);
        if (!mayTouch.test(base.index) || object.has(DataObject.THREAD_LOCAL) || size(base) > MAX_OBJECT_SIZE) {
            throw new Unknowable("the content of " + object.name());
        }
        Bytes content = new Bytes(object.bytes().toArray());
        Relocations relocations = object.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            boolean isData = type == relocationFor(IndexSpace.SYMBOL);
            if (!isData && type != relocationFor(IndexSpace.FUNCTION)) {
                throw new Unknowable("a relocation in " + object.name());
            }
            Bytes address = isData
                    ? addressOfSymbol(relocations.target(i), relocations.addend(i))
                    : address(new Base(IndexSpace.FUNCTION, relocations.target(i)), 0);
            content.copy(relocations.offset(i), address, 0, width);
        }
        return content;
    }

    private DataObject object(Base base) {
        return program.dataObjects().get(base.index);
    }

    private RelocationType relocationFor(IndexSpace space) {
        return RelocationType.of(
                space == IndexSpace.FUNCTION
                        ? RelocationType.Value.FUNCTION_ADDRESS
                        : RelocationType.Value.DATA_ADDRESS,
                width == Long.BYTES ? RelocationType.Encoding.FIXED64 : RelocationType.Encoding.FIXED32,
                RelocationType.Base.ZERO);
    }

    /**
     * The objects that were written, as they now are, by index.
     *
     * @param symbols gives an object the data symbol of its start
     */
    Map<Integer, DataObject> changes(IntUnaryOperator symbols) {
        Map<Integer, DataObject> changes = new TreeMap<>();
        for (int index : Renumbering.members(written)) {
            Base base = new Base(IndexSpace.OBJECT, index);
            Bytes content = Objects.requireNonNull(contents.get(base));
            byte[] bytes = content.bits.clone();
            Relocations relocations = new Relocations(0);
            for (int at = 0; at < bytes.length; at++) {
                if (!content.isNumber(at, 1)) {
                    Bytes address = content.slice(at, Math.min(width, bytes.length - at), width);
                    relocate(relocations, at, address, symbols);
                    Arrays.fill(bytes, at, at + width, (byte) 0);
                    at += width - 1;
                }
            }
            changes.put(index, object(base).withContent(Slice.of(bytes), relocations));
        }
        return changes;
    }

    private void relocate(Relocations relocations, int at, Bytes address, IntUnaryOperator symbols) {
        Base base = baseOf(address);
        if (base == null || base.space == null || (base.space == IndexSpace.FUNCTION && address.scalar() != 0)) {
            throw new Unknowable("data that holds part of an address, or one on the stack");
        }
        int target = base.space == IndexSpace.OBJECT ? symbols.applyAsInt(base.index) : base.index;
        relocations.add(at, relocationFor(base.space), target, address.scalar());
    }
}
