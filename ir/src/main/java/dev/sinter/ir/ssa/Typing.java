package dev.sinter.ir.ssa;

import static dev.sinter.wasm.type.ValueType.ADDRESS;
import static dev.sinter.wasm.type.ValueType.FUNCREF;
import static dev.sinter.wasm.type.ValueType.I32;
import static dev.sinter.wasm.type.ValueType.I64;

import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The operand and result types of SSA operations, which may depend on their immediates. */
public final class Typing {
    private static final int[] NO_TYPES = {};

    private Typing() {}

    /**
     * The type of an operation whose immediates are in range. A tail call has that of the plain call. It is null for
     * other terminators, for what the SSA form does not cover, and where the immediates do not settle it: select,
     * ref.is_null, parameter, result and the addresses of symbols.
     */
    public static @Nullable FunctionType of(Opcode opcode, long immediate, long extra, Declarations declarations) {
        int first = (int) immediate;
        int second = (int) extra;
        return switch (opcode) {
            case CALL, RETURN_CALL -> declarations.functionType(first);
            case CALL_INDIRECT, RETURN_CALL_INDIRECT ->
                indirect(declarations.signature(first), tableAddress(declarations, second));
            case GLOBAL_GET -> giving(declarations.globalType(first).type());
            case GLOBAL_SET -> taking(declarations.globalType(first).type());
            case REF_NULL -> giving(ValueType.reference(first, true));
            case REF_FUNC -> giving(FUNCREF);
            case TABLE_GET, TABLE_SET, TABLE_GROW, TABLE_SIZE, TABLE_FILL ->
                onTable(opcode, declarations.tableType(first));
            case TABLE_INIT -> taking(tableAddress(declarations, second), I32, I32);
            case TABLE_COPY -> copying(tableAddress(declarations, first), tableAddress(declarations, second));
            case MEMORY_COPY -> copying(memoryAddress(declarations, first), memoryAddress(declarations, second));
            default -> tabulated(opcode, immediate, extra, declarations);
        };
    }

    /** The {@link Body#type} of an instruction with these results. */
    public static int resultType(int[] results) {
        return results.length == 1 ? results[0] : results.length == 0 ? ValueType.VOID : ValueType.TUPLE;
    }

    /** How many values an instruction leaves on WebAssembly's operand stack. */
    public static int resultCount(Body body, Declarations declarations, int instruction) {
        if (body.type(instruction) != ValueType.TUPLE) {
            return body.type(instruction) == ValueType.VOID ? 0 : 1;
        }
        int callee = (int) body.immediate(instruction);
        boolean isDirect = body.opcode(instruction) == Opcode.CALL;
        return (isDirect ? declarations.functionType(callee) : declarations.signature(callee)).results().length;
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

    private static FunctionType indirect(FunctionType callee, int address) {
        int[] operands = Arrays.copyOf(callee.parameters(), callee.parameters().length + 1);
        operands[operands.length - 1] = address;
        return new FunctionType(operands, callee.results());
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

    private static FunctionType giving(int result) {
        return new FunctionType(NO_TYPES, new int[] {result});
    }

    private static FunctionType taking(int... operands) {
        return new FunctionType(operands, NO_TYPES);
    }
}
