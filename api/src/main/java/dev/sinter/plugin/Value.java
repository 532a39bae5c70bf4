package dev.sinter.plugin;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.opt.facts.Facts;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.wasm.debug.SourceTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A block's parameter, or an instruction, which stands for its own result. Values compare by identity. */
public final class Value {
    /** An address that lies {@code offset} bytes from the start of a link's data. */
    public record Place(Data data, long offset) {}

    /** The least and the greatest that an integer can be, both unsigned. */
    public record Range(long least, long greatest) {}

    private final Body body;
    private final int id;

    Value(Body body, int id) {
        this.body = body;
        this.id = id;
    }

    int idIn(Body other) {
        if (!body.equals(other)) {
            throw new IllegalArgumentException("the value belongs to another body");
        }
        return id;
    }

    Opcode opcode() {
        return body.ssa().opcode(id);
    }

    // What it is.

    /** Its name in the text form, such as {@code i32.add}, {@code call} or {@code branch}; or {@code parameter}. */
    public String operation() {
        return opcode().text();
    }

    /** That of its result. */
    public Type type() {
        return Type.of(body.ssa().type(id));
    }

    /**
     * The block that has it.
     *
     * @throws IllegalStateException if it has been removed
     */
    public Block block() {
        if (body.ssa().block(id) < 0) {
            throw new IllegalStateException(this + " has been removed");
        }
        return body.block(body.ssa().block(id));
    }

    /** In the order in which WebAssembly has them on its stack. */
    public List<Value> operands() {
        return Snapshot.of(body.ssa().operandCount(id), this::operand);
    }

    /**
     * One of its {@link #operands}.
     *
     * @throws IndexOutOfBoundsException if it has no such operand
     */
    public Value operand(int index) {
        return body.value(
                body.ssa().operand(id, Objects.checkIndex(index, body.ssa().operandCount(id))));
    }

    /** The instructions that have it as an operand, and the terminators whose edges have it as an argument. */
    public List<Value> users() {
        return body.possibleUsers(id)
                .intStream()
                .distinct()
                .mapToObj(body::value)
                .filter(user -> body.ssa().block(user.id) >= 0 && user.inputs().contains(id))
                .toList();
    }

    IntArrayList inputs() {
        IntArrayList inputs = new IntArrayList();
        for (int i = 0; i < body.ssa().operandCount(id); i++) {
            inputs.add(body.ssa().operand(id, i));
        }
        for (Edge edge : edges()) {
            edge.arguments().forEach(argument -> inputs.add(argument.id));
        }
        return inputs;
    }

    private List<Edge> edges() {
        return opcode().has(Traits.TERMINATES) ? block().outgoing() : List.of();
    }

    /** Whether it calls a function, directly or not; also in tail position, and as a {@code try_call} that ends its block. */
    public boolean isCall() {
        return opcode().isCall();
    }

    /** Whether the function ends here and its caller goes on: a {@code return}, or a tail call. */
    public boolean returns() {
        return opcode() == Opcode.RETURN || opcode().isTailCall();
    }

    /** Whether its result depends on its operands alone, and it has no effect and cannot trap. */
    public boolean isPure() {
        return opcode().isPure();
    }

    /** The bits of an integer constant, sign-extended. */
    public OptionalLong integer() {
        return Constants.isInteger(body.ssa(), id) ? OptionalLong.of(body.ssa().immediate(id)) : OptionalLong.empty();
    }

    /** The bits of a float constant, as {@link Builder#constant} takes them. */
    public OptionalLong floatBits() {
        return opcode() == Opcode.F32_CONST || opcode() == Opcode.F64_CONST
                ? OptionalLong.of(body.ssa().immediate(id))
                : OptionalLong.empty();
    }

    /** The signature that it expects of its callee, if it is an indirect call. Its last operand is the callee's address or reference. */
    public Optional<Signature> indirectSignature() {
        return isCall() && opcode().asPlainCall() != Opcode.CALL
                ? Optional.of(Signature.of(
                        body.members.bench.program().signature((int) body.ssa().immediate(id))))
                : Optional.empty();
    }

