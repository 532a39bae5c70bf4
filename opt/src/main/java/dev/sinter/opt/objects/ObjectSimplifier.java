package dev.sinter.opt.objects;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.opt.Context;
import dev.sinter.opt.flow.Edits;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import java.util.BitSet;

/**
 * Decides tests of references, removes casts and null checks that cannot fail, and forwards fields, in one walk down the
 * dominator tree. A forwarded value often has a better type than its field, and a known type often has a constant field.
 */
public final class ObjectSimplifier {
    private static final int NONE = Body.NONE;

    /** Taking one object apart can free those that it held, and so on for this many levels. */
    private static final int MAX_TURNS = 3;

    private final Body body;
    private final Program program;
    private final Heap heap;
    private final Subtyping subtyping;
    private final References references;
    private final FieldForwarder fields;
    private final Substitution substitution;

    /** The casts and reads that cannot trap, though their users may need them. */
    private final BitSet isSafe = new BitSet();

    private ObjectSimplifier(Body body, Context context) {
        this.body = body;
        program = context.program();
        heap = context.heap();
        subtyping = heap.subtyping();
        references = new References(body, subtyping);
        fields = new FieldForwarder(body, context, references);
        substitution = new Substitution(body);
    }

    public static void run(Body body, Context context) {
        if (!context.program().hasTypedReferences()) {
            return;
        }
        for (int turn = 0; turn < MAX_TURNS; turn++) {
            ObjectSimplifier pass = new ObjectSimplifier(body, context);
            for (int block : body.flow().dominators().preorder()) {
                pass.visitBlock(block);
            }
            IdleChecks.remove(body, context.program(), pass.subtyping, pass.isSafe);
            if (context.skipped().contains(ScalarReplacer.NAME) || !ScalarReplacer.run(body, context.program())) {
                break;
            }
        }
        Initialisations.fold(body, context.program());
    }

    private void visitBlock(int block) {
        references.enter(block);
        for (int instruction = body.first(block), next; instruction != NONE; instruction = next) {
            next = body.next(instruction);
            substitution.applyToOperands(instruction);
            body.setCurrentLocation(body.location(instruction));
            int replacement = visit(instruction, body.opcode(instruction));
            if (replacement != NONE) {
                substitution.replace(instruction, replacement);
                body.remove(instruction);
            }
        }
        substitution.applyToArguments(block);
        references.leave();
    }

    /** Returns the value that is to replace the instruction, or NONE. */
    private int visit(int instruction, Opcode opcode) {
        if (opcode == Opcode.GLOBAL_GET) {
            return visitGlobal(instruction);
        }
        if (opcode.feature() != Feature.GARBAGE_COLLECTION && opcode != Opcode.REF_IS_NULL) {
            return NONE;
        }
        int subject = body.operandCount(instruction) == 0 ? NONE : body.operand(instruction, 0);
        if (References.isCast(opcode)) {
            return visitCast(instruction, subject);
        }
        if (Fields.reads(opcode) || opcode == Opcode.ARRAY_LEN) {
            return visitRead(instruction, subject);
        }
        if (opcode == Opcode.STRUCT_SET || opcode == Opcode.ARRAY_SET) {
            fields.file(instruction);
        }
        if (Fields.writes(opcode) || opcode == Opcode.I31_GET_S || opcode == Opcode.I31_GET_U) {
            references.learnNotNull(subject);
        }
        return switch (opcode) {
            case REF_TEST, REF_TEST_NULL ->
                outcome(
                        instruction,
                        references.mustFit(subject, References.tested(body, instruction)),
                        references.mayFit(subject, References.tested(body, instruction)));
            case REF_IS_NULL ->
                outcome(instruction, references.isNull(subject), ValueType.isNullable(references.type(subject)));
            case REF_EQ -> visitEquality(instruction, subject, body.operand(instruction, 1));
            case ANY_CONVERT_EXTERN ->
                body.opcode(subject) == Opcode.EXTERN_CONVERT_ANY ? body.operand(subject, 0) : NONE;
            default -> NONE;
        };
    }

    private int visitGlobal(int read) {
        Known value = heap.resolve(Known.of(Opcode.GLOBAL_GET, body.immediate(read), 0, program));
        if (value instanceof Known.Made made) {
            references.learn(read, ValueType.reference(made.type(), false));
        } else if (value instanceof Known.Named named && named.opcode() == Opcode.REF_FUNC) {
            int function = named.create(body, program, body.type(read));
            body.insertBefore(read, function);
            return function;
        }
        return NONE;
    }

    private int outcome(int test, boolean mustHold, boolean mayHold) {
        return mustHold || !mayHold ? Edits.insertInteger(body, test, ValueType.I32, mustHold ? 1 : 0) : NONE;
    }

    private int visitEquality(int test, int left, int right) {
        boolean isSame = references.object(left) == references.object(right);
        if (!isSame && references.isNull(left) != references.isNull(right)) {
            int other = references.isNull(left) ? right : left;
            boolean mayBeNull = ValueType.isNullable(references.type(other));
            return mayBeNull
                    ? Edits.insert(body, test, Opcode.REF_IS_NULL, ValueType.I32, other)
                    : outcome(test, false, false);
        }
        return outcome(
                test,
                isSame,
                !(references.isFresh(left) && references.isFresh(right))
                        && references.mayFit(left, references.type(right)));
    }

    /** A null check is shorter than the local that would carry an earlier one's result. */
    private int visitCast(int cast, int subject) {
        int type = body.type(cast);
        if (subtyping.matches(body.type(subject), type)) {
            return subject;
        }
        if (body.opcode(cast) == Opcode.REF_AS_NON_NULL) {
            body.setType(cast, ValueType.nonNull(body.type(subject)));
        } else if (references.castTo(subject, type) != NONE) {
            return references.castTo(subject, type);
        } else if (subtyping.matches(ValueType.nonNull(body.type(subject)), type)
                && references.mustFit(subject, type)) {
            body.setOpcode(cast, Opcode.REF_AS_NON_NULL);
            body.setImmediates(cast, 0, 0);
            body.setType(cast, ValueType.nonNull(body.type(subject)));
        }
        isSafe.set(cast, references.mustFit(subject, type));
        references.noteCast(cast);
        return NONE;
    }

    private int visitRead(int read, int subject) {
        boolean mayBeNull = ValueType.isNullable(references.type(subject));
        int value = fields.visitRead(read);
        if (value != NONE && mayBeNull) {
            Edits.insert(body, read, Opcode.REF_AS_NON_NULL, ValueType.nonNull(body.type(subject)), subject);
        } else if (value == NONE && Fields.onStruct(body.opcode(read))) {
            sharpen(read, ValueType.heapType(body.type(subject)));
        }
        isSafe.set(read, !mayBeNull && body.operandCount(read) == 1);
        references.learnNotNull(subject);
        return value;
    }

    /** A subtype may declare an immutable field with a better type. */
    private void sharpen(int read, int objectType) {
        if (objectType < 0 || !ValueType.isReference(body.type(read))) {
            return;
        }
        int better = program.fields(objectType).get((int) body.extra(read)).type();
        if (!subtyping.matches(body.type(read), better)) {
            body.setImmediates(read, objectType, body.extra(read));
            body.setType(read, better);
        }
    }
}
