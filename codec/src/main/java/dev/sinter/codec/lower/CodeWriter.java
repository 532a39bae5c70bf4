package dev.sinter.codec.lower;

import static java.util.Objects.requireNonNull;

import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Branch;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Divide;
import dev.sinter.codec.lower.Outline.Hint;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Leave;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.codec.lower.Outline.Rethrow;
import dev.sinter.codec.lower.Outline.Table;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Negations;
import dev.sinter.wasm.code.BranchHints;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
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
    private final Listing listing;
    private final Locals locals;
    private final ByteWriter out;
    private final InstructionWriter instructions;
    private final ProvenanceWriter provenance;
    private final BranchHints hints = new BranchHints();
    private int depth;

    CodeWriter(Body body, Listing listing, Locals locals, Declarations declarations) {
        this.body = body;
        this.listing = listing;
        this.locals = locals;
        out = new ByteWriter(3 * listing.size());
        instructions = new InstructionWriter(body, declarations, out);
        provenance = new ProvenanceWriter(body);
    }

    Code write(SlotTable slots) {
        declareLocals();
        slots.declare(out);
        int[] steps = listing.steps();
        for (int position = 0; position < listing.size(); position++) {
            writeStep(steps[position]);
        }
        Opcode.END.write(out);
        return new Code(Slice.of(out.toArray()), instructions.relocations(), provenance.finish(), hints);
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

    private void writeStep(int step) {
        int value = Step.subject(step);
        switch (Step.kind(step)) {
            case Step.COMPUTE -> compute(value);
            case Step.COMPUTE_NEGATED ->
                Objects.requireNonNull(Negations.of(body.opcode(value))).write(out);
            case Step.DROP -> Opcode.DROP.write(out);
            case Step.CONTROL -> writeControl(listing.item(step));
            default -> access(Step.kind(step), value);
        }
    }

    private void compute(int instruction) {
        provenance.note(instruction, out.size());
        instructions.write(instruction);
    }

    private void access(int kind, int value) {
        Opcode opcode = kind == Step.GET ? Opcode.LOCAL_GET : kind == Step.TEE ? Opcode.LOCAL_TEE : Opcode.LOCAL_SET;
        opcode.write(out);
        out.u32(locals.indexOf(value));
    }

    /** A pattern switch would have the JVM generate a class on every run. */
    private void writeControl(Item item) {
        if (item instanceof Open(Label label)) {
            open(label);
        } else if (item instanceof Close(Label label)) {
            close(label);
        } else if (item instanceof Divide(Label label)) {
            divide(label);
        } else if (item instanceof Rethrow(int terminator, Label caught)) {
            provenance.note(terminator, out.size());
            Opcode.RETHROW.write(out);
            out.u32(depth - caught.depth);
        } else if (item instanceof Branch(Opcode opcode, Label target)) {
            opcode.write(out);
            out.u32(depth - target.depth);
        } else if (item instanceof Hint(boolean isLikely)) {
            hints.add(out.size(), isLikely);
        } else if (item instanceof Bare(Opcode opcode)) {
            opcode.write(out);
        } else if (item instanceof Leave(int terminator)) {
            compute(terminator);
        } else {
            writeTable(((Table) item).targets());
        }
    }

    private void open(Label label) {
        label.construct.write(out);
        if (label.type == ValueType.TUPLE) {
            instructions.writeBlockType(label.typeIndex);
        } else {
            ValueType.write(out, label.type);
        }
        if (label.construct == Opcode.TRY_TABLE) {
            writeClauses(requireNonNull(label.receivers));
        }
        label.depth = ++depth;
    }

    private void writeClauses(List<Label> receivers) {
        out.u32(receivers.size());
        for (Label receiver : receivers) {
            int start = body.first(receiver.handler);
            Opcode opcode = body.opcode(start);
            out.u8((opcode == Opcode.CATCH ? 0 : InstructionReader.CATCH_ANY_TAG)
                    | (receiver.passesException ? InstructionReader.CATCH_WITH_REFERENCE : 0));
            instructions.writeImmediate(opcode.immediate(), body.immediate(start), 0);
            out.u32(depth - receiver.depth);
        }
    }

    private void divide(Label label) {
        if (label.construct == Opcode.IF) {
            Opcode.ELSE.write(out);
        } else {
            compute(body.first(label.handler));
        }
    }

    private void close(Label label) {
        depth--;
        List<Label> receivers = label.receivers;
        if (receivers == null || label.construct != Opcode.TRY) {
            Opcode.END.write(out);
        } else {
            Opcode.DELEGATE.write(out);
            out.u32(depth - (receivers.isEmpty() ? 0 : receivers.getFirst().depth));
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
}
