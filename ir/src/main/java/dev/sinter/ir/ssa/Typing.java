package dev.sinter.ir.ssa;

import static dev.sinter.wasm.type.ValueType.ADDRESS;
import static dev.sinter.wasm.type.ValueType.FUNCREF;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operand and result types of SSA operations, which may depend on their immediates. */
public final class Typing {
    private static final int[] NO_TYPES = {};

    private Typing() {}

    /**
     * The type of an operation whose immediates are in range. Every call has that of the plain call. It is null for
     * the terminators that only choose a way, for what is no SSA instruction, and where the immediates do not settle it:
     * select, ref.is_null, ref.as_non_null, parameter, result and the addresses of symbols.
     */
    public static @Nullable FunctionType of(Opcode opcode, long immediate, long extra, Declarations declarations) {
        int first = (int) immediate;
        int second = (int) extra;
        return switch (opcode) {
            case CALL, RETURN_CALL, TRY_CALL -> declarations.functionType(first);
            case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT ->
                declarations.signature(first).withParameter(tableAddress(declarations, second));
            case CALL_REF, RETURN_CALL_REF, TRY_CALL_REF ->
                declarations.signature(first).withParameter(ValueType.reference(first, true));
            case GLOBAL_GET -> giving(declarations.globalType(first).type());
            case GLOBAL_SET -> taking(declarations.globalType(first).type());
            case REF_NULL -> giving(ValueType.reference(first, true));
            case REF_FUNC ->
                giving(
                        declarations.hasTypedReferences()
                                ? ValueType.reference(declarations.functionTypeIndex(first), false)
                                : FUNCREF);
            case TABLE_GET, TABLE_SET, TABLE_GROW, TABLE_SIZE, TABLE_FILL ->
                onTable(opcode, declarations.tableType(first));
            case TABLE_INIT -> taking(tableAddress(declarations, second), I32, I32);
            case TABLE_COPY -> copying(tableAddress(declarations, first), tableAddress(declarations, second));
            case MEMORY_COPY -> copying(memoryAddress(declarations, first), memoryAddress(declarations, second));
            case THROW -> taking(declarations.payload(first));
            case THROW_REF -> taking(ValueType.EXNREF);
            case CATCH -> catching(declarations.payload(first), declarations);
            case CATCH_ALL -> catching(NO_TYPES, declarations);
            default ->
                opcode.feature() == Feature.GARBAGE_COLLECTION
                        ? ObjectTyping.of(opcode, first, second, declarations)
                        : tabulated(opcode, immediate, extra, declarations);
        };
    }

    /** Whether the type that an operation names, if any, is of the kind that it needs and has its field. */
    public static boolean namesFit(Opcode opcode, long immediate, long extra, Declarations declarations) {
        List<IndexSpace> spaces = IndexSpace.of(opcode.immediate());
        if (spaces.isEmpty() || spaces.getFirst() != IndexSpace.TYPE) {
            return true;
        }
        int kind = opcode.isCall()
                ? HeapType.FUNCTION
                : opcode.text().startsWith("struct") ? HeapType.STRUCT : HeapType.ARRAY;
        return HeapType.abstractOf((int) immediate, declarations.types()) == kind
                && (opcode.immediate() != Immediate.TYPE_AND_FIELD
                        || (extra >= 0
                                && extra < declarations.fields((int) immediate).size()));
    }

    /** The greatest types that an instruction's operands may have, if it is to keep its own. */
    public static int[] operandTypes(Body body, Declarations declarations, int instruction) {
        int type = body.type(instruction);
        Opcode opcode = body.opcode(instruction);
        return switch (opcode) {
            case JUMP, UNREACHABLE, DATA_ADDRESS, FUNC_ADDRESS -> NO_TYPES;
            case BRANCH, SWITCH -> new int[] {I32};
            case RETURN -> body.signature().results();
            case RESULT -> new int[] {ValueType.TUPLE};
            case SELECT -> new int[] {type, type, I32};
            case REF_AS_NON_NULL -> new int[] {ValueType.nullable(type)};
            case REF_IS_NULL ->
                new int[] {ObjectTyping.top(ValueType.heapType(body.type(body.operand(instruction, 0))), declarations)};
            case ANY_CONVERT_EXTERN -> new int[] {ValueType.reference(HeapType.EXTERN, ValueType.isNullable(type))};
            case EXTERN_CONVERT_ANY -> new int[] {ValueType.reference(HeapType.ANY, ValueType.isNullable(type))};
            default -> of(body, declarations, instruction).parameters();
        };
    }

