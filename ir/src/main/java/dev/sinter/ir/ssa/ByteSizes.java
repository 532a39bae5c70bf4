package dev.sinter.ir.ssa;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.io.ByteWriter;

/** How many bytes things take in WebAssembly, for the passes that weigh them. */
public final class ByteSizes {
    /** A {@code local.get}, {@code local.set} or {@code local.tee}. */
    public static final int LOCAL_ACCESS = 2;

    /** What the LEB128 of an address is expected to take, before layout has decided. */
    public static final int DATA_ADDRESS = 3;

    public static final int FUNCTION_ADDRESS = 2;

    private ByteSizes() {}

    /** A pure operation, without its operands. */
    public static int of(Opcode opcode, long immediate) {
        if (!opcode.isEncodable()) {
            return 1 + (opcode == Opcode.DATA_ADDRESS ? DATA_ADDRESS : FUNCTION_ADDRESS);
        }
        int code = opcode.prefix() == 0 ? 1 : 1 + ByteWriter.unsignedSize(opcode.code());
        return code
                + switch (opcode.immediate()) {
                    case NONE -> 0;
                    case F32_BITS -> Float.BYTES;
                    case F64_BITS -> Double.BYTES;
                    case V128_BITS -> 2 * Long.BYTES;
                    default -> ByteWriter.signedSize(immediate);
                };
    }
}
