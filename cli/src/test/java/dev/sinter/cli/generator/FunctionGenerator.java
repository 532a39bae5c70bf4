package dev.sinter.cli.generator;

import static dev.sinter.cli.generator.Ingredient.*;
import static dev.sinter.cli.generator.Snippet.*;
import static dev.sinter.wasm.code.Opcode.*;
import static dev.sinter.wasm.type.ValueType.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes one function's body out of statements, which leave the operand stack as they found it. */
final class FunctionGenerator {
    private final Plan plan;
    private final Dice dice;
    private final Scope scope;
    private final Expressions expressions;
    private final Accesses accesses;
    private final Branches branches;
    private final Calls calls;
    private final Loops loops;
    private final Exceptions exceptions;
    private final References references;
    private final Casts casts;
    private final Aggregates aggregates;
    private final Menu<IntFunction<Snippet>> simple;
    private final Menu<IntFunction<Snippet>> compound;
    /** Where a function without effects gathers what it would show, to mix it into a result; otherwise -1. */
    private int digest = -1;

    FunctionGenerator(Plan plan, Scope scope) {
        this.plan = plan;
        this.dice = plan.dice;
        this.scope = scope;
        expressions = new Expressions(this, plan, scope);
        accesses = plan.isObject ? new ObjectAccesses(this, plan, scope) : new RawAccesses(this, plan, scope);
        branches = new Branches(this, plan, scope);
        calls = new Calls(this, plan, scope);
        loops = new Loops(this, plan, scope);
        exceptions = new Exceptions(this, plan, scope);
        references = new References(this, plan, scope);
        casts = new Casts(this, plan, scope);
        aggregates = new Aggregates(this, plan, scope);
        simple = new Menu<>(plan);
        compound = new Menu<>(plan);
        fillMenus();
    }

    private void fillMenus() {
        simple.add(BASICS, 6, this::assignment);
        simple.add(BASICS, 3, this::observation);
        simple.add(BASICS, 1, depth -> code(expressions.of(plan.valueType(), depth), DROP));
        simple.add(GLOBALS, 2, this::globalWrite);
        simple.add(STORES, 3, accesses::store);
        simple.add(LOADS, 1, depth -> observe(accesses.load(I32, depth), I32));
        simple.add(BULK_MEMORY, 2, accesses::bulk);
        simple.add(ATOMICS, 2, accesses::atomic);
        simple.add(VECTORS, 1, depth -> code(expressions.shuffle(depth), consume(V128)));
        simple.add(CALLS, 2, calls::statement);
        simple.add(HOST, 1, calls::host);
        simple.add(TABLE_WRITES, 2, _ -> accesses.tableUse());
        simple.add(RELAXED_VECTORS, 2, depth -> observe(expressions.computation(V128, RELAXED_VECTORS, depth), V128));
        simple.add(REFERENCES, 3, aggregates::write);
        simple.add(REFERENCES, 1, aggregates::bulk);
        simple.add(REFERENCES, 1, depth -> dice.oneIn(2) ? references.departure(depth) : calls.statement(depth));

        compound.add(BASICS, 2, branches::conditional);
        compound.add(BRANCHES, 2, branches::conditional);
        compound.add(BRANCHES, 2, branches::correlated);
        compound.add(BRANCHES, 2, branches::exit);
        compound.add(BRANCHES, 1, branches::flagged);
        compound.add(BRANCHES, 1, branches::block);
        compound.add(BRANCHES, 1, branches::multiway);
        compound.add(BASICS, 1, this::severalValues);
        compound.add(LOOPS, 3, loops::counted);
        compound.add(LOOPS, 1, depth -> dice.oneIn(2) ? loops.fuelled(depth) : loops.rotating(depth));
        compound.add(LOOPS, 1, loops::stateMachine);
        compound.add(STORES, plan.isObject ? 3 : 1, accesses::framed);
        compound.add(REPEATS, 2, depth -> dice.motif(() -> statements(Math.min(depth, 1))));
        compound.add(REPEATS, 1, this::refrain);
        compound.add(EXCEPTIONS, 6, exceptions::statement);
        compound.add(REFERENCES, 2, aggregates::aliasing);
        compound.add(REFERENCES, 2, aggregates::confined);
        compound.add(REFERENCES, 2, casts::correlated);
        compound.add(REFERENCES, 2, casts::branching);
    }

