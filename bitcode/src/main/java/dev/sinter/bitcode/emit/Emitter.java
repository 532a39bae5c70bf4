package dev.sinter.bitcode.emit;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;

/** Appends SSA instructions to a body. The entry block is kept for stack slots until the body is finished. */
public final class Emitter {
    /** An edge that is yet to be added. */
    public record Exit(int block, int... arguments) {}

    public static final String STACK_POINTER = "__stack_pointer";
    public static final String THREAD_BASE = "__tls_base";

    /** One instruction on a wide integer, a long vector or an aggregate can stand for millions of values. */
    private static final long BASE_ALLOWANCE = 1_000_000;

    private static final long ALLOWANCE_PER_BYTE = 100;

    private final Body body;
    private final Target target;
    private final References references;
    private final int start;
    private int block;
    private long location = Provenance.UNKNOWN;
    private long allowance;

    public Emitter(Global function, int expectedValues, Target target) {
        this.body = new Body(target.signature(function.content), expectedValues);
        this.allowance = BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * function.length;
        this.target = target;
        this.references = new References(target);
        this.start = body.addBlock();
        this.block = start;
    }

    public Body body() {
        return body;
    }

    public Target target() {
        return target;
    }

    public References references() {
        return references;
    }

    public Body finish() {
        block = Body.ENTRY;
        jump(new Exit(start));
        return body;
    }

    public long location() {
        return location;
    }

    /** Sets the location of what is emitted from now on. */
    public void locate(long newLocation) {
        location = newLocation;
        body.setCurrentLocation(newLocation);
    }

    /** Counts values that have been made or passed on. */
    public void spend(int values) {
        allowance -= values;
        if (allowance < 0) {
            throw Refusal.unsupported(
                    "code that expands to more than a million values",
                    "use narrower integers, shorter vectors or smaller aggregates, or compile this file without -flto");
        }
    }

    // Values.

    public int emit(Opcode opcode, int type, long immediate, long extra, int... operands) {
        spend(1);
        int instruction = body.create(opcode, type, operands.length, immediate, extra);
        body.setOperands(instruction, operands, 0);
        body.append(block, instruction);
        return instruction;
    }

    /** An operation that has no immediates, and one result whose type is always the same. */
    public int op(Opcode opcode, int... operands) {
        return onLane(opcode, 0, operands);
    }

    public int onLane(Opcode opcode, int lane, int... operands) {
        return emit(opcode, requireNonNull(opcode.signature()).results()[0], lane, 0, operands);
    }

    public int op(Word operation, int operand) {
        return op(operation.on(body.type(operand)), operand);
    }

    public int op(Word operation, int left, int right) {
        return operation.ignoresZero() && Constants.isZero(body, right)
                ? left
                : op(operation.on(body.type(left)), left, right);
    }

    public int withConstant(Word operation, int left, long right) {
        return operation.ignoresZero() && right == 0 ? left : op(operation, left, constant(body.type(left), right));
    }

    public int select(int condition, int ifTrue, int ifFalse) {
        return ifTrue == ifFalse ? ifTrue : emit(Opcode.SELECT, body.type(ifTrue), 0, 0, ifTrue, ifFalse, condition);
    }

    /** A scalar with these bits, or a vector with them in its low half. */
    public int constant(int type, long bits) {
        boolean isNarrow = type == ValueType.I32 || type == ValueType.F32;
        return emit(Constants.opcode(type), type, isNarrow ? (int) bits : bits, 0);
    }

    public int i32(long value) {
        return constant(ValueType.I32, value);
    }

    public int i64(long value) {
        return constant(ValueType.I64, value);
    }

    public int address(long value) {
        return constant(target.addressType(), value);
    }

    public Term zero(Type type) {
        int[] parts = target.parts(type).clone();
        for (int i = 0; i < parts.length; i++) {
            parts[i] = constant(parts[i], 0);
        }
        return new Term(type, parts);
    }

    public int type(int value) {
        return body.type(value);
    }

    public boolean isConstant(int value) {
        return Constants.isInteger(body, value);
    }

    // Memory.

