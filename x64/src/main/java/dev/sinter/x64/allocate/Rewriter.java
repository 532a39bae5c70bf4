package dev.sinter.x64.allocate;

import static dev.sinter.x64.machine.MachineFunction.FIRST;
import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.MachineFunction.OPERANDS;
import static dev.sinter.x64.machine.MachineFunction.RESULT;
import static dev.sinter.x64.machine.MachineFunction.SECOND;

import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/** Writes a function again with each web in its places, and the moves that take it there. */
final class Rewriter {
    private final Operands operands;
    private final MachineFunction input;
    private final Webs webs;
    private final Spills spills;
    private final Output output;
    private final MachineFunction code;
    private final Mover mover;
    private int nextTransfer;
    private int step;

    Rewriter(Operands operands, Webs webs, Spills spills) {
        this.operands = operands;
        this.input = operands.code();
        this.webs = webs;
        this.spills = spills;
        this.output = new Output(input);
        this.code = output.code();
        this.mover = new Mover(input, output, spills.bytes());
    }

    IntList origins() {
        return output.origins();
    }

    AllocatedFunction run() {
        for (int block = 0; block < input.blockCount(); block++) {
            code.startBlock(input.frequency(block));
            code.setSuccessors(block, input.successors(block));
            for (int at = input.start(block); at < input.end(block); at++) {
                step = Positions.step(block, at);
                code.setCurrentLocation(input.location(at));
                writeTransfers();
                if (input.instruction(at) == Instruction.JUMP) {
                    passArguments(block);
                }
                rewrite(at);
            }
        }
        return new AllocatedFunction(code, mover.spillBytes(), output.savedRegisters());
    }

    private void writeTransfers() {
        List<Spills.Transfer> transfers = spills.transfers();
        while (nextTransfer < transfers.size() && transfers.get(nextTransfer).step() == step) {
            Spills.Transfer transfer = transfers.get(nextTransfer++);
            Web web = transfer.from().web;
            int source = transfer.from().register;
            int target = transfer.to().register;
            if (web.isRecomputed() && (source == NONE || target == NONE)) {
                if (target != NONE) {
                    mover.addRecomputation(target, web.recipe, web.registerClass);
                }
            } else if (!transfer.spills() || (transfer.from().isDirty && !web.storesEagerly)) {
                mover.add(place(web, target), place(web, source), web.registerClass);
            }
        }
        mover.flush();
    }

    private void passArguments(int block) {
        int[] arguments = input.arguments(block);
        for (int i = 0; i < arguments.length; i++) {
            int parameter = input.parameters(input.successors(block)[0])[i];
            if (webs.has(parameter) && !webs.areJoined(parameter, arguments[i])) {
                addAssignment(parameter, arguments[i]);
            }
        }
        mover.flush();
    }

    /** Adds the moves that give a register of the input a new value. */
    private void addAssignment(int register, int source) {
        int target = writtenPlace(register);
        RegisterClass registerClass = classOf(Registers.isVirtual(register) ? register : source);
        addMove(target, source, registerClass);
        if (storesEagerly(register) && !Mover.isSlot(target)) {
            addMove(Mover.slotPlace(webs.of(register).slot), source, registerClass);
        }
    }

    private void addMove(int target, int source, RegisterClass registerClass) {
        if (operands.isRecomputed(source)) {
            mover.addRecomputation(target, operands.recipe(source), registerClass);
        } else {
            mover.add(target, readPlace(source), registerClass);
        }
    }

    private void rewrite(int at) {
        int result = input.operand(at, RESULT);
        if (input.instruction(at) == Instruction.COPY) {
            if (!webs.areJoined(result, input.operand(at, FIRST))) {
                addAssignment(result, input.operand(at, FIRST));
                mover.flush();
            }
            return;
        }
        if (result == NONE) {
            write(at, NONE, FIRST, SECOND);
            return;
        }
        if (operands.isRecomputed(result) && !(webs.has(result) && writtenPlace(result) != NONE)) {
            return;
        }
        int target = writtenPlace(result);
        if (operands.copiesFirst(at)) {
            writeTied(at, target);
        } else {
            write(at, target, FIRST, SECOND);
        }
        if (storesEagerly(result)) {
            mover.move(Mover.slotPlace(webs.of(result).slot), target, classOf(result));
        }
    }

    private void writeTied(int at, int target) {
        int first = input.operand(at, FIRST);
        if (operands.mayCommute(at) && readPlace(input.operand(at, SECOND)) == target) {
            int written = write(at, target, SECOND, FIRST);
            if (input.instruction(at).has(Trait.CONDITIONAL)) {
                code.setCondition(written, input.condition(at).negated());
            }
        } else if (!writeAsAddress(at, target)) {
            addMove(target, first, classOf(first));
            mover.flush();
            write(at, target, NONE, SECOND);
        }
    }

    /** A sum whose first operand is in another register needs no move as a LEA. */
    private boolean writeAsAddress(int at, int target) {
        boolean isImmediate = input.instruction(at) == Instruction.ADD_IMMEDIATE;
        boolean isSum = isImmediate || (input.instruction(at) == Instruction.ADD && !input.hasAddress(at));
        if (!isSum || input.size(at) < Integer.BYTES || operands.isRecomputed(input.operand(at, FIRST))) {
            return false;
        }
        int base = readPlace(input.operand(at, FIRST));
        int index = isImmediate ? NONE : readPlace(input.operand(at, SECOND));
        if (base == target || Mover.isSlot(base) || Mover.isSlot(index) || input.areFlagsLiveAfter(at)) {
            return false;
        }
        int written = output.addInPlaceOf(at, Instruction.LEA, input.size(at));
        output.setResult(written, target);
        code.setAddress(written, base, index, 0, isImmediate ? (int) input.immediate(at) : 0);
        return true;
    }

    /** Writes an instruction with these of its operands as FIRST and SECOND. With none as FIRST, the target is. */
    private int write(int at, int target, int asFirst, int asSecond) {
        int written = output.addFromInput(at);
        output.setResult(written, target);
        int folded = NONE;
        for (int slot = FIRST; slot < OPERANDS; slot++) {
            int from = slot == FIRST ? asFirst : slot == SECOND ? asSecond : slot;
            int place = from == NONE ? target : readPlace(input.operand(at, from));
            folded = Mover.isSlot(place) ? place : folded;
            code.setOperand(written, slot, Mover.isSlot(place) ? NONE : place);
        }
        if (folded != NONE) {
            mover.address(written, folded);
        }
        return written;
    }

    private boolean storesEagerly(int register) {
        return Registers.isVirtual(register) && webs.of(register).storesEagerly;
    }

    private RegisterClass classOf(int register) {
        return Registers.isVirtual(register) ? input.registerClass(register) : RegisterClass.ofPhysical(register);
    }

    private int readPlace(int operand) {
        return placeAt(operand, Positions.early(step));
    }

    private int writtenPlace(int operand) {
        return placeAt(operand, Positions.late(step));
    }

    private int placeAt(int operand, int position) {
        if (!Registers.isVirtual(operand)) {
            return operand;
        }
        Web web = webs.of(operand);
        return place(web, spills.registerAt(web, position));
    }

    /** A recomputed value without a register has no place. */
    private static int place(Web web, int register) {
        return register != NONE || web.slot == NONE ? register : Mover.slotPlace(web.slot);
    }
}
