package dev.sinter.opt.arrange;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Ranking;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Gives the shortest indices to the functions, types and globals that are named most often. */
public final class IndexOrder {
    private final Program program;
    private final int[][] uses = new int[IndexSpace.values().length][];
    private final Renumbering renumbering;

    private IndexOrder(Program program) {
        this.program = program;
        this.renumbering = new Renumbering(program);
        for (IndexSpace space : IndexSpace.values()) {
            uses[space.ordinal()] = new int[space.size(program)];
        }
    }

    /** This must be the last pass, since it takes from the stand-ins the types that nothing else needs. */
    public static void run(Program program) {
        IndexOrder order = new IndexOrder(program);
        order.countRelocations();
        order.countDeclarations();
        order.arrangeFunctions();
        order.arrangeTypes();
        order.arrangeGlobals();
        order.renumbering.apply();
    }

    private int[] uses(IndexSpace space) {
        return uses[space.ordinal()];
    }

    private void countRelocations() {
        for (Relocations relocations : program.relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i).encoding().isUnsigned()) {
                    uses(IndexSpace.of(relocations.type(i)))[relocations.target(i)]++;
                }
            }
        }
    }

    private void countDeclarations() {
        int[] functions = uses(IndexSpace.FUNCTION);
        for (Function function : program.functions()) {
            uses(IndexSpace.TYPE)[function.typeIndex()] += function.isStandIn() ? 0 : 1;
        }
        for (Entity<ExternalType.Tag> tag : program.tags()) {
            uses(IndexSpace.TYPE)[tag.type().typeIndex()]++;
        }
        for (Export export : program.exports()) {
            uses(IndexSpace.of(export.kind()))[export.index()]++;
        }
        for (int addressed : Renumbering.members(program.addressTakenFunctions())) {
            int content = program.slotContent(addressed);
            if (content != Function.NO_FUNCTION) {
                functions[content]++;
            }
        }
        for (ElementSegment segment : program.elementSegments()) {
            if (segment.items() instanceof ElementSegment.Functions items) {
                for (int function : items.indices()) {
                    functions[function]++;
                }
            }
        }
    }

    /** Stand-ins have no uses, so they take no short index from a function that has one. */
    private void arrangeFunctions() {
        int[] order = busiestFirst(IndexSpace.FUNCTION, program.importedFunctionCount());
        renumbering.arrange(IndexSpace.FUNCTION, Renumbering.standInsLast(program, order));
    }

    private void arrangeTypes() {
        if (!Renumbering.canMoveTypes(program)) {
            return;
        }
        IntArrayList order = new IntArrayList();
        IntArrayList unused = new IntArrayList();
        for (int type : busiestFirst(IndexSpace.TYPE, 0)) {
            (uses(IndexSpace.TYPE)[type] > 0 ? order : unused).add(type);
        }
        if (!order.isEmpty()) {
            for (int type : unused.toIntArray()) {
                renumbering.redirect(IndexSpace.TYPE, type, order.getInt(0));
            }
            renumbering.arrange(IndexSpace.TYPE, order.toIntArray());
        }
    }

    /** An initialiser may read only the globals before its own, so all up to the last that is read keep their places. */
    private void arrangeGlobals() {
        int fixed = 0;
        for (int index = 0; index < program.globals().size(); index++) {
            Code initializer = program.globals().get(index).initializer();
            if (initializer == null) {
                fixed = index + 1;
                continue;
            }
            Relocations relocations = initializer.relocations();
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i) == RelocationType.GLOBAL_INDEX_LEB) {
                    fixed = Math.max(fixed, relocations.target(i) + 1);
                }
            }
        }
        renumbering.arrange(IndexSpace.GLOBAL, busiestFirst(IndexSpace.GLOBAL, fixed));
    }

    private int[] busiestFirst(IndexSpace space, int fixed) {
        int[] order = Renumbering.identity(space.size(program));
        Ranking.sort(order, fixed, uses(space), 0, false);
        return order;
    }
}
