package dev.sinter.link.build;

import dev.sinter.ir.program.Program;
import dev.sinter.link.input.ObjectFile;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Builtin;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Writes {@code __wasm_call_ctors}, and the wrappers that run it and the destructors around a command's exports. */
final class Constructors {
    private record Call(long priority, Symbol function) implements Comparable<Call> {
        @Override
        public int compareTo(Call other) {
            return Long.compare(priority, other.priority);
        }
    }

    private final Resolution resolution;
    private final Placement placement;
    private final Symbol caller;
    private final List<Call> calls = new ArrayList<>();

    /** Finds the constructors, and declares their caller if only wrappers will need it. */
    Constructors(Resolution resolution, Placement placement, Diagnostics diagnostics) {
        this.resolution = resolution;
        this.placement = placement;
        this.caller = Objects.requireNonNull(resolution.symbols().find(Builtin.CALL_CONSTRUCTORS));
        for (Unit unit : resolution.units()) {
            if (unit.isLive()) {
                collect(unit, diagnostics);
            }
        }
        Collections.sort(calls);
        if (!caller.isLive() && resolution.wrapsExports() && !calls.isEmpty()) {
            placement.set(caller, placement.add(caller.name(), caller.type(), null, null));
        }
    }

    private void collect(Unit unit, Diagnostics diagnostics) {
        for (ObjectFile.Constructor constructor : unit.file().constructors()) {
            Symbol function = unit.symbol(constructor.symbol());
            if (unit.isDiscarded(unit.file().symbols().get(constructor.symbol()).piece())) {
                continue;
            }
            if (SymbolType.signatureOf(function.type()).parameters().length > 0) {
                diagnostics.error(
                        "the constructor " + diagnostics.display(function.name()) + " in " + unit.name()
                                + " has parameters",
                        "constructors are called with no arguments; remove them");
            }
            calls.add(new Call(constructor.priority(), function));
        }
    }

    void write(Program program, boolean is64) {
        if (placement.of(caller) == Placement.ABSENT) {
            return;
        }
        CodeBuilder code = CodeBuilder.body(is64);
        for (Call call : calls) {
            int function = placement.of(call.function());
            if (function != Placement.ABSENT) {
                code.call(function);
                for (int results = program.functionType(function).results().length; results > 0; results--) {
                    code.add(Opcode.DROP);
                }
            }
        }
        program.functions().get(placement.of(caller)).setCode(code.finish());
    }

    /** The function that the host should call for an exported one: itself, or in a command a wrapper. */
    int entryFor(Symbol exported, boolean is64) {
        Symbol destructors = resolution.destructors();
        if (!resolution.wrapsExports() || (calls.isEmpty() && destructors == null)) {
            return placement.of(exported);
        }
        FunctionType signature = SymbolType.signatureOf(exported.type());
        CodeBuilder code = CodeBuilder.body(is64);
        if (!calls.isEmpty()) {
            code.call(placement.of(caller));
        }
        for (int parameter = 0; parameter < signature.parameters().length; parameter++) {
            code.add(Opcode.LOCAL_GET, parameter);
        }
        code.call(placement.of(exported));
        if (destructors != null) {
            code.call(placement.of(destructors));
        }
        return placement.addFunction(exported.name() + ".command_export", signature, code.finish());
    }
}
