package dev.sinter.opt.memory;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which data object, stack slot or frame each address in a body is made from, found in one sweep.
 *
 * <p>An address keeps its origin through additions, and through a block parameter whose arguments agree. Any use other
 * than those or as the address of a plain load or store <em>leaks</em> the origin. What has not leaked cannot be reached
 * by an address of unknown origin. Nor can its address have gone into an index, so an indexed access stays within it;
 * that is not assumed of what has leaked, since {@code a + (b - a)} is a lawful way to reach {@code b}.
 *
 * <p>A frame is the memory below what one {@code global.get} of the stack pointer gave, which is its <em>root</em>.
 * Nothing tells where one variable in it ends and the next begins, so a frame leaks as a whole. A stack slot is
 * the root of its own bytes, and a parameter that is promised to be distinct is that of all that it points to. Addresses
 * from these two can also be compared, and carried around a loop, without leaking.
 */
final class Origins {
    /** An origin is this, one more than the index of a data object, or the complement of a root. */
    static final int UNKNOWN = 0;

    /** The offset of an address that has a variable part. */
    static final int INDEXED = Integer.MIN_VALUE;

    private static final int NONE = Body.NONE;
    private static final int MAX_OFFSET = 1 << 30;

    /** Where a load or store goes. Unless the offset is {@link #INDEXED}, all its bytes lie within the origin. */
    record Target(int origin, int offset) {}

    private final Body body;
    private final Program program;
    private final int stackPointer;
    private final int[] origins;
    private final int[] offsets;
    private final @Nullable Target[] targets;
    private final IntArrayList effects = new IntArrayList();
    private final IntArrayList leakedObjects = new IntArrayList();
    private final BitSet leakedRoots = new BitSet();

    /** Until a value has an origin there is nothing to pass on or to leak. In a finished module none ever has. */
    private boolean hasOrigins;

    private boolean usesStack;
    private boolean hasSlots;
    private @Nullable Nesting nesting;

    private Origins(Body body, Program program, int stackPointer) {
        this.body = body;
        this.program = program;
        this.stackPointer = stackPointer;
        origins = new int[body.valueCount()];
        offsets = new int[body.valueCount()];
        targets = new Target[body.valueCount()];
    }

    static Origins of(Body body, Program program, Effects effects) {
        Origins origins = new Origins(body, program, stackPointer(program));
        origins.sweep(effects);
        return origins;
    }

    /** The same with the body's {@linkplain Body#distinctParameters distinct parameters} as origins too. */
    static Origins withParameters(Body body, Program program, Effects effects) {
        Origins origins = new Origins(body, program, stackPointer(program));
        for (int i = 0; i < Math.min(body.parameterCount(Body.ENTRY), Long.SIZE); i++) {
            if ((body.distinctParameters() >>> i & 1) != 0) {
                int parameter = body.parameter(Body.ENTRY, i);
                origins.setOrigin(parameter, ~parameter);
                origins.offsets[parameter] = INDEXED;
            }
        }
        origins.sweep(effects);
        return origins;
    }

    /** Origins that know nothing of frames, for a caller that wants only stack slots. */
    static Origins ofSlots(Body body, Program program) {
        Origins origins = new Origins(body, program, NONE);
        origins.sweep(Effects.unknown(program));
        return origins;
    }

    private void sweep(Effects callEffects) {
        for (int block : body.flow().order()) {
            visit(block);
        }
        nesting = usesStack ? new Nesting(body, this, callEffects) : null;
    }

    /** The global that frames are known to hang from, or {@link Body#NONE}. */
    static int stackPointer(Program program) {
        return program.conventions().contains(Convention.PRIVATE_STACK_FRAME)
                ? program.stackPointer().orElse(NONE)
                : NONE;
    }

    /** Whether the origin means something in this body alone, as all but data objects do. */
    static boolean isLocal(int origin) {
        return origin < UNKNOWN;
    }

    boolean isFrame(int origin) {
        return isLocal(origin) && body.opcode(~origin) == Opcode.GLOBAL_GET;
    }

    private boolean isSlotOrParameter(int origin) {
        return isLocal(origin) && !isFrame(origin);
    }

    /** The instructions that are not pure, terminators included, in reverse postorder. */
    IntArrayList effects() {
        return effects;
    }

    /** How the body's frames nest, or null if it never touches the stack pointer. */
    @Nullable
    Nesting nesting() {
        return nesting;
    }

    boolean hasFrames() {
        return usesStack || hasSlots;
    }

    /** The data objects that leak here, perhaps more than once. */
    IntArrayList leakedObjects() {
        return leakedObjects;
    }

    boolean hasLeaked(int root) {
        return leakedRoots.get(root);
    }

