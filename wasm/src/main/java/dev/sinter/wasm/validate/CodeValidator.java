package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Set;

/**
 * Checks function bodies and constant expressions in one pass, with no recursion. An instruction that has a signature
 * in the opcode table is checked by that row alone; the others have rules here, in {@link ControlRules} and in {@link
 * ReferenceRules}.
 *
 * <p>A validator is cheap to make and may be reused, also after a failure, but by one thread at a time.
 */
public final class CodeValidator {
    private static final int VECTOR_BYTES = 16;
    private static final int ATOMIC_PREFIX = 0xfe;

    /** The bits that make a shuffle's lane, in any of eight bytes, 32 or more. */
    private static final long SHUFFLE_EXCESS = 0xe0e0_e0e0_e0e0_e0e0L;

    private final Scope scope;
    private final TypeStack stack;
    private final ControlRules control;
    private final ReferenceRules references;
    private int[] locals = {};
    private int parameterCount;
    private int slotCount;
    private Relocations relocations = Relocations.NONE;

    public CodeValidator(Declarations declarations) {
        this(new Scope(declarations));
    }

    CodeValidator(Scope scope) {
        this.scope = scope;
        this.stack = new TypeStack(scope.subtyping());
        this.control = new ControlRules(scope, stack);
        this.references = new ReferenceRules(scope, stack);
    }

    /** The same fault, saying also what it lies in, as in {@code function main}. */
    public static InputException within(InputException fault, String owner) {
        StringBuilder message = new StringBuilder(fault.getMessage());
        int hint = message.lastIndexOf("\n");
        return new InputException(message.insert(hint < 0 ? message.length() : hint, "\n  in " + owner)
                .toString());
    }

    /** The features that the code validated so far uses. */
    public Set<Feature> features() {
        return scope.features();
    }

    /** How many values the last code took or gave in lists. */
    long listedValues() {
        return stack.listedValues();
    }

    /** Throws an {@link InputException} unless this is a well-formed and valid body for a function of this type. */
    public void validate(FunctionType type, Code body) {
        InstructionReader in = start(body, type.results());
        locals = in.readLocals(type.parameters());
        parameterCount = type.parameters().length;
        slotCount = 0;
        Opcode opcode = null;
        try {
            for (int local = parameterCount; local < locals.length; local++) {
                scope.valueType(locals[local]);
            }
            while (stack.isInBlock()) {
                opcode = in.next();
                check(opcode, in);
            }
        } catch (Violation violation) {
            throw violation.at(body.bytes().source(), in.offset(), (opcode == null ? "locals" : opcode.text()) + ": ");
        }
        if (in.hasMore()) {
            throw in.error("code follows the end of the function");
        }
    }

    /** Checks an expression that gives a value of this type, and may read only the first so many globals. */
    public void validateConstant(int type, Code expression, int visibleGlobals) {
        InstructionReader in = start(expression, new int[] {type});
        while (stack.isInBlock()) {
            Opcode opcode = in.next();
            try {
                if (!isConstant(opcode, in, visibleGlobals)) {
                    throw new Violation("constant expression required");
                }
                check(opcode, in);
            } catch (Violation violation) {
                throw violation.at(expression.bytes().source(), in.offset(), opcode + ": ");
            }
        }
    }

    private InstructionReader start(Code code, int[] results) {
        relocations = code.relocations();
        stack.reset(results, InputLimits.values(code.bytes().length()));
        return new InstructionReader(code);
    }

    private boolean isConstant(Opcode opcode, InstructionReader in, int visibleGlobals) {
        return switch (opcode) {
            case GLOBAL_GET -> {
                Violation.requireIndex("global", in.index(), visibleGlobals);
                yield !scope.global(in.index()).mutable();
            }
            case END, I32_ADD, I32_SUB, I32_MUL, I64_ADD, I64_SUB, I64_MUL -> true;
            case STRUCT_NEW, STRUCT_NEW_DEFAULT, ARRAY_NEW, ARRAY_NEW_DEFAULT, ARRAY_NEW_FIXED -> true;
            case REF_I31, ANY_CONVERT_EXTERN, EXTERN_CONVERT_ANY -> true;
            default -> opcode.has(Traits.CONSTANT) && opcode.isEncodable();
        };
    }

    private void check(Opcode opcode, InstructionReader in) {
        scope.use(opcode.feature());
        FunctionType signature = opcode.signature();
        if (signature == null) {
            checkByRule(opcode, in);
            return;
        }
        int address = opcode.immediate() == Immediate.NONE ? ValueType.VOID : checkImmediate(opcode, in);
        if (opcode.concernsSlots()) {
            address = checkSlot(opcode, in);
        }
        int[] operands = signature.parameters();
        for (int i = operands.length - 1; i >= 0; i--) {
            stack.pop(operands[i] == ValueType.ADDRESS ? address : operands[i]);
        }
        for (int result : signature.results()) {
            stack.push(result == ValueType.ADDRESS ? address : result);
        }
    }

