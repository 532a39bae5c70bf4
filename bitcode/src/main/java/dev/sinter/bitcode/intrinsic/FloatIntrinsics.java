package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.LibraryNames;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Mathematical functions: instructions where WebAssembly has them, and otherwise calls of the C library. */
public final class FloatIntrinsics {
    private final Emitter emit;
    private final Operations operations;
    private final Accesses accesses;

    FloatIntrinsics(Operations operations, Accesses accesses) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.accesses = accesses;
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        String name = call.name();
        return switch (name) {
            case "sqrt", "ceil", "floor", "trunc" ->
                instruction(name, name, call.expect("f:f").argument(0));
            case "rint", "nearbyint", "roundeven" ->
                instruction("nearest", "rint", call.expect("f:f").argument(0));
            case "fabs" -> absolute(call.expect("f:f").argument(0));
            case "copysign" -> copySign(call.expect("f:ff").argument(0), call.argument(1));
            case "canonicalize" ->
                viaFloat(
                        call.expect("f:f").argument(0),
                        value -> operations.binary(Op.FMUL, value, operations.real(value.type(), 1)));
            case "minnum", "maxnum", "minimumnum", "maximumnum", "minimum", "maximum" -> {
                boolean skipsNaN = name.endsWith("num") && !call.call().has(Instruction.NO_NANS);
                yield extreme(
                        name.substring(0, "min".length()),
                        skipsNaN,
                        call.expect("f:ff").argument(0),
                        call.argument(1));
            }
            case "fmuladd" ->
                operations.binary(
                        Op.FADD,
                        operations.binary(Op.FMUL, call.expect("f:fff").argument(0), call.argument(1)),
                        call.argument(2));
            case "round",
                    "sin",
                    "cos",
                    "tan",
                    "asin",
                    "acos",
                    "atan",
                    "sinh",
                    "cosh",
                    "tanh",
                    "exp",
                    "exp2",
                    "exp10",
                    "log",
                    "log2",
                    "log10" -> library(name, call.type(), call.expect("f:f").arguments());
            case "pow", "atan2" ->
                library(name, call.type(), call.expect("f:ff").arguments());
            case "fma" -> library(name, call.type(), call.expect("f:fff").arguments());
            case "ldexp", "powi" -> {
                Term exponent = call.expect("f:fi").argument(1);
                call.require(exponent.bits() <= Integer.SIZE
                        && (!exponent.type().isVector()
                                || exponent.type().lanes() == call.type().lanes()));
                yield library(
                        name,
                        call.type(),
                        call.argument(0),
                        operations.resize(exponent, exponent.type().withScalar(Type.I32), true));
            }
            case "lround", "llround", "lrint", "llrint" -> {
                Term operand = sameLanes(call.expect("i:f"));
                Term whole = name.endsWith("round")
                        ? library("round", operand.type(), operand)
                        : instruction("nearest", "rint", operand);
                yield operations.convert(Op.FPTOSI, whole, call.type());
            }
            case "fptosi.sat", "fptoui.sat" ->
                saturate(sameLanes(call.expect("i:f")), call.type(), name.equals("fptosi.sat"));
            case "frexp", "modf", "sincos" -> pair(call);
            case "is.fpclass" ->
                new FloatClasses(operations).test(call.expect("?:fn").argument(0), (int) call.literal(1));
            case "convert.from.fp16" ->
                widen(operations.resize(call.expect("f:n").argument(0), Type.integer(Short.SIZE), false), call);
            case "convert.to.fp16" -> {
                Term operand = call.expect("n:f").argument(0);
                call.require(!operand.type().isVector() && operand.bits() > Short.SIZE);
                yield operations.bitsOf(operations.convert(Op.FPTRUNC, operand, Type.HALF));
            }
            default -> null;
        };
    }

    private static Term sameLanes(IntrinsicCall call) {
        Term operand = call.argument(0);
        call.require(operand.type().lanes() == call.type().lanes());
        return operand;
    }

    private Term widen(Term bits, IntrinsicCall call) {
        call.require(!call.type().isVector() && call.type().bits() > Short.SIZE);
        return operations.convert(Op.FPEXT, bits.as(Type.HALF), call.type());
    }

    /** A half as a float, and any other as it is. */
    private Term promoted(Term value) {
        boolean isHalf = value.type().scalar().matches(Type.HALF);
        return isHalf ? operations.convert(Op.FPEXT, value, value.type().withScalar(Type.FLOAT)) : value;
    }

    private Term viaFloat(Term operand, UnaryOperator<Term> operation) {
        Term result = operation.apply(promoted(operand));
        return result.bits() == operand.bits() ? result : operations.convert(Op.FPTRUNC, result, operand.type());
    }

    private Term instruction(String name, String function, Term operand) {
        Term result = operations.onFloats(name, operand);
        if (result != null) {
            return result;
        }
        if (operand.type().isVector()) {
            return operations.lanes().map(operand.type(), lane -> instruction(name, function, lane[0]), operand);
        }
        return operand.bits() == Short.SIZE
                ? viaFloat(operand, value -> instruction(name, function, value))
                : library(function, operand.type(), operand);
    }

    private Term library(String name, Type type, Term... operands) {
        if (type.isVector()) {
            return operations.lanes().map(type, lane -> library(name, type.scalar(), lane), operands);
        }
        if (type.bits() == Short.SIZE) {
            Term[] singles = new Term[operands.length];
            Arrays.setAll(singles, i -> promoted(operands[i]));
            return operations.convert(Op.FPTRUNC, library(name, Type.FLOAT, singles), type);
        }
        String function = name.equals("powi") ? "__powi" + LibraryNames.mode(type) + "2" : LibraryNames.inC(name, type);
        return emit.callLibrary(function, type, operands);
    }

    private Term absolute(Term operand) {
        Term result = operations.onFloats("abs", operand);
        return result != null ? result : operations.bitcast(magnitude(operand), operand.type());
    }

    private Term magnitude(Term value) {
        return operations.binary(Op.AND, operations.bitsOf(value), operations.not(operations.signBit(value.type())));
    }

    private Term copySign(Term value, Term sign) {
        Term result = operations.onFloats("copysign", value, sign);
        if (result != null) {
            return result;
        }
        Term signBit = operations.binary(Op.AND, operations.bitsOf(sign), operations.signBit(sign.type()));
        return operations.bitcast(operations.binary(Op.OR, magnitude(value), signBit), value.type());
    }

    /** The "min" or "max", with -0 below +0. If one operand is NaN so is the result, unless that one is skipped. */
    public Term extreme(String name, boolean skipsNaN, Term left, Term right) {
        Term first = skipsNaN ? operations.select(isNaN(left), right, left) : left;
        Term second = skipsNaN ? operations.select(isNaN(right), left, right) : right;
        Term result = operations.onFloats(name, first, second);
        if (result != null) {
            return result;
        }
        boolean isMin = name.equals("min");
        Term wins = operations.binary(
                Op.OR, operations.compare(isMin ? Comparison.OLT : Comparison.OGT, first, second), isNaN(first));
        Term tie = operations.binary(isMin ? Op.OR : Op.AND, operations.bitsOf(first), operations.bitsOf(second));
        return operations.select(
                operations.compare(Comparison.OEQ, first, second),
                operations.bitcast(tie, first.type()),
                operations.select(wins, first, second));
    }

    private Term isNaN(Term value) {
        return operations.compare(Comparison.FUNE, value, value);
    }

    /** The bounds of the range are powers of two, and so are exact or infinite in any float. */
    Term saturate(Term operand, Type to, boolean isSigned) {
        Term value = promoted(operand);
        int bits = to.scalar().bits();
        Op op = isSigned ? Op.FPTOSI : Op.FPTOUI;
        if (to.isVector()) {
            Term whole = operations.vectors().convert(op, value, to);
            return whole != null
                    ? whole
                    : operations.lanes().map(to, lane -> saturate(lane[0], to.scalar(), isSigned), value);
        }
        Term result = operations.convert(op, value, to);
        if (emit.target().has(Feature.SATURATING_CONVERSION)
                && (bits == Integer.SIZE || bits == Long.SIZE)
                && value.bits() <= Double.SIZE) {
            return result;
        }
        int magnitude = isSigned ? bits - 1 : bits;
        Term least = isSigned ? operations.signBit(to) : emit.zero(to);
        Term isAbove =
                operations.compare(Comparison.OGE, value, operations.real(value.type(), Math.scalb(1.0, magnitude)));
        Term isBelow = operations.compare(
                Comparison.OLE, value, operations.real(value.type(), isSigned ? -Math.scalb(1.0, magnitude) : 0));
        result = operations.select(isAbove, operations.not(least), operations.select(isBelow, least, result));
        return operations.select(isNaN(value), emit.zero(to), result);
    }

    /** The functions with two results, of which C gives the second through a pointer. */
    private Term pair(IntrinsicCall call) {
        Term operand = call.expect("?:f").argument(0);
        Type type = operand.type();
        if (call.name().equals("sincos")) {
            return Term.join(
                    Type.struct(false, type, type), library("sin", type, operand), library("cos", type, operand));
        }
        call.require(!type.isVector() && type.bits() > Short.SIZE);
        Type other = call.name().equals("frexp") ? Type.I32 : type;
        int slot = emit.temporary(other.size(), other.logAlignment());
        Term first = library(call.name(), type, operand, new Term(emit.target().pointer(), slot));
        Term second = accesses.load(other, Address.of(slot), other.logAlignment());
        emit.effect(Opcode.STACK_END, slot);
        return Term.join(Type.struct(false, type, other), first, second);
    }
}
