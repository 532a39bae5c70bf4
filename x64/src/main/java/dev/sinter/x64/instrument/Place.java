package dev.sinter.x64.instrument;

import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.MachinePrinter;
import dev.sinter.x64.machine.RegisterClass;
import dev.sinter.x64.machine.Registers;
import dev.sinter.x64.machine.Trait;
import java.util.ArrayList;
import java.util.List;

/** Somewhere to insert code. It refuses what could change the program's behaviour, or could not mean anything there. */
public final class Place {
    private enum Relation {
        BEFORE("before"),
        AFTER("after"),
        ON_EDGE("on an edge from");

        private final String text;

        Relation(String text) {
            this.text = text;
        }
    }

    private final Workpiece function;
    private final MachineFunction code;

    /** The instruction that it is before or after, or the terminator that it follows along an edge. */
    private final int anchor;

    private final Relation relation;
    private final long live;

    /** The registers that hold a value of the program's, whether or not the program will read it again. */
    private final long readable;

    private final List<Insertion> insertions;
    private final boolean isInSled;

    private Place(
            Workpiece function,
            int anchor,
            Relation relation,
            long live,
            long readable,
            List<Insertion> insertions,
            boolean isInSled) {
        this.function = function;
        this.code = function.code();
        this.anchor = anchor;
        this.relation = relation;
        this.live = live;
        this.readable = readable;
        this.insertions = insertions;
        this.isInSled = isInSled;
    }

    public static Place before(Workpiece function, int at) {
        long live = function.live().before(at);
        return new Place(function, at, Relation.BEFORE, live, live, function.before(at), false);
    }

    public static Place after(Workpiece function, int at) {
        MachineFunction code = function.code();
        if (code.instruction(at).has(Trait.TERMINATES)) {
            throw refusal(function, Relation.AFTER, at, "it ends its block; insert before it, or on the block's edges");
        }
        long live = function.live().before(at + 1);
        long operands = LiveRegisters.reads(code, at) & ~LiveRegisters.writes(code, at) & ~LiveRegisters.FLAGS;
        long readable = live | operands | LiveRegisters.bit(code.operand(at, MachineFunction.RESULT));
        return new Place(function, at, Relation.AFTER, live, readable, function.after(at), false);
    }

    public static Place onEdge(Workpiece function, int block, int successor) {
        MachineFunction code = function.code();
        long live = function.live().before(code.start(code.successors(block)[successor]));
        return new Place(
                function, code.end(block) - 1, Relation.ON_EDGE, live, live, function.onEdge(block, successor), false);
    }

    public long live() {
        return live;
    }

    long reserved() {
        return function.reserved();
    }

    public IllegalArgumentException refusal(String reason) {
        return refusal(function, relation, anchor, reason);
    }

    private static IllegalArgumentException refusal(Workpiece function, Relation relation, int at, String reason) {
        return new IllegalArgumentException("cannot insert " + relation.text + " '"
                + MachinePrinter.instruction(function.code(), at) + "' in " + function.name() + ": " + reason);
    }

    /** The address of an instruction's memory operand, which is known only next to that instruction. */
    public Argument address(Workpiece owner, int at) {
        if (!owner.equals(function) || at != anchor) {
            throw refusal("the address is that of another instruction's access");
        }
        Argument address = Argument.Address.of(code, at);
        if (relation == Relation.AFTER && (address.reads() & LiveRegisters.writes(code, at)) != 0) {
            throw refusal("it overwrites a register of its own address; take the address before it");
        }
        return address;
    }

    /** Demands that a register of the program has something to give. */
    public Argument register(int register) {
        if (register == Registers.RSP) {
            throw refusal("rsp moves within inserted code, so it cannot be read; take an access's address instead");
        }
        if ((readable & LiveRegisters.bit(register)) == 0) {
            throw refusal(Registers.name(register) + " holds no value there");
        }
        return new Argument.InRegister(register);
    }

    public void call(int target, List<Argument> arguments) {
        insertions.add(new Insertion.Call(target, arguments));
    }

    /** A load, a LEA and a store leave live flags alone, and take far less time than saving them would. */
    public void count(Argument.Counter counter) {
        Snippet snippet = new Snippet(this);
        if ((live & LiveRegisters.FLAGS) == 0) {
            snippet.add("add.64", List.of(counter, new Argument.Constant(1)));
        } else {
            Argument.InRegister sum = snippet.scratch(RegisterClass.INTEGER);
            snippet.add("mov.64", List.of(sum, counter));
            snippet.add("lea.64", List.of(sum, new Argument.Address(sum.register(), MachineFunction.NONE, 0, 1)));
            snippet.add("mov.64", List.of(counter, sum));
        }
        run(snippet);
    }

    public void run(Snippet snippet) {
        insertions.add(snippet.finish());
    }

    /** Returns the place within it. */
    public Place sled() {
        if (isInSled) {
            throw refusal("it is within a sled already");
        }
        List<Insertion> body = new ArrayList<>();
        insertions.add(new Insertion.Sled(function.subject(), body));
        return new Place(function, anchor, relation, live, readable, body, true);
    }
}
