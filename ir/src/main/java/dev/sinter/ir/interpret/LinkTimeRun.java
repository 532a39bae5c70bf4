package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call in a linked program that has no layout yet, from the first values of its data. Addresses stay symbolic, so the
 * outcome holds for every layout; whatever could depend on the layout, the host or the engine is {@link Unknowable}.
 */
public final class LinkTimeRun {
    /** The functions whose work is known without their code, which looks at the bits of addresses. */
    public enum Routine {
        COPY,
        FILL,
        STRING_LENGTH,
        ALLOCATE,
        RELEASE
    }

    /**
     * What a run may use.
     *
     * @param bodies null for a function that has none
     * @param mayTouch the data objects that it may read and write
     * @param heap the data object that allocations lengthen
     */
    public record Setting(
            IntFunction<@Nullable Body> bodies, IntPredicate mayTouch, Map<Integer, Routine> routines, int heap) {}

    private static final int MAX_DEPTH = 200;
    private static final int VECTOR_BYTES = 16;

    /** Moving this many bytes costs as much fuel as an instruction. */
    private static final int BYTES_PER_STEP = 256;

    private final Program program;
    private final Setting setting;
    private final SymbolicMemory memory;
    private final AddressArithmetic arithmetic;
    private final BitSet called = new BitSet();
    private final Map<Long, Long> blockSizes = new HashMap<>();
    private Bytes stackPointer;
    private long fuel;
    private int depth;

    public LinkTimeRun(Program program, Setting setting, long fuel) {
        this.program = program;
        this.setting = setting;
        this.fuel = fuel;
        memory = new SymbolicMemory(program, setting.mayTouch);
        arithmetic = new AddressArithmetic(memory);
        stackPointer = memory.stackTop();
    }

    /**
     * Calls a function without parameters, and returns the data objects that it changes, by index.
     *
     * @param symbols gives an object the data symbol of its start
     */
    public Map<Integer, DataObject> run(int function, IntUnaryOperator symbols) {
        try {
            call(function, List.of());
        } catch (Trap trap) {
            throw new Unknowable("a trap: " + trap.getMessage());
        }
        if (!Objects.equals(memory.baseOf(stackPointer), memory.baseOf(memory.stackTop()))
                || stackPointer.scalar() != SymbolicMemory.STACK_SIZE) {
            throw new Unknowable("a change of the stack pointer");
        }
        return memory.changes(symbols);
    }

    /** The functions whose code has run. */
    public BitSet called() {
        return called;
    }

    public long fuel() {
        return fuel;
    }

    private void spend(long steps) {
        fuel -= steps;
        if (fuel < 0) {
            throw new Unknowable("too many steps");
        }
    }

    private List<Bytes> call(int function, List<Bytes> arguments) {
        Routine routine = setting.routines.get(function);
        if (routine != null) {
            return perform(routine, arguments);
        }
        Body body = setting.bodies.apply(function);
        if (body == null || depth == MAX_DEPTH) {
            throw new Unknowable(
                    "a call of " + program.functions().get(function).name());
        }
        called.set(function);
        depth++;
        List<Bytes> results = new Activation(body).run(arguments);
        depth--;
        return results;
    }

    private List<Bytes> perform(Routine routine, List<Bytes> arguments) {
        Bytes first = arguments.getFirst();
        return switch (routine) {
            case COPY, FILL -> {
                long length = unsigned(arguments.get(2));
                if (length != 0 && routine == Routine.FILL) {
                    memory.fill(first, unsigned(arguments.get(1)), length);
                } else if (length != 0) {
                    memory.store(first, 0, memory.load(arguments.get(1), 0, length), (int) length);
                }
                spend(length / BYTES_PER_STEP);
                yield List.of(first);
            }
            case STRING_LENGTH -> {
                long length = 0;
                while (unsigned(memory.load(first, length, 1)) != 0) {
                    length++;
                }
                spend(length);
                yield List.of(Bytes.of(length, memory.width(), Bytes.NUMBER));
            }
            case ALLOCATE -> {
                Bytes block = memory.extend(setting.heap, Math.max(unsigned(first), 1));
                blockSizes.put(block.scalar(), unsigned(first));
                spend(block.scalar() / BYTES_PER_STEP);
                yield List.of(block);
            }
            case RELEASE -> {
                release(first);
                yield List.of();
            }
        };
    }

