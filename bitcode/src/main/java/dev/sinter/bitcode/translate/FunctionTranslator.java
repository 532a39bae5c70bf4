package dev.sinter.bitcode.translate;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.intrinsic.IntrinsicCall;
import dev.sinter.bitcode.intrinsic.Intrinsics;
import dev.sinter.bitcode.llvm.Attributes;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.bitcode.memory.Blocks;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.SourceTable;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates one function to SSA, block by block, each after those that dominate it. */
public final class FunctionTranslator {
    private final Global function;
    private final Procedure procedure;
    private final Usage usage;
    private final Emitter emit;
    private final @Nullable SourceTable sources;
    private final Operations operations;
    private final Terms terms;
    private final Edges edges;
    private final Accesses accesses;
    private final Convention convention;
    private final Stack stack;
    private final Calls calls;
    private final MemoryInstructions memory;
    private final Intrinsics intrinsics;
    private final @Nullable LongJumps jumps;
    private final Pads pads;

    private FunctionTranslator(Global function, Procedure procedure, Emitter emit, @Nullable SourceTable sources) {
        this.sources = sources;
        this.function = function;
        this.procedure = procedure;
        this.emit = emit;
        usage = new Usage(procedure, emit.target().settings().lowersLongJumps());
        operations = new Operations(emit);
        terms = new Terms(operations, procedure.size());

        accesses = new Accesses(operations);
        Blocks blocks = new Blocks(operations, accesses, Attribution.favoursSize(function));
        convention = new Convention(operations, accesses, function);
        stack = new Stack(operations, accesses, usage, function.attributes.function());
        jumps = usage.callsSetjmp() ? new LongJumps(emit, accesses, stack) : null;
        edges = new Edges(emit, terms, procedure, usage);
        Unwinding unwinding = new Unwinding(procedure, usage, edges, stack, jumps);
        pads = new Pads(emit, terms, accesses, edges, stack, unwinding);
        calls = new Calls(emit, terms, convention, accesses, blocks, unwinding);
        intrinsics = new Intrinsics(operations, accesses, blocks, convention::furtherArguments);
        memory = new MemoryInstructions(operations, terms, usage, accesses, intrinsics);
    }

    /** The code for a function that has a body. If a table is given, the code has positions, whose places are added to that. */
    public static Translation translate(Global function, Target target, @Nullable SourceTable sources) {
        if (function.attributes.function().has(Attributes.NAKED)) {
            throw Refusal.unsupported("a naked function");
        }
        Procedure procedure = requireNonNull(function.body).get();
        Foregone.removeBranches(procedure);
        Emitter emit = new Emitter(function, 2 * procedure.size(), target);
        try {
            Body body = new FunctionTranslator(function, procedure, emit, sources).run();
            Code code = new WasmCodec(emit.references()).lower(body, Effort.QUICK);
            return new Translation(code, emit.references().list());
        } catch (Budget.Exhausted tooLarge) {
            throw Refusal.unsupported("a function with so many values live at once, or such tangled handlers,");
        }
    }

    private Body run() {
        List<Term> arguments = convention.arguments();
        for (int i = 0; i < arguments.size(); i++) {
            terms.define(procedure.arguments().get(i), arguments.get(i));
        }
        pads.tabulate(procedure, usage);
        for (int block : usage.order()) {
            edges.enter(block);
            translate(procedure.blocks().get(block));
        }
        return finish();
    }

    private Body finish() {
        Body body = emit.finish();
        if (jumps == null) {
            terms.checkDominance();
        } else {
            jumps.finish();
            SsaRepair.run(body);
        }
        if (usage.hasHandlers()) {
            Unwinding.requireForwardEdges(body);
        }
        return body;
    }

    private void translate(List<Instruction> block) {
        for (int i = 0; i < block.size() - 1; i++) {
            Instruction instruction = block.get(i);
            locate(instruction);
            if (instruction.op.hasEffect() && instruction.op != Op.STORE) {
                memory.flush();
            }
            if (i == block.size() - 2 && isTailCall(instruction, block.getLast())) {
                stack.leave();
                calls.tailCall(instruction);
                return;
            } else if (Usage.isLifetime(instruction)) {
                stack.markLifetime(instruction);
            } else if (usage.isLive(instruction) && !terms.isDefined(instruction)) {
                translate(instruction);
            }
        }
        memory.flush();
        locate(block.getLast());
        terminate(block.getLast());
    }

