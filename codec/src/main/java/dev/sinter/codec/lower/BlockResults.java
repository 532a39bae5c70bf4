package dev.sinter.codec.lower;

import dev.sinter.codec.lower.Copies.Early;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;

/**
 * For each block where paths merge, the one parameter, if any, that is shorter as the result of a {@code block} or
 * {@code if} than in a local. More than one would need a feature that the input may lack.
 */
final class BlockResults {
    private static final int NONE = Body.NONE;

    /** How many of a block's parameters are considered. */
    private static final int MAX_CANDIDATES = 8;

    /** What a conditional edge pays for having code: an {@code else}, or a whole {@code if} around a branch. */
    private static final int ELSE_SIZE = 1;

    private static final int IF_SIZE = 3;

    private final Body body;
    private final ControlFlow flow;
    private final Schedule schedule;
    private final Copies copies;

    /** One more than the position of each block's chosen parameter, so that zero means none. */
    private final int[] choices;

    /** For each block, the last step before which its own result is still on the stack. */
    private final int[] settled;

    private final boolean[] isOnStack;

    private BlockResults(Body body, Schedule schedule, Copies copies) {
        this.body = body;
        this.flow = body.flow();
        this.schedule = schedule;
        this.copies = copies;
        choices = new int[body.blockCount()];
        settled = new int[body.blockCount()];
        isOnStack = new boolean[body.edgeCount()];
    }

    /** Chooses the results, and changes the schedule and the copies to suit. */
    static BlockResults choose(Body body, Schedule schedule, Copies copies) {
        BlockResults results = new BlockResults(body, schedule, copies);
        for (int block : body.flow().order()) {
            if (body.parameterCount(block) > 0 && results.canHaveResult(block)) {
                results.chooseFor(block);
            }
        }
        return results;
    }

    /** Leaves every parameter in a local. */
    static BlockResults none(Body body, Schedule schedule, Copies copies) {
        return new BlockResults(body, schedule, copies);
    }

    boolean has(int block) {
        return choices[block] != 0;
    }

    /** The type of the block's result, or void. */
    int type(int block) {
        return has(block) ? body.type(body.parameter(block, choices[block] - 1)) : ValueType.VOID;
    }

    /** The value that an edge must push for its target, or NONE if there is none or it is on the stack already. */
    int valueToPush(int edge) {
        return has(body.target(edge)) && !isOnStack[edge] ? body.argument(edge, choices[body.target(edge)] - 1) : NONE;
    }

    private boolean canHaveResult(int block) {
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            if (body.opcode(body.last(flow.predecessor(block, p))) == Opcode.SWITCH) {
                return false;
            }
        }
        return flow.predecessorCount(block) > 1
                && !flow.loops().isHeader(block)
                && !Handlers.isHandler(body, block)
                && !schedule.unwinding.opensTry(block);
    }

    private void chooseFor(int block) {
        int bestSaving = 0;
        for (int i = 0; i < Math.min(body.parameterCount(block), MAX_CANDIDATES); i++) {
            int saving = savingOnEdges(block, i) + savingAtEntry(block, body.parameter(block, i));
            if (saving > bestSaving) {
                bestSaving = saving;
                choices[block] = i + 1;
            }
        }
        if (has(block)) {
            adopt(block, choices[block] - 1);
        }
    }

    private int savingOnEdges(int block, int index) {
        int saving = 0;
        int predecessors = flow.predecessorCount(block);
        for (int p = 0; p < predecessors; p++) {
            int edge = flow.incomingEdge(block, p);
            int value = body.argument(edge, index);
            saving += copySize(edge, index);
            saving += removableSet(edge, value) != NONE ? ByteSizes.LOCAL_ACCESS : -pushSize(value);
            if (body.successorCount(body.source(edge)) > 1 && !copies.hasAnyOnEdge(edge)) {
                saving -= predecessors == 2 ? ELSE_SIZE : IF_SIZE;
            }
        }
        return saving;
    }

    /** The bytes that the argument's copy takes, or its share of them. */
    private int copySize(int edge, int index) {
        int whole = pushSize(body.argument(edge, index)) + ByteSizes.LOCAL_ACCESS;
        Early early = copies.server(edge, index);
        if (early == null) {
            return copies.isOnEdge(edge, index) ? whole : 0;
        }
        if (early.position == Early.ON_ENTRY) {
            return 0;
        }
        return (early.isTee ? ByteSizes.LOCAL_ACCESS : whole) / early.clients;
    }

    private int pushSize(int value) {
        Opcode opcode = body.opcode(value);
        return opcode.has(Traits.CONSTANT) ? ByteSizes.of(opcode, body.immediate(value)) : ByteSizes.LOCAL_ACCESS;
    }

    /** The step that sets a jump's argument, if without it the value would simply stay at the bottom of the stack. */
    private int removableSet(int edge, int value) {
        int source = body.source(edge);
        if (body.successorCount(source) > 1
                || body.block(value) != source
                || schedule.uses(value) != 1
                || body.opcode(value).has(Traits.CONSTANT)) {
            return NONE;
        }
        for (int position = schedule.exit(source) - 1; position >= settled[source]; position--) {
            if (schedule.kind(position) == Step.SET && schedule.value(position) == value) {
                int maker = body.opcode(value) == Opcode.RESULT ? body.operand(value, 0) : value;
                boolean isGuarded = position < schedule.settled(source) || schedule.unwinding.standsAlone(maker);
                return schedule.endsStatement(position) && !isGuarded ? position : NONE;
            }
            if (position == schedule.entry(source)) {
                break;
            }
        }
        return NONE;
    }

    private int savingAtEntry(int block, int parameter) {
        if (removableGet(block, parameter) == NONE) {
            return -ByteSizes.LOCAL_ACCESS;
        }
        return schedule.uses(parameter) == 1 ? ByteSizes.LOCAL_ACCESS : 0;
    }

    /** A step that gets the parameter onto an empty stack, where the result would be waiting. */
    private int removableGet(int block, int parameter) {
        for (int position = schedule.entry(block) + 1;
                position < schedule.exit(block) && !schedule.startsThrower(position);
                position++) {
            if (schedule.kind(position) == Step.GET
                    && schedule.value(position) == parameter
                    && schedule.endsStatement(position - 1)) {
                return position;
            }
        }
        return NONE;
    }

    private void adopt(int block, int index) {
        for (int p = 0; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            copies.cancel(edge, index);
            int set = removableSet(edge, body.argument(edge, index));
            if (set != NONE) {
                schedule.setKind(set, Step.NOTHING);
                isOnStack[edge] = true;
            }
        }
        int parameter = body.parameter(block, index);
        int get = removableGet(block, parameter);
        if (get == NONE) {
            schedule.receive(block, Step.SET, parameter);
        } else {
            schedule.receive(block, schedule.uses(parameter) == 1 ? Step.NOTHING : Step.TEE, parameter);
            schedule.setKind(get, Step.NOTHING);
            settled[block] = get;
        }
    }
}