    int origin(int address) {
        return origins[address];
    }

    int offset(int address) {
        return offsets[address];
    }

    /** Where a plain access goes, if that is known. It remains true when the access's operands are rewritten. */
    @Nullable
    Target target(int access) {
        Target target = targets[access];
        if (target == null || !isLocal(target.origin)) {
            return target;
        }
        boolean mayStray = target.offset == INDEXED && hasLeaked(~target.origin);
        boolean isLost =
                isFrame(target.origin) && !Objects.requireNonNull(nesting).isRegular();
        return mayStray || isLost ? null : target;
    }

    /** Looks again at an access whose address may have been rewritten to a constant. */
    void retarget(int access) {
        int address = body.operand(access, 0);
        Target target = null;
        if (body.opcode(address) == Opcode.DATA_ADDRESS) {
            target = findTarget(access, originOfSymbol(body.extra(address)), offsetOfSymbol(address));
        } else if (Constants.isInteger(body, address)) {
            target = findTarget(access, UNKNOWN, INDEXED);
        }
        if (target != null && target.offset != INDEXED) {
            targets[access] = target;
        }
    }

    boolean isStackPointerAccess(int instruction) {
        Opcode opcode = body.opcode(instruction);
        return (opcode == Opcode.GLOBAL_GET || opcode == Opcode.GLOBAL_SET)
                && body.immediate(instruction) == stackPointer;
    }

