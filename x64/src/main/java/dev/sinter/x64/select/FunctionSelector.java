package dev.sinter.x64.select;

import static dev.sinter.x64.machine.MachineFunction.NONE;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.machine.Condition;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Registers;

/** The walk through one function, from its last instruction to its first. */
final class FunctionSelector {
    private static final Trap.Kind[] TRAPS = Trap.Kind.values();

    private final Body body;
    private final float[] frequencies;
    private final Draft draft;
    private final ConstantPlacer placer;
    private final Builder builder;
    private final Edges edges;
    private final Calls calls;
    private final Accumulator accumulator;

    FunctionSelector(Body body, boolean hasAllFacts) {
        this.body = body;
        float[] ofEdges = Frequencies.ofEdges(body);
        frequencies = ofBlocks(body, ofEdges);
        draft = new Draft(body);
        placer = new ConstantPlacer(body, draft, frequencies);
        builder = new Builder(body, hasAllFacts, draft, placer);
        edges = new Edges(body, draft, builder, ofEdges);
        calls = new Calls(body, draft, builder);
        accumulator = new Accumulator(body, builder);
    }

    private static float[] ofBlocks(Body body, float[] ofEdges) {
        float[] frequencies = new float[body.blockCount()];
        frequencies[Body.ENTRY] = 1;
        for (int block : body.flow().order()) {
            for (int i = 0; i < body.successorCount(block); i++) {
                frequencies[body.successor(block, i)] += ofEdges[body.edge(block, i)];
            }
        }
        return frequencies;
    }

    MachineFunction select() {
        int[] order = body.flow().order();
        for (int rank = order.length - 1; rank >= 0; rank--) {
            selectBlock(order[rank]);
        }
        draft.startGroup();
        draft.code().setCurrentLocation(Provenance.UNKNOWN);
        calls.enter();
        return draft.finish();
    }

    private void selectBlock(int block) {
        int last = body.last(block);
        if (Calls.endsInTryCall(body, block)) {
            last = body.previous(body.previous(last));
            builder.moveTo(last);
            selectTryCall(last, block);
        } else {
            builder.moveTo(last);
            selectTerminator(last, block);
        }
        placer.makeHoisted(block);
        for (int value = body.previous(last); value != Body.NONE; value = body.previous(value)) {
            if (builder.isNeeded(value)) {
                draft.startGroup();
                builder.moveTo(value);
                selectInstruction(value);
            }
        }
        draft.markHead(block);
        if (block != Body.ENTRY) {
            edges.receive(block);
        }
    }

    /** Each edge has a block of its own, for what must follow the call directly. */
    private void selectTryCall(int call, int block) {
        int landing = draft.startBlock(edges.frequency(body.edge(block, 0)));
        calls.restoreInstance();
        edges.jump(body.edge(block, 0));
        int returned = draft.startBlock(edges.frequency(body.edge(block, 1)));
        calls.afterReturn(call);
        edges.jump(body.edge(block, 1));
        int calling = draft.startBlock(frequencies[block]);
        calls.tryCall(call);
        draft.code().setSuccessors(calling, returned, landing);
    }

    private void selectTerminator(int terminator, int block) {
        Opcode opcode = body.opcode(terminator);
        if (opcode == Opcode.BRANCH) {
            int otherwise = edges.successor(body.edge(block, 1));
            int taken = edges.successor(body.edge(block, 0));
            draft.startBlock(frequencies[block]);
            edges.branch(condition(terminator), taken, otherwise);
        } else if (opcode == Opcode.SWITCH) {
            new Switches(body, draft, builder, edges, frequencies[block]).select();
        } else {
            draft.startBlock(frequencies[block]);
            switch (opcode) {
                case JUMP -> edges.jump(body.edge(block, 0));
                case RETURN -> calls.leave(terminator);
                case RETURN_CALL, RETURN_CALL_ADDRESS -> calls.call(terminator);
                case UNREACHABLE -> trap(Instruction.TRAP, terminator);
                default -> throw unselectable(terminator);
            }
        }
    }

    private void selectInstruction(int value) {
        if (body.opcode(value) == Opcode.INSTANCE_CONSTANT) {
            builder.define(builder.constant(Constant.of(body, value)));
        } else if (!builder.applyRules()) {
            selectWithoutRules(value);
        }
    }

    private void selectWithoutRules(int value) {
        switch (body.opcode(value)) {
            case CALL, CALL_ADDRESS -> calls.call(value);
            case TRAP_IF -> {
                Condition condition = condition(value);
                draft.code().setCondition(trap(Instruction.TRAP_IF, value), condition);
            }
            case POLL -> draft.code().add(Instruction.POLL, 0);
            case I32_DIV_S, I64_DIV_S -> builder.define(accumulator.divide(value, Instruction.IDIV, Registers.RAX));
            case I32_DIV_U, I64_DIV_U -> builder.define(accumulator.divide(value, Instruction.DIV, Registers.RAX));
            case I32_REM_S, I64_REM_S -> builder.define(accumulator.divide(value, Instruction.IDIV, Registers.RDX));
            case I32_REM_U, I64_REM_U -> builder.define(accumulator.divide(value, Instruction.DIV, Registers.RDX));
            case I64_MUL_HIGH_S -> builder.define(accumulator.multiplyHigh(value, Instruction.IMUL_WIDE));
            case I64_MUL_HIGH_U -> builder.define(accumulator.multiplyHigh(value, Instruction.MUL_WIDE));
            case I32_ATOMIC_RMW_CMPXCHG,
                    I32_ATOMIC_RMW8_CMPXCHG_U,
                    I32_ATOMIC_RMW16_CMPXCHG_U,
                    I64_ATOMIC_RMW_CMPXCHG,
                    I64_ATOMIC_RMW8_CMPXCHG_U,
                    I64_ATOMIC_RMW16_CMPXCHG_U,
                    I64_ATOMIC_RMW32_CMPXCHG_U -> builder.define(accumulator.compareAndExchange(value));
            default -> throw unselectable(value);
        }
    }

    /** Sets the flags for an instruction's first operand. */
    private Condition condition(int instruction) {
        return Condition.ofOrdinal(builder.truth(body.operand(instruction, 0), true));
    }

    private int trap(Instruction instruction, int value) {
        return draft.add(instruction, 0, NONE, NONE, Status.of(TRAPS[(int) body.immediate(value)]));
    }

    private IllegalStateException unselectable(int value) {
        return new IllegalStateException("no rule selects " + body.opcode(value));
    }
}
