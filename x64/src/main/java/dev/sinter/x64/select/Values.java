package dev.sinter.x64.select;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.opt.facts.FactTable;
import dev.sinter.opt.facts.Facts;
import dev.sinter.rules.Selection;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Selection} that reads: a body as the rules see it, and what the walk has learnt of its values.
 * The fields of the instance look like memory to the rules.
 */
abstract class Values implements Selection {
    private static final int NONE = Body.NONE;

    protected final Body body;
    private final boolean hasAllFacts;
    private final int[] uses;
    private final short[] opcodes;

    /** Two instructions have the same epoch if they are in one block with no write and no other trap between them. */
    private final int[] epochs;

    /** The bits of each value's register that the code so far reads. */
    private final long[] demands;

    private final boolean[] isAbsorbed;

    /** The instruction that code is being made for. */
    private int root = NONE;

    /** The value at which the current rule matches: the root, or its condition, or a part of its address. */
    protected int subject = NONE;

    /** Whether nothing but the root uses the subject, so that a load below the subject could move to the root. */
    protected boolean isExclusive;

    private @Nullable Facts facts;
    private int lastAsked = NONE;
    private int lastRow;

    Values(Body body, boolean hasAllFacts) {
        this.body = body;
        this.hasAllFacts = hasAllFacts;
        uses = Uses.count(body);
        opcodes = new short[body.valueCount()];
        epochs = new int[body.valueCount()];
        demands = new long[body.valueCount()];
        isAbsorbed = new boolean[body.valueCount()];
        int epoch = 0;
        for (int block : body.flow().order()) {
            epoch++;
            for (int value = body.first(block); value != NONE; value = body.next(value)) {
                opcodes[value] = (short) apparentOpcode(value).ordinal();
                epochs[value] = epoch;
                epoch += body.opcode(value).has(Traits.WRITES | Traits.TRAPS) ? 1 : 0;
            }
            for (int i = 0; i < body.parameterCount(block); i++) {
                opcodes[body.parameter(block, i)] = (short) Opcode.PARAMETER.ordinal();
            }
        }
    }

    private Opcode apparentOpcode(int value) {
        Opcode opcode = body.opcode(value);
        if (opcode != Opcode.INSTANCE_GET && opcode != Opcode.INSTANCE_CONSTANT && opcode != Opcode.INSTANCE_SET) {
            return opcode;
        }
        boolean stores = opcode == Opcode.INSTANCE_SET;
        return switch (body.type(stores ? body.operand(value, 0) : value)) {
            case ValueType.I32 -> stores ? Opcode.I32_STORE : Opcode.I32_LOAD;
            case ValueType.F32 -> stores ? Opcode.F32_STORE : Opcode.F32_LOAD;
            case ValueType.F64 -> stores ? Opcode.F64_STORE : Opcode.F64_LOAD;
            case ValueType.V128 -> stores ? Opcode.V128_STORE : Opcode.V128_LOAD;
            default -> stores ? Opcode.I64_STORE : Opcode.I64_LOAD;
        };
    }

    protected void moveTo(int instruction) {
        root = instruction;
        subject = instruction;
        isExclusive = true;
        lastAsked = NONE;
    }

    int root() {
        return root;
    }

    int useCount(int value) {
        return uses[value];
    }

    /** Notes that some code reads these bits of the value's register, and gives the register. */
    int demand(int value, long bits) {
        demands[value] |= bits == 0 ? 1 : bits;
        return Draft.registerOf(value);
    }

    long demandOf(int value) {
        return demands[value];
    }

    /** Whether an instruction needs code where it stands. Only the walk's arrival there settles this. */
    boolean isNeeded(int value) {
        return demands[value] != 0 || (body.opcode(value).has(Traits.OBSERVABLE) && !isAbsorbed[value]);
    }

    boolean isField(int access) {
        return opcodes[access] != body.opcode(access).ordinal();
    }

    /** Whether the value is a load of just so many bytes, which are its lowest, that the root may do in its place. */
    boolean canFuse(int value, int bytes) {
        Opcode opcode = Opcode.ofOrdinal(opcodes[value]);
        return opcode.traits() == Traits.LOADS
                && opcode.width() == bytes
                && (body.type(value) != ValueType.V128 || opcode == Opcode.V128_LOAD)
                && canFold(value);
    }

    @Override
    public boolean canFold(int value) {
        if (uses[value] != 1 || body.block(value) != body.block(subject)) {
            return false;
        }
        return body.opcode(value).isPure()
                || (isExclusive && epochs[value] == epochs[root] && demands[value] == 0 && !isAbsorbed[value]);
    }

    protected void markAbsorbed(int load) {
        isAbsorbed[load] = true;
    }

    @Override
    public boolean haveSameAddress(int access, int other) {
        if (body.immediate(access) != body.immediate(other) || isField(access) != isField(other)) {
            return false;
        }
        return isField(access)
                || (Immediates.memory(body.extra(access)) == Immediates.memory(body.extra(other))
                        && Constants.areSame(body, body.operand(access, 0), body.operand(other, 0)));
    }

    @Override
    public int opcodeOrdinal(int value) {
        return opcodes[value];
    }

    @Override
    public int operand(int value, int index) {
        return body.operand(value, index == 1 && isField(value) ? 0 : index);
    }

    @Override
    public long immediate(int value) {
        return body.opcode(value).immediate() == Immediate.LANE_ACCESS
                ? Immediates.lane(body.extra(value))
                : body.immediate(value);
    }

    @Override
    public long extra(int value) {
        return body.extra(value);
    }

    @Override
    public int type(int value) {
        return body.type(value);
    }

    @Override
    public long need() {
        return demands[subject];
    }

    @Override
    public long fact(int value, int component) {
        int row = row(value);
        return facts().table().get(row, component);
    }

    long umax(int value) {
        int row = row(value);
        return facts().table().umax(row);
    }

    private int row(int value) {
        if (value != lastAsked) {
            lastAsked = value;
            lastRow = hasAllFacts ? facts().rowIn(value, body.block(root)) : localRow(value);
        }
        return lastRow;
    }

    /** What an operation and its constant operands show. */
    private int localRow(int value) {
        return facts().table()
                .result(
                        body.opcode(value),
                        body.type(value),
                        body.immediate(value),
                        operandRow(value, 0),
                        operandRow(value, 1),
                        operandRow(value, 2));
    }

    private int operandRow(int value, int index) {
        return FactTable.reads(body.opcode(value), index) ? facts().row(body.operand(value, index)) : NONE;
    }

    private Facts facts() {
        if (facts == null) {
            facts = hasAllFacts ? Facts.of(body) : Facts.local(body);
        }
        return facts;
    }
}
