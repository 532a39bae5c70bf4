package dev.sinter.codec.lower;

import static java.util.Objects.requireNonNull;

import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.ssa.Uses;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What the steps of lowering need to know about a body's {@link Handlers}.
 *
 * <p>In the standard form a handler follows a {@code block}, to which {@code try_table}s branch. In the legacy form it
 * is the second part of a {@code try}, which {@code rethrow} needs, and {@code delegate} corrects the calls that stand
 * in the wrong one. A function is written in the legacy form if all its handlers were.
 */
final class Unwinding {
    private static final int NONE = Body.NONE;

    private final Body body;
    private final Declarations declarations;
    private final IntPredicate mayThrow;
    private final Int2ObjectOpenHashMap<Label> labels = new Int2ObjectOpenHashMap<>(0);
    private int[] fallbacks = IntArrays.EMPTY_ARRAY;
    private @Nullable TryPlacement placement;

    private Unwinding(Body body, Declarations declarations, IntPredicate mayThrow) {
        this.body = body;
        this.declarations = declarations;
        this.mayThrow = mayThrow;
    }

    /** Also gives the results of each {@code try_call} a block in which to arrive. */
    static Unwinding prepare(Body body, Declarations declarations, IntPredicate mayThrow) {
        IntArrayList handlers = new IntArrayList(0);
        IntArrayList calls = new IntArrayList(0);
        boolean isLegacy = true;
        for (int block : body.flow().order()) {
            if (Handlers.isHandler(body, block)) {
                handlers.add(block);
                isLegacy &= body.extra(body.first(block)) == Handlers.LEGACY;
            }
            if (body.opcode(body.last(block)).isTryCall()) {
                calls.add(body.last(block));
            }
        }
        Unwinding unwinding = new Unwinding(body, declarations, mayThrow);
        if (!calls.isEmpty()) {
            unwinding.prepareCalls(calls);
        }
        if (!handlers.isEmpty()) {
            unwinding.prepareHandlers(handlers, isLegacy);
        }
        return unwinding;
    }

    private void prepareCalls(IntArrayList calls) {
        ControlFlow flow = body.flow();
        Substitution results = new Substitution(body);
        for (int call : calls) {
            int edge = body.edge(body.block(call), 0);
            boolean isShared = flow.predecessorCount(body.target(edge)) > 1 || body.argumentCount(edge) > 0;
            if (body.successorCount(body.block(call)) == 1) {
                Handlers.unguard(body, call, declarations, results);
            } else if (isShared && body.type(call) == ValueType.TUPLE) {
                body.splitEdge(edge);
            }
        }
        results.apply();
    }

    private void prepareHandlers(IntArrayList handlers, boolean isLegacy) {
        fallbacks = Handlers.fallbacks(body);
        int[] uses = Uses.count(body);
        BitSet isRethrown = new BitSet();
        for (int handler : handlers) {
            int start = body.first(handler);
            int[] results = Typing.of(body, declarations, start).results();
            int exception = Handlers.result(body, start, results.length - 1);
            isRethrown.set(handler, exception != NONE && uses[exception] > 0);
            int[] payload = Arrays.copyOf(results, results.length - 1);
            Label label = isLegacy
                    ? new Label(Opcode.TRY, ValueType.VOID)
                    : landing(payload, results, isRethrown.get(handler));
            label.handler = handler;
            label.arriving = isLegacy ? payload.length : label.resultCount();
            label.passesException = label.arriving > payload.length;
            labels.put(handler, label);
        }
        if (isLegacy) {
            placement = new TryPlacement(body, isRethrown);
            requireOnlyRethrows(handlers, uses);
        }
    }

    /** A label with several values needs a type, and the one that includes the exception is the likelier to exist. */
    private Label landing(int[] payload, int[] withException, boolean needsException) {
        Label label = new Label(Opcode.BLOCK, ValueType.VOID);
        label.isNeeded = true;
        if ((needsException || !label.setResults(payload, declarations))
                && !label.setResults(withException, declarations)) {
            throw new Budget.Exhausted();
        }
        return label;
    }

    /** The legacy form has no value for an exception. */
    private void requireOnlyRethrows(IntArrayList handlers, int[] uses) {
        for (int block : body.flow().order()) {
            if (rethrown(body.last(block)) != null) {
                uses[body.operand(body.last(block), 0)]--;
            }
        }
        for (int handler : handlers) {
            int exception = Handlers.result(body, body.first(handler), label(handler).arriving);
            if (exception != NONE && uses[exception] > 0) {
                throw new IllegalStateException("a legacy handler's exception is used as a value");
            }
        }
    }

    boolean hasHandlers() {
        return !labels.isEmpty();
    }

    boolean isLegacy() {
        return placement != null;
    }

    /** The handler that gets what does not fit this one, or NONE. */
    int fallback(int handler) {
        return fallbacks[handler];
    }

    Label label(int handler) {
        return requireNonNull(labels.get(handler));
    }

    /** The {@code try} whose exception a terminator throws again, if it is to be written as {@code rethrow}. */
    @Nullable
    Label rethrown(int terminator) {
        if (placement == null || body.opcode(terminator) != Opcode.THROW_REF) {
            return null;
        }
        int exception = body.operand(terminator, 0);
        Label label = labels.get(body.block(exception));
        boolean isCaught = label != null
                && body.opcode(exception) == Opcode.RESULT
                && body.immediate(exception) == label.arriving
                && body.operand(exception, 0) == body.first(label.handler);
        return isCaught ? label : null;
    }

    /** The catch or {@code try_call} whose results are on the stack when a block starts, or NONE. */
    int arrival(int block) {
        if (!hasHandlers() || block == Body.ENTRY) {
            return NONE;
        }
        if (labels.containsKey(block)) {
            return body.first(block);
        }
        int before = body.last(body.flow().predecessor(block, 0));
        return body.type(before) == ValueType.TUPLE ? before : NONE;
    }

    /** How many values that is. */
    int arrivingCount(int block) {
        return labels.containsKey(block)
                ? label(block).arriving
                : Typing.resultCount(body, declarations, arrival(block));
    }

    /** The block whose code this one follows, if it needs a label. */
    int host(int block) {
        return placement == null ? body.flow().dominators().parent(block) : placement.host(block);
    }

    /** Whether a block needs a label even if it has one way in. */
    boolean needsLabel(int block) {
        return hasHandlers() && (labels.containsKey(block) || (placement != null && placement.isHoisted(block)));
    }

    boolean opensTry(int block) {
        return placement != null && placement.opensTry(block);
    }

    /** Whether some statement of the block may get a construct of its own, to send its exceptions the right way. */
    boolean mayBeGuarded(int block) {
        return hasHandlers()
                && (Handlers.innermost(body, block) != NONE || (placement != null && placement.isInTry(block)));
    }

    /** Whether an instruction may throw within the function's constructs, as a tail call does not. */
    boolean mayThrow(int instruction) {
        Opcode opcode = body.opcode(instruction);
        if (opcode == Opcode.CALL) {
            return mayThrow.test((int) body.immediate(instruction));
        }
        return opcode.isThrow() || (opcode.isCall() && !opcode.isTailCall());
    }

    /** Whether an instruction must be a statement, and no operand of another, whose exceptions may go elsewhere. */
    boolean standsAlone(int instruction) {
        return mayBeGuarded(body.block(instruction)) && mayThrow(instruction);
    }
}
