package dev.sinter.ir.verify;

import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;
import static dev.sinter.wasm.type.ValueType.VOID;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import java.util.List;
import java.util.Objects;

/** Checks one instruction's immediates and types, once its operands are known to exist. */
final class OperationChecker {
    private static final int VECTOR_BYTES = 16;

    /** The bits that no lane of a shuffle may have, each being below 32. */
    private static final long BEYOND_SHUFFLE_LANES = 0xe0e0_e0e0_e0e0_e0e0L;

    private static final int TRAP_KINDS = Trap.Kind.values().length;

    private final Body body;
    private final Declarations declarations;
    private final Subtyping subtyping;
    private final boolean isExpanded;
    private int value;

    OperationChecker(Body body, Declarations declarations, Subtyping subtyping, boolean isExpanded) {
        this.subtyping = subtyping;
        this.body = body;
        this.declarations = declarations;
        this.isExpanded = isExpanded;
    }

    static boolean isValueType(int type) {
        return (type >= ValueType.V128 && type <= I32) || ValueType.isReference(type);
    }

    static String mismatch(int actual, int expected) {
        return "has type " + ValueType.text(actual) + ", not " + ValueType.text(expected);
    }

    void check(int instruction) {
        value = instruction;
        Opcode opcode = body.opcode(value);
        if (isExpanded && checkExpanded(opcode)) {
            return;
        }
        checkImmediates(opcode, body.immediate(value), body.extra(value));
        int type = body.type(value);
        switch (opcode) {
            case UNREACHABLE, JUMP -> checkTypes(VOID);
            case BRANCH, SWITCH -> checkTypes(VOID, I32);
            case RETURN -> checkTypes(VOID, body.signature().results());
            case RETURN_CALL, RETURN_CALL_INDIRECT, RETURN_CALL_REF -> checkTailCall(typing(value));
            case SELECT -> {
                require(isValueType(type), "does not have the type of a value");
                checkTypes(type, type, type, I32);
            }
            case REF_IS_NULL -> {
                require(body.operandCount(value) == 1 && ValueType.isReference(operandType(0)), "needs a reference");
                checkTypes(I32, operandType(0));
            }
            case REF_AS_NON_NULL, ANY_CONVERT_EXTERN, EXTERN_CONVERT_ANY -> checkConversion(opcode, type);
            case DATA_ADDRESS, FUNC_ADDRESS -> checkTypes(type == I64 ? I64 : I32);
            case RESULT -> checkResult();
            case INSTANCE, CODE_ADDRESS, THREW -> throw fault("stands only in an expanded body");
            case STACK_SLOT, STACK_BEGIN, STACK_END -> checkSlot(opcode);
            default -> {
                require(!opcode.isCatch() || value == body.first(body.block(value)), "must be the first of its block");
                FunctionType typing = typing(value);
                checkTypes(Typing.resultType(opcode, typing.results()), typing.parameters());
            }
        }
    }

    /** The result's type says what the operand's must be. */
    private void checkConversion(Opcode opcode, int type) {
        require(ValueType.isReference(type), "must give a reference");
        int heapType = opcode == Opcode.ANY_CONVERT_EXTERN
                ? HeapType.ANY
                : opcode == Opcode.EXTERN_CONVERT_ANY ? HeapType.EXTERN : ValueType.heapType(type);
        checkTypes(
                ValueType.reference(heapType, ValueType.isNullable(type)),
                Typing.operandTypes(body, declarations, value));
    }

    /** Returns whether the operation is one with other rules after expansion. */
    private boolean checkExpanded(Opcode opcode) {
        int type = body.type(value);
        require(type == VOID || isNumber(type), "has a type that expansion removes");
        switch (opcode) {
            case INSTANCE, CODE_ADDRESS -> checkTypes(I64);
            case INSTANCE_GET, INSTANCE_CONSTANT -> checkTypes(type == VOID ? I64 : type);
            case INSTANCE_SET -> checkTypes(VOID, body.operandCount(value) == 1 ? operandType(0) : I64);
            case CALL, RETURN_CALL -> checkExpandedCall(0);
            case CALL_ADDRESS, RETURN_CALL_ADDRESS -> checkExpandedCall(2);
            case THREW -> checkThrew();
            default -> {
                if (opcode.immediate() != Immediate.ACCESS && opcode.immediate() != Immediate.LANE_ACCESS) {
                    return false;
                }
                checkExpandedAccess(Objects.requireNonNull(opcode.signature()));
            }
        }
        return true;
    }

