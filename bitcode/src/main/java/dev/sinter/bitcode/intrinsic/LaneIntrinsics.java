package dev.sinter.bitcode.intrinsic;

import dev.sinter.bitcode.compute.Lanes;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The intrinsics that search or rearrange lanes, which LLVM's vectoriser makes of plain loops. */
final class LaneIntrinsics {
    private final Operations operations;
    private final Lanes lanes;

    LaneIntrinsics(Operations operations) {
        this.operations = operations;
        this.lanes = operations.lanes();
    }

    @Nullable
    Term translate(IntrinsicCall call) {
        Type type = call.type();
        return switch (call.name().replace("experimental.", "")) {
            case "cttz.elts" -> {
                Term vector = vector(call.expect("n:i?"), 0);
                Term mask = vector.bits() == 1 ? vector : operations.compare(Comparison.NE, vector, 0);
                Term bits = operations.bitcast(mask, Type.integer(mask.type().lanes()));
                Type counter = Type.integer(Math.max(bits.bits(), Integer.SIZE));
                Term stop = operations.constant(counter, BigInteger.ONE.shiftLeft(bits.bits()));
                Term marked = operations.binary(Op.OR, operations.resize(bits, counter, false), stop);
                yield operations.resize(new BitIntrinsics(operations).count(Word.CTZ, marked), type, false);
            }
            case "vector.extract.last.active" -> {
                Term vector = vector(call.expect("t:??t"), 0);
                Term mask = call.argument(1);
                call.require(vector.type().scalar().matches(type)
                        && mask.type().matches(vector.type().withScalar(Type.BOOLEAN)));
                Term result = call.argument(2);
                for (int lane = 0; lane < vector.type().lanes(); lane++) {
                    result = operations.select(lanes.extract(mask, lane), lanes.extract(vector, lane), result);
                }
                yield result;
            }
            case "vector.partial.reduce.add", "vector.partial.reduce.fadd" -> {
                Term sum = vector(call.expect("t:t?"), 0);
                Term more = vector(call, 1);
                call.require(more.type().scalar().matches(type.scalar())
                        && more.type().lanes() % type.lanes() == 0);
                for (int first = 0; first < more.type().lanes(); first += type.lanes()) {
                    sum = operations.binary(
                            type.scalar().isFloat() ? Op.FADD : Op.ADD, sum, lanes.run(more, first, 1, type.lanes()));
                }
                yield sum;
            }
            case "vector.reverse" -> lanes.run(vector(call.expect("t:t"), 0), type.lanes() - 1, -1, type.lanes());
            case "vector.extract" -> {
                Term vector = vector(call.expect("?:?n"), 0);
                long first = call.literal(1);
                call.require(
                        type.isVector() && first >= 0 && first <= vector.type().lanes() - type.lanes());
                yield lanes.run(vector, (int) first, 1, type.lanes());
            }
            case "stepvector" -> {
                call.expect("i:").require(type.isVector());
                Term[] steps = new Term[type.lanes()];
                Arrays.setAll(steps, lane -> operations.constant(type.scalar(), lane));
                yield lanes.build(type, steps);
            }
            default -> null;
        };
    }

    private static Term vector(IntrinsicCall call, int index) {
        Term vector = call.argument(index);
        call.require(vector.type().isVector());
        return vector;
    }
}