    /** The function that it calls directly, or whose address or reference it is. */
    public Optional<Function> function() {
        int index = opcode() == Opcode.FUNC_ADDRESS
                ? body.members
                        .bench
                        .program()
                        .slotContent(Immediates.symbol(body.ssa().extra(id)))
                : opcode().immediate() == Immediate.FUNCTION ? (int) body.ssa().immediate(id) : -1;
        return index < 0
                ? Optional.empty()
                : Optional.of(body.members.functions().get(index));
    }

    /** The global that it reads or writes. */
    public Optional<Global> global() {
        return opcode().immediate() == Immediate.GLOBAL
                ? Optional.of(body.members.globals().get((int) body.ssa().immediate(id)))
                : Optional.empty();
    }

    /** The memories that it touches. Only {@code memory.copy} has two, of which it writes the first. */
    public List<Memory> memories() {
        List<Memory> all = body.members.memories();
        long extra = body.ssa().extra(id);
        return switch (opcode().immediate()) {
            case ACCESS, LANE_ACCESS -> List.of(all.get(Immediates.memory(extra)));
            case MEMORY -> List.of(all.get((int) body.ssa().immediate(id)));
            case DATA_AND_MEMORY -> List.of(all.get((int) extra));
            case TWO_MEMORIES -> List.of(all.get((int) body.ssa().immediate(id)), all.get((int) extra));
            default -> List.of();
        };
    }

    /** Where a {@code data.address} points, unless that is not in a {@link Data} or counts from a thread's base. */
    public Optional<Place> place() {
        return opcode() == Opcode.DATA_ADDRESS ? symbol() : Optional.empty();
    }

    private Optional<Place> symbol() {
        long extra = body.ssa().extra(id);
        DataSymbol symbol = body.members.bench.program().dataSymbols().get(Immediates.symbol(extra));
        return symbol instanceof DataSymbol.InObject place && Immediates.base(extra) == RelocationType.Base.ZERO
                ? Optional.of(new Place(
                        body.members.data().get(place.object()),
                        place.offset() + body.ssa().immediate(id)))
                : Optional.empty();
    }

    /** What it touches, if it is a load, a store or an atomic operation. */
    public Optional<MemoryAccess> access() {
        if (!isAccess()) {
            return Optional.empty();
        }
        Place place = MemoryAccess.hasSymbol(body.ssa(), id) ? symbol().orElse(null) : null;
        return Optional.of(new MemoryAccess(body.ssa(), id, memories().getFirst(), place));
    }

    private boolean isAccess() {
        return MemoryAccess.isOne(opcode());
    }

    /** Moves a symbol that is no {@link Place} out of an access's offset, since {@link MemoryAccess} could not show it. */
    void simplifyAccess() {
        if (symbol().isEmpty()) {
            long extra = body.ssa().extra(id);
            Builder before = before();
            Value symbol = before.add(
                    Opcode.DATA_ADDRESS,
                    operand(0).type().code(),
                    body.ssa().immediate(id),
                    Immediates.symbol(Immediates.symbol(extra), Immediates.base(extra)));
            setOperand(0, before.op("add", operand(0), symbol));
            body.edit().setImmediates(id, 0, Immediates.withoutSymbol(extra));
        }
    }

    /** What a {@code stack.slot} reserves. Only bitcode has these, and only until the standard passes have run. */
    public Optional<StackSlot> slot() {
        return opcode() == Opcode.STACK_SLOT
                ? Optional.of(new StackSlot(StackSlots.size(body.ssa(), id), StackSlots.alignment(body.ssa(), id)))
                : Optional.empty();
    }

    /** The edge that a {@code switch} takes for each selector from 0 up, and last the one for all others. */
    public List<Edge> cases() {
        if (opcode() != Opcode.SWITCH) {
            return List.of();
        }
        List<Edge> edges = edges();
        return Snapshot.of(body.ssa().caseCount(id), i -> edges.get(body.ssa().caseSuccessor(id, i)));
    }

