package dev.sinter.x64.bounds;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.opt.facts.Facts;
import dev.sinter.opt.memory.Addresses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which accesses need a check, in one walk down the dominator tree.
 *
 * <p>A memory never shrinks, so a check that has passed holds wherever it dominates, calls included. It says that every
 * byte below its end is in bounds, and so it also covers addresses that are known to be only a little greater.
 *
 * <p>A <em>run</em> is code that is sure to be executed from its start to its end unless an access traps, and in which
 * nothing is written before the last instruction. Which of its accesses traps cannot be seen, so a check may take on the
 * extents of later ones, and may leave a loop whose header the run opens. A run also ends where the inlined function
 * changes, since a trap names that.
 */
final class CheckPlanner {
    private static final int NONE = Body.NONE;

    /** How many of the checks on one root are looked at, and how many constant steps lead to a root. */
    private static final int MAX_CANDIDATES = 8;

    private static final int MAX_STEPS = 4;
    private static final long ADDRESS_SPACE = 1L << Integer.SIZE;

    private final Program program;
    private final BitSet checkedMemories;
    private final Body body;
    private final Facts facts;
    private final Dominators dominators;
    private final List<Check> checks = new ArrayList<>();

    /** The newest check by one more than its root, so that constant addresses have the first place. */
    private final @Nullable Check[] newest;

    private int block;
    private int run;
    private boolean runHasCheck;
    private int runCall;

    /** The only edge into the loop whose header has been a run so far, or NONE. */
    private int loopEntry;

    // The access at hand.
    private int memory;
    private int root;
    private long step;

    CheckPlanner(Program program, BitSet checkedMemories, Body body, Facts facts) {
        this.program = program;
        this.checkedMemories = checkedMemories;
        this.body = body;
        this.facts = facts;
        dominators = body.flow().dominators();
        newest = new Check[body.valueCount() + 1];
    }

    List<Check> plan() {
        for (int next : dominators.preorder()) {
            enter(next);
            for (int instruction = body.first(block); instruction != NONE; instruction = body.next(instruction)) {
                Opcode opcode = body.opcode(instruction);
                if (opcode.isLoadOrStore()) {
                    visit(instruction);
                }
                if (opcode.has(Traits.WRITES | Traits.TRAPS)) {
                    endRun();
                }
            }
        }
        return checks;
    }

    private void enter(int next) {
        if (dominators.parent(next) != block || body.opcode(body.last(block)) != Opcode.JUMP) {
            endRun();
        }
        block = next;
        loopEntry = onlyLoopEntry();
    }

    private int onlyLoopEntry() {
        ControlFlow flow = body.flow();
        int count = flow.predecessorCount(block);
        for (int i = 1; i < count; i++) {
            if (!dominators.dominates(block, flow.predecessor(block, i))) {
                return NONE;
            }
        }
        return count > 1 && !Handlers.isHandler(body, block) ? flow.incomingEdge(block, 0) : NONE;
    }

    private void endRun() {
        run++;
        runHasCheck = false;
        loopEntry = NONE;
    }

    private void visit(int access) {
        memory = Immediates.memory(body.extra(access));
        int address = body.operand(access, 0);
        long extent = capped(body.immediate(access)) + body.opcode(access).width();
        if (checkedMemories.get(memory) && isCovered(address, extent)) {
            return;
        }
        if (runHasCheck && Provenance.call(body.location(access)) != runCall) {
            endRun();
        }
        runHasCheck = true;
        runCall = Provenance.call(body.location(access));
        if (!checkedMemories.get(memory)) {
            return;
        }
        if (Constants.isInteger(body, address)) {
            demand(access, NONE, greatest(address) + extent);
        } else {
            demand(access, address, extent);
        }
    }

    private static long capped(long unsigned) {
        return unsigned < 0 ? Check.BEYOND_ALL : Math.min(unsigned, Check.BEYOND_ALL);
    }

