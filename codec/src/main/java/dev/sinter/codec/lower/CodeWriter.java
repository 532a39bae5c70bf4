package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Negations;

import dev.sinter.codec.lower.Copies.Early;
import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Branch;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Leave;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.codec.lower.Outline.Steps;
import dev.sinter.codec.lower.Outline.Table;
import dev.sinter.codec.lower.Outline.Transfer;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Objects;

/** Writes a function's bytes, once everything about them has been decided. */
final class CodeWriter {
    private final Body body;
    private final Schedule schedule;
    private final Copies copies;
    private final BlockResults results;
    private final Locals locals;
    private final ByteWriter out;
    private final InstructionWriter instructions;
    private int depth;

    CodeWriter(
            Body body,
            Schedule schedule,
            Copies copies,
            BlockResults results,
            Locals locals,
            Declarations declarations) {
        this.body = body;
        this.schedule = schedule;
        this.copies = copies;
        this.results = results;
        this.locals = locals;
        out = new ByteWriter(3 * schedule.size());
        instructions = new InstructionWriter(body, declarations, out);
    }

    Code write(List<Item> outline) {
        declareLocals();
        for (Item item : outline) {
            write(item);
        }
        Opcode.END.write(out);
        return new Code(Slice.of(out.toArray()), instructions.relocations());
    }

    private void declareLocals() {
        IntArrayList runEnds = new IntArrayList();
        int start = body.parameterCount(Body.ENTRY);
        for (int i = start; i < locals.count(); i++) {
            if (i + 1 == locals.count() || locals.type(i + 1) != locals.type(i)) {
                runEnds.add(i + 1);
            }
        }
        out.u32(runEnds.size());
        for (int i = 0; i < runEnds.size(); i++) {
            out.u32(runEnds.getInt(i) - start);
            ValueType.write(out, locals.type(start));
            start = runEnds.getInt(i);
        }
    }

    /** A pattern switch would have the JVM generate a class on every run. */
    private void write(Item item) {
        if (item instanceof Steps(int block)) {
            writeSteps(block);
        } else if (item instanceof Open(Label label)) {
            open(label);
        } else if (item instanceof Close(Label label)) {
            close(label);
        } else if (item instanceof Branch(Opcode opcode, Label target)) {
            opcode.write(out);
            out.u32(depth - target.depth);
        } else if (item instanceof Transfer(int edge)) {
            writeTransfer(edge);
        } else if (item instanceof Bare(Opcode opcode)) {
            opcode.write(out);
        } else if (item instanceof Leave(int terminator)) {
            instructions.write(terminator);
        } else {
            writeTable(((Table) item).targets());
        }
    }

    private void open(Label label) {
        if (label.isNeeded) {
            label.construct.write(out);
            ValueType.write(out, label.type);
            label.depth = ++depth;
        }
    }

    private void close(Label label) {
        if (label.isNeeded) {
            Opcode.END.write(out);
            depth--;
        }
    }

    private void writeTable(Label[] targets) {
        Label fallback = targets[targets.length - 1];
        int count = targets.length - 1;
        while (count > 0 && targets[count - 1] == fallback) {
            count--;
        }
        Opcode.BR_TABLE.write(out);
        out.u32(count);
        for (int i = 0; i < count; i++) {
            out.u32(depth - targets[i].depth);
        }
        out.u32(depth - fallback.depth);
    }

    private void writeSteps(int block) {
        int exit = schedule.exit(block);
        for (int position = schedule.entry(block); position < exit; position++) {
            for (Early copy = copies.at(position); copy != null; copy = copy.nextAtPosition) {
                if (copy.clients > 0) {
                    access(Opcode.LOCAL_TEE, copy.web);
                }
            }
            writeStep(schedule.kind(position), schedule.value(position));
        }
        for (Early copy = copies.at(exit); copy != null; copy = copy.nextAtPosition) {
            if (copy.clients > 0) {
                push(copy.source);
                access(Opcode.LOCAL_SET, copy.web);
            }
        }
    }

    private void writeStep(int kind, int value) {
        switch (kind) {
            case Schedule.COMPUTE -> instructions.write(value);
            case Schedule.COMPUTE_NEGATED ->
                Objects.requireNonNull(Negations.of(body.opcode(value))).write(out);
            case Schedule.GET -> access(Opcode.LOCAL_GET, value);
            case Schedule.SET -> access(Opcode.LOCAL_SET, value);
            case Schedule.TEE -> access(Opcode.LOCAL_TEE, value);
            case Schedule.DROP -> Opcode.DROP.write(out);
            default -> {}
        }
    }

    /** All sources go on the stack before any local is set, so the copies happen at once, cycles and all. */
    private void writeTransfer(int edge) {
        if (results.valueToPush(edge) != Body.NONE) {
            push(results.valueToPush(edge));
        }
        for (int i = 0; i < body.argumentCount(edge); i++) {
            if (copies.isOnEdge(edge, i)) {
                push(body.argument(edge, i));
            }
        }
        for (int i = body.argumentCount(edge) - 1; i >= 0; i--) {
            if (copies.isOnEdge(edge, i)) {
                access(Opcode.LOCAL_SET, body.parameter(body.target(edge), i));
            }
        }
    }

    private void push(int value) {
        writeStep(body.opcode(value).has(Traits.CONSTANT) ? Schedule.COMPUTE : Schedule.GET, value);
    }

    private void access(Opcode opcode, int value) {
        opcode.write(out);
        out.u32(locals.indexOf(value));
    }
}
