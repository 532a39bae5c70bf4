package dev.sinter.codec;

import dev.sinter.codec.lift.Lifter;
import dev.sinter.codec.lower.Lowering;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.ByteSizes;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.validate.CodeValidator;
import java.util.function.IntPredicate;

/** Moves a program's functions between WebAssembly and SSA. */
public final class WasmCodec implements BodyCodec {
    private final Declarations declarations;
    private final CodeValidator validator;
    private final boolean isValidated;

    /** A codec for code that has yet to be validated, as the bodies of object files have. */
    public WasmCodec(Declarations declarations) {
        this(declarations, false);
    }

    /** With {@code isValidated}, the caller has already validated all of the input's code. */
    public WasmCodec(Declarations declarations, boolean isValidated) {
        this.isValidated = isValidated;
        this.declarations = declarations;
        this.validator = new CodeValidator(declarations);
    }

    @Override
    public void validate(FunctionType signature, Code code) {
        if (!isValidated) {
            validator.validate(signature, code);
        }
    }

    @Override
    public Body lift(FunctionType signature, Code code) {
        return Lifter.lift(declarations, signature, code, null);
    }

    @Override
    public Body lift(FunctionType signature, Code code, Rewriter.Factory rewriters) {
        return Lifter.lift(declarations, signature, code, rewriters);
    }

    @Override
    public Code lower(Body body, Effort effort, IntPredicate mayThrow) {
        return Lowering.lower(body, declarations, effort, mayThrow);
    }

    @Override
    public void verify(FunctionType signature, Code code) {
        try {
            validator.validate(signature, code);
        } catch (InputException e) {
            throw new IllegalStateException("lowering made invalid code: " + e.getMessage(), e);
        }
    }

    @Override
    public int size(Code code) {
        Slice slice = code.bytes();
        byte[] bytes = slice.source().bytes();
        Relocations relocations = code.relocations();
        int size = slice.length();
        for (int i = 0; i < relocations.count(); i++) {
            int position = slice.start() + relocations.offset(i);
            do {
                size--;
            } while (bytes[position++] < 0);
            size += switch (relocations.type(i).value()) {
                case DATA_ADDRESS -> ByteSizes.DATA_ADDRESS;
                case FUNCTION_ADDRESS -> ByteSizes.FUNCTION_ADDRESS;
                default -> ByteWriter.unsignedSize(relocations.target(i));
            };
        }
        return size;
    }
}
