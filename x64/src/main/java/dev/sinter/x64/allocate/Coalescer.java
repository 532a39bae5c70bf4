package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

import dev.sinter.x64.machine.MachineFunction;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Joins webs to remove the copies between them, the most frequent first. Splitting undoes what proves too bold. */
final class Coalescer {
    private Coalescer() {}

    static void run(Operands operands, Webs webs) {
        MachineFunction code = operands.code();
        int[] blocks = new int[code.blockCount()];
        Arrays.setAll(blocks, block -> block);
        IntArrays.stableSort(blocks, (a, b) -> Float.compare(code.frequency(b), code.frequency(a)));

        // An instruction that commutes can make way for an argument, so arguments choose first.
        for (int block : blocks) {
            int[] arguments = code.arguments(block);
            for (int i = 0; i < arguments.length; i++) {
                webs.tryJoin(code.parameters(code.successors(block)[0])[i], arguments[i]);
            }
        }
        for (int block : blocks) {
            for (int at = code.end(block) - 1; at >= code.start(block); at--) {
                if (operands.copiesFirst(at)) {
                    joinResult(operands, webs, at);
                }
            }
        }
    }

    private static void joinResult(Operands operands, Webs webs, int at) {
        int result = operands.code().operand(at, RESULT);
        int first = operands.code().operand(at, FIRST);
        int second = operands.code().operand(at, SECOND);
        if (!operands.mayCommute(at)) {
            webs.tryJoin(result, first);
        } else if (!webs.areJoined(result, second) && !webs.tryJoin(result, first)) {
            webs.tryJoin(result, second);
        }
    }
}