    Expressions expressions() {
        return expressions;
    }

    Accesses accesses() {
        return accesses;
    }

    Branches branches() {
        return branches;
    }

    Calls calls() {
        return calls;
    }

    Loops loops() {
        return loops;
    }

    Exceptions exceptions() {
        return exceptions;
    }

    References references() {
        return references;
    }

    Casts casts() {
        return casts;
    }

    Aggregates aggregates() {
        return aggregates;
    }

    Snippet body() {
        if (scope.function.isThrower) {
            return finish(code(accesses.prologue(), exceptions.thrower(), results(1)));
        }
        int[] results = scope.function.type.results();
        if (results.length > 0 && (results[0] == I32 || results[0] == I64) && dice.oneIn(2)) {
            digest = scope.newLocal(I64);
        }
        Snippet prologue = accesses.prologue();
        int depth = dice.oneIn(40) ? 5 : dice.among(0, 1, 1, 2, 2, 3);
        List<Snippet> parts = new ArrayList<>();
        List<Snippet> lastUses = new ArrayList<>();
        for (int i = depth == 0 ? 0 : dice.below(plan.isCrowded ? 32 : 4); i > 0; i--) {
            int type = plan.valueType();
            Snippet value = expressions.of(type, 1);
            int variable = scope.newVariable(type);
            parts.add(code(value, LOCAL_SET, variable));
            if (plan.isCrowded) {
                lastUses.add(plan.piece(observe(code(LOCAL_GET, variable), type), NOTHING));
            }
        }
        for (int i = dice.between(0, 2 + depth); i > 0; i--) {
            parts.add(statement(depth));
        }
        if (dice.oneIn(3) && plan.has(RECURSION)) {
            parts.add(dice.below(parts.size() + 1), plan.piece(descent(), NOTHING));
        }
        for (int i = dice.between(0, depth); i > 0; i--) {
            parts.add(plan.piece(observation(0), NOTHING));
        }
        return finish(code(prologue, parts, lastUses, dice.oneIn(8) ? calls.tail(1) : NOTHING, results(2)));
    }

    /** A body that calls this function, and shows what it gives. */
    Snippet caller(Plan.Function callee) {
        return finish(code(accesses.prologue(), plan.piece(calls.observed(callee), NOTHING)));
    }

    private Snippet finish(Snippet code) {
        Snippet start = code(accesses.preamble(), references.initialisers());
        return code(scope.declarations(), start, code, accesses.epilogue(), END).sized();
    }

    /** The function calls itself with no fuel, for as long as its first parameter, which it ignores, has bits to lose. */
    private Snippet descent() {
        int[] parameters = scope.function.type.parameters();
        if (parameters.length == 0 || parameters[0] != I32 || !scope.function.ignores(0)) {
            return NOTHING;
        }
        Snippet rest = scope.labelled(Scope.CLOSED, () -> calls.argumentsFrom(1, scope.function, 0));
        Snippet self = plan.function(scope.function.index);
        scope.function.cost *= 4;
        return code(
                code(LOCAL_GET, 0, i32(3), I32_AND, IF, VOID, LOCAL_GET, 0, i32(1), I32_SUB, rest),
                dice.oneIn(3) && accesses.epilogue().size() == 0
                        ? code(RETURN_CALL, self)
                        : code(CALL, self, consume(scope.function.type.results())),
                END);
    }

    Snippet results(int depth) {
        List<Snippet> results = new ArrayList<>();
        for (int type : scope.function.type.results()) {
            int position = results.size();
            if (position == 0 && digest >= 0) {
                Snippet narrowed = type == I32
                        ? code(LOCAL_GET, digest, constant(I64, 32), I64_SHR_U, I64_XOR, I32_WRAP_I64)
                        : NOTHING;
                results.add(
                        code(expressions.of(type, depth), LOCAL_GET, digest, narrowed, Operators.integer(type, "xor")));
            } else {
                boolean isUsual = scope.function.hasUsualResult(position);
                results.add(isUsual ? usual(scope.function.habits - position, type) : expressions.of(type, depth));
            }
        }
        return code(results);
    }

    /** A constant that is nearly always the same for this seed. */
    Snippet usual(long seed, int type) {
        return dice.replay(dice.oneIn(8) ? dice.bits() : seed, true, () -> plan.specimens.of(type));
    }