    public int slot(long size, int logAlignment) {
        if (size < 0 || size > Integer.MAX_VALUE / 2 || logAlignment > Short.SIZE) {
            throw Refusal.unsupported(
                    "a stack variable of over 1 GiB, or aligned to over 64 KiB", "make it static, or allocate it");
        }
        int slot = body.create(Opcode.STACK_SLOT, target.addressType(), 0, size, logAlignment);
        body.append(Body.ENTRY, slot);
        return slot;
    }

    /** A slot whose life begins here. */
    public int temporary(long size, int logAlignment) {
        int slot = slot(size, logAlignment);
        effect(Opcode.STACK_BEGIN, slot);
        return slot;
    }

    public void effect(Opcode opcode, int... operands) {
        emit(opcode, ValueType.VOID, 0, 0, operands);
    }

    public int value(Address address) {
        if (address.symbol() == 0) {
            return withConstant(Word.ADD, address.base(), address.offset());
        }
        long addend = target.is64() ? address.offset() : (int) address.offset();
        int fixed = emit(Opcode.DATA_ADDRESS, target.addressType(), addend, address.symbol());
        return address.base() == Body.NONE ? fixed : op(Word.ADD, address.base(), fixed);
    }

    /** The address of the variable that a reference names. It is {@code isOwn} if no other module can define it. */
    public Address variable(int reference, boolean isThreadLocal, boolean isOwn) {
        boolean isPlaced = target.settings().isPositionIndependent();
        if (isPlaced && !isOwn) {
            return Address.of(emit(Opcode.GLOBAL_GET, target.addressType(), reference, 0));
        }
        if (isThreadLocal && target.hasThreads()) {
            return from(readGlobal(THREAD_BASE, true), Opcode.DATA_ADDRESS, reference, RelocationType.Base.THREAD);
        }
        return isPlaced
                ? from(readGlobal("__memory_base", false), Opcode.DATA_ADDRESS, reference, RelocationType.Base.MODULE)
                : new Address(Body.NONE, Immediates.symbol(reference, RelocationType.Base.ZERO), 0);
    }

    /** The same for a function. */
    public Address function(int reference, boolean isOwn) {
        if (!target.settings().isPositionIndependent()) {
            long symbol = Immediates.symbol(reference, RelocationType.Base.ZERO);
            return Address.of(emit(Opcode.FUNC_ADDRESS, target.addressType(), 0, symbol));
        }
        return isOwn
                ? from(readGlobal("__table_base", false), Opcode.FUNC_ADDRESS, reference, RelocationType.Base.MODULE)
                : Address.of(emit(Opcode.GLOBAL_GET, target.addressType(), reference, 0));
    }

    private Address from(int start, Opcode offset, int reference, RelocationType.Base base) {
        return Address.of(
                op(Word.ADD, start, emit(offset, target.addressType(), 0, Immediates.symbol(reference, base))));
    }

    /** A load, store or atomic operation; {@code further} are its operands after the address. */
    public int access(Opcode opcode, Address address, int logAlignment, int lane, int... further) {
        boolean fits = address.offset() >= 0 && address.offset() <= Integer.MAX_VALUE;
        Address place = fits ? address : Address.of(value(address));
        int[] operands = new int[further.length + 1];
        operands[0] = place.base() == Body.NONE ? address(0) : place.base();
        System.arraycopy(further, 0, operands, 1, further.length);
        int alignment = Math.min(logAlignment, Integer.numberOfTrailingZeros(opcode.width()));
        int type = Typing.resultType(requireNonNull(opcode.signature()).results());
        return emit(opcode, type, place.offset(), Immediates.access(0, alignment, lane) | place.symbol(), operands);
    }

    public int readGlobal(String name, boolean isMutable) {
        return emit(Opcode.GLOBAL_GET, target.addressType(), references.global(name, isMutable), 0);
    }

    public void setStackPointer(int value) {
        emit(Opcode.GLOBAL_SET, ValueType.VOID, references.global(STACK_POINTER, true), 0, value);
    }