    /** Zeros take no room in the output. */
    private void release(Bytes block) {
        if (arithmetic.isTrue(block)) {
            if (!new SymbolicMemory.Base(IndexSpace.OBJECT, setting.heap).equals(memory.baseOf(block))) {
                throw new Unknowable("the release of something that is not on the heap");
            }
            memory.fill(block, 0, blockSizes.getOrDefault(block.scalar(), 0L));
        }
    }

    private static long unsigned(Bytes value) {
        if (!AddressArithmetic.isNumber(value)) {
            throw new Unknowable("an address as a number");
        }
        return value.vector().unsignedLane(value.bits.length * Byte.SIZE, 0);
    }

    private static int widthOf(int type) {
        return switch (type) {
            case ValueType.I32, ValueType.F32 -> Integer.BYTES;
            case ValueType.I64, ValueType.F64 -> Long.BYTES;
            case ValueType.V128 -> VECTOR_BYTES;
            default -> throw new Unknowable("a reference");
        };
    }

    /** One function's values. */
    private final class Activation {
        private final Body body;
        private final Bytes[] values;
        private List<Bytes> lastResults = List.of();

        /** The stack pointer as the function found it, if it has stack slots. */
        private @Nullable Bytes stackTop;

        Activation(Body body) {
            this.body = body;
            values = new Bytes[body.valueCount()];
            spend(values.length / BYTES_PER_STEP);
        }

        List<Bytes> run(List<Bytes> arguments) {
            int block = Body.ENTRY;
            while (true) {
                for (int i = 0; i < arguments.size(); i++) {
                    values[body.parameter(block, i)] = arguments.get(i);
                }
                int last = body.last(block);
                for (int value = body.first(block); value != last; value = body.next(value)) {
                    spend(1);
                    lastResults = body.opcode(value) == Opcode.RESULT ? lastResults : execute(value);
                    if (body.type(value) != ValueType.VOID) {
                        values[value] =
                                lastResults.get(body.opcode(value) == Opcode.RESULT ? (int) body.immediate(value) : 0);
                    }
                }
                spend(1);
                if (body.opcode(last).isTryCall()) {
                    lastResults = execute(last);
                } else if (body.successorCount(block) == 0 || body.opcode(last).isThrow()) {
                    List<Bytes> results = execute(last);
                    stackPointer = stackTop == null ? stackPointer : stackTop;
                    return results;
                }
                int edge = body.edge(block, successor(last));
                arguments = Arrays.stream(argumentsOf(edge))
                        .mapToObj(i -> values[i])
                        .toList();
                block = body.target(edge);
            }
        }

        private int[] argumentsOf(int edge) {
            int[] arguments = new int[body.argumentCount(edge)];
            Arrays.setAll(arguments, i -> body.argument(edge, i));
            return arguments;
        }

        private int successor(int terminator) {
            return switch (body.opcode(terminator)) {
                case BRANCH -> arithmetic.isTrue(values[body.operand(terminator, 0)]) ? 0 : 1;
                case SWITCH -> body.successorFor(terminator, (int) unsigned(values[body.operand(terminator, 0)]));
                default -> 0;
            };
        }

        private List<Bytes> execute(int value) {
            List<Bytes> operands = new ArrayList<>();
            for (int i = 0; i < body.operandCount(value); i++) {
                operands.add(values[body.operand(value, i)]);
            }
            Opcode opcode = body.opcode(value);
            long immediate = body.immediate(value);
            return switch (opcode) {
                case RETURN -> operands;
                case CALL, RETURN_CALL, TRY_CALL -> call((int) immediate, operands);
                case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT ->
                    call(indirectCallee(value, operands.removeLast()), operands);
                case MEMORY_COPY, MEMORY_FILL -> {
                    require(
                            immediate == 0 && body.extra(value) == 0 && memory.baseOf(operands.getFirst()) != null,
                            opcode);
                    yield perform(opcode == Opcode.MEMORY_COPY ? Routine.COPY : Routine.FILL, operands);
                }
                case GLOBAL_GET, GLOBAL_SET -> {
                    require(program.stackPointer().equals(OptionalInt.of((int) immediate)), opcode);
                    stackPointer = operands.isEmpty() ? stackPointer : operands.getFirst();
                    yield List.of(stackPointer);
                }
                case STACK_SLOT -> List.of(allocateSlot(value));
                case STACK_BEGIN, STACK_END -> List.of();
                case DATA_ADDRESS, FUNC_ADDRESS -> List.of(symbol(value));
                case SELECT -> List.of(operands.get(arithmetic.isTrue(operands.get(2)) ? 0 : 1));
                case I32_EQZ, I64_EQZ -> List.of(AddressArithmetic.truth(!arithmetic.isTrue(operands.getFirst())));
                default -> List.of(opcode.isLoadOrStore() ? access(value, operands) : compute(value, operands));
            };
        }