    private static boolean isNumber(int type) {
        return isValueType(type) && !ValueType.isReference(type);
    }

    private void checkExpandedCall(int addressCount) {
        require(body.operandCount(value) >= addressCount, "needs code and an instance");
        for (int i = 0; i < body.operandCount(value); i++) {
            require(i < addressCount ? operandType(i) == I64 : isNumber(operandType(i)), "has a wrong operand");
        }
    }

    private void checkThrew() {
        checkTypes(I32);
        int call = body.previous(value);
        int branch = body.next(value);
        require(call != Body.NONE && body.opcode(call).isCall(), "must follow a call directly");
        require(
                body.opcode(branch) == Opcode.BRANCH && body.operand(branch, 0) == value,
                "must be the condition of a branch that follows it directly");
    }

    private void checkExpandedAccess(FunctionType signature) {
        long extra = body.extra(value);
        require(body.immediate(value) == (int) body.immediate(value), "its offset is too large");
        require(Immediates.symbol(extra) == Immediates.NO_SYMBOL, "has a symbol");
        checkIndex("origin", Immediates.memory(extra), 2);
        int[] operands = signature.parameters().clone();
        operands[0] = body.operandCount(value) > 0 && operandType(0) == I32 ? I32 : I64;
        checkTypes(Typing.resultType(signature.results()), operands);
    }

    private FunctionType typing(int instruction) {
        Opcode opcode = body.opcode(instruction);
        FunctionType typing = Typing.of(opcode, body.immediate(instruction), body.extra(instruction), declarations);
        if (typing == null || opcode == Opcode.NOP || opcode == Opcode.STACK_ADDRESS) {
            throw fault("is not an instruction of the SSA form");
        }
        return typing;
    }

    private void checkSlot(Opcode opcode) {
        require(declarations.hasStackSlots(), "the program's frames are laid out already");
        checkIndex(IndexSpace.MEMORY, 0);
        FunctionType typing = typing(value);
        checkTypes(Typing.resultType(typing.results()), typing.parameters());
        if (opcode == Opcode.STACK_SLOT) {
            require(body.block(value) == Body.ENTRY, "must stand in the entry block");
            require(body.immediate(value) >= 0, "its size is negative");
            checkIndex("alignment", body.extra(value), InstructionReader.MAX_SLOT_ALIGNMENT + 1);
        } else {
            require(StackSlots.isSlot(body, body.operand(value, 0)), "needs a stack slot");
        }
    }

    private void checkTailCall(FunctionType typing) {
        require(
                subtyping.allMatch(typing.results(), body.signature().results()),
                "gives other results than the function");
        checkTypes(VOID, typing.parameters());
    }

    private void checkResult() {
        require(body.operandCount(value) == 1 && operandType(0) == ValueType.TUPLE, "needs a tuple");
        int call = body.operand(value, 0);
        int previous = body.previous(value);
        boolean followsEarlierResult = previous != Body.NONE
                && body.opcode(previous) == Opcode.RESULT
                && body.operand(previous, 0) == call
                && body.immediate(previous) < body.immediate(value);
        boolean followsTryCall = previous == Body.NONE
                && body.opcode(call).isTryCall()
                && body.successor(body.block(call), 0) == body.block(value)
                && body.flow().predecessorCount(body.block(value)) == 1;
        require(
                previous == call || followsEarlierResult || followsTryCall,
                "must follow its call directly, in rising order");
        int[] results = typing(call).results();
        checkIndex("result", body.immediate(value), results.length);
        checkTypes(results[(int) body.immediate(value)], ValueType.TUPLE);
    }

    private void checkTypes(int result, int... operands) {
        if (body.operandCount(value) != operands.length) {
            throw fault("has " + body.operandCount(value) + " operands, not " + operands.length);
        }
        for (int i = 0; i < operands.length; i++) {
            if (!subtyping.matches(operandType(i), operands[i])) {
                throw fault("operand " + i + " " + mismatch(operandType(i), operands[i]));
            }
        }
        if (!subtyping.matches(result, body.type(value))) {
            throw fault(mismatch(body.type(value), result));
        }
    }

    private int operandType(int index) {
        return body.type(body.operand(value, index));
    }

