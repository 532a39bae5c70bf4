package dev.sinter.bitcode.compute;

import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;

/** Arithmetic on scalar floats. Those of 16 bits are computed in 32, and those of 128 by the compiler's library. */
final class Floats {
    private static final int QUAD = 128;

    private final Emitter emit;
    private final Extensions extensions;
    private final WideIntegers wide;

    Floats(Emitter emit, Extensions extensions, WideIntegers wide) {
        this.emit = emit;
        this.extensions = extensions;
        this.wide = wide;
    }

    private static boolean isNative(Type type) {
        return type.bits() == Float.SIZE || type.bits() == Double.SIZE;
    }

    private int apply(String operation, Type type, int... operands) {
        return emit.op(Opcodes.named(type + "." + operation), operands);
    }

    Term binary(Op op, Term left, Term right) {
        Type type = left.type();
        if (type.bits() == Short.SIZE) {
            return resize(binary(op, resize(left, Type.FLOAT), resize(right, Type.FLOAT)), type);
        }
        String name = op.toString().substring(1);
        if (op == Op.FREM) {
            return emit.callLibrary(LibraryNames.inC("fmod", type), type, left, right);
        }
        return isNative(type)
                ? new Term(type, apply(name, type, left.value(), right.value()))
                : emit.callLibrary("__" + name + "tf3", type, left, right);
    }

    /** One of the comparisons that WebAssembly has, by its name there. */
    int compare(String name, Term left, Term right) {
        if (left.bits() == Short.SIZE) {
            return compare(name, resize(left, Type.FLOAT), resize(right, Type.FLOAT));
        }
        if (isNative(left.type())) {
            return apply(name, left.type(), left.value(), right.value());
        }
        int order = emit.callLibrary("__" + name + "tf2", Type.I32, left, right).value();
        boolean isEquality = name.equals("eq") || name.equals("ne");
        return emit.op(Opcodes.named("i32." + name + (isEquality ? "" : "_s")), order, emit.i32(0));
    }

    Term resize(Term value, Type to) {
        int from = value.bits();
        if (isNative(value.type()) && isNative(to)) {
            return new Term(
                    to, emit.op(from == Float.SIZE ? Opcode.F64_PROMOTE_F32 : Opcode.F32_DEMOTE_F64, value.value()));
        }
        if (from == Short.SIZE) {
            Term bits = new Term(Type.I32, extensions.extend(value.value(), Short.SIZE, false));
            Term single = emit.callLibrary("__extendhfsf2", Type.FLOAT, bits);
            return to.bits() == Float.SIZE ? single : resize(single, to);
        }
        String name = (to.bits() > from ? "__extend" : "__trunc") + LibraryNames.mode(value.type())
                + LibraryNames.mode(to) + "2";
        return emit.callLibrary(name, to, value);
    }

    private static Type container(Type integer) {
        WideIntegers.requireLibrary(integer, "conversion between floats and values");
        return integer.bits() <= Integer.SIZE
                ? Type.I32
                : integer.bits() <= Long.SIZE ? Type.I64 : WideIntegers.LIBRARY_TYPE;
    }

    Term fromInteger(Term integer, Type to, boolean isSigned) {
        if (to.bits() == Short.SIZE) {
            // Every integer that does not overflow a half is exact as a float, so nothing is rounded twice.
            return resize(fromInteger(integer, Type.FLOAT, isSigned), to);
        }
        Type whole = container(integer.type());
        Term extended = new Term(whole, wide.resize(integer, whole.bits(), isSigned));
        return isNative(to) && whole.bits() < QUAD
                ? new Term(to, apply("convert_" + whole + (isSigned ? "_s" : "_u"), to, extended.value()))
                : emit.callLibrary(
                        (isSigned ? "__float" : "__floatun") + LibraryNames.mode(whole) + LibraryNames.mode(to),
                        to,
                        extended);
    }

    /** Never traps: LLVM converts values that are out of range, as long as it ignores the results. */
    Term toInteger(Term value, Type to, boolean isSigned) {
        if (value.bits() == Short.SIZE) {
            return toInteger(resize(value, Type.FLOAT), to, isSigned);
        }
        Type whole = container(to);
        boolean hasSign = isSigned || to.bits() < whole.bits();
        Term result = isNative(value.type()) && whole.bits() < QUAD
                ? new Term(whole, truncate(value, whole, hasSign))
                : emit.callLibrary(
                        (hasSign ? "__fix" : "__fixuns") + LibraryNames.mode(value.type()) + LibraryNames.mode(whole),
                        whole,
                        value);
        return new Term(to, wide.resize(result, to.bits(), false));
    }

    /** Without the saturating instructions, a value that is out of range gives the least integer, as in LLVM's code. */
    private int truncate(Term value, Type to, boolean isSigned) {
        Type from = value.type();
        String suffix = from + (isSigned ? "_s" : "_u");
        if (emit.target().has(Feature.SATURATING_CONVERSION)) {
            return apply("trunc_sat_" + suffix, to, value.value());
        }
        double limit = Math.scalb(1.0, isSigned ? to.bits() - 1 : to.bits());
        int fits =
                apply("lt", from, isSigned ? apply("abs", from, value.value()) : value.value(), constant(from, limit));
        if (!isSigned) {
            fits = emit.op(Word.AND, fits, apply("ge", from, value.value(), constant(from, 0)));
        }
        return apply("trunc_" + suffix, to, emit.select(fits, value.value(), constant(from, isSigned ? -limit : 0)));
    }

    private int constant(Type type, double value) {
        return type.bits() == Float.SIZE
                ? emit.constant(ValueType.F32, Float.floatToRawIntBits((float) value))
                : emit.constant(ValueType.F64, Double.doubleToRawLongBits(value));
    }

    /** Between a float and the integer of the same width, in either direction. */
    Term reinterpret(Term value, Type to) {
        return isNative(to) && to.isFloat() != value.type().isFloat()
                ? new Term(to, apply("reinterpret_" + value.type(), to, value.value()))
                : value.as(to);
    }
}