    /** Returns the address type of the memory that the immediate names, if it names one. */
    private int checkImmediate(Opcode opcode, InstructionReader in) {
        switch (opcode.immediate()) {
            case ACCESS -> {
                return checkAccess(opcode, in);
            }
            case LANE_ACCESS -> {
                checkLane(opcode, in.lane());
                return checkAccess(opcode, in);
            }
            case MEMORY -> {
                return scope.memory(in.index());
            }
            case DATA_AND_MEMORY -> {
                int address = scope.memory(in.secondIndex());
                scope.dataSegment(in.index());
                return address;
            }
            case DATA -> scope.dataSegment(in.index());
            case ELEMENT -> scope.elementSegment(in.index());
            case LANE -> checkLane(opcode, in.lane());
            case V128_BITS -> {
                if (opcode == Opcode.I8X16_SHUFFLE && ((in.bits() | in.highBits()) & SHUFFLE_EXCESS) != 0) {
                    throw new Violation("invalid lane index: the operands have 32 lanes");
                }
            }
            default -> {}
        }
        return ValueType.VOID;
    }

    private int checkSlot(Opcode opcode, InstructionReader in) {
        scope.requireStackSlots();
        if (opcode == Opcode.STACK_SLOT) {
            slotCount++;
        } else if (opcode == Opcode.STACK_ADDRESS) {
            Violation.requireIndex("stack slot", in.index(), slotCount);
        }
        return scope.memory(0);
    }

    private int checkAccess(Opcode opcode, InstructionReader in) {
        int address = scope.memory(in.index());
        int natural = Integer.numberOfTrailingZeros(opcode.width());
        if (in.alignment() > natural) {
            throw new Violation("alignment must not be larger than natural, which is " + opcode.width());
        }
        if (in.alignment() < natural && opcode.prefix() == ATOMIC_PREFIX) {
            throw new Violation("atomic alignment must be natural, which is " + opcode.width());
        }
        if (in.relocation() != InstructionReader.ABSENT) {
            RelocationType site = relocations.type(in.relocation());
            if ((site.encoding() == RelocationType.Encoding.ULEB64) != (address == ValueType.I64)) {
                throw new Violation("relocation " + site + " does not fit an " + ValueType.text(address) + " memory");
            }
        } else if (address == ValueType.I32 && in.bits() >>> Integer.SIZE != 0) {
            throw new Violation("offset out of range for a 32-bit memory: " + Long.toUnsignedString(in.bits()));
        }
        return address;
    }

    private static void checkLane(Opcode opcode, int lane) {
        int lanes = VECTOR_BYTES / opcode.width();
        if (lane >= lanes) {
            throw new Violation("invalid lane index " + lane + ": there are " + lanes + " lanes");
        }
    }

    private void checkByRule(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case LOCAL_GET -> stack.push(readLocal(in.index()));
            case LOCAL_SET -> writeLocal(in.index());
            case LOCAL_TEE -> stack.push(writeLocal(in.index()));
            case GLOBAL_GET -> stack.push(scope.global(in.index()).type());
            case GLOBAL_SET -> writeGlobal(in.index());
            case DROP -> stack.popAny();
            case SELECT -> select();
            case SELECT_TYPED -> selectTyped(in.list());
            case MEMORY_COPY -> copyMemory(scope.memory(in.index()), scope.memory(in.secondIndex()));
            default -> {
                if (!control.check(opcode, in)) {
                    references.check(opcode, in);
                } else if (opcode.has(Traits.TERMINATES)) {
                    stack.markUnreachable();
                }
            }
        }
    }

    private int readLocal(int local) {
        Violation.requireIndex("local", local, locals.length);
        int type = locals[local];
        if (!ValueType.hasDefault(type) && local >= parameterCount && !stack.isAssigned(local)) {
            throw new Violation("uninitialized local " + local + " of type " + ValueType.text(type));
        }
        return type;
    }

    private int writeLocal(int local) {
        Violation.requireIndex("local", local, locals.length);
        int type = locals[local];
        stack.pop(type);
        if (!ValueType.hasDefault(type)) {
            stack.assign(local);
        }
        return type;
    }

    private void writeGlobal(int index) {
        GlobalType global = scope.global(index);
        if (!global.mutable()) {
            throw new Violation("immutable global " + index);
        }
        stack.pop(global.type());
    }

    private void select() {
        stack.pop(ValueType.I32);
        int second = stack.popAny();
        int type = second == Subtyping.BOTTOM ? stack.popAny() : second;
        if (ValueType.isReference(type)) {
            throw Violation.mismatch("a number or a vector", Subtyping.text(type));
        }
        if (second != Subtyping.BOTTOM) {
            stack.pop(type);
        }
        stack.push(type);
    }

    private void selectTyped(IntArrayList types) {
        if (types.size() != 1) {
            throw new Violation("invalid result arity " + types.size());
        }
        int type = scope.valueType(types.getInt(0));
        stack.pop(ValueType.I32);
        stack.pop(type);
        stack.pop(type);
        stack.push(type);
    }

    private void copyMemory(int destination, int source) {
        stack.pop(ReferenceRules.narrower(destination, source));
        stack.pop(source);
        stack.pop(destination);
    }
}
