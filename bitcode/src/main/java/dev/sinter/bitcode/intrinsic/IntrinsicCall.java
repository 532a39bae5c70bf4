package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import java.util.Arrays;
import java.util.function.Function;

/** A call of an intrinsic. Nothing but its name says what types it should have, so whoever takes it on checks them. */
public record IntrinsicCall(Instruction call, Function<Value, Term> terms, Function<Value, Address> addresses) {
    String name() {
        return call.intrinsic();
    }

    Type type() {
        return call.type;
    }

    Term argument(int index) {
        return terms.apply(call.operands[index]);
    }

    Term[] arguments() {
        Term[] arguments = new Term[call.operands.length - 1];
        Arrays.setAll(arguments, this::argument);
        return arguments;
    }

    Address address(int index) {
        return addresses.apply(call.operands[index]);
    }

    /** The binary logarithm of what a pointer is said to be aligned to. */
    int alignment(int index) {
        return Long.numberOfTrailingZeros(Math.max(call.attributes.parameter(index).alignment, 1));
    }

    public long literal(int index) {
        if (call.operands[index] instanceof Constant.Bits bits) {
            return bits.unsigned();
        }
        throw mismatch();
    }

    /**
     * Checks the types against a letter for the result, a colon, and a letter for each operand. A final dot allows more.
     * {@code i} and {@code f} are integers and floats, or vectors of them, and each stands for one type throughout;
     * so does {@code t}, which may be any. {@code p} is a pointer, {@code n} a scalar integer of up to 64 bits,
     * {@code -} no result, and {@code ?} anything.
     */
    public IntrinsicCall expect(String shape) {
        boolean isOpen = shape.endsWith(".");
        int count = shape.length() - (isOpen ? 3 : 2);
        require(isOpen ? call.operands.length - 1 >= count : call.operands.length - 1 == count);
        for (int i = -1; i < count; i++) {
            int position = i < 0 ? 0 : i + 2;
            Type type = typeAt(position);
            boolean isAsBefore = type.matches(typeAt(shape.indexOf(shape.charAt(position))));
            require(
                    switch (shape.charAt(position)) {
                        case 'i' -> isAsBefore && type.scalar().isInteger();
                        case 'f' -> isAsBefore && type.scalar().isFloat();
                        case 't' -> isAsBefore;
                        case 'p' -> type.matches(call.callee().type());
                        case 'n' -> type.isInteger() && type.bits() <= Long.SIZE;
                        case '-' -> type.kind() == Type.Kind.VOID;
                        default -> true;
                    });
        }
        return this;
    }

    private Type typeAt(int position) {
        return position == 0 ? call.type : call.operands[position - 2].type();
    }

    public void require(boolean holds) {
        if (!holds) {
            throw mismatch();
        }
    }

    String fullName() {
        return ((Global) call.callee()).name;
    }

    Refusal mismatch() {
        return Refusal.unsupported("the intrinsic " + fullName() + " with these operands");
    }
}
