package dev.sinter.opt.memory;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.opt.Context;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Tells where one body's accesses go, and which of its other instructions may touch the same bytes.
 *
 * <p>Two accesses are apart if they lie in different data objects, frames or stack slots, if their {@link Regions} do not meet, or if
 * their offsets from one pointer say so. A call is known by its {@link CallEffect}.
 */
final class Aliases {
    private static final int NONE = Body.NONE;

    /** How many constant additions to a pointer are seen through. */
    private static final int MAX_ADDITIONS = 3;

    private final Body body;
    private final Program program;
    private final Effects effects;
    private final Origins origins;

    /** Private data objects that leak here, since a pass has merged their addresses with others after the survey. */
    private final long leaked;

    Aliases(Body body, Context context) {
        this.body = body;
        program = context.program();
        effects = context.effects();
        boolean isShared =
                !program.memories().isEmpty() && program.memoryType(0).limits().shared();
        origins = isShared ? Origins.of(body, program, effects) : Origins.withParameters(body, program, effects);
        long regions = Regions.NONE;
        for (int i = 0; i < origins.leakedObjects().size(); i++) {
            regions |= effects.regionsOf(origins.leakedObjects().getInt(i), false);
        }
        leaked = regions & ~Regions.OPEN;
    }

    Origins origins() {
        return origins;
    }

    /** The place of a plain access, or of a global other than the stack pointer; null for any other instruction. */
    @Nullable
    Place place(int instruction) {
        Opcode opcode = body.opcode(instruction);
        if (opcode.isLoadOrStore()) {
            return placeOfAccess(instruction, opcode.width());
        }
        if (opcode.immediate() != Immediate.GLOBAL || origins.isStackPointerAccess(instruction)) {
            return null;
        }
        int global = (int) body.immediate(instruction);
        long regions = Regions.ofGlobal(program, global);
        // Two imports may be one global, so each has a base of its own.
        long anchor = regions == Regions.IMPORTED_GLOBALS ? -2L - global : -1;
        return new Place(Origins.UNKNOWN, Origins.UNKNOWN, NONE, anchor, global, 1, regions, true);
    }

    /** Whether another thread may touch the place. Objects do not mark volatile accesses, so any may be one. */
    boolean isVolatile(Place place) {
        return !place.isGlobal()
                && place.regions() != Regions.PRIVATE_FRAMES
                && program.memoryType(Immediates.memory(place.anchor()))
                        .limits()
                        .shared();
    }

    boolean mayBeInOwnFrame(Place place) {
        return origins.hasFrames() && (place.regions() & (Regions.OPEN_FRAMES | Regions.PRIVATE_FRAMES)) != 0;
    }

    /** Whether the instruction may read the place or write it, as {@code traits} is {@link Traits#READS} or not. */
    boolean mayTouch(int instruction, int traits, Place place) {
        Opcode opcode = body.opcode(instruction);
        if (!opcode.has(traits) || opcode.concernsSlots()) {
            return false;
        }
        Place own = place(instruction);
        if (own != null) {
            return own.mayOverlap(place);
        }
        long regions;
        if (opcode.isCall()) {
            CallEffect effect = effects.of(body, instruction);
            regions = traits == Traits.READS ? effect.reads() : effect.writes();
        } else {
            regions = Regions.ofTraits(opcode, traits) | (opcode.immediate() == Immediate.GLOBAL ? 0 : leaked);
        }
        return (regions & place.regions()) != 0;
    }

    private Place placeOfAccess(int access, int width) {
        Origins.Target target = origins.target(access);
        if (target != null && target.offset() != Origins.INDEXED) {
            return new Place(
                    target.origin(), target.origin(), NONE, 0, target.offset(), width, regionsOf(target), true);
        }
        int pointer = body.operand(access, 0);
        long offset = body.immediate(access);
        for (int i = 0; i < MAX_ADDITIONS && Addresses.isStep(body, pointer); i++) {
            offset += Addresses.step(body, pointer);
            pointer = body.operand(pointer, 0);
        }
        long anchor = Immediates.withoutAlignmentOrLane(body.extra(access));
        int memory = Immediates.memory(anchor);
        long regions = target != null ? regionsOf(target) : Regions.ofMemory(program, memory) | leaked;
        if (body.opcode(pointer) == Opcode.PARAMETER
                && body.block(pointer) == Body.ENTRY
                && Immediates.symbol(anchor) == Immediates.NO_SYMBOL) {
            // The caller cannot have known where this function's frames would be.
            regions &= ~Regions.OPEN_FRAMES;
        }
        if (Constants.isInteger(body, pointer)) {
            offset += body.immediate(pointer);
            pointer = NONE;
        }
        offset = body.type(body.operand(access, 0)) == ValueType.I32 ? (int) offset : offset;
        int owner = target != null && Origins.isLocal(target.origin()) ? target.origin() : Origins.UNKNOWN;
        return new Place(owner, Origins.UNKNOWN, pointer, anchor, offset, width, regions, isWithinFirstPages(access));
    }

    /** A memory never shrinks. */
    private boolean isWithinFirstPages(int access) {
        int address = body.operand(access, 0);
        if (!Constants.isInteger(body, address) || Immediates.symbol(body.extra(access)) != Immediates.NO_SYMBOL) {
            return false;
        }
        long start = body.immediate(address);
        long offset = body.immediate(access);
        long lastPage = (start + offset + body.opcode(access).width() - 1) / MemoryType.PAGE_SIZE;
        Limits limits =
                program.memoryType(Immediates.memory(body.extra(access))).limits();
        return (start | offset) >>> Integer.SIZE == 0 && lastPage < limits.minimum();
    }

    private long regionsOf(Origins.Target target) {
        if (Origins.isLocal(target.origin())) {
            return origins.hasLeaked(~target.origin()) ? Regions.OPEN_FRAMES : Regions.PRIVATE_FRAMES;
        }
        long regions = effects.regionsOf(target.origin() - 1, target.offset() == Origins.INDEXED);
        return regions == Regions.OPEN ? regions | leaked : regions;
    }
}
