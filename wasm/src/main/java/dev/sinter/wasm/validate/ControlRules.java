package dev.sinter.wasm.validate;

import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** The typing rules for blocks, branches, calls and exceptions. */
final class ControlRules {
    private static final int[] NO_TYPES = {};

    /** The result lists of blocks that yield one number or vector, from v128 up to i32. */
    private static final int[][] SINGLE_RESULTS = {
        {ValueType.V128}, {ValueType.F64}, {ValueType.F32}, {ValueType.I64}, {ValueType.I32}
    };

    private final Scope scope;
    private final TypeStack stack;

    ControlRules(Scope scope, TypeStack stack) {
        this.scope = scope;
        this.stack = stack;
    }

    /** Checks the instruction if it is one of these. The caller marks what follows a terminator as unreachable. */
    boolean check(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case UNREACHABLE -> {}
            case BLOCK, LOOP, TRY -> open(opcode, in);
            case IF -> {
                stack.pop(ValueType.I32);
                open(opcode, in);
            }
            case ELSE -> openElse();
            case END -> end();
            case BR -> stack.popAll(stack.label(in.index()).labelTypes());
            case BR_IF -> {
                stack.pop(ValueType.I32);
                mayBranch(in.index());
            }
            case BR_TABLE -> branchByTable(in.list());
            case RETURN -> stack.popAll(stack.outermost().results());
            case CALL, RETURN_CALL -> call(opcode, scope.function(in.index()));
            case CALL_INDIRECT, RETURN_CALL_INDIRECT -> {
                TableType table = scope.table(in.secondIndex());
                FunctionType callee = scope.signature(in.index());
                scope.subtyping().require(table.element(), ValueType.FUNCREF);
                stack.pop(table.limits().addressType());
                call(opcode, callee);
            }
            case CALL_REF, RETURN_CALL_REF -> {
                FunctionType callee = scope.signature(in.index());
                stack.pop(ValueType.reference(in.index(), true));
                call(opcode, callee);
            }
            default -> {
                return checkException(opcode, in) || checkReferenceBranch(opcode, in);
            }
        }
        return true;
    }

    private void open(Opcode opener, InstructionReader in) {
        if (in.index() == InstructionReader.ABSENT) {
            stack.open(opener, NO_TYPES, resultList(in.type()));
            return;
        }
        FunctionType type = scope.signature(in.index());
        stack.popAll(type.parameters());
        stack.open(opener, type.parameters(), type.results());
        stack.pushAll(type.parameters());
    }

    private int[] resultList(int type) {
        if (type == ValueType.VOID) {
            return NO_TYPES;
        }
        return ValueType.isReference(scope.valueType(type)) ? new int[] {type} : SINGLE_RESULTS[type - ValueType.V128];
    }

    private void openElse() {
        if (stack.innermost().opener() != Opcode.IF) {
            throw new Violation("there is no open if");
        }
        openArm(Opcode.ELSE, stack.innermost().parameters());
    }

    private void openArm(Opcode opener, int[] operands) {
        TypeStack.Frame previous = stack.close();
        stack.open(opener, previous.parameters(), previous.results());
        stack.pushAll(operands);
    }

    private void end() {
        TypeStack.Frame frame = stack.close();
        if (frame.opener() == Opcode.IF) {
            // The missing arm passes the parameters on.
            scope.subtyping().requireAll(frame.parameters(), frame.results());
        }
        stack.pushAll(frame.results());
    }

    private void mayBranch(int label) {
        int[] types = stack.label(label).labelTypes();
        stack.popAll(types);
        stack.pushAll(types);
    }

    private void branchByTable(IntArrayList labels) {
        stack.pop(ValueType.I32);
        int[] checked = stack.label(labels.topInt()).labelTypes();
        stack.peekAll(checked);
        for (int i = 0; i < labels.size(); i++) {
            int[] types = stack.label(labels.getInt(i)).labelTypes();
            if (types.length != checked.length) {
                throw Violation.mismatch("labels that take " + checked.length + " values", "one of " + types.length);
            }
            if (!Arrays.equals(types, checked)) {
                stack.peekAll(types);
                checked = types;
            }
        }
    }

    private void call(Opcode opcode, FunctionType callee) {
        stack.popAll(callee.parameters());
        if (opcode.has(Traits.TERMINATES)) {
            scope.subtyping().requireAll(callee.results(), stack.outermost().results());
        } else {
            stack.pushAll(callee.results());
        }
    }

    private boolean checkException(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case THROW -> stack.popAll(scope.tag(in.index()));
            case THROW_REF -> stack.pop(ValueType.reference(HeapType.EXCEPTION, true));
            case TRY_TABLE -> {
                IntArrayList clauses = in.list();
                for (int i = 0; i < clauses.size(); i += 3) {
                    checkClause(clauses.getInt(i), clauses.getInt(i + 1), clauses.getInt(i + 2));
                }
                open(opcode, in);
            }
            case CATCH -> openHandler(opcode, scope.tag(in.index()));
            case CATCH_ALL -> openHandler(opcode, NO_TYPES);
            case DELEGATE -> {
                if (stack.innermost().opener() != Opcode.TRY) {
                    throw new Violation("there is no open try without handlers");
                }
                end();
                stack.label(in.index());
            }
            case RETHROW -> {
                Opcode opener = stack.label(in.index()).opener();
                if (opener != Opcode.CATCH && opener != Opcode.CATCH_ALL) {
                    throw new Violation("invalid rethrow label " + in.index() + ": it is not a handler's");
                }
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void checkClause(int kind, int tag, int label) {
        int[] sent = (kind & InstructionReader.CATCH_ANY_TAG) != 0 ? NO_TYPES : scope.tag(tag);
        if ((kind & InstructionReader.CATCH_WITH_REFERENCE) != 0) {
            sent = Arrays.copyOf(sent, sent.length + 1);
            sent[sent.length - 1] = ValueType.reference(HeapType.EXCEPTION, false);
        }
        scope.subtyping().requireAll(sent, stack.label(label).labelTypes());
    }

    private void openHandler(Opcode opener, int[] caught) {
        Opcode previous = stack.innermost().opener();
        if (previous != Opcode.TRY && previous != Opcode.CATCH) {
            throw new Violation("there is no open try that can take another handler");
        }
        openArm(opener, caught);
    }

    private boolean checkReferenceBranch(Opcode opcode, InstructionReader in) {
        switch (opcode) {
            case BR_ON_NULL -> {
                int nonNull = stack.popReference();
                mayBranch(in.index());
                stack.push(nonNull);
            }
            case BR_ON_NON_NULL -> mayBranchWith(in.index(), stack.popReference());
            case BR_ON_CAST, BR_ON_CAST_FAIL -> {
                int from = scope.valueType(in.type());
                int passed = scope.valueType(in.secondType());
                scope.subtyping().require(passed, from);
                stack.pop(from);
                int failed = ValueType.isNullable(passed) ? ValueType.nonNull(from) : from;
                mayBranchWith(in.index(), opcode == Opcode.BR_ON_CAST ? passed : failed);
                stack.push(opcode == Opcode.BR_ON_CAST ? failed : passed);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** A branch that, if taken, carries this reference as its last value. */
    private void mayBranchWith(int label, int reference) {
        if (stack.label(label).labelTypes().length == 0) {
            throw Violation.mismatch("a label that takes " + Subtyping.text(reference), "one that takes nothing");
        }
        stack.push(reference);
        mayBranch(label);
        stack.popAny();
    }
}
