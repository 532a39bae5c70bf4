package dev.sinter.opt.share;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Patch;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.BitSet;

/** Writes the one function for a {@link Family}, and leads the members' callers to it. */
final class Merger {
    /** What replaces a call of a member: further arguments, and a call of the merged function. */
    private record Detour(Family family, int member, int merged) {
        void write(Opcode call, Splicer out) {
            for (int position : family.parameters.toIntArray()) {
                out.copy(family.instruction(member, position));
            }
            if (!family.selectors.isEmpty()) {
                out.write(Opcode.I32_CONST, member);
            }
            out.refer(call, merged);
        }
    }

    private final Program program;
    private final Int2ObjectMap<Detour> detours = new Int2ObjectOpenHashMap<>();

    Merger(Program program) {
        this.program = program;
    }

    /** Makes each member a thunk. The calls of those that are {@code bypassed} change in {@link #redirectCalls}. */
    void merge(Family family, BitSet bypassed) {
        Function founder = program.functions().get(family.members.getFirst().function());
        FunctionType original = program.signature(founder.typeIndex());
        int[] selectors = new int[family.columns.length];
        for (int position : family.selectors.toIntArray()) {
            selectors[position] =
                    add(founder, ".select", family.selectorSignature(position), selector(family, position));
        }
        int merged = add(founder, ".merged", family.signature(original), body(family, original, selectors));
        // A chain of tail calls must not leave a thunk's frame behind at each turn.
        Opcode call = makesTailCalls(family.members.getFirst()) ? Opcode.RETURN_CALL : Opcode.CALL;
        for (int member = 0; member < family.members.size(); member++) {
            Detour detour = new Detour(family, member, merged);
            Splicer thunk = Splicer.withoutLocals();
            thunk.passParameters(original.parameters().length);
            detour.write(call, thunk);
            thunk.write(Opcode.END);
            int function = family.members.get(member).function();
            program.functions().get(function).setCode(thunk.finish());
            if (bypassed.get(member)) {
                detours.put(function, detour);
            }
        }
    }

    private static boolean makesTailCalls(Decoded function) {
        for (Instruction instruction : function.instructions()) {
            if (instruction.opcode().feature() == Feature.TAIL_CALL) {
                return true;
            }
        }
        return false;
    }

    private int add(Function founder, String suffix, FunctionType signature, Code code) {
        Function function = new Function(
                founder.name() == null ? null : founder.name() + suffix, program.typeIndexFor(signature), null);
        function.setCode(code);
        function.setOrigin(founder.origin());
        program.functions().add(function);
        return program.functions().size() - 1;
    }

    private static Code selector(Family family, int position) {
        int number = family.selectorSignature(position).parameters().length - 1;
        Splicer out = Splicer.withoutLocals();
        for (int member = family.members.size() - 1; member > 0; member--) {
            out.write(Opcode.LOCAL_GET, number);
            out.write(Opcode.I32_CONST, member);
            out.write(Opcode.I32_EQ);
            out.write(Opcode.IF, ValueType.VOID);
            out.passParameters(number);
            out.copy(family.instruction(member, position));
            out.write(Opcode.RETURN);
            out.write(Opcode.END);
        }
        out.passParameters(number);
        out.copy(family.instruction(0, position));
        out.write(Opcode.END);
        return out.finish();
    }

    private static Code body(Family family, FunctionType original, int[] selectors) {
        int count = original.parameters().length;
        int added = family.signature(original).parameters().length - count;
        Splicer out = Splicer.withLocals(family.members.getFirst().locals(), count);
        for (int position = 0; position < family.columns.length; position++) {
            Instruction instruction = family.instruction(0, position);
            int column = family.columns[position];
            if (instruction.namesLocal()) {
                out.write(instruction.opcode(), instruction.index() + (instruction.index() < count ? 0 : added));
            } else if (column == Family.UNIFORM) {
                out.copy(instruction);
            } else if (instruction.isConstant()) {
                out.write(Opcode.LOCAL_GET, count + family.parameters.indexOf(column));
            } else {
                out.write(Opcode.LOCAL_GET, count + added - 1);
                out.refer(Opcode.CALL, selectors[column]);
            }
        }
        return out.finish();
    }

    /** Works on relocations alone, and so on any caller. */
    void redirectCalls() {
        if (!detours.isEmpty()) {
            CodeWalk.replaceEach(program, this::redirectCalls);
        }
    }

    private Code redirectCalls(Code code) {
        Relocations relocations = code.relocations();
        Patch patch = null;
        for (int i = 0; i < relocations.count(); i++) {
            boolean isCall =
                    relocations.type(i) == RelocationType.FUNCTION_INDEX_LEB && !code.follows(Opcode.REF_FUNC, i);
            Detour detour = isCall ? detours.get(relocations.target(i)) : null;
            if (detour != null) {
                Splicer call = new Splicer();
                detour.write(code.follows(Opcode.CALL, i) ? Opcode.CALL : Opcode.RETURN_CALL, call);
                int origin = code.bytes().start();
                patch = patch == null ? new Patch(code) : patch;
                patch.cut(origin + relocations.offset(i) - 1, origin + code.endOfSite(i));
                patch.write(call.finish());
            }
        }
        return patch == null ? code : patch.finish();
    }
}