    Snippet statements(int depth) {
        return dice.oneIn(2) ? statement(depth) : code(statement(depth), statement(depth));
    }

    Snippet statement(int depth) {
        scope.spend(1);
        return plan.piece(
                depth > 0 && dice.oneIn(2)
                        ? compound.choose().apply(depth - 1)
                        : simple.choose().apply(Math.min(depth, 2)),
                NOTHING);
    }

    /** So many statements from one source, each a piece of its own. */
    Snippet several(int count, Supplier<Snippet> source) {
        return code(IntStream.range(0, count)
                .mapToObj(_ -> plan.piece(source.get(), NOTHING))
                .toList());
    }

    Snippet change(Cell cell) {
        scope.spend(1);
        int type = cell.type();
        boolean isUpdate = dice.oneIn(3) && (type == I32 || type == I64);
        return cell.write()
                .apply(
                        isUpdate
                                ? expressions.withConstant(type, cell.read())
                                : dice.oneIn(2) ? plan.specimens.of(type) : expressions.of(type, 1));
    }

    Snippet show(Cell cell) {
        scope.spend(1);
        return plan.piece(observe(cell.read(), cell.type()), NOTHING);
    }

    /** The same bytes three times, often with a way out among them: work for outlining and for value numbering. */
    private Snippet refrain(int depth) {
        int cost = scope.function.cost;
        Snippet refrain = code(statement(0), dice.oneIn(2) ? branches.exit(0) : NOTHING, statement(Math.min(depth, 1)));
        scope.function.cost += 2 * (scope.function.cost - cost);
        return code(refrain, statement(0), plan.piece(refrain, NOTHING), statement(0), plan.piece(refrain, NOTHING));
    }

    private Snippet assignment(int depth) {
        int type = plan.valueType();
        return code(expressions.of(type, depth + 1), LOCAL_SET, scope.variable(type));
    }

    private Snippet severalValues(int depth) {
        int[] types = plan.valueTypes(dice.between(2, 3));
        return code(branches.yielding(depth, types), consume(types));
    }

    private Snippet globalWrite(int depth) {
        Plan.Global global = dice.pick(plan.globals);
        if (!global.isWritten()) {
            return NOTHING;
        }
        boolean restores = dice.oneIn(4) && global.exposure() != Plan.Exposure.IMPORTED;
        return code(
                restores ? global.initial() : expressions.of(global.type(), depth),
                GLOBAL_SET,
                plan.global(global.index()));
    }

    /** Takes values off the stack, into variables or into nothing. */
    Snippet consume(int... types) {
        List<Snippet> parts = new ArrayList<>();
        for (int type : types) {
            parts.addFirst(dice.oneIn(4) ? code(DROP) : code(LOCAL_SET, scope.variable(type)));
        }
        return code(parts);
    }

    private Snippet observation(int depth) {
        int type = plan.valueType();
        return observe(expressions.of(type, depth), type);
    }

    /** Takes values off the stack, and makes each matter. */
    Snippet observeAll(int... types) {
        List<Snippet> parts = new ArrayList<>();
        for (int type : types) {
            parts.addFirst(plan.piece(observe(NOTHING, type), code(DROP)));
        }
        return code(parts);
    }

    /** Makes a value matter: to the host's log, or to the function's result. */
    Snippet observe(Snippet value, int type) {
        if (isReference(type)) {
            return code(value, references.shown(type));
        }
        int vector = type == V128 ? scope.scratch(V128) : -1;
        return switch (type) {
            case F32 -> observe(code(value, expressions.withoutNan(type), I32_REINTERPRET_F32), I32);
            case F64 -> observe(code(value, expressions.withoutNan(type), I64_REINTERPRET_F64), I64);
            case V128 ->
                code(
                        observe(code(value, LOCAL_TEE, vector, I64X2_EXTRACT_LANE, 0), I64),
                        observe(code(LOCAL_GET, vector, I64X2_EXTRACT_LANE, 1), I64));
            default ->
                digest < 0
                        ? code(value, CALL, plan.function(type == I32 ? Plan.LOG_32 : Plan.LOG_64))
                        : code(
                                code(value, type == I32 ? code(I64_EXTEND_I32_U) : NOTHING),
                                code(LOCAL_GET, digest, constant(I64, 31), I64_MUL, I64_ADD, LOCAL_SET, digest));
        };
    }
}
