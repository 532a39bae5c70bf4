package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.ExternalType.Kind;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Removes, merges and reorders the members of a program's lists, and retargets everything that refers to them. The
 * program must be {@linkplain Program#isFullyRelocated fully relocated}.
 *
 * <p>Memories cannot be renumbered. With garbage collection, types name each other and appear in code as heap types, and whoever moves them must see to that.
 */
public final class Renumbering {
    private static final int REMOVED = -1;

    private final Program program;

    /** By space: the old indices of the members that stay, in their new order; null if they all keep their places. */
    private final int[] @Nullable [] orders = new int[IndexSpace.values().length][];

    /** By space, then by old index: the member that takes over the references to this one. */
    private final int[][] heirs = new int[orders.length][];

    /** By space, then by old index: the member's own new index. */
    private final int[][] places = new int[orders.length][];

    private boolean changesAnything;

    public Renumbering(Program program) {
        this.program = program;
        for (IndexSpace space : IndexSpace.values()) {
            heirs[space.ordinal()] = identity(space.size(program));
            places[space.ordinal()] = heirs[space.ordinal()].clone();
        }
    }

    /** Whether every use of a type index is one that this class can see. */
    public static boolean canMoveTypes(Program program) {
        return !program.features().contains(Feature.GARBAGE_COLLECTION);
    }

    /** The numbers from 0 up to the size. */
    public static int[] identity(int size) {
        int[] indices = new int[size];
        for (int i = 0; i < size; i++) {
            indices[i] = i;
        }
        return indices;
    }

    /** The set's members in rising order. */
    public static int[] members(BitSet set) {
        int[] members = new int[set.cardinality()];
        for (int i = 0, member = -1; i < members.length; i++) {
            member = set.nextSetBit(member + 1);
            members[i] = member;
        }
        return members;
    }

    /** These functions in the same order, but with the stand-ins after the others. */
    public static int[] standInsLast(Program program, int[] functions) {
        IntArrayList order = new IntArrayList(functions.length);
        IntArrayList standIns = new IntArrayList();
        for (int index : functions) {
            (program.functions().get(index).isStandIn() ? standIns : order).add(index);
        }
        order.addAll(standIns);
        return order.toIntArray();
    }

    /** Leaves a space with just these members, in this order, which must have the imports first. */
    public void arrange(IndexSpace space, int[] order) {
        int[] place = places[space.ordinal()];
        if (Arrays.equals(order, place)) {
            return;
        }
        Arrays.fill(place, REMOVED);
        for (int i = 0; i < order.length; i++) {
            place[order[i]] = i;
        }
        orders[space.ordinal()] = order;
        changesAnything = true;
    }

    /** Makes what refers to one member refer to another that stays. A function's address remains its own. */
    public void redirect(IndexSpace space, int from, int to) {
        heirs[space.ordinal()][from] = to;
        changesAnything |= from != to;
    }

    /** Edits the program. Nothing that stays may refer to something that does not, unless it is redirected. */
    public void apply() {
        if (!changesAnything) {
            return;
        }
        program.markRenumbered();
        removeFromImportOrder();
        moveMembers();
        retargetFunctions();
        retargetEntities();
        retargetSegments();
        retargetData();
        retargetRoots();
    }

    private int heir(IndexSpace space, int index) {
        return place(space, heirs[space.ordinal()][index]);
    }

    private int place(IndexSpace space, int index) {
        int place = places[space.ordinal()][index];
        if (place == REMOVED) {
            throw new IllegalStateException("removed " + space.keyword() + " " + index + ", which is still in use");
        }
        return place;
    }

    private void removeFromImportOrder() {
        List<Kind> kinds = new ArrayList<>(program.importOrder());
        program.importOrder().clear();
        int[] seen = new int[Kind.values().length];
        for (Kind kind : kinds) {
            int index = seen[kind.ordinal()]++;
            boolean isStandIn =
                    kind == Kind.FUNCTION && program.functions().get(index).isStandIn();
            if (places[IndexSpace.of(kind).ordinal()][index] != REMOVED && !isStandIn) {
                program.importOrder().add(kind);
            }
        }
    }

    private void moveMembers() {
        move(IndexSpace.TYPE, program.types());
        move(IndexSpace.FUNCTION, program.functions());
        move(IndexSpace.GLOBAL, program.globals());
        move(IndexSpace.TABLE, program.tables());
        move(IndexSpace.TAG, program.tags());
        move(IndexSpace.ELEMENT, program.elementSegments());
        move(IndexSpace.DATA, program.dataSegments());
        move(IndexSpace.SYMBOL, program.dataSymbols());
        move(IndexSpace.OBJECT, program.dataObjects());
        moveNames(IndexSpace.TYPE, program.names(NameSection.Space.TYPE));
        moveNames(IndexSpace.ELEMENT, program.names(NameSection.Space.ELEMENT_SEGMENT));
        moveNames(IndexSpace.DATA, program.names(NameSection.Space.DATA_SEGMENT));
        moveNames(IndexSpace.TYPE, program.fieldNames());
        for (int type = 0;
                orders[IndexSpace.TYPE.ordinal()] != null
                        && canMoveTypes(program)
                        && type < program.types().size();
                type++) {
            program.types().set(type, DefinedType.plain(program.signature(type), type));
        }
    }

    private <T> void move(IndexSpace space, List<T> members) {
        int[] order = orders[space.ordinal()];
        if (order == null) {
            return;
        }
        List<T> old = new ArrayList<>(members);
        BitSet kept = program.kept(space);
        BitSet wasKept = (BitSet) kept.clone();
        members.clear();
        kept.clear();
        for (int index : order) {
            kept.set(members.size(), wasKept.get(index));
            members.add(old.get(index));
        }
    }

    private <T> void moveNames(IndexSpace space, Int2ObjectMap<T> names) {
        int[] order = orders[space.ordinal()];
        if (order == null || names.isEmpty()) {
            return;
        }
        Int2ObjectMap<T> old = new Int2ObjectOpenHashMap<>(names);
        names.clear();
        for (int i = 0; i < order.length; i++) {
            if (old.containsKey(order[i])) {
                names.put(i, old.get(order[i]));
            }
        }
    }

    private void retargetFunctions() {
        for (Function function : program.functions()) {
            int content = function.slotContent();
            function.renumber(
                    heir(IndexSpace.TYPE, function.typeIndex()),
                    content == Function.NO_FUNCTION ? content : heir(IndexSpace.FUNCTION, content));
        }
        CodeWalk.replaceEach(program, this::retarget);
    }

    private void retargetEntities() {
        program.globals().replaceAll(global -> global.mapCode(this::retarget));
        program.tables().replaceAll(table -> table.mapCode(this::retarget));
        for (int i = 0; i < program.tags().size(); i++) {
            Entity<ExternalType.Tag> tag = program.tags().get(i);
            ExternalType.Tag type =
                    new ExternalType.Tag(heir(IndexSpace.TYPE, tag.type().typeIndex()));
            program.tags().set(i, new Entity<>(tag.name(), type, tag.importName(), null));
        }
    }

    private void retargetSegments() {
        UnaryOperator<Code> retarget = this::retarget;
        program.dataSegments().replaceAll(segment -> segment.mapCode(retarget));
        program.elementSegments().replaceAll(segment -> retarget(segment.mapCode(retarget)));
    }

    private ElementSegment retarget(ElementSegment segment) {
        SegmentMode mode = segment.mode() instanceof SegmentMode.Active active
                ? new SegmentMode.Active(heir(IndexSpace.TABLE, active.target()), active.offset())
                : segment.mode();
        if (!(segment.items() instanceof ElementSegment.Functions functions)) {
            return new ElementSegment(mode, segment.type(), segment.items());
        }
        int[] indices = new int[functions.indices().length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = heir(IndexSpace.FUNCTION, functions.indices()[i]);
        }
        return ElementSegment.of(mode, indices);
    }

    private void retargetData() {
        List<DataObject> objects = program.dataObjects();
        for (int i = 0; i < objects.size(); i++) {
            DataObject object = objects.get(i);
            if (object.relocations().count() > 0) {
                objects.set(i, object.with(retarget(object.relocations())));
            }
        }
        List<DataSymbol> symbols = program.dataSymbols();
        for (int i = 0; i < symbols.size(); i++) {
            if (symbols.get(i) instanceof DataSymbol.InObject old) {
                int object = heir(IndexSpace.OBJECT, old.object());
                symbols.set(i, new DataSymbol.InObject(old.name(), object, old.offset(), old.size()));
            } else if (symbols.get(i) instanceof DataSymbol.ThreadOffset old) {
                symbols.set(
                        i,
                        new DataSymbol.ThreadOffset(old.name(), heir(IndexSpace.OBJECT, old.object()), old.offset()));
            }
        }
        List<MetadataSection> sections = program.metadataSections();
        for (int i = 0; i < sections.size(); i++) {
            MetadataSection old = sections.get(i);
            sections.set(i, new MetadataSection(old.name(), old.bytes(), retarget(old.relocations())));
        }
    }

    private void retargetRoots() {
        List<Export> exports = program.exports();
        for (int i = 0; i < exports.size(); i++) {
            Export old = exports.get(i);
            exports.set(i, new Export(old.name(), old.kind(), heir(IndexSpace.of(old.kind()), old.index())));
        }
        if (program.start().isPresent()) {
            program.setStart(heir(IndexSpace.FUNCTION, program.start().getAsInt()));
        }
        program.setIndirectFunctionTable(ifItStays(IndexSpace.TABLE, program.indirectFunctionTable()));
        program.setStackPointer(ifItStays(IndexSpace.GLOBAL, program.stackPointer()));
    }

    private OptionalInt ifItStays(IndexSpace space, OptionalInt index) {
        int place = index.isPresent() ? places[space.ordinal()][index.getAsInt()] : REMOVED;
        return place == REMOVED ? OptionalInt.empty() : OptionalInt.of(place);
    }

    private Code retarget(Code code) {
        return code.withRelocations(retarget(code.relocations()));
    }

    private Relocations retarget(Relocations relocations) {
        if (relocations.count() == 0) {
            return relocations;
        }
        int[] targets = new int[relocations.count()];
        for (int i = 0; i < targets.length; i++) {
            RelocationType type = relocations.type(i);
            targets[i] = type.value() == RelocationType.Value.FUNCTION_ADDRESS
                    ? place(IndexSpace.FUNCTION, relocations.target(i))
                    : heir(IndexSpace.of(type), relocations.target(i));
        }
        return relocations.withTargets(targets);
    }
}
