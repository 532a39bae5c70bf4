package dev.sinter.bitcode.intrinsic;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.compute.Lanes;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Opcodes;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The intrinsics that stand for WebAssembly's own instructions. A relaxed one gets its deterministic meaning. */
final class WasmIntrinsics {
    static final String PREFIX = "wasm.";

    private final Emitter emit;
    private final Operations operations;
    private final FloatIntrinsics floats;

    WasmIntrinsics(Operations operations, FloatIntrinsics floats) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.floats = floats;
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        String name = call.name().substring(PREFIX.length());
        Type pointer = emit.target().pointer();
        String sign = name.contains("unsigned") ? "_u" : "_s";
        return switch (name) {
            case "memory.size", "memory.grow" -> {
                boolean grows = name.equals("memory.grow");
                call.require(call.expect(grows ? "p:np" : "p:n").literal(0) == 0);
                int[] operands = grows ? call.argument(1).parts() : new int[0];
                yield new Term(
                        pointer, emit.emit(Opcodes.named(name), emit.target().addressType(), 0, 0, operands));
            }
            case "tls.base", "tls.size", "tls.align" ->
                new Term(pointer, emit.readGlobal("__" + name.replace('.', '_'), name.equals("tls.base")));
            case "memory.atomic.wait32", "memory.atomic.wait64", "memory.atomic.notify" ->
                synchronise(Opcodes.named(name), call.expect("n:p."));
            case "trunc.signed", "trunc.unsigned" ->
                instruction(
                        call.type() + ".trunc_" + call.expect("n:f").argument(0).type() + sign, call);
            case "trunc.saturate.signed", "trunc.saturate.unsigned" ->
                instruction(
                        call.type() + ".trunc_sat_"
                                + call.expect("n:f").argument(0).type() + sign,
                        call);
            default -> onVectors(name, sign, call);
        };
    }

    private @Nullable Term onVectors(String name, String sign, IntrinsicCall call) {
        if (call.call().operands.length < 2
                || !emit.target().isPacked(call.call().operands[0].type())) {
            return null;
        }
        String from = Lanes.shape(call.call().operands[0].type());
        String source = from.substring(0, from.length() - 1);
        String to = call.type().isVector() ? Lanes.shape(call.type()) : "";
        return switch (name) {
            case "swizzle", "relaxed.swizzle" -> instruction("i8x16.swizzle", call);
            case "bitselect", "relaxed.laneselect" -> instruction("v128.bitselect", call);
            case "anytrue" -> instruction("v128.any_true", call);
            case "alltrue" -> instruction(from + "all_true", call);
            case "bitmask", "pmin", "pmax" -> instruction(from + name, call);
            case "avgr.unsigned" -> instruction(from + "avgr_u", call);
            case "add.sat.signed", "add.sat.unsigned", "sub.sat.signed", "sub.sat.unsigned" ->
                instruction(from + name.substring(0, 3) + "_sat" + sign, call);
            case "dot" -> instruction("i32x4.dot_i16x8_s", call);
            case "q15mulr.sat.signed", "relaxed.q15mulr.signed" -> instruction("i16x8.q15mulr_sat_s", call);
            case "narrow.signed", "narrow.unsigned" -> instruction(to + "narrow_" + source + sign, call);
            case "extadd.pairwise.signed", "extadd.pairwise.unsigned" ->
                instruction(to + "extadd_pairwise_" + source + sign, call);
            case "shuffle" -> shuffle(call.expect("i:iinnnnnnnnnnnnnnnn"));
            case "relaxed.min", "relaxed.max" ->
                floats.extreme(
                        name.substring("relaxed.".length()),
                        false,
                        call.expect("f:ff").argument(0),
                        call.argument(1));
            case "relaxed.madd", "relaxed.nmadd" -> {
                Term product = operations.binary(Op.FMUL, call.expect("f:fff").argument(0), call.argument(1));
                yield operations.binary(name.equals("relaxed.madd") ? Op.FADD : Op.FSUB, call.argument(2), product);
            }
            case "relaxed.trunc.signed", "relaxed.trunc.unsigned" -> instruction("i32x4.trunc_sat_f32x4" + sign, call);
            case "relaxed.trunc.signed.zero", "relaxed.trunc.unsigned.zero" ->
                instruction("i32x4.trunc_sat_f64x2" + sign + "_zero", call);
            case "relaxed.dot.i8x16.i7x16.signed", "relaxed.dot.i8x16.i7x16.add.signed" ->
                dot(call, name.contains("add"));
            default -> null;
        };
    }

    private Term instruction(String name, IntrinsicCall call) {
        Opcode opcode = Opcodes.named(name);
        int[] operands = Term.join(Type.VOID, call.arguments()).parts();
        requireSignature(requireNonNull(opcode.signature()), 0, operands, call);
        return new Term(call.type(), emit.op(opcode, operands));
    }

    private void requireSignature(FunctionType signature, int skipped, int[] operands, IntrinsicCall call) {
        int[] types = new int[operands.length];
        Arrays.setAll(types, i -> emit.type(operands[i]));
        int[] parameters = signature.parameters();
        call.require(Arrays.equals(types, 0, types.length, parameters, skipped, parameters.length)
                && Arrays.equals(signature.results(), emit.target().parts(call.type())));
    }

    private Term synchronise(Opcode opcode, IntrinsicCall call) {
        Term[] arguments = call.arguments();
        int[] operands = Term.join(Type.VOID, Arrays.copyOfRange(arguments, 1, arguments.length))
                .parts();
        requireSignature(requireNonNull(opcode.signature()), 1, operands, call);
        return new Term(call.type(), emit.access(opcode, call.address(0), Long.SIZE, 0, operands));
    }

    private Term shuffle(IntrinsicCall call) {
        int[] indices = new int[Target.VECTOR_BITS / Byte.SIZE];
        call.require(call.type().matches(Type.vector(indices.length, Type.I8)));
        Arrays.setAll(
                indices,
                i -> call.call().operands[i + 2] instanceof Constant.Bits lane
                        ? (int) lane.unsigned() & (2 * indices.length - 1)
                        : 0);
        return operations.lanes().shuffle(call.type(), call.argument(0), call.argument(1), indices);
    }

    /** Sums of neighbouring products, saturated to 16 bits; then perhaps sums of neighbours among those, and a third. */
    private Term dot(IntrinsicCall call, boolean adds) {
        int[] operands = Term.join(Type.VOID, call.arguments()).parts();
        Opcode relaxed = adds ? Opcode.I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S : Opcode.I16X8_RELAXED_DOT_I8X16_I7X16_S;
        requireSignature(requireNonNull(relaxed.signature()), 0, operands, call);
        Opcode pairs = Opcode.I32X4_EXTADD_PAIRWISE_I16X8_S;
        int low = emit.op(pairs, emit.op(Opcode.I16X8_EXTMUL_LOW_I8X16_S, operands[0], operands[1]));
        int high = emit.op(pairs, emit.op(Opcode.I16X8_EXTMUL_HIGH_I8X16_S, operands[0], operands[1]));
        int sums = emit.op(Opcode.I16X8_NARROW_I32X4_S, low, high);
        return new Term(call.type(), adds ? emit.op(Opcode.I32X4_ADD, emit.op(pairs, sums), operands[2]) : sums);
    }
}
