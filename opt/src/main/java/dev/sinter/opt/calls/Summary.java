package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What whole-program decisions need to know of one function, from one sweep over its freshly lifted body. */
final class Summary {
    /** The source of a transfer whose value comes from no port. */
    static final int COMPUTED = -1;

    /** A value that the function hands to a port unchanged: from another port, a constant, or else anything. */
    record Transfer(int from, @Nullable Constant constant, int to) {}

    /** The bytes that end a body and say that it has no locals. */
    private static final int FRAME_BYTES = 2;

    /** The bytes of the {@code block} that a second return needs once it is inlined. */
    private static final int BLOCK_BYTES = 3;

    /** What a frame removes: a slot's declaration, a marker with the rest of its operand, and a byte of each address. */
    private static final int SLOT_BYTES = 5;

    private static final int MARKER_BYTES = 4;
    private static final int SAVED_ON_SLOT_USE = 1;

    /** The bytes of its code. */
    final int size;

    final List<CallSite> calls = new ArrayList<>();
    final List<Transfer> transfers = new ArrayList<>();

    /** The ports whose values it uses for more than transfers. */
    final IntArrayList consumed = new IntArrayList();

    /** About how many bytes it would take in a caller, beyond those of the arguments. */
    int inlinedSize;

    /** The bytes of its stack slots. */
    long slotBytes;

    boolean hasLoops;
    boolean makesTailCalls;
    boolean returns;

    private Summary(int size) {
        this.size = size;
        this.inlinedSize = size - FRAME_BYTES;
    }

    static Summary of(int function, Body body, int size, Ports ports) {
        Summary summary = new Summary(size);
        summary.new Sweep(function, body, ports).run();
        return summary;
    }

    private final class Sweep {
        private final int function;
        private final Body body;
        private final Ports ports;

        /** The uses of each value, less those that have turned out to be transfers. */
        private final int[] uses;

        private int returnCount;

        Sweep(int function, Body body, Ports ports) {
            this.function = function;
            this.body = body;
            this.ports = ports;
            this.uses = Uses.count(body);
        }

        void run() {
            for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
                inlinedSize -= savingOnParameter(uses[body.parameter(Body.ENTRY, i)]);
            }
            ControlFlow flow = body.flow();
            for (int block : flow.order()) {
                int predecessors = flow.predecessorCount(block);
                hasLoops |= predecessors > 1 && flow.isRetreating(flow.incomingEdge(block, predecessors - 1));
                for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                    visit(value, block);
                }
            }
            returns = returnCount > 0 || makesTailCalls;
            inlinedSize += returnCount > 1 ? BLOCK_BYTES + returnCount - 1 : 0;
            for (int i = 0; i < body.parameterCount(Body.ENTRY); i++) {
                noteIfConsumed(body.parameter(Body.ENTRY, i));
            }
            for (CallSite call : calls) {
                noteIfConsumed(call.instruction());
            }
        }

        /** One use takes the argument where it stands. More need a local, which the caller has half the time. */
        private static int savingOnParameter(int useCount) {
            return useCount == 0 ? 0 : useCount == 1 ? ByteSizes.LOCAL_ACCESS : ByteSizes.LOCAL_ACCESS / 2;
        }

        private void visit(int instruction, int block) {
            Opcode opcode = body.opcode(instruction);
            makesTailCalls |= opcode.isTailCall();
            if (opcode.asPlainCall() == Opcode.CALL) {
                visitCall(instruction, block);
            } else if (opcode == Opcode.STACK_SLOT) {
                slotBytes += Math.clamp(StackSlots.size(body, instruction), 1, Integer.MAX_VALUE);
                inlinedSize -= SLOT_BYTES + SAVED_ON_SLOT_USE * uses[instruction];
            } else if (StackSlots.isMarker(opcode)) {
                inlinedSize -= MARKER_BYTES;
            } else if (opcode == Opcode.RETURN) {
                returnCount++;
                if (body.operandCount(instruction) == 1) {
                    transfer(body.operand(instruction, 0), ports.result(function));
                }
            }
        }

        private void visitCall(int call, int block) {
            int callee = (int) body.immediate(call);
            int constants = 0;
            for (int i = 0; i < body.operandCount(call); i++) {
                transfer(body.operand(call, i), ports.parameter(callee, i));
                constants += body.opcode(body.operand(call, i)).has(Traits.CONSTANT) ? 1 : 0;
            }
            // A loop's header comes before its blocks, so a function without loops never pays for finding them.
            int depth = hasLoops ? body.flow().loops().depth(block) : 0;
            calls.add(new CallSite(
                    call, callee, depth, constants, body.opcode(call).isTailCall()));
        }

        private void transfer(int value, int port) {
            uses[value]--;
            transfers.add(new Transfer(portOf(value), Constant.of(body, value), port));
        }

        private void noteIfConsumed(int value) {
            if (uses[value] > 0) {
                consumed.add(portOf(value));
            }
        }

        private int portOf(int value) {
            if (body.opcode(value).asPlainCall() == Opcode.CALL) {
                return ports.result((int) body.immediate(value));
            }
            if (body.opcode(value) == Opcode.PARAMETER && body.block(value) == Body.ENTRY) {
                // A fresh body's first values are its parameters.
                return ports.parameter(function, value);
            }
            return COMPUTED;
        }
    }
}
