package dev.sinter.x64.instrument;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Insertion;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.LiveRegisters;
import dev.sinter.x64.machine.LoopNest;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.Trait;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectRBTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectSortedMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An allocated function, what is known about it, and what has been inserted into it so far. */
public final class Workpiece {
    /** A frame of the inlined calls that an instruction came from, and its offset in the module or else -1. */
    public record Frame(String function, int position) {}

    private final Instrumentation owner;
    private final Program program;
    private final int symbol;
    private final AllocatedFunction function;
    private final MachineFunction code;
    private @Nullable LiveRegisters live;
    private @Nullable LoopNest loops;

    private final Int2ObjectMap<List<Insertion>> befores = new Int2ObjectOpenHashMap<>(0);
    private final Int2ObjectMap<List<Insertion>> afters = new Int2ObjectOpenHashMap<>(0);

    /** By block, and then by the position among its successors. */
    private final Long2ObjectSortedMap<List<Insertion>> edges = new Long2ObjectRBTreeMap<>();

    Workpiece(Instrumentation owner, Program program, int symbol, AllocatedFunction function) {
        this.owner = owner;
        this.program = program;
        this.symbol = symbol;
        this.function = function;
        this.code = function.code();
    }

    int symbol() {
        return symbol;
    }

    int subject() {
        return owner.subjectOf(symbol);
    }

    long reserved() {
        return LiveRegisters.reserved(function.savedRegisters());
    }

    public String name() {
        return ProbeChoice.nameOf(program.functions().get(symbol));
    }

    public MachineFunction code() {
        return code;
    }

    public LiveRegisters live() {
        if (live == null) {
            live = new LiveRegisters(function);
        }
        return live;
    }

    public LoopNest loops() {
        if (loops == null) {
            loops = LoopNest.of(code);
        }
        return loops;
    }

    public long liveAfter(int at) {
        return code.instruction(at).has(Trait.TERMINATES) ? live().atEnd(code.blockOf(at)) : live().before(at + 1);
    }

    public int result(int at) {
        return code.operand(at, MachineFunction.RESULT);
    }

    public int accessedBytes(int at) {
        return code.hasAddress(at) ? code.instruction(at).memoryBytes(code.size(at)) : 0;
    }

    /** Some rows store only when memory takes the place of their result. */
    public boolean stores(int at) {
        return code.instruction(at).has(Trait.STORES)
                || code.instruction(at).form().rm() == MachineFunction.RESULT;
    }

    /** Innermost first. */
    public List<Frame> frames(int at) {
        Code body = Objects.requireNonNull(program.functions().get(symbol).code());
        List<Frame> frames = new ArrayList<>();
        body.provenance().walk(code.location(at), name(), (name, position) -> frames.add(new Frame(name, position)));
        return frames;
    }

    List<Insertion> before(int at) {
        return befores.computeIfAbsent(at, _ -> new ArrayList<>(1));
    }

    /** Not for a terminator. */
    List<Insertion> after(int at) {
        return afters.computeIfAbsent(at, _ -> new ArrayList<>(1));
    }

    List<Insertion> onEdge(int block, int successor) {
        return edges.computeIfAbsent((long) block << Integer.SIZE | successor, _ -> new ArrayList<>(1));
    }

    /** The function with a pseudo-instruction wherever something was inserted. An edge gets a block for that. */
    AllocatedFunction weave() {
        edges.values().removeIf(List::isEmpty);
        if (befores.isEmpty() && afters.isEmpty() && edges.isEmpty()) {
            return function;
        }
        MachineFunction woven = code.emptyCopy();
        List<Insertion.Group> groups = new ArrayList<>();
        for (int block = 0; block < code.blockCount(); block++) {
            woven.startBlock(code.frequency(block));
            woven.setSuccessors(block, code.successors(block).clone());
            for (int at = code.start(block); at < code.end(block); at++) {
                woven.setCurrentLocation(code.location(at));
                List<Insertion> group = new ArrayList<>(afters.getOrDefault(at - 1, List.of()));
                group.addAll(befores.getOrDefault(at, List.of()));
                addGroup(woven, groups, group, at);
                woven.addFrom(code, at);
            }
        }
        for (Long2ObjectMap.Entry<List<Insertion>> edge : edges.long2ObjectEntrySet()) {
            int source = (int) (edge.getLongKey() >> Integer.SIZE);
            int target = code.successors(source)[(int) edge.getLongKey()];
            int block = woven.startBlock(Math.min(code.frequency(source), code.frequency(target)));
            woven.successors(source)[(int) edge.getLongKey()] = block;
            woven.setSuccessors(block, target);
            woven.setCurrentLocation(code.location(code.end(source) - 1));
            addGroup(woven, groups, edge.getValue(), code.start(target));
            woven.add(Instruction.JUMP, 0);
        }
        return new AllocatedFunction(woven, function.spillBytes(), function.savedRegisters(), groups);
    }

    private void addGroup(MachineFunction woven, List<Insertion.Group> groups, List<Insertion> group, int next) {
        if (!group.isEmpty()) {
            woven.setImmediate(woven.add(Instruction.INSERTED, 0), groups.size());
            groups.add(new Insertion.Group(group, live().before(next)));
        }
    }
}
