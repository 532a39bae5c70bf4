package dev.sinter.opt.memory;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.MetadataSection;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Promises;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.opt.objects.Fields;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What one function does by itself, leaving its callees aside. {@link Effects#solve} puts these together. */
public final class Footprint {
    // How a data object or a global is used. An entry of their lists is an index above these bits.
    static final int READ = 1;
    static final int WRITTEN = 1 << 1;
    static final int INDEXED = 1 << 2;
    static final int LEAKED = 1 << 3;
    static final int USE_BITS = 4;

    final IntArrayList objects = new IntArrayList();
    final IntArrayList globals = new IntArrayList();

    /** The index of each function that is called directly, and the complement of each type that is called through. */
    final IntArrayList callees = new IntArrayList();

    /** The positions among those of the calls whose exceptions are all caught. */
    final BitSet shielded = new BitSet(0);

    /** The {@link Regions} that are touched besides the objects and globals in the lists. */
    long reads;

    long writes;
    long fields;
    boolean mayTrap;
    boolean mayThrow;
    boolean mayLoop;
    boolean mayReturn;
    boolean movesStack;

    private Footprint() {}

    /** The footprint of a body, which is left as it is. Several threads may do this at once. */
    public static Footprint of(Body body, Program program) {
        Footprint footprint = new Footprint();
        Origins origins = Origins.of(body, program, Effects.unknown(program));
        IntArrayList effects = origins.effects();
        for (int i = 0; i < effects.size(); i++) {
            footprint.add(body, effects.getInt(i), origins, program);
        }
        for (int i = 0; i < origins.leakedObjects().size(); i++) {
            note(footprint.objects, origins.leakedObjects().getInt(i), LEAKED);
        }
        Nesting nesting = origins.nesting();
        footprint.movesStack = nesting != null && !nesting.isBalanced();
        return footprint;
    }

    /** The footprint of a function that is known by its bytes alone, or that has none. */
    static Footprint ofOpaque(int index, Program program) {
        Function function = program.functions().get(index);

        Footprint footprint = new Footprint();
        footprint.reads = Regions.ALL;
        boolean onlyReads = function.importName() != null && function.promises().has(Promises.WRITES_NO_MEMORY);
        footprint.writes = onlyReads ? Regions.NONE : Regions.ALL;
        footprint.fields = Fields.ALL;
        footprint.mayTrap = true;
        footprint.mayThrow = true;
        footprint.mayLoop = true;
        footprint.mayReturn = true;
        CodeWalk.visit(program, index, (_, code) -> {
            footprint.leak(code.relocations(), program);
            InstructionReader in = new InstructionReader(code);
            in.readLocals(program.functionType(index).parameters());
            while (in.hasMore()) {
                Opcode opcode = in.next();
                footprint.noteGlobal(opcode, in.index());
            }
        });
        return footprint;
    }

    /** The footprint of what refers to data and globals from outside the program's functions. */
    static Footprint ofDeclarations(Program program) {
        Footprint footprint = new Footprint();
        for (int object = 0; object < program.dataObjects().size(); object++) {
            DataObject holder = program.dataObjects().get(object);
            footprint.leak(holder.relocations(), program);
            if (holder.has(DataObject.RETAINED | DataObject.THREAD_LOCAL | DataObject.STRING)
                    || program.kept(IndexSpace.OBJECT).get(object)
                    || leadsElsewhere(holder.relocations())) {
                note(footprint.objects, object, LEAKED);
            }
        }
        for (MetadataSection section : program.metadataSections()) {
            footprint.leak(section.relocations(), program);
        }
        for (int global = 0; global < program.globals().size(); global++) {
            Code initializer = program.globals().get(global).initializer();
            if (initializer == null) {
                note(footprint.globals, global, LEAKED);
            } else {
                footprint.leak(initializer.relocations(), program);
            }
        }
        for (Export export : program.exports()) {
            if (export.kind() == ExternalType.Kind.GLOBAL) {
                note(footprint.globals, export.index(), LEAKED);
            }
        }
        return footprint;
    }

    /** A relative pointer is added to its own address to reach another object. */
    private static boolean leadsElsewhere(Relocations relocations) {
        for (int i = 0; i < relocations.count(); i++) {
            if (relocations.type(i).base() == RelocationType.Base.SITE) {
                return true;
            }
        }
        return false;
    }

    private void leak(Relocations relocations, Program program) {
        for (int i = 0; i < relocations.count(); i++) {
            if (relocations.type(i).value() == RelocationType.Value.DATA_ADDRESS
                    && program.dataSymbols().get(relocations.target(i)) instanceof DataSymbol.InObject place) {
                note(objects, place.object(), LEAKED);
            }
        }
    }

    private void add(Body body, int instruction, Origins origins, Program program) {
        Opcode opcode = body.opcode(instruction);
        int index = (int) body.immediate(instruction);
        mayReturn |= Effects.returns(opcode);
        int block = body.block(instruction);
        boolean isShielded = opcode.has(Traits.TERMINATES) && Handlers.catchAll(body, block);
        mayThrow |= opcode.isThrow() && !isShielded;
        for (int i = 0; opcode.has(Traits.TERMINATES) && i < body.successorCount(block); i++) {
            mayLoop |= body.flow().isRetreating(body.edge(block, i));
        }
        if (opcode.isLoadOrStore()) {
            addAccess(body, instruction, origins.target(instruction), program);
        } else if (opcode.concernsSlots()) {
            note(globals, program.stackPointer().orElseThrow(), READ | WRITTEN);
        } else if (opcode.isCall()) {
            boolean isDirect = opcode.immediate() == Immediate.FUNCTION;
            shielded.set(callees.size(), isShielded);
            callees.add(isDirect ? index : ~index);
            mayTrap |= !isDirect;
        } else {
            fields |= Fields.writtenBy(body, program, instruction);
            noteGlobal(opcode, index);
            reads |= Regions.ofTraits(opcode, Traits.READS);
            writes |= Regions.ofTraits(opcode, Traits.WRITES);
            mayTrap |= opcode.has(Traits.MAY_TRAP);
        }
    }

    private void noteGlobal(Opcode opcode, int index) {
        if (opcode == Opcode.GLOBAL_GET || opcode == Opcode.GLOBAL_SET) {
            note(globals, index, opcode == Opcode.GLOBAL_GET ? READ : WRITTEN);
        }
    }

    private void addAccess(Body body, int access, Origins.@Nullable Target target, Program program) {
        boolean isStore = body.opcode(access).has(Traits.WRITES);
        boolean isExact = target != null && target.offset() != Origins.INDEXED;
        mayTrap |= !isExact;
        if (target == null) {
            long regions = Regions.ofMemory(program, Immediates.memory(body.extra(access)));
            reads |= isStore ? Regions.NONE : regions;
            writes |= isStore ? regions : Regions.NONE;
        } else if (!Origins.isLocal(target.origin())) {
            note(objects, target.origin() - 1, (isStore ? WRITTEN : READ) | (isExact ? 0 : INDEXED));
        }
    }

    private static void note(IntArrayList list, int index, int use) {
        list.add(index << USE_BITS | use);
    }
}
