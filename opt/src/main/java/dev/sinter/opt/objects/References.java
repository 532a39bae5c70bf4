package dev.sinter.opt.objects;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.ControlFlow;
import dev.sinter.ir.ssa.Dominators;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.wasm.validate.Subtyping;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a body's references during a walk down the dominator tree: the least type of each, from its
 * definition and from the casts, tests and accesses that dominate the current block. A cast stands for the same
 * <em>object</em> as its operand, and what is learnt of one holds for both.
 */
final class References {
    private static final int NONE = Body.NONE;

    /** How many earlier casts of an object are tried in place of a new one. */
    private static final int MAX_CASTS_TRIED = 8;

    /** From a place in this block on, an object has a type. It may be a cast that showed so. */
    private record Fact(
            int block, int type, int cast, @Nullable Fact earlier) {}

    private final Body body;
    private final Dominators dominators;
    private final Subtyping subtyping;
    private final Int2IntOpenHashMap objects = new Int2IntOpenHashMap();
    private final Int2ObjectOpenHashMap<@Nullable Fact> facts = new Int2ObjectOpenHashMap<>();

    /** For a parameter, the least type of the arguments that the walk has passed. */
    private final Int2IntOpenHashMap arriving = new Int2IntOpenHashMap();

    private int block;

    References(Body body, Subtyping subtyping) {
        this.body = body;
        this.subtyping = subtyping;
        dominators = body.flow().dominators();
    }

    static boolean isCast(Opcode opcode) {
        return opcode == Opcode.REF_CAST || opcode == Opcode.REF_CAST_NULL || opcode == Opcode.REF_AS_NON_NULL;
    }

    static boolean isTest(Opcode opcode) {
        return opcode == Opcode.REF_TEST || opcode == Opcode.REF_TEST_NULL;
    }

    /** The type that a {@code ref.test} asks about. */
    static int tested(Body body, int test) {
        return ValueType.reference((int) body.immediate(test), body.opcode(test) == Opcode.REF_TEST_NULL);
    }

    /** Learns from the ways into a block, of which all that do not retreat have been left. */
    void enter(int next) {
        block = next;
        ControlFlow flow = body.flow();
        int count = flow.predecessorCount(block);
        if (count == 0 || flow.isRetreating(flow.incomingEdge(block, count - 1))) {
            return;
        }
        for (int i = 0; i < body.parameterCount(block); i++) {
            if (arriving.containsKey(body.parameter(block, i))) {
                learn(body.parameter(block, i), arriving.get(body.parameter(block, i)));
            }
        }
        int branch = body.last(flow.predecessor(block, 0));
        if (count == 1 && body.opcode(branch) == Opcode.BRANCH) {
            learnFromTest(body.operand(branch, 0), body.edge(body.block(branch), 0) == flow.incomingEdge(block, 0));
        }
    }

    private void learnFromTest(int condition, boolean isTrue) {
        int test = condition;
        boolean holds = isTrue;
        for (; body.opcode(test) == Opcode.I32_EQZ; test = body.operand(test, 0)) {
            holds = !holds;
        }
        Opcode opcode = body.opcode(test);
        if (holds && isTest(opcode)) {
            learn(body.operand(test, 0), tested(body, test));
        } else if (!holds && (opcode == Opcode.REF_IS_NULL || opcode == Opcode.REF_TEST_NULL)) {
            learnNotNull(body.operand(test, 0));
        }
    }

    void leave() {
        for (int successor = 0; successor < body.successorCount(block); successor++) {
            int edge = body.edge(block, successor);
            for (int i = 0; i < body.argumentCount(edge); i++) {
                int parameter = body.parameter(body.target(edge), i);
                if (ValueType.isReference(body.type(parameter))) {
                    int type = type(body.argument(edge, i));
                    arriving.put(parameter, subtyping.join(arriving.getOrDefault(parameter, type), type));
                }
            }
        }
    }

    int object(int reference) {
        return objects.getOrDefault(reference, reference);
    }

    int type(int reference) {
        Fact fact = latest(object(reference));
        return fact == null ? body.type(reference) : both(fact.type, body.type(reference));
    }

    boolean isNull(int reference) {
        return HeapType.isBottom(ValueType.heapType(type(reference)))
                || body.opcode(object(reference)) == Opcode.REF_NULL;
    }

    boolean isFresh(int reference) {
        return Fields.allocates(body.opcode(object(reference)));
    }

    boolean mustFit(int reference, int type) {
        return isNull(reference) ? ValueType.isNullable(type) : subtyping.matches(type(reference), type);
    }

    /** Each type has one supertype, so two have objects in common only if one is below the other. */
    boolean mayFit(int reference, int type) {
        int own = type(reference);
        if (ValueType.isNullable(own) && ValueType.isNullable(type)) {
            return true;
        }
        return !isNull(reference)
                && (subtyping.heapMatches(ValueType.heapType(own), ValueType.heapType(type))
                        || (!isFresh(reference)
                                && subtyping.heapMatches(ValueType.heapType(type), ValueType.heapType(own))));
    }

    /** A cast of the same object that dominates this place and gives this type, or NONE. */
    int castTo(int reference, int type) {
        Fact fact = latest(object(reference));
        for (int tried = 0; fact != null && tried < MAX_CASTS_TRIED; tried++, fact = fact.earlier) {
            if (fact.cast != NONE && subtyping.matches(body.type(fact.cast), type)) {
                return fact.cast;
            }
        }
        return NONE;
    }

    void noteCast(int cast) {
        int object = object(body.operand(cast, 0));
        objects.put(cast, object);
        facts.put(object, new Fact(block, both(type(object), body.type(cast)), cast, latest(object)));
    }

    void learnNotNull(int reference) {
        learn(reference, ValueType.nonNull(type(reference)));
    }

    void learn(int reference, int type) {
        int object = object(reference);
        int better = both(type(object), type);
        if (better != type(object)) {
            facts.put(object, new Fact(block, better, NONE, latest(object)));
        }
    }

    /** In preorder, what has ceased to dominate never will again. */
    private @Nullable Fact latest(int object) {
        Fact fact = facts.get(object);
        while (fact != null && !dominators.dominates(fact.block, block)) {
            fact = fact.earlier;
            facts.put(object, fact);
        }
        return fact;
    }

    /** A type of what has both of these. */
    private int both(int one, int other) {
        boolean isOtherLess = subtyping.heapMatches(ValueType.heapType(other), ValueType.heapType(one));
        return ValueType.reference(
                ValueType.heapType(isOtherLess ? other : one),
                ValueType.isNullable(one) && ValueType.isNullable(other));
    }
}
