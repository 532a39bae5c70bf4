package dev.sinter.x64.expand;

import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.x64.abi.TableRecord;

/** The loops over tables that a module's code shares. Their callers have checked all bounds. */
enum Helper {
    /** Takes an address, a reference and a count. */
    FILL("table.fill"),
    /** Takes an address, that of a segment's {@linkplain Segments#ITEM_BYTES items}, and a count. */
    RESOLVE("table.init"),
    /** Takes a table's record, a reference and a count. Gives the earlier length, or -1. */
    GROW("table.grow");

    private final String text;

    Helper(String text) {
        this.text = text;
    }

    String text() {
        return text;
    }

    Body synthesise() {
        int[] results = this == GROW ? new int[] {I64} : new int[0];
        Body body = new Body(new FunctionType(new int[] {I64, I64, I64}, results), 0);
        Builder out = new Builder(body);
        int target = body.parameter(Body.ENTRY, 0);
        int source = body.parameter(Body.ENTRY, 1);
        int count = body.parameter(Body.ENTRY, 2);
        if (this == GROW) {
            grow(out, target, source, count);
            return body;
        }
        out.repeat(count, index -> {
            int reference = this == FILL ? source : resolve(out, source, index);
            out.store(element(out, target, index), 0, reference);
        });
        out.giveBack();
        return body;
    }

    /** The address of an element in an array of references. */
    static int element(Builder out, int array, int index) {
        return out.compute(Opcode.I64_ADD, array, out.times(out.widen(index), Layout.WORD));
    }

    /** The address of an item in a segment. */
    static int item(Builder out, int items, int index) {
        return out.compute(Opcode.I64_ADD, items, out.times(out.widen(index), Segments.ITEM_BYTES));
    }

    private static int resolve(Builder out, int items, int index) {
        Body body = out.body();
        int item = out.compute(Opcode.I64_EXTEND_I32_S, out.load(I32, item(out, items, index), 0));
        int address = out.compute(Opcode.I64_ADD, out.instance(), item);
        int inCell = body.addBlock();
        int direct = body.addBlock();
        int done = body.addBlock();
        out.branch(out.narrow(out.compute(Opcode.I64_AND, item, out.i64(Segments.IN_CELL)), I32), inCell, direct);
        out.moveToEnd(inCell);
        out.jump(done, out.load(I64, address, -Segments.IN_CELL));
        out.moveToEnd(direct);
        out.jump(done, out.select(out.compute(Opcode.I64_EQZ, item), item, address));
        out.moveToEnd(done);
        return body.addParameter(done, I64);
    }

    private static void grow(Builder out, int record, int reference, int count) {
        int length = out.load(I64, record, TableRecord.LENGTH);
        int room = out.compute(Opcode.I64_SUB, out.load(I64, record, TableRecord.CAPACITY), length);
        int full = out.body().addBlock();
        int fits = out.body().addBlock();
        out.branch(out.compute(Opcode.I64_GT_U, count, room), full, fits);
        out.moveToEnd(full);
        out.giveBack(out.i64(-1));
        out.moveToEnd(fits);
        int end = element(out, out.load(I64, record, TableRecord.BASE), length);
        out.repeat(count, index -> out.store(element(out, end, index), 0, reference));
        out.store(record, TableRecord.LENGTH, out.compute(Opcode.I64_ADD, length, count));
        out.giveBack(length);
    }
}
