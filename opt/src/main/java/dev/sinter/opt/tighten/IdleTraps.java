package dev.sinter.opt.tighten;

import dev.sinter.ir.program.Program;
import dev.sinter.opt.Compilation;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.validate.CodeValidator;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;

/**
 * Removes the {@code unreachable} after a call that never returns, where validation can do without it. No run gets
 * that far, so no trap is lost. Engines then take the code after it for reachable from the call, which can cost speed.
 */
public final class IdleTraps {
    private static final int[] NO_PARAMETERS = {};

    /** What one function's code shows. */
    private static final class Findings {
        boolean mayReturn;

        /** The offset of each {@code unreachable} that follows a call, and the callee. */
        final Int2IntMap callees = new Int2IntOpenHashMap(0);
    }

    private IdleTraps() {}

    public static void run(Compilation compilation) {
        Program program = compilation.program();
        Findings[] findings = new Findings[program.functions().size()];
        compilation.forEachFunction("idle-traps", (function, code, _) -> findings[function] = examine(code));
        compilation.forEachFunction("idle-traps", (function, code, _) -> {
            if (!findings[function].callees.isEmpty()) {
                remove(program, function, code, findings);
            }
        });
    }

    /** A function returns only by an instruction for that, by a branch to its own label, or by running off its end. */
    private static Findings examine(Code code) {
        Findings findings = new Findings();
        InstructionReader in = new InstructionReader(code);
        in.readLocals(NO_PARAMETERS);
        Opcode previous = Opcode.NOP;
        int callee = InstructionReader.ABSENT;
        for (int depth = 0; depth >= 0; ) {
            Opcode opcode = in.next();
            if (opcode.feature() == Feature.EXCEPTIONS) {
                // Handlers are more ways out, and have constructs of their own.
                findings.mayReturn = true;
                break;
            } else if (opcode == Opcode.END) {
                findings.mayReturn |= --depth < 0 && previous != Opcode.UNREACHABLE;
            } else if (opcode == Opcode.CALL) {
                callee = in.index();
            } else if (opcode == Opcode.UNREACHABLE && previous == Opcode.CALL) {
                findings.callees.put(in.offset(), callee);
            } else if (opcode.immediate() == Immediate.BLOCK_TYPE) {
                depth++;
            } else {
                findings.mayReturn |= mayLeave(opcode, in, depth);
            }
            previous = opcode;
        }
        return findings;
    }

    private static boolean mayLeave(Opcode opcode, InstructionReader in, int depth) {
        return switch (opcode) {
            case UNREACHABLE, ELSE -> false;
            case BR, BR_IF -> in.index() == depth;
            case BR_TABLE -> in.list().contains(depth);
            default -> opcode.has(Traits.CONTROL | Traits.TERMINATES);
        };
    }

    private static void remove(Program program, int function, Code code, Findings[] findings) {
        Patch patch = new Patch(code);
        Int2IntMap callees = findings[function].callees;
        new CodeValidator(program).findOptionalTraps(program.functionType(function), code, offset -> {
            Findings callee = callees.containsKey(offset) ? findings[callees.get(offset)] : null;
            if (callee != null && !callee.mayReturn) {
                patch.cut(offset, offset + 1);
            }
        });
        program.functions().get(function).setCode(patch.finish());
    }
}