    private void checkImmediates(Opcode opcode, long immediate, long extra) {
        List<IndexSpace> spaces = IndexSpace.of(opcode.immediate());
        for (int i = 0; i < spaces.size(); i++) {
            checkIndex(spaces.get(i), i == 0 ? immediate : extra);
        }
        require(
                Typing.namesFit(opcode, immediate, extra, declarations),
                "names a type of the wrong kind, or a field that it lacks");
        switch (opcode.immediate()) {
            case ACCESS, LANE_ACCESS -> checkAccess(opcode, immediate, extra);
            case V128_BITS ->
                require(
                        opcode == Opcode.V128_CONST || ((immediate | extra) & BEYOND_SHUFFLE_LANES) == 0,
                        "picks a lane beyond its operands");
            case I32_BITS, F32_BITS -> require(immediate == (int) immediate, "its bits are not sign-extended");
            case LANE -> checkIndex("lane", immediate, VECTOR_BYTES / opcode.width());
            case HEAP_TYPE ->
                require(
                        HeapType.isAbstract((int) immediate)
                                || (immediate >= 0
                                        && immediate < declarations.types().size()),
                        "names no heap type");
            case TYPE_AND_TABLE ->
                require(
                        subtyping.matches(declarations.tableType((int) extra).element(), ValueType.FUNCREF),
                        "needs a table of functions");
            default -> {}
        }
        if (opcode == Opcode.GLOBAL_SET) {
            require(declarations.globalType((int) immediate).mutable(), "sets an immutable global");
        } else if (opcode == Opcode.DATA_ADDRESS || opcode == Opcode.FUNC_ADDRESS) {
            IndexSpace space = opcode == Opcode.FUNC_ADDRESS ? IndexSpace.FUNCTION : IndexSpace.SYMBOL;
            checkIndex(space, Immediates.symbol(extra));
        } else if (opcode == Opcode.TRAP_IF || opcode == Opcode.UNREACHABLE) {
            checkIndex("kind", immediate, TRAP_KINDS);
        }
        int used = usedWords(opcode, spaces.size());
        require((used >= 1 || immediate == 0) && (used == 2 || extra == 0), "an unused word is not zero");
    }

    private static int usedWords(Opcode opcode, int indexCount) {
        return switch (opcode.immediate()) {
            case ACCESS, LANE_ACCESS, V128_BITS, SIZE_AND_ALIGNMENT, TYPE_AND_FIELD, TYPE_AND_COUNT -> 2;
            case I32_BITS, I64_BITS, F32_BITS, F64_BITS, LANE, HEAP_TYPE -> 1;
            default ->
                switch (opcode) {
                    case DATA_ADDRESS, FUNC_ADDRESS, CATCH, CATCH_ALL -> 2;
                    case RESULT, SWITCH, TRAP_IF, UNREACHABLE -> 1;
                    default -> indexCount;
                };
        };
    }

    private void checkAccess(Opcode opcode, long offset, long extra) {
        int memory = Immediates.memory(extra);
        checkIndex(IndexSpace.MEMORY, memory);
        int alignment = 1 << Immediates.alignment(extra);
        boolean isAtomic = opcode.feature() == Feature.ATOMICS;
        require(isAtomic ? alignment == opcode.width() : alignment <= opcode.width(), "has a wrong alignment");
        int lanes = opcode.immediate() == Immediate.LANE_ACCESS ? VECTOR_BYTES / opcode.width() : 1;
        checkIndex("lane", Immediates.lane(extra), lanes);
        if (Immediates.symbol(extra) == Immediates.NO_SYMBOL) {
            require(Immediates.base(extra) == Base.ZERO, "has a base but no symbol");
            require(declarations.memoryType(memory).limits().is64() || offset >>> 32 == 0, "its offset is too large");
        } else {
            checkIndex(IndexSpace.SYMBOL, Immediates.symbol(extra));
        }
    }

    private void checkIndex(IndexSpace space, long index) {
        checkIndex(space.keyword(), index, space.size(declarations));
    }

    private void checkIndex(String what, long index, int count) {
        if (index < 0 || index >= count) {
            throw fault(what + " " + index + " is out of range");
        }
    }

    private void require(boolean condition, String cause) {
        if (!condition) {
            throw fault(cause);
        }
    }

    private InvalidBodyException fault(String cause) {
        return new InvalidBodyException(body, body.block(value), value, cause);
    }
}
