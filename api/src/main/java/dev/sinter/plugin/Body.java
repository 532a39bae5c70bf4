package dev.sinter.plugin;

import dev.sinter.ir.text.Printer;
import dev.sinter.opt.facts.Facts;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function's code in SSA form, as docs/ssa.md describes it and {@link #toString} prints it. It is a copy: nothing in the
 * program changes until {@link Function#setBody}. One thread at a time may use it.
 */
public final class Body {
    final Members members;
    private final dev.sinter.ir.ssa.Body ssa;
    private final List<Value> values = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();
    private boolean isUsedUp;
    private @Nullable Facts facts;

    /** By value, the instructions that have used it at some time. Made on demand. */
    private @Nullable List<IntArrayList> users;

    private Body(Members members, dev.sinter.ir.ssa.Body ssa) {
        this.members = members;
        this.ssa = ssa;
    }

    static Body lifted(Members members, dev.sinter.ir.ssa.Body ssa) {
        Body body = new Body(members, ssa);
        for (int block : ssa.flow().order()) {
            for (int value = ssa.first(block); value >= 0; value = ssa.next(value)) {
                if (MemoryAccess.hasSymbol(ssa, value)) {
                    body.value(value).simplifyAccess();
                }
            }
        }
        return body;
    }

    static Body empty(Members members, FunctionType signature) {
        Body body = new Body(members, new dev.sinter.ir.ssa.Body(signature, 0));
        body.endWithTrap(0);
        return body;
    }

    dev.sinter.ir.ssa.Body ssa() {
        members.check();
        if (isUsedUp) {
            throw new IllegalStateException("a body is used after setBody");
        }
        return ssa;
    }

    /** Comes before each change. */
    dev.sinter.ir.ssa.Body edit() {
        facts = null;
        return ssa();
    }

    dev.sinter.ir.ssa.Body takeFor(Members owner, FunctionType signature) {
        if (!members.equals(owner) || !ssa().signature().equals(signature)) {
            throw new IllegalArgumentException("the body is for another program or another signature");
        }
        isUsedUp = true;
        return ssa;
    }

    Value value(int id) {
        while (values.size() <= id) {
            values.add(new Value(this, values.size()));
        }
        return values.get(id);
    }

    Block block(int id) {
        while (blocks.size() <= id) {
            blocks.add(new Block(this, blocks.size()));
        }
        return blocks.get(id);
    }

    Facts facts() {
        if (facts == null) {
            facts = Facts.of(ssa());
        }
        return facts;
    }

    /** Those that may use a value. The list may repeat them, and have some that no longer do. */
    IntArrayList possibleUsers(int value) {
        if (users == null) {
            users = new ArrayList<>();
            for (int user = 0; user < ssa.valueCount(); user++) {
                if (ssa.block(user) >= 0) {
                    for (int input : value(user).inputs()) {
                        noteUse(input, user);
                    }
                }
            }
        }
        return value < users.size() ? users.get(value) : new IntArrayList();
    }

    void noteUse(int value, int user) {
        if (users != null) {
            while (users.size() <= value) {
                users.add(new IntArrayList());
            }
            users.get(value).add(user);
        }
    }

    void addInstructions(int block, List<Value> list) {
        for (int value = ssa().first(block); value >= 0; value = ssa.next(value)) {
            list.add(value(value));
        }
    }

    private void endWithTrap(int block) {
        ssa.append(block, ssa.create(Opcode.UNREACHABLE, ValueType.VOID, 0, 0, 0));
    }

    /** The block whose parameters are the function's. No edge may enter it. */
    public Block entry() {
        return block(0);
    }

    /** The blocks that the entry reaches, in reverse postorder: each comes after those that dominate it. */
    public List<Block> blocks() {
        int[] order = ssa().flow().order();
        return Snapshot.of(order.length, i -> block(order[i]));
    }

    /** The instructions of all those blocks, in that order. */
    public List<Value> instructions() {
        List<Value> all = new ArrayList<>();
        for (int block : ssa().flow().order()) {
            addInstructions(block, all);
        }
        return Collections.unmodifiableList(all);
    }

    /** A new block that traps, and that nothing reaches yet. */
    public Block addBlock(Type... parameters) {
        int block = edit().addBlock();
        for (Type type : parameters) {
            ssa.addParameter(block, type.code());
        }
        endWithTrap(block);
        return block(block);
    }

    @Override
    public String toString() {
        return new Printer(members.bench.program()).body(ssa());
    }
}
