package dev.sinter.opt.prune;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the read-only objects that can be one. The object format lets equal strings share their bytes. Any other object
 * has an address of its own, unless no program could tell: when it is only ever the offset of a load, and never a value.
 */
final class EqualConstants {
    private record Content(ByteBuffer bytes, int alignment, boolean isString) {}

    private EqualConstants() {}

    static void fold(Program program, Renumbering renumbering) {
        if (!program.conventions().containsAll(EnumSet.of(Convention.READ_ONLY_DATA, Convention.DISTINCT_OBJECTS))) {
            return;
        }
        BitSet distinct = withVisibleAddresses(program);
        BitSet staying = new BitSet();
        Map<Content, Integer> originals = new HashMap<>();
        for (int index : Renumbering.members(distinct)) {
            if (isConstant(program.dataObjects().get(index))) {
                originals.putIfAbsent(contentOf(program.dataObjects().get(index)), index);
            }
        }
        for (int index = 0; index < program.dataObjects().size(); index++) {
            DataObject object = program.dataObjects().get(index);
            Integer original =
                    distinct.get(index) || !isConstant(object) ? null : originals.putIfAbsent(contentOf(object), index);
            if (original == null) {
                staying.set(index);
            } else {
                renumbering.redirect(IndexSpace.OBJECT, index, original);
            }
        }
        renumbering.arrange(IndexSpace.OBJECT, Renumbering.members(staying));
    }

    private static boolean isConstant(DataObject object) {
        return object.has(DataObject.READ_ONLY)
                && !object.has(DataObject.RETAINED | DataObject.THREAD_LOCAL)
                && object.relocations().count() == 0;
    }

    private static Content contentOf(DataObject object) {
        Slice slice = object.bytes();
        ByteBuffer bytes = ByteBuffer.wrap(slice.source().bytes(), slice.start(), slice.length());
        return new Content(bytes, object.alignment(), object.has(DataObject.STRING));
    }

    private static BitSet withVisibleAddresses(Program program) {
        BitSet objects = (BitSet) program.kept(IndexSpace.OBJECT).clone();
        for (Relocations relocations : program.relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                RelocationType type = relocations.type(i);
                if (type.value() == RelocationType.Value.DATA_ADDRESS
                        && !type.encoding().isUnsigned()
                        && program.dataSymbols().get(relocations.target(i)) instanceof DataSymbol.InObject place
                        && !program.dataObjects().get(place.object()).has(DataObject.STRING)) {
                    objects.set(place.object());
                }
            }
        }
        return objects;
    }
}
