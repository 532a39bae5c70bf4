package dev.sinter.opt.share;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The globals through which outlined functions give further results, which takes no feature beyond Wasm 1.0. A function
 * sets them as its last act and its caller reads them as its first, so all the functions of one round can share them.
 * A later round may part a call from those reads, and so needs globals of its own.
 */
final class Carriers {
    /** The numbers and the vector, whose codes count down from that of {@code i32}. */
    private static final int TYPE_COUNT = 5;

    private final Program program;

    private final IntArrayList[] globals = new IntArrayList[TYPE_COUNT];

    Carriers(Program program) {
        this.program = program;
        Arrays.setAll(globals, _ -> new IntArrayList());
    }

    /** The bytes of the globals that values of these types would add. */
    int price(int[] types) {
        int[] used = new int[TYPE_COUNT];
        int price = 0;
        for (int type : types) {
            int kind = ValueType.I32 - type;
            price += used[kind]++ < globals[kind].size() ? 0 : 3 + ByteSizes.of(Constants.opcode(type), 0);
        }
        return price;
    }

    /** A global for each of these types, no two the same. */
    int[] take(int[] types) {
        int[] used = new int[TYPE_COUNT];
        int[] taken = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            int kind = ValueType.I32 - types[i];
            if (used[kind] == globals[kind].size()) {
                globals[kind].add(program.globals().size());
                program.globals()
                        .add(new Entity<>(
                                null, new GlobalType(types[i], true), null, zero(Constants.opcode(types[i]))));
            }
            taken[i] = globals[kind].getInt(used[kind]++);
        }
        return taken;
    }

    private static Code zero(Opcode constant) {
        ByteWriter out = new ByteWriter();
        constant.write(out);
        while (out.size() < ByteSizes.of(constant, 0)) {
            out.u8(0);
        }
        Opcode.END.write(out);
        return Code.of(out.toSlice());
    }
}