        private int indirectCallee(int call, Bytes address) {
            SymbolicMemory.Base base = memory.baseOf(address);
            boolean isKnown = program.indirectFunctionTable().equals(OptionalInt.of((int) body.extra(call)))
                    && base != null
                    && base.space() == IndexSpace.FUNCTION
                    && address.scalar() == 0;
            int callee = isKnown && base != null ? program.slotContent(base.index()) : Function.NO_FUNCTION;
            require(
                    callee != Function.NO_FUNCTION
                            && program.functionType(callee).equals(program.signature((int) body.immediate(call))),
                    body.opcode(call));
            return callee;
        }

        private Bytes allocateSlot(int slot) {
            SymbolicMemory.Base stack = memory.baseOf(stackPointer);
            if (stack == null || StackSlots.alignment(body, slot) > StackSlots.STACK_ALIGNMENT) {
                throw new Unknowable("the address of an over-aligned variable");
            }
            stackTop = stackTop == null ? stackPointer : stackTop;
            long size = StackSlots.alignUp(Math.max(StackSlots.size(body, slot), 1), StackSlots.STACK_ALIGNMENT);
            stackPointer = memory.address(stack, stackPointer.scalar() - size);
            return stackPointer;
        }

        private Bytes symbol(int value) {
            long extra = body.extra(value);
            require(Immediates.base(extra) == RelocationType.Base.ZERO, body.opcode(value));
            if (body.opcode(value) != Opcode.FUNC_ADDRESS) {
                return memory.addressOfSymbol(Immediates.symbol(extra), body.immediate(value));
            }
            require(widthOf(body.type(value)) == memory.width(), body.opcode(value));
            SymbolicMemory.Base function = new SymbolicMemory.Base(IndexSpace.FUNCTION, Immediates.symbol(extra));
            return memory.address(function, body.immediate(value));
        }

        private Bytes access(int value, List<Bytes> operands) {
            Opcode opcode = body.opcode(value);
            boolean isPlain = opcode.feature() != Feature.SIMD || opcode.width() == VECTOR_BYTES;
            require(isPlain && Immediates.memory(body.extra(value)) == 0, opcode);
            boolean hasSymbol = Immediates.symbol(body.extra(value)) != Immediates.NO_SYMBOL;
            Bytes address = hasSymbol ? symbol(value) : operands.getFirst();
            long offset = hasSymbol ? unsigned(operands.getFirst()) : body.immediate(value);
            if (opcode.has(Traits.WRITES_MEMORY)) {
                memory.store(address, offset, operands.get(1), opcode.width());
                return address;
            }
            Bytes loaded = memory.load(address, offset, opcode.width());
            int width = widthOf(body.type(value));
            if (opcode.text().endsWith("_s")) {
                require(AddressArithmetic.isNumber(loaded), opcode);
                return Bytes.of(loaded.scalar(), width, Bytes.NUMBER);
            }
            return loaded.slice(0, opcode.width(), width);
        }

        private Bytes compute(int value, List<Bytes> operands) {
            Opcode opcode = body.opcode(value);
            require(Evaluator.defines(opcode), opcode);
            if (!operands.stream().allMatch(AddressArithmetic::isNumber)) {
                require(operands.size() == 2, opcode);
                return arithmetic.apply(opcode, operands.get(0), operands.get(1));
            }
            Vector[] numbers = operands.stream().map(Bytes::vector).toArray(Vector[]::new);
            Vector result = Evaluator.evaluate(opcode, body.immediate(value), body.extra(value), numbers);
            require(!Evaluator.mayVary(opcode, result), opcode);
            return Bytes.of(result, widthOf(body.type(value)));
        }

        private static void require(boolean isKnown, Opcode opcode) {
            if (!isKnown) {
                throw new Unknowable("the outcome of " + opcode);
            }
        }
    }
}