    /** What the analyses know of an integer in a block that it dominates, given the branches that lead there. */
    public Range rangeIn(Block block) {
        if ((type() != Type.I32 && type() != Type.I64) || !block().dominates(block)) {
            throw new IllegalArgumentException(this + " is no integer, or does not dominate " + block);
        }
        Facts facts = body.facts();
        int row = facts.rowIn(id, block.idIn(body));
        long mask = type() == Type.I32 ? 0xffff_ffffL : -1;
        return new Range(facts.table().umin(row) & mask, facts.table().umax(row) & mask);
    }

    /**
     * Where an instruction was written, as the program's debug information has it: the innermost inlined function first,
     * and last the body's own, whose name is empty. The list is empty if no line is known.
     */
    public List<SourceLine> source() {
        SourceTable table = body.members.bench.program().sources();
        if (table.placeCount() == 0) {
            return List.of();
        }
        List<SourceFrame> frames = new ArrayList<>();
        Provenance.walk(
                body.ssa().inlinedCalls(),
                body.ssa().location(id),
                "",
                (name, place) -> table.addFrames(name, place, frames));
        return frames.stream().allMatch(frame -> frame.line() == 0)
                ? List.of()
                : frames.stream()
                        .map(frame -> new SourceLine(frame.function(), frame.file(), frame.line()))
                        .toList();
    }

    // Changes.

    /** A builder directly before an instruction. */
    public Builder before() {
        if (opcode() == Opcode.PARAMETER || opcode() == Opcode.RESULT || opcode().isCatch()) {
            throw new IllegalStateException("nothing can stand before " + this);
        }
        return new Builder(body, this);
    }

    /** A builder after it, and after any further results of its call or parameters of its block. After a {@code try_call} it stands on the way that a return takes. */
    public Builder after() {
        if (opcode() == Opcode.PARAMETER) {
            return block().atStart();
        }
        if (opcode().isTryCall()) {
            int edge = body.ssa().edge(body.ssa().block(id), 0);
            int next = body.ssa().target(edge);
            return body.block(
                            Handlers.receivesResults(body.ssa(), next)
                                    ? next
                                    : body.edit().splitEdge(edge))
                    .atStart();
        }
        if (block().terminator().equals(this)) {
            throw new IllegalStateException("nothing can stand after " + this);
        }
        int next = body.ssa().next(id);
        while (body.ssa().opcode(next) == Opcode.RESULT) {
            next = body.ssa().next(next);
        }
        return body.value(next).before();
    }

    /** Replaces one of its {@link #operands} with a value of the same body. */
    public void setOperand(int index, Value operand) {
        body.edit().setOperand(id, Objects.checkIndex(index, body.ssa().operandCount(id)), operand.idIn(body));
        body.noteUse(operand.id, id);
    }

    /** Makes a direct call go to another function. */
    public void setCallee(Function callee) {
        if (!isCall() || function().isEmpty()) {
            throw new IllegalStateException(this + " is no direct call");
        }
        body.edit().setImmediates(id, callee.indexIn(body.members), 0);
    }

    /** Makes an {@link #access} go to another memory. */
    public void setMemory(Memory memory) {
        if (!isAccess()) {
            throw new IllegalStateException(this + " is no access");
        }
        long extra = Immediates.inMemory(body.ssa().extra(id), memory.indexIn(body.members));
        body.edit().setImmediates(id, body.ssa().immediate(id), extra);
    }

    /** Has all its {@link #users} use another value instead; but if the other is one of them, not that. */
    public void replaceWith(Value other) {
        for (Value user : users()) {
            for (int i = 0; i < body.ssa().operandCount(user.id) && !user.equals(other); i++) {
                if (user.operand(i).equals(this)) {
                    user.setOperand(i, other);
                }
            }
            for (Edge edge : user.edges()) {
                edge.redirect(
                        edge.target(),
                        edge.arguments().stream()
                                .map(argument -> argument.equals(this) ? other : argument)
                                .toArray(Value[]::new));
            }
        }
    }

    /** Removes an instruction other than a terminator. Nothing that stays may use it, or be built before it. */
    public void remove() {
        if (opcode() == Opcode.PARAMETER || block().terminator().equals(this)) {
            throw new IllegalStateException(this + " cannot be removed");
        }
        body.edit().remove(id);
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return "value " + id + " (" + operation() + ")";
    }
}
