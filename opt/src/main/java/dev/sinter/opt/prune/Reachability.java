package dev.sinter.opt.prune;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.ExternalType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that a run of the program can touch, by following relocations from the roots: the exports, the start
 * function, what instantiation does that the host can observe, and what the user has asked to keep.
 *
 * <p>A table is <i>closed</i> if the host can neither see it nor supply an entry, and live code only calls through it. An
 * indirect call traps unless the entry has the call's type, so an entry of a closed table is live only once live code has
 * a call of that type on that table. That may be found before or after the entry, so entries wait by type. All the sets
 * only grow, and the result is the least fixed point whatever the order of the walk.
 */
final class Reachability {
    private static final IndexSpace[] SPACES = IndexSpace.values();

    /** The functions to which the host, or code that this walk cannot follow, may hold a reference. */
    final BitSet escaping = new BitSet();

    /** The functions that an indirect call through a closed table may reach. */
    final BitSet calledIndirectly = new BitSet();

    /** The functions, live or not, whose address something live takes. */
    final BitSet addressed = new BitSet();

    /** Whether a live instruction names a data segment. */
    boolean namesDataSegment;

    private final Program program;
    private final int[] signatures;
    private final TableUse[] tables;
    private final BitSet[] live = new BitSet[SPACES.length];

    /** What is live and has yet to be visited: pairs of a space and an index. */
    private final IntArrayList unvisited = new IntArrayList();

    private final CodeWalk.Visitor follower = (_, code) -> follow(code);

    Reachability(Program program) {
        if (!program.isFullyRelocated()) {
            throw new IllegalStateException("references cannot be followed until every index has a relocation");
        }
        this.program = program;
        this.signatures = Signatures.of(program);
        this.tables = new TableUse[program.tables().size()];
        for (int table = 0; table < tables.length; table++) {
            tables[table] = new TableUse();
        }
        for (int space = 0; space < SPACES.length; space++) {
            live[space] = new BitSet();
        }
        reachFromHost();
        reachFromInstantiation();
        reachWhatIsKept();
        while (!unvisited.isEmpty()) {
            int index = unvisited.popInt();
            visit(SPACES[unvisited.popInt()], index);
        }
    }

    BitSet live(IndexSpace space) {
        return live[space.ordinal()];
    }

    boolean isOpen(int table) {
        return tables[table].isOpen;
    }

    private void reachFromHost() {
        for (Export export : program.exports()) {
            expose(IndexSpace.of(export.kind()), export.index());
            if (export.kind() == ExternalType.Kind.TABLE) {
                open(export.index());
            }
        }
        for (int table = 0; table < tables.length; table++) {
            if (program.tables().get(table).importName() != null) {
                open(table);
            }
        }
    }

    /** An active element segment matters if its table does, or if it may not fit. Memories are always live. */
    private void reachFromInstantiation() {
        if (program.start().isPresent()) {
            escape(program.start().getAsInt());
        }
        for (int index = 0; index < program.elementSegments().size(); index++) {
            ElementSegment segment = program.elementSegments().get(index);
            if (segment.mode() instanceof SegmentMode.Active active) {
                tables[active.target()].segments.add(index);
                long size = program.tableType(active.target()).limits().minimum();
                if (Offsets.ifInBounds(active, segment.length(), size) == Offsets.UNKNOWN) {
                    reach(IndexSpace.ELEMENT, index);
                }
            }
        }
        for (int index = 0; index < program.dataSegments().size(); index++) {
            if (program.dataSegments().get(index).mode() instanceof SegmentMode.Active) {
                reach(IndexSpace.DATA, index);
            }
        }
    }

    /** The tools that read a custom section expect to find what it mentions. */
    private void reachWhatIsKept() {
        for (IndexSpace space : SPACES) {
            for (int index : Renumbering.members(program.kept(space))) {
                expose(space, index);
            }
        }
        for (int object = 0; object < program.dataObjects().size(); object++) {
            if (program.dataObjects().get(object).has(DataObject.RETAINED)) {
                reach(IndexSpace.OBJECT, object);
            }
        }
        if (program.hasStackSlots()) {
            reach(IndexSpace.GLOBAL, program.stackPointer().orElseThrow());
        }
        for (MetadataSection section : program.metadataSections()) {
            followData(section.relocations());
        }
    }

    private void expose(IndexSpace space, int index) {
        if (space == IndexSpace.FUNCTION) {
            escape(index);
        } else {
            reach(space, index);
        }
    }

    private void escape(int function) {
        escaping.set(function);
        reach(IndexSpace.FUNCTION, function);
    }

    private void reach(IndexSpace space, int index) {
        if (!live[space.ordinal()].get(index)) {
            live[space.ordinal()].set(index);
            unvisited.add(space.ordinal());
            unvisited.add(index);
        }
    }

