package dev.sinter.opt.memory;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.opt.prune.Exposure;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What a program's calls may do, and what the whole of it does with each global and data object. These are facts about
 * behaviour, so they stay true while passes rewrite the functions.
 */
public final class Effects {
    private static final int ANY_USE = Footprint.READ | Footprint.WRITTEN | Footprint.LEAKED;

    private final Program program;
    private final byte[] objectUses;
    private final byte[] globalUses;
    private CallEffect[] byFunction = {};
    private CallEffect[] byType = {};

    private Effects(Program program, int objectCount, int globalCount) {
        this.program = program;
        objectUses = new byte[objectCount];
        globalUses = new byte[globalCount];
    }

    /** Knows only what the program declares: its immutable globals and its read-only data. */
    public static Effects unknown(Program program) {
        return new Effects(program, 0, 0);
    }

    /**
     * The effects, given each function's footprint, or null for one that is imported or has no SSA form. Without an
     * exposure, an indirect call may do anything.
     */
    public static Effects solve(Program program, @Nullable Footprint[] byFunction, @Nullable Exposure exposure) {
        Effects effects = new Effects(
                program, program.dataObjects().size(), program.globals().size());
        effects.addUses(Footprint.ofDeclarations(program));
        Footprint[] footprints = new Footprint[byFunction.length];
        for (int function = 0; function < footprints.length; function++) {
            Footprint known = byFunction[function];
            footprints[function] = known != null ? known : Footprint.ofOpaque(function, program);
            effects.addUses(footprints[function]);
        }
        CallClosure closure = new CallClosure(program, footprints, effects, exposure);
        effects.byFunction = closure.byFunction();
        effects.byType = closure.byType();
        return effects;
    }

    private void addUses(Footprint footprint) {
        addUses(footprint.objects, objectUses);
        addUses(footprint.globals, globalUses);
    }

    private static void addUses(IntArrayList entries, byte[] uses) {
        for (int i = 0; i < entries.size(); i++) {
            int entry = entries.getInt(i);
            uses[entry >>> Footprint.USE_BITS] |= (byte) (entry & ANY_USE);
        }
    }

    public static boolean returns(Opcode opcode) {
        return opcode == Opcode.RETURN || opcode.isTailCall();
    }

    /** What a call instruction, direct or not, may do. */
    CallEffect of(Body body, int call) {
        CallEffect[] summaries = body.opcode(call).immediate() == Immediate.FUNCTION ? byFunction : byType;
        long index = body.immediate(call);
        return index < summaries.length ? summaries[(int) index] : CallEffect.UNKNOWN;
    }

    public boolean mayThrow(Body body, int call) {
        return of(body, call).mayThrow();
    }

    public boolean mayThrow(int function) {
        return function >= byFunction.length || byFunction[function].mayThrow();
    }

    public boolean mayReturn(Body body, int call) {
        return of(body, call).mayReturn();
    }

    /** The classes of {@link Fields} that a call may write. */
    public long fieldsWritten(Body body, int call) {
        return of(body, call).fields();
    }

    /** Whether an instruction, or anything that it calls, may touch the stack pointer. */
    public boolean mayUseStack(Body body, int instruction) {
        Opcode opcode = body.opcode(instruction);
        if (opcode.isCall()) {
            return Origins.stackPointer(program) == Body.NONE
                    || (of(body, instruction).reads() & Regions.STACK_POINTER) != 0
                    || of(body, instruction).movesStack();
        }
        return opcode.immediate() == Immediate.GLOBAL
                && body.immediate(instruction) == program.stackPointer().orElse(Body.NONE);
    }

    /** Whether the function may return with the stack pointer changed. */
    public boolean movesStack(int function) {
        return function < byFunction.length && byFunction[function].movesStack();
    }

    /** Whether the global always has its first value. */
    boolean isGlobalConstant(int global) {
        return !program.globalType(global).mutable() || !has(globalUses, global, Footprint.WRITTEN | Footprint.LEAKED);
    }

    /** Whether anything, the host included, may read a mutable global. */
    boolean isGlobalRead(int global) {
        return has(globalUses, global, Footprint.READ | Footprint.LEAKED);
    }

    /** Whether the data object always has its first bytes. */
    boolean isObjectConstant(int object) {
        boolean isSeenWritten = object < objectUses.length && has(objectUses, object, Footprint.WRITTEN);
        boolean isReadOnly = program.conventions().contains(Convention.READ_ONLY_DATA)
                && program.dataObjects().get(object).has(DataObject.READ_ONLY);
        return !isSeenWritten && (isReadOnly || isObjectPrivate(object));
    }

    /** Whether anything, the host included, may read the data object. */
    boolean isObjectRead(int object) {
        return !isObjectPrivate(object) || has(objectUses, object, Footprint.READ);
    }

    /** Whether the data object's address leaked nowhere, so that every access to it names it. */
    boolean isObjectPrivate(int object) {
        return program.conventions().contains(Convention.DISTINCT_OBJECTS)
                && !has(objectUses, object, Footprint.LEAKED);
    }

    /** The {@link Regions} that an access to the data object may touch. */
    long regionsOf(int object, boolean isIndexed) {
        boolean isPrivate = isObjectPrivate(object);
        return isIndexed && !isPrivate ? Regions.OPEN : Regions.ofObject(object, isPrivate);
    }

    private static boolean has(byte[] uses, int index, int anyOfUses) {
        return index >= uses.length || (uses[index] & anyOfUses) != 0;
    }
}