    private void visit(int block) {
        ControlFlow flow = body.flow();
        for (int i = 0; hasOrigins && block != Body.ENTRY && i < body.parameterCount(block); i++) {
            merge(flow, block, i);
        }
        for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
            Opcode opcode = body.opcode(instruction);
            if (!opcode.isPure()) {
                effects.add(instruction);
                visitEffect(instruction, opcode);
            } else if (opcode == Opcode.DATA_ADDRESS) {
                setOrigin(instruction, originOfSymbol(body.extra(instruction)));
                offsets[instruction] = offsetOfSymbol(instruction);
            } else if (hasOrigins) {
                visitPure(instruction, opcode);
            }
        }
        for (int successor = 0; hasOrigins && successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = flow.isRetreating(edge) ? body.argumentCount(edge) - 1 : -1; i >= 0; i--) {
                int assumed = origins[body.parameter(body.target(edge), i)];
                if (origins[body.argument(edge, i)] != assumed) {
                    leak(origins[body.argument(edge, i)]);
                    leak(assumed);
                }
            }
        }
    }

    /** Where an origin is assumed to come around a loop unchanged, {@link #visit} checks that at the end of the loop. */
    private void merge(ControlFlow flow, int block, int index) {
        int first = body.argument(flow.incomingEdge(block, 0), index);
        int origin = origins[first];
        int offset = offsets[first];
        for (int p = 1; p < flow.predecessorCount(block); p++) {
            int edge = flow.incomingEdge(block, p);
            int argument = body.argument(edge, index);
            if (flow.isRetreating(edge) && isSlotOrParameter(origin)) {
                offset = INDEXED;
            } else if (origins[argument] != origin || flow.isRetreating(edge)) {
                leak(origin);
                leak(origins[argument]);
                origin = UNKNOWN;
            } else if (offsets[argument] != offset) {
                offset = INDEXED;
            }
        }
        origins[body.parameter(block, index)] = origin;
        offsets[body.parameter(block, index)] = offset;
    }

    private void visitPure(int instruction, Opcode opcode) {
        int any = UNKNOWN;
        for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
            any |= origins[body.operand(instruction, i)];
        }
        if (any == UNKNOWN || derive(instruction, opcode)) {
            return;
        }
        for (int i = body.operandCount(instruction) - 1; i >= 0; i--) {
            int origin = origins[body.operand(instruction, i)];
            if (!Negations.isComparison(opcode) || !isSlotOrParameter(origin)) {
                leak(origin);
            }
        }
    }

    /** Passes the origin of one operand on, if the instruction only moves the address. */
    private boolean derive(int instruction, Opcode opcode) {
        boolean adds = Addresses.isSum(body, instruction);
        boolean subtracts = Addresses.isDifference(body, instruction);
        if (!adds && !subtracts && opcode != Opcode.I32_OR && opcode != Opcode.I64_OR) {
            return false;
        }
        int side = origins[body.operand(instruction, 0)] != UNKNOWN || subtracts ? 0 : 1;
        int address = body.operand(instruction, side);
        int step = body.operand(instruction, 1 - side);
        if (origins[step] != UNKNOWN) {
            return false;
        }
        int amount = smallConstant(step);
        if (adds || subtracts) {
            offsets[instruction] = sum(offsets[address], subtracts && amount != INDEXED ? -amount : amount);
        } else if (isFrame(origins[address])
                && offsets[address] != INDEXED
                && amount >= 0
                && amount < StackSlots.STACK_ALIGNMENT) {
            offsets[instruction] = offsets[address] | amount;
        } else {
            return false;
        }
        origins[instruction] = origins[address];
        return true;
    }

    private void visitEffect(int instruction, Opcode opcode) {
        if (opcode.isLoadOrStore()) {
            int address = body.operand(instruction, 0);
            targets[instruction] = findTarget(instruction, origins[address], offsets[address]);
            leakOperands(instruction, 1);
        } else if (isStackPointerAccess(instruction)) {
            usesStack = true;
            if (opcode == Opcode.GLOBAL_GET) {
                setOrigin(instruction, ~instruction);
            } else if (!isFrame(origins[body.operand(instruction, 0)])) {
                leakOperands(instruction, 0);
            }
        } else if (opcode.concernsSlots()) {
            hasSlots = true;
            setOrigin(instruction, opcode == Opcode.STACK_SLOT ? ~instruction : UNKNOWN);
        } else {
            leakOperands(instruction, 0);
            if (opcode.width() != 0) {
                leak(originOfSymbol(body.extra(instruction)));
            }
        }
    }

    private @Nullable Target findTarget(int access, int addressOrigin, int addressOffset) {
        int address = body.operand(access, 0);
        int width = body.opcode(access).width();
        int origin = addressOrigin;
        int offset;
        if (Immediates.symbol(body.extra(access)) == Immediates.NO_SYMBOL) {
            // Adding the offset does not wrap, so the access faults if the address alone is below zero.
            boolean mayWrap = body.immediate(access) < 0 || (origin > UNKNOWN && addressOffset < 0);
            offset = mayWrap ? INDEXED : sum(addressOffset, narrow(body.immediate(access)));
        } else if (origin == UNKNOWN) {
            origin = originOfSymbol(body.extra(access));
            int start = offsetOfSymbol(access);
            offset = start < 0 || smallConstant(address) < 0 ? INDEXED : sum(start, smallConstant(address));
        } else {
            leak(origin);
            leak(originOfSymbol(body.extra(access)));
            return null;
        }
        if (origin == UNKNOWN) {
            return null;
        }
        if (Immediates.memory(body.extra(access)) != 0 || (offset != INDEXED && !holds(origin, offset, width))) {
            leak(origin);
            return null;
        }
        return new Target(origin, offset);
    }

    private boolean holds(int origin, int offset, int width) {
        if (!isLocal(origin)) {
            return offset + width
                    <= program.dataObjects().get(origin - 1).bytes().length();
        }
        return isFrame(origin) ? offset + width <= 0 : offset >= 0 && offset + width <= StackSlots.size(body, ~origin);
    }

    private int originOfSymbol(long extra) {
        int symbol = Immediates.symbol(extra);
        if (symbol == Immediates.NO_SYMBOL
                || !program.conventions().contains(Convention.DISTINCT_OBJECTS)
                || !(program.dataSymbols().get(symbol) instanceof DataSymbol.InObject place)) {
            return UNKNOWN;
        }
        if (Immediates.base(extra) != RelocationType.Base.ZERO) {
            leak(place.object() + 1);
            return UNKNOWN;
        }
        return place.object() + 1;
    }

    private int offsetOfSymbol(int instruction) {
        return program.dataSymbols().get(Immediates.symbol(body.extra(instruction)))
                        instanceof DataSymbol.InObject place
                ? sum(narrow(place.offset()), narrow(body.immediate(instruction)))
                : INDEXED;
    }

    private int smallConstant(int value) {
        return Constants.isInteger(body, value) ? narrow(body.immediate(value)) : INDEXED;
    }

    private static int sum(int offset, int amount) {
        return offset == INDEXED || amount == INDEXED ? INDEXED : narrow((long) offset + amount);
    }

    private static int narrow(long offset) {
        return offset > -MAX_OFFSET && offset < MAX_OFFSET ? (int) offset : INDEXED;
    }

    private void setOrigin(int value, int origin) {
        origins[value] = origin;
        hasOrigins |= origin != UNKNOWN;
    }

    private void leakOperands(int instruction, int first) {
        for (int i = body.operandCount(instruction) - 1; hasOrigins && i >= first; i--) {
            leak(origins[body.operand(instruction, i)]);
        }
    }

    private void leak(int origin) {
        if (isLocal(origin)) {
            leakedRoots.set(~origin);
        } else if (origin != UNKNOWN) {
            leakedObjects.add(origin - 1);
        }
    }
}
