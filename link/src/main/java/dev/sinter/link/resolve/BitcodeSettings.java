package dev.sinter.link.resolve;

import dev.sinter.bitcode.abi.Settings;
import dev.sinter.link.input.Bitcode;
import dev.sinter.link.input.ExceptionForm;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.wasm.code.Feature;
import java.util.List;
import java.util.Set;

/** Decides how bitcode is translated. Compilers do not pass their {@code -mllvm} flags on, so the inputs may have to tell. */
final class BitcodeSettings {
    private static final Set<String> JUMPS = Set.of("setjmp", "_setjmp", "longjmp", "_longjmp");

    private BitcodeSettings() {}

    /** Emscripten's lowerings send calls through JavaScript. That of {@code setjmp} changes only code that names it. */
    static void refuseUnsupported(List<Unit> units, LinkOptions.Bitcode options, Diagnostics diagnostics) {
        if (options.wantsJavaScriptExceptions() && Unit.anyIsBitcode(units)) {
            diagnostics.error(
                    "-mllvm -enable-emscripten-cxx-exceptions is not supported in a link that has bitcode",
                    "use -fwasm-exceptions, or compile without -flto");
        }
        for (Unit unit : options.wantsJavaScriptJumps() ? units : List.<Unit>of()) {
            if (unit.file().bitcode() != null && jumps(unit)) {
                diagnostics.error(
                        "-mllvm -enable-emscripten-sjlj is not supported for " + unit.name()
                                + ", which is bitcode and uses setjmp or longjmp",
                        "use -sSUPPORT_LONGJMP=wasm, or compile without -flto");
            }
        }
    }

    private static boolean jumps(Unit unit) {
        return unit.file().symbols().stream().anyMatch(entry -> !entry.isDefined() && JUMPS.contains(entry.name()));
    }

    static Settings choose(Loader loader, LinkOptions options) {
        Boolean legacy = options.bitcode().usesLegacyExceptions();
        Boolean jumps = options.bitcode().lowersLongJumps();
        return new Settings(
                options.memory().shared(),
                legacy != null ? legacy : formOfObjects(loader.units) == ExceptionForm.LEGACY,
                jumps != null ? jumps : hasOnlyTheRuntime(loader.symbols),
                options.dynamic() != null);
    }

    private static ExceptionForm formOfObjects(List<Unit> units) {
        boolean matters = false;
        for (Unit unit : units) {
            Bitcode bitcode = unit.file().bitcode();
            matters |= bitcode != null && bitcode.features().contains(Feature.EXCEPTIONS.text());
        }
        for (int i = 0; matters && i < units.size(); i++) {
            ExceptionForm form = ExceptionForm.of(units.get(i).file());
            if (form != null) {
                return form;
            }
        }
        return ExceptionForm.LEGACY;
    }

    /** A program that brings a {@code setjmp} of its own means to call it. */
    private static boolean hasOnlyTheRuntime(SymbolTable symbols) {
        return has(symbols, "__wasm_setjmp") && !has(symbols, "setjmp") && !has(symbols, "_setjmp");
    }

    private static boolean has(SymbolTable symbols, String name) {
        Symbol symbol = symbols.find(name);
        return symbol != null && (symbol.isDefined() || symbol.offer != null);
    }
}
