package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.compute.Lanes;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Refusal;
import java.util.Arrays;

/** Translates the instructions that only compute a value from their operands, and so constant expressions too. */
final class Expressions {
    private final Emitter emit;
    private final Operations operations;
    private final Lanes lanes;
    private final Terms terms;
    private final Pointers pointers;

    Expressions(Operations operations, Terms terms, Pointers pointers) {
        this.emit = operations.emitter();
        this.operations = operations;
        this.lanes = operations.lanes();
        this.terms = terms;
        this.pointers = pointers;
    }

    Term translate(Instruction instruction) {
        Op op = instruction.op;
        if (op == Op.GETELEMENTPTR) {
            return instruction.type.isVector()
                    ? pointers.elements(instruction)
                    : new Term(instruction.type, emit.value(pointers.element(instruction)));
        }
        Term first = operand(instruction, 0);
        if (op.isBinary()) {
            return operations.binary(op, instruction.flags, first, operand(instruction, 1));
        }
        if (op.isConversion()) {
            return operations.convert(op, first, instruction.type);
        }
        return switch (op) {
            case FNEG -> operations.negate(first);
            case FREEZE -> operations.freeze(first);
            case COMPARE -> operations.compare(comparison(instruction), first, operand(instruction, 1));
            case SELECT -> operations.select(first, operand(instruction, 1), operand(instruction, 2));
            case EXTRACTELEMENT -> extract(first, operand(instruction, 1));
            case INSERTELEMENT ->
                instruction.operands[0] instanceof Constant.Undefined
                        ? lanes.splat(instruction.type, operand(instruction, 1))
                        : insert(first, operand(instruction, 1), operand(instruction, 2));
            case SHUFFLEVECTOR -> lanes.shuffle(instruction.type, first, operand(instruction, 1), instruction.indices);
            case EXTRACTVALUE -> {
                int start = firstPart(first.type(), instruction.indices);
                int count = emit.target().parts(instruction.type).length;
                yield new Term(instruction.type, Arrays.copyOfRange(first.parts(), start, start + count));
            }
            case INSERTVALUE -> {
                int[] parts = first.parts().clone();
                int[] member = operand(instruction, 1).parts();
                System.arraycopy(member, 0, parts, firstPart(first.type(), instruction.indices), member.length);
                yield new Term(instruction.type, parts);
            }
            default -> throw Refusal.malformed("a " + op + " stands where nothing can have led to it");
        };
    }

    private Term operand(Instruction instruction, int index) {
        return terms.of(instruction.operands[index]);
    }

    /** Where there are no NaNs, the predicates that WebAssembly has serve for the others. */
    private static Comparison comparison(Instruction instruction) {
        return !instruction.has(Instruction.NO_NANS)
                ? instruction.comparison
                : switch (instruction.comparison) {
                    case FUEQ -> Comparison.OEQ;
                    case FUGT -> Comparison.OGT;
                    case FUGE -> Comparison.OGE;
                    case FULT -> Comparison.OLT;
                    case FULE -> Comparison.OLE;
                    case ONE -> Comparison.FUNE;
                    default -> instruction.comparison;
                };
    }

    private int firstPart(Type aggregate, int[] path) {
        int start = 0;
        Type type = aggregate;
        for (int index : path) {
            if (type.kind() == Type.Kind.ARRAY) {
                start += index * emit.target().parts(type.member(0)).length;
            }
            for (int field = 0; type.kind() == Type.Kind.STRUCT && field < index; field++) {
                start += emit.target().parts(type.member(field)).length;
            }
            type = type.member(index);
        }
        return start;
    }

    private Term extract(Term vector, Term index) {
        long known = operations.knownValue(index);
        Term result =
                lanes.extract(vector, (int) (Math.max(known, 0) % vector.type().lanes()));
        for (int lane = 1; known < 0 && lane < vector.type().lanes(); lane++) {
            result = operations.select(isLane(index, lane), lanes.extract(vector, lane), result);
        }
        return result;
    }

    private Term insert(Term vector, Term scalar, Term index) {
        long known = operations.knownValue(index);
        if (known >= 0) {
            return lanes.insert(vector, (int) (known % vector.type().lanes()), scalar);
        }
        Term[] result = new Term[vector.type().lanes()];
        Arrays.setAll(result, lane -> operations.select(isLane(index, lane), scalar, lanes.extract(vector, lane)));
        return lanes.build(vector.type(), result);
    }

    private Term isLane(Term index, int lane) {
        return operations.compare(Comparison.EQ, operations.resize(index, Type.I32, false), lane);
    }
}
