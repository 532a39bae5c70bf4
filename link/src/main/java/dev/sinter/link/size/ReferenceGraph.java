package dev.sinter.link.size;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which item refers to which, and the roots: the items that the module has whatever refers to them.
 *
 * <p>In a linked program a function pointer is a reference like any other. A finished module shows only a number, so
 * there its table refers to the function, and each indirect call to the table.
 */
final class ReferenceGraph {
    private static final int NONE = Inventory.NONE;

    /** By item. */
    final List<IntArrayList> targets = new ArrayList<>();

    /** Each root, with the reason for it. */
    final Map<Integer, String> roots = new LinkedHashMap<>();

    private final Inventory inventory;
    private final Program program;

    ReferenceGraph(Inventory inventory) {
        this.inventory = inventory;
        this.program = inventory.program;
        inventory.items.forEach(_ -> targets.add(new IntArrayList()));
        for (int index = 0; index < program.functions().size(); index++) {
            follow(
                    inventory.item(IndexSpace.FUNCTION, index),
                    program.functions().get(index).code(),
                    true);
        }
        for (int index = 0; index < program.globals().size(); index++) {
            follow(
                    inventory.item(IndexSpace.GLOBAL, index),
                    program.globals().get(index).initializer(),
                    false);
        }
        for (int index = 0; index < program.tables().size(); index++) {
            follow(
                    inventory.item(IndexSpace.TABLE, index),
                    program.tables().get(index).initializer(),
                    false);
        }
        for (int index = 0; index < program.dataObjects().size(); index++) {
            follow(
                    inventory.item(IndexSpace.OBJECT, index),
                    program.dataObjects().get(index).relocations());
        }
        for (int index = 0; index < program.elementSegmentCount(); index++) {
            follow(
                    inventory.item(IndexSpace.ELEMENT, index),
                    program.elementSegments().get(index));
        }
        addHostsRoots();
        addOtherRoots();
    }

    private void follow(int item, @Nullable Code code, boolean hasLocals) {
        if (code != null) {
            follow(item, code.fullyRelocated(hasLocals).relocations());
        }
    }

    private void follow(int item, Relocations relocations) {
        for (int i = 0; i < relocations.count(); i++) {
            refer(item, resolve(IndexSpace.of(relocations.type(i)), relocations.target(i)));
        }
    }

    private void follow(int item, ElementSegment segment) {
        if (segment.mode() instanceof SegmentMode.Active active) {
            refer(inventory.item(IndexSpace.TABLE, active.target()), item);
        }
        if (segment.items() instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                refer(item, resolve(IndexSpace.FUNCTION, function));
            }
        } else if (segment.items() instanceof ElementSegment.Expressions entries) {
            entries.expressions().forEach(expression -> follow(item, expression, false));
        }
    }

    private int resolve(IndexSpace space, int index) {
        if (space == IndexSpace.SYMBOL) {
            return program.dataSymbols().get(index) instanceof DataSymbol.InObject place
                    ? inventory.item(IndexSpace.OBJECT, place.object())
                    : NONE;
        }
        if (space == IndexSpace.FUNCTION) {
            int function = program.slotContent(index);
            return function == Function.NO_FUNCTION ? NONE : inventory.item(space, function);
        }
        return inventory.item(space, index);
    }

    private void refer(int item, int target) {
        if (item != NONE && target != NONE) {
            targets.get(item).add(target);
        }
    }

    private void addHostsRoots() {
        for (Export export : program.exports()) {
            addRoot(IndexSpace.of(export.kind()), export.index(), "exported as \"" + export.name() + '"');
        }
        program.start().ifPresent(function -> addRoot(IndexSpace.FUNCTION, function, "the start function"));
        for (int index = 0; index < program.tables().size(); index++) {
            if (program.tables().get(index).importName() != null) {
                addRoot(IndexSpace.TABLE, index, "shared with the host");
            }
        }
    }

    private void addOtherRoots() {
        for (int index = 0; index < program.dataSegmentCount(); index++) {
            if (program.dataSegments().get(index).mode() instanceof SegmentMode.Active) {
                addRoot(IndexSpace.DATA, index, "copied into memory at the start");
            }
        }
        for (int index = 0; index < program.dataObjects().size(); index++) {
            if (program.dataObjects().get(index).has(DataObject.RETAINED)) {
                addRoot(IndexSpace.OBJECT, index, "in a section that is kept whole");
            }
        }
        for (IndexSpace space : IndexSpace.values()) {
            program.kept(space).stream().forEach(index -> addRoot(space, index, "marked to be kept"));
        }
    }

    private void addRoot(IndexSpace space, int index, String reason) {
        int item = resolve(space, index);
        if (item != NONE) {
            roots.putIfAbsent(item, reason);
        }
    }
}
