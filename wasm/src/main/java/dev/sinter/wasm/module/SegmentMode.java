package dev.sinter.wasm.module;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;
import java.util.function.UnaryOperator;

/** When and where a data or element segment is applied. */
public sealed interface SegmentMode {
    /** Copied at instantiation into the memory or table at index {@code target}. */
    record Active(int target, Code offset) implements SegmentMode {
        /** At a constant offset in a memory or table that has addresses of 64 bits or of 32. */
        public static Active at(int target, long offset, boolean is64) {
            ByteWriter out = new ByteWriter();
            (is64 ? Opcode.I64_CONST : Opcode.I32_CONST).write(out);
            out.signed(is64 ? offset : (int) offset);
            Opcode.END.write(out);
            return new Active(target, Code.of(out.toSlice()));
        }
    }

    /** This mode with another form of its offset, if it has one. */
    default SegmentMode mapCode(UnaryOperator<Code> mapping) {
        return this instanceof Active active ? new Active(active.target(), mapping.apply(active.offset())) : this;
    }

    enum Inactive implements SegmentMode {
        /** Copied by {@code memory.init} or {@code table.init}. */
        PASSIVE,
        /** Never copied; it only allows {@code ref.func} on its functions. */
        DECLARED
    }
}
