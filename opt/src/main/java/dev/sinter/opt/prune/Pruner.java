package dev.sinter.opt.prune;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import java.util.Arrays;
import java.util.BitSet;

/** Removes all that {@link Reachability} does not find. A dead function leaves behind a table entry that traps. */
public final class Pruner {
    private final Program program;
    private final Reachability reachability;

    /** The functions that stay: the live ones and the stand-ins. */
    private final BitSet functions;

    private Pruner(Program program) {
        this.program = program;
        this.reachability = new Reachability(program);
        this.functions = (BitSet) reachability.live(IndexSpace.FUNCTION).clone();
    }

    public static void run(Program program) {
        Pruner pruner = new Pruner(program);
        pruner.vacateSlots();
        pruner.vacateEntries();
        pruner.removeTheRest();
    }

    /** In a linked program a dead function's address may still be compared, so it keeps its slot, which is empty. */
    private void vacateSlots() {
        for (int index : Renumbering.members(reachability.addressed)) {
            Function function = program.functions().get(index);
            int content = program.slotContent(index);
            if (content != Function.NO_FUNCTION
                    && !reachability.live(IndexSpace.FUNCTION).get(content)) {
                program.functions().set(index, function.standIn(Function.NO_FUNCTION));
            }
            functions.set(index);
            reachability.live(IndexSpace.TYPE).set(function.typeIndex());
        }
    }

    /**
     * In a finished module the dead entries of a table all become one small function. It has the type of the first of
     * them, which no call on that table has, so each call still traps for the same cause.
     */
    private void vacateEntries() {
        int[] fillers = new int[program.tables().size()];
        Arrays.fill(fillers, Function.NO_FUNCTION);
        for (int index : Renumbering.members(reachability.live(IndexSpace.ELEMENT))) {
            ElementSegment segment = program.elementSegments().get(index);
            if (segment.mode() instanceof SegmentMode.Active active
                    && segment.items() instanceof ElementSegment.Functions items) {
                int[] entries = items.indices().clone();
                for (int i = 0; i < entries.length; i++) {
                    if (!functions.get(entries[i])) {
                        if (fillers[active.target()] == Function.NO_FUNCTION) {
                            fillers[active.target()] = addFiller(program.functionTypeIndex(entries[i]));
                        }
                        entries[i] = fillers[active.target()];
                    }
                }
                program.elementSegments().set(index, ElementSegment.of(active, entries));
            }
        }
    }

    private int addFiller(int type) {
        Function filler = new Function("pruned", type, null);
        byte[] body = {0, (byte) Opcode.UNREACHABLE.code(), (byte) Opcode.END.code()};
        filler.setCode(Code.of(Slice.of(body)));
        functions.set(program.functions().size());
        program.functions().add(filler);
        reachability.live(IndexSpace.TYPE).set(type);
        return program.functions().size() - 1;
    }

    private void removeTheRest() {
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(IndexSpace.FUNCTION, Renumbering.standInsLast(program, Renumbering.members(functions)));
        for (IndexSpace space : IndexSpace.values()) {
            boolean isFixed =
                    space == IndexSpace.MEMORY || (space == IndexSpace.TYPE && !Renumbering.canMoveTypes(program));
            if (space != IndexSpace.FUNCTION && !isFixed) {
                renumbering.arrange(space, Renumbering.members(reachability.live(space)));
            }
        }
        renumbering.apply();
        program.setDeclaresDataCount(reachability.namesDataSegment);
    }
}
