package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.bitcode.emit.References;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Location;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types that a function's handlers catch, as the C++ personality routine reads them: Itanium's language-specific
 * data area, whose call sites are just the handlers' indices.
 */
final class ExceptionTable {
    static final int ABSENT = -1;

    // Encodings of pointers, as DWARF has them.
    private static final int ABSOLUTE = 0x00;
    private static final int ULEB128 = 0x01;
    private static final int OMITTED = 0xff;

    private final ByteWriter sites = new ByteWriter();
    private final ByteWriter actions = new ByteWriter();

    /** By the number of a catchpad. */
    private final Int2IntOpenHashMap indices = new Int2IntOpenHashMap();

    /** By the description of a type, or null for any type. They count from 1. */
    private final Object2IntLinkedOpenHashMap<@Nullable Global> selectors = new Object2IntLinkedOpenHashMap<>();

    /** A pad that has only {@code catch (...)} needs no entry. */
    void add(Instruction pad) {
        Value[] operands = pad.operands;
        if (operands.length == 1 || (operands.length == 2 && description(operands[1]) == null)) {
            return;
        }
        sites.u32(indices.size());
        sites.u32(actions.size() + 1);
        indices.put(pad.number, indices.size());
        for (int i = 1; i < operands.length; i++) {
            actions.signed(selector(operands[i]));
            // The distance to the next action, from this byte.
            actions.signed(i < operands.length - 1 ? 1 : 0);
        }
    }

    int index(Instruction pad) {
        return indices.getOrDefault(pad.number, ABSENT);
    }

    /** What the personality routine answers when this type is the one that fits. */
    int selector(Value type) {
        Global description = description(type);
        if (!selectors.containsKey(description)) {
            selectors.put(description, selectors.size() + 1);
        }
        return selectors.getInt(description);
    }

    private static @Nullable Global description(Value type) {
        boolean isConstant = !(type instanceof Instruction computed) || computed.number == Instruction.CONSTANT;
        Location place = isConstant ? Location.of(type) : null;
        if (place == null
                || place.offset() != 0
                || (place.base() != null && place.base().isFunction())) {
            throw Refusal.malformed("what a handler catches is not the description of a type");
        }
        return place.base();
    }

    /** The types stand last and in reverse, since a selector counts back from the end. */
    Translation translate(Target target) {
        int pointerSize = (int) target.pointer().size();
        ByteWriter out = new ByteWriter();
        out.u8(OMITTED);
        out.u8(ABSOLUTE);
        out.u32(1
                + ByteWriter.unsignedSize(sites.size())
                + sites.size()
                + actions.size()
                + pointerSize * selectors.size());
        out.u8(ULEB128);
        out.u32(sites.size());
        out.bytes(sites.toSlice());
        out.bytes(actions.toSlice());

        References references = new References(target);
        Relocations relocations = new Relocations(selectors.size());
        RelocationType address = RelocationType.of(
                RelocationType.Value.DATA_ADDRESS,
                target.is64() ? RelocationType.Encoding.FIXED64 : RelocationType.Encoding.FIXED32,
                RelocationType.Base.ZERO);
        List<@Nullable Global> descriptions = new ArrayList<>(selectors.keySet());
        for (Global description : descriptions.reversed()) {
            if (description != null) {
                relocations.add(out.size(), address, references.address(description), 0);
            }
            out.bytes(Slice.of(new byte[pointerSize]));
        }
        return new Translation(new Code(out.toSlice(), relocations), references.list());
    }
}