    /** Calls a function of the C library or the compiler's. Any result that comes in memory is made of i64s. */
    public Term callLibrary(String name, Type result, Term... arguments) {
        Type[] types = new Type[arguments.length + 1];
        types[0] = result;
        for (int i = 0; i < arguments.length; i++) {
            types[i + 1] = arguments[i].type();
        }
        FunctionType signature = target.signature(Type.function(false, types));
        int callee = references.libraryFunction(name, signature);
        Term all = Term.join(Type.VOID, arguments);
        if (!target.returnsInMemory(result)) {
            int call = emit(Opcode.CALL, Typing.resultType(signature.results()), callee, 0, all.parts());
            return signature.results().length == 0 ? Term.NOTHING : new Term(result, call);
        }
        int[] parts = new int[target.parts(result).length];
        int slot = temporary((long) parts.length * Long.BYTES, 4);
        emit(
                Opcode.CALL,
                ValueType.VOID,
                callee,
                0,
                Term.join(Type.VOID, new Term(target.pointer(), slot), all).parts());
        for (int i = 0; i < parts.length; i++) {
            parts[i] = access(Opcode.I64_LOAD, Address.of(slot).plus((long) i * Long.BYTES), 3, 0);
        }
        effect(Opcode.STACK_END, slot);
        return new Term(result, parts);
    }

    // Control.

    public int block() {
        return block;
    }

    public void moveTo(int other) {
        block = other;
    }

    public void jump(Exit exit) {
        effect(Opcode.JUMP);
        addEdge(exit);
    }

    public void branch(int condition, Exit ifTrue, Exit ifFalse) {
        effect(Opcode.BRANCH, condition);
        addEdge(ifTrue);
        addEdge(ifFalse);
    }

    /** Leaves if the condition holds, and otherwise goes on in a new block. */
    public void exitIf(int condition, Exit exit) {
        int next = body.addBlock();
        branch(condition, exit, new Exit(next));
        block = next;
    }

    /** Each case, of which the last is the default, is an index into the exits. */
    public void switchOn(int selector, int[] cases, List<Exit> exits) {
        body.append(block, body.createSwitch(selector, cases));
        addEdges(exits);
    }

    /** Traps. What follows goes into a block that is never reached. */
    public void trap() {
        int trap = body.addBlock();
        exitIf(i32(1), new Exit(trap));
        body.append(trap, body.create(Opcode.UNREACHABLE, ValueType.VOID, 0, 0, 0));
    }

    // Exceptions.

    /** A call with at most one result. If it has handlers, what follows goes into a new block. */
    public int call(Opcode opcode, int[] results, long immediate, long extra, int[] operands, List<Exit> handlers) {
        if (handlers.isEmpty()) {
            return emit(opcode, Typing.resultType(results), immediate, extra, operands);
        }
        Opcode guarded = opcode.asTryCall();
        int call = emit(guarded, Typing.resultType(guarded, results), immediate, extra, operands);
        int next = body.addBlock();
        addEdge(new Exit(next));
        addEdges(handlers);
        block = next;
        return results.length == 0 ? call : Handlers.pickResults(body, next, call, results)[0];
    }

    /** Ends the block with {@code throw} or {@code throw_ref}. */
    public void raise(Opcode opcode, int tag, int operand, List<Exit> handlers) {
        emit(opcode, ValueType.VOID, tag, 0, operand);
        addEdges(handlers);
    }

    /** Starts a handler, and returns the payload and the exception. */
    public int[] catchTag(String tag) {
        return startHandler(Opcode.CATCH, references.tag(tag));
    }

    /** Starts a handler, and returns the exception. */
    public int catchAll() {
        return startHandler(Opcode.CATCH_ALL, 0)[0];
    }

    private int[] startHandler(Opcode opcode, int tag) {
        int caught = emit(opcode, ValueType.TUPLE, tag, target.settings().usesLegacyExceptions() ? Handlers.LEGACY : 0);
        return Handlers.pickResults(
                body, block, caught, Typing.of(body, references, caught).results());
    }

    private void addEdges(List<Exit> exits) {
        for (Exit exit : exits) {
            addEdge(exit);
        }
    }

    private void addEdge(Exit exit) {
        spend(exit.arguments().length);
        int edge = body.addEdge(block, exit.block());
        for (int argument : exit.arguments()) {
            body.addArgument(edge, argument);
        }
    }
}