    private long greatest(int value) {
        long bits = facts.table().umax(facts.rowIn(value, block));
        return body.type(value) == ValueType.I32 ? Integer.toUnsignedLong((int) bits) : capped(bits);
    }

    private boolean isCovered(int address, long extent) {
        if (hasPassed(address, extent)) {
            return true;
        }
        long end = greatest(address) + extent;
        if (end <= leastLength(limits()) || hasPassed(NONE, end)) {
            return true;
        }
        Opcode opcode = body.opcode(address);
        return switch (opcode) {
            case I32_ADD, I64_ADD, I32_OR, I64_OR ->
                isCoveredWith(body.operand(address, 0), body.operand(address, 1), extent)
                        || isCoveredWith(body.operand(address, 1), body.operand(address, 0), extent);
            case I32_AND, I64_AND ->
                hasPassed(body.operand(address, 0), extent) || hasPassed(body.operand(address, 1), extent);
            default -> false;
        };
    }

    /** Neither a sum nor a disjunction is greater than its base plus the greatest value of the other operand. */
    private boolean isCoveredWith(int base, int other, long extent) {
        return candidates(base) != null && hasPassed(base, greatest(other) + extent);
    }

    /** In bytes. */
    static long leastLength(Limits limits) {
        return Math.min(limits.minimum(), Check.BEYOND_ALL / 2 / MemoryType.PAGE_SIZE) * MemoryType.PAGE_SIZE;
    }

    private Limits limits() {
        return program.memoryType(memory).limits();
    }

    private boolean hasPassed(int address, long extent) {
        Check check = candidates(address);
        for (int i = 0; check != null && i < MAX_CANDIDATES; i++, check = check.earlier) {
            if (check.memory == memory && distanceFrom(check) + extent <= check.extent) {
                return true;
            }
        }
        return false;
    }

    /** Splits an address into {@link #root} and {@link #step}, and returns the nearest check above on that root. */
    private @Nullable Check candidates(int address) {
        root = address;
        step = 0;
        for (int i = 0; root != NONE && i < MAX_STEPS && Addresses.isStep(body, root); i++) {
            step += Addresses.step(body, root);
            root = body.operand(root, 0);
        }
        Check check = newest[root + 1];
        while (check != null && !dominators.dominates(body.block(check.access), block)) {
            check = check.earlier;
        }
        newest[root + 1] = check;
        return check;
    }

    /** What must be added to a check's address to get the one at hand, as an unsigned number. */
    private long distanceFrom(Check check) {
        return limits().is64() ? capped(step - check.step) : Integer.toUnsignedLong((int) (step - check.step));
    }

    private void demand(int access, int address, long extent) {
        Check nearest = candidates(address);
        Check other = nearest;
        for (int i = 0; other != null && other.run == run && i < MAX_CANDIDATES; i++, other = other.earlier) {
            if (other.memory == memory && cannotWrap(other, distanceFrom(other))) {
                other.extent = distanceFrom(other) + extent;
                other.location = Provenance.common(other.location, body.location(access));
                return;
            }
        }
        Check check = new Check(memory, access, address, step, run, nearest);
        check.extent = extent;
        check.location = body.location(access);
        if (address == NONE || body.block(address) != block) {
            check.hoistedTo = loopEntry;
        }
        newest[root + 1] = check;
        checks.add(check);
    }

    /**
     * Whether a check's address plus a distance is their true sum, if that address is in bounds. A sum that wraps is a
     * small address and does not trap, so no check may be widened to it.
     */
    private boolean cannotWrap(Check check, long distance) {
        if (distance == 0 || limits().is64()) {
            return distance < ADDRESS_SPACE;
        }
        long greatestLength = limits().maximum().orElse(ADDRESS_SPACE / MemoryType.PAGE_SIZE) * MemoryType.PAGE_SIZE;
        return Math.min(greatest(check.address), greatestLength) + distance < ADDRESS_SPACE;
    }
}
