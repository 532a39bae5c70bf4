package dev.sinter.opt.prune;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the read-only objects that can be one. The object format lets equal strings share their bytes. Any other object
 * has an address of its own, unless no program could tell: when it is only ever the offset of a load, and never a value.
 */
final class EqualConstants {
    private EqualConstants() {}

    static void fold(Program program, Renumbering renumbering) {
        if (!program.conventions().containsAll(EnumSet.of(Convention.READ_ONLY_DATA, Convention.DISTINCT_OBJECTS))) {
            return;
        }
        List<DataObject> objects = program.dataObjects();
        BitSet distinct = withVisibleAddresses(program);
        BitSet foldable = new BitSet();
        BitSet lengths = new BitSet();
        for (int index = distinct.nextClearBit(0); index < objects.size(); index = distinct.nextClearBit(index + 1)) {
            if (isConstant(objects.get(index))) {
                foldable.set(index);
                lengths.set(objects.get(index).bytes().length());
            }
        }
        Map<String, Integer> originals = new HashMap<>();
        for (int index : Renumbering.members(distinct)) {
            if (isConstant(objects.get(index))
                    && lengths.get(objects.get(index).bytes().length())) {
                originals.putIfAbsent(key(objects.get(index)), index);
            }
        }
        BitSet staying = new BitSet();
        staying.set(0, objects.size());
        for (int index : Renumbering.members(foldable)) {
            Integer original = originals.putIfAbsent(key(objects.get(index)), index);
            if (original != null) {
                renumbering.redirect(IndexSpace.OBJECT, index, original);
                staying.clear(index);
            }
        }
        renumbering.arrange(IndexSpace.OBJECT, Renumbering.members(staying));
    }

    private static boolean isConstant(DataObject object) {
        return object.has(DataObject.READ_ONLY)
                && !object.has(DataObject.RETAINED | DataObject.THREAD_LOCAL)
                && object.relocations().count() == 0;
    }

    /** Equal for objects with the same bytes and alignment, if both are strings or neither is. */
    private static String key(DataObject object) {
        String bytes = new String(object.bytes().toArray(), StandardCharsets.ISO_8859_1);
        return object.alignment() + (object.has(DataObject.STRING) ? "s" : "o") + bytes;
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