    /** The type of an instruction whose immediates settle it. */
    public static FunctionType of(Body body, Declarations declarations, int instruction) {
        return Objects.requireNonNull(
                of(body.opcode(instruction), body.immediate(instruction), body.extra(instruction), declarations));
    }

    /** The {@link Body#type} of an instruction with these results, or of a block's. */
    public static int resultType(int[] results) {
        return results.length == 1 ? results[0] : results.length == 0 ? ValueType.VOID : ValueType.TUPLE;
    }

    /** The same, for operations that may end a block or start a handler. Even one result of those must be picked. */
    public static int resultType(Opcode opcode, int[] results) {
        if (opcode.isTryCall() || opcode.isCatch()) {
            return results.length == 0 ? ValueType.VOID : ValueType.TUPLE;
        }
        return opcode.has(Traits.TERMINATES) ? ValueType.VOID : resultType(results);
    }

    /** How many values an instruction gives. */
    public static int resultCount(Body body, Declarations declarations, int instruction) {
        if (body.type(instruction) != ValueType.TUPLE) {
            return body.type(instruction) == ValueType.VOID ? 0 : 1;
        }
        return of(body, declarations, instruction).results().length;
    }

    /** The payload, and then the exception itself. */
    private static FunctionType catching(int[] payload, Declarations declarations) {
        int[] results = Arrays.copyOf(payload, payload.length + 1);
        results[payload.length] = ValueType.reference(HeapType.EXCEPTION, !declarations.hasTypedReferences());
        return new FunctionType(NO_TYPES, results);
    }

    private static @Nullable FunctionType tabulated(
            Opcode opcode, long immediate, long extra, Declarations declarations) {
        FunctionType signature = opcode.signature();
        int memory = switch (opcode.immediate()) {
            case ACCESS, LANE_ACCESS -> Immediates.memory(extra);
            case MEMORY -> (int) immediate;
            case DATA_AND_MEMORY -> (int) extra;
            default -> opcode.concernsSlots() ? 0 : Body.NONE;
        };
        if (signature == null || memory == Body.NONE) {
            return signature;
        }
        int address = memoryAddress(declarations, memory);
        return new FunctionType(resolve(signature.parameters(), address), resolve(signature.results(), address));
    }

    private static int[] resolve(int[] types, int address) {
        int[] resolved = new int[types.length];
        for (int i = 0; i < types.length; i++) {
            resolved[i] = types[i] == ADDRESS ? address : types[i];
        }
        return resolved;
    }

    private static FunctionType onTable(Opcode opcode, TableType table) {
        int address = table.limits().addressType();
        return switch (opcode) {
            case TABLE_GET -> new FunctionType(new int[] {address}, new int[] {table.element()});
            case TABLE_SET -> taking(address, table.element());
            case TABLE_GROW -> new FunctionType(new int[] {table.element(), address}, new int[] {address});
            case TABLE_FILL -> taking(address, table.element(), address);
            default -> giving(address);
        };
    }

    /** The length of a copy has the narrower of the two address types. */
    private static FunctionType copying(int destination, int source) {
        return taking(destination, source, destination == I64 && source == I64 ? I64 : I32);
    }

    private static int memoryAddress(Declarations declarations, int memory) {
        return declarations.memoryType(memory).limits().addressType();
    }

    private static int tableAddress(Declarations declarations, int table) {
        return declarations.tableType(table).limits().addressType();
    }

    static FunctionType giving(int result) {
        return new FunctionType(NO_TYPES, new int[] {result});
    }

    static FunctionType taking(int... operands) {
        return new FunctionType(operands, NO_TYPES);
    }
}