    private void visit(IndexSpace space, int index) {
        switch (space) {
            case TYPE, MEMORY -> {}
            case FUNCTION -> {
                reach(IndexSpace.TYPE, program.functionTypeIndex(index));
                CodeWalk.visit(program, index, follower);
            }
            case GLOBAL -> follow(program.globals().get(index).initializer());
            case TAG -> reach(IndexSpace.TYPE, program.tagTypeIndex(index));
            case TABLE -> {
                followEntry(index, program.tables().get(index).initializer());
                for (int segment : tables[index].segments.toIntArray()) {
                    reach(IndexSpace.ELEMENT, segment);
                }
            }
            case ELEMENT -> visit(program.elementSegments().get(index));
            case DATA -> {
                if (program.dataSegments().get(index).mode() instanceof SegmentMode.Active active) {
                    follow(active.offset());
                }
            }
            case SYMBOL -> visit(program.dataSymbols().get(index));
            case OBJECT -> followData(program.dataObjects().get(index).relocations());
        }
    }

    private void visit(DataSymbol symbol) {
        if (symbol instanceof DataSymbol.InObject place) {
            reach(IndexSpace.OBJECT, place.object());
        } else if (symbol instanceof DataSymbol.ThreadOffset place) {
            reach(IndexSpace.OBJECT, place.object());
        }
    }

    private void visit(ElementSegment segment) {
        if (segment.mode() instanceof SegmentMode.Active active) {
            reach(IndexSpace.TABLE, active.target());
            follow(active.offset());
        }
        if (segment.items() instanceof ElementSegment.Expressions items) {
            for (Code expression : items.expressions()) {
                if (segment.mode() instanceof SegmentMode.Active active) {
                    followEntry(active.target(), expression);
                } else {
                    follow(expression);
                }
            }
        } else if (segment.items() instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                if (segment.mode() instanceof SegmentMode.Active active) {
                    enter(tables[active.target()], function);
                } else {
                    escape(function);
                }
            }
        }
    }

    /** An entry that comes from a global may be a function of the host's. */
    private void followEntry(int table, @Nullable Code expression) {
        follow(expression);
        for (int i = 0; expression != null && i < expression.relocations().count(); i++) {
            if (expression.relocations().type(i) == RelocationType.GLOBAL_INDEX_LEB) {
                open(table);
            }
        }
    }

    private void follow(@Nullable Code code) {
        if (code == null) {
            return;
        }
        Relocations relocations = code.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            int target = relocations.target(i);
            if (type.value() == RelocationType.Value.FUNCTION_ADDRESS) {
                takeAddress(target);
                continue;
            }
            IndexSpace space = IndexSpace.of(type);
            reach(space, target);
            if (code.isIndirectCall(i)) {
                callIndirectly(relocations.target(++i), signatures[target]);
            } else if (space == IndexSpace.TABLE) {
                open(target);
            } else if (space == IndexSpace.FUNCTION && code.follows(Opcode.REF_FUNC, i)) {
                escaping.set(target);
            } else if (space == IndexSpace.DATA) {
                namesDataSegment = true;
            }
        }
    }

    private void followData(Relocations relocations) {
        for (int i = 0; i < relocations.count(); i++) {
            if (relocations.type(i).value() == RelocationType.Value.FUNCTION_ADDRESS) {
                takeAddress(relocations.target(i));
            } else {
                expose(IndexSpace.of(relocations.type(i)), relocations.target(i));
            }
        }
    }

    private void takeAddress(int index) {
        if (addressed.get(index)) {
            return;
        }
        addressed.set(index);
        int content = program.slotContent(index);
        if (content != Function.NO_FUNCTION && program.indirectFunctionTable().isPresent()) {
            enter(tables[program.indirectFunctionTable().getAsInt()], content);
        }
    }

    private void enter(TableUse table, int function) {
        table.entries.add(function);
        int signature = signatures[program.functionTypeIndex(function)];
        if (table.isOpen) {
            escape(function);
        } else if (table.calledSignatures.get(signature)) {
            reachIndirectly(function);
        } else {
            table.await(signature, function);
        }
    }

    private void callIndirectly(int table, int signature) {
        reach(IndexSpace.TABLE, table);
        tables[table].calledSignatures.set(signature);
        IntArrayList waiting = tables[table].waiting.remove(signature);
        for (int i = 0; waiting != null && i < waiting.size(); i++) {
            reachIndirectly(waiting.getInt(i));
        }
    }

    private void reachIndirectly(int function) {
        calledIndirectly.set(function);
        reach(IndexSpace.FUNCTION, function);
    }

    private void open(int table) {
        reach(IndexSpace.TABLE, table);
        if (!tables[table].isOpen) {
            tables[table].isOpen = true;
            for (int function : tables[table].entries.toIntArray()) {
                escape(function);
            }
        }
    }
}