    private void locate(Instruction instruction) {
        if (sources != null) {
            emit.locate(
                    Provenance.location(Provenance.OWN_CODE, procedure.places().place(instruction.location, sources)));
        }
    }

    private boolean isTailCall(Instruction call, Instruction next) {
        return call.has(Instruction.TAIL | Instruction.MUST_TAIL)
                && jumps == null
                && next.op == Op.RET
                && (next.operands.length == 0 || call.equals(next.operands[0]))
                && call.intrinsic().isEmpty()
                && !(call.callee() instanceof Constant.Assembly)
                && calls.canReplace(call, function);
    }

    private void translate(Instruction instruction) {
        switch (instruction.op) {
            case LOAD, STORE, FENCE, CMPXCHG, ATOMICRMW -> memory.translate(instruction);
            case ALLOCA -> terms.define(instruction, stack.allocate(instruction, terms.of(instruction.operands[0])));
            case CALL -> terms.define(instruction, call(instruction));
            case VA_ARG ->
                terms.define(
                        instruction, convention.nextArgument(instruction.type, terms.address(instruction.operands[0])));
            case CATCHPAD -> pads.catchPad(instruction);
            case CLEANUPPAD -> pads.cleanupPad(instruction);
            case LANDINGPAD -> throw Refusal.malformed("a branch goes to a landing pad");
            default -> terms.compute(instruction);
        }
    }

    private Term call(Instruction call) {
        if (call.callee() instanceof Constant.Assembly assembly) {
            return Barriers.translate(call, assembly, emit, terms, accesses);
        }
        if (!call.intrinsic().isEmpty()) {
            IntrinsicCall intrinsic = new IntrinsicCall(call, terms::of, terms::address);
            Term result = pads.translate(intrinsic);
            return result != null ? result : intrinsics.translate(intrinsic);
        }
        if (jumps != null && LongJumps.isSetjmp(call)) {
            return jumps.setjmp(call, terms);
        }
        if (call.has(Instruction.MUST_TAIL)) {
            throw emit.target().has(Feature.TAIL_CALL)
                    ? Refusal.unsupported("a musttail call with arguments in memory, or beside setjmp,")
                    : Refusal.unsupported(
                            "a musttail call without the tail-call feature", "compile it with -mtail-call");
        }
        return calls.call(call);
    }

    private void terminate(Instruction terminator) {
        int[] targets = terminator.indices;
        switch (terminator.op) {
            case RET -> {
                int[] results = terminator.operands.length == 0
                        ? new int[0]
                        : convention.give(terms.of(terminator.operands[0]));
                stack.leave();
                emit.effect(Opcode.RETURN, results);
            }
            case BR -> {
                if (targets.length == 1 || targets[0] == targets[1]) {
                    emit.jump(edges.to(targets[0]));
                } else {
                    new Branches(emit, terms, usage).branch(terminator, edges.to(targets[0]), edges.to(targets[1]));
                }
            }
            case INVOKE -> emit.jump(edges.to(targets[0]));
            case CATCHSWITCH -> pads.catchSwitch(terminator);
            case CLEANUPRET -> pads.cleanupReturn(terminator);
            case SWITCH, INDIRECTBR -> switchOn(terminator);
            default -> emit.effect(Opcode.UNREACHABLE);
        }
    }

    /** Where no other value can occur, the last case serves as the default. A block's address is its number. */
    private void switchOn(Instruction terminator) {
        boolean isSwitch = terminator.op == Op.SWITCH;
        int[] targets = isSwitch
                ? Arrays.copyOfRange(terminator.indices, 1, terminator.indices.length)
                : new IntLinkedOpenHashSet(terminator.indices).toIntArray();
        List<BigInteger> values = new ArrayList<>();
        for (int i = 0; i < targets.length; i++) {
            values.add(isSwitch ? ((Constant.Bits) terminator.operands[i + 1]).bits() : BigInteger.valueOf(targets[i]));
        }
        int fallback = terminator.indices[0];
        if (targets.length > 0 && procedure.blocks().get(fallback).getFirst().op == Op.UNREACHABLE) {
            fallback = targets[targets.length - 1];
        }
        Switches.lower(operations, edges, terms.of(terminator.operands[0]), values, targets, fallback);
    }
}
