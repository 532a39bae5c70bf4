package dev.sinter.link.build;

import dev.sinter.link.input.Piece;
import dev.sinter.link.input.SymbolType;
import dev.sinter.link.input.SymbolType.Kind;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Symbol;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.type.FunctionType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Retargets relocations from an object file's symbols to a program's indices. What a reference needs and no input has,
 * it makes: a stub that traps for a call that cannot be made, and a global for an address that code wants in one.
 */
final class References {
    /** A global that holds the address of thread-local data, and so needs another value in each thread. */
    record ThreadAddress(int global, int dataSymbol) {}

    static final String MISMATCH = "signature_mismatch:";

    private final Placement placement;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private final @Nullable LoadTimeAddresses loadTime;
    private final Map<String, Integer> stubs = new HashMap<>();
    private final int[] addressGlobals;
    private final List<ThreadAddress> threadAddresses = new ArrayList<>();

    References(
            Placement placement,
            Resolution resolution,
            LinkOptions options,
            Diagnostics diagnostics,
            @Nullable LoadTimeAddresses loadTime) {
        this.loadTime = loadTime;
        this.placement = placement;
        this.options = options;
        this.diagnostics = diagnostics;
        this.addressGlobals = Placement.table(resolution.symbols().count());
    }

    List<ThreadAddress> threadAddresses() {
        return threadAddresses;
    }

    Relocations retarget(Unit unit, Piece piece) {
        Relocations from = piece.relocations();
        if (from.count() == 0) {
            return Relocations.NONE;
        }
        Relocations to = new Relocations(from.count());
        for (int i = 0; i < from.count(); i++) {
            if (loadTime == null || !loadTime.takeOver(unit, piece, i)) {
                add(unit, from.offset(i), from.type(i), from.target(i), from.addend(i), to);
            }
        }
        return to;
    }

    private void add(Unit unit, int offset, RelocationType type, int target, long addend, Relocations to) {
        if (type.value() == Value.TYPE_INDEX) {
            to.add(offset, type, placement.typeIndex(unit.file().types().get(target)), 0);
            return;
        }
        Symbol symbol = unit.symbol(target);
        int index = placement.of(symbol);
        switch (type.value()) {
            case FUNCTION_INDEX -> {
                boolean traps = index == Placement.ABSENT || unit.miscalls(target);
                to.add(
                        offset,
                        type,
                        traps ? stub(unit, target) : loadTime == null ? index : loadTime.callee(symbol),
                        0);
            }
            case FUNCTION_ADDRESS -> {
                if (index != Placement.ABSENT) {
                    to.add(offset, type, index, 0);
                } else {
                    RelocationType number = RelocationType.of(Value.DATA_ADDRESS, type.encoding(), Base.ZERO);
                    int base = type.base() == Base.MODULE ? options.table().base() : 0;
                    to.add(offset, number, placement.dataSymbol(symbol), -base);
                }
            }
            case DATA_ADDRESS -> {
                if (type.base() == Base.THREAD) {
                    checkThreadLocal(unit, symbol);
                }
                to.add(offset, type, placement.dataSymbol(symbol), addend);
            }
            case GLOBAL_INDEX ->
                to.add(offset, type, symbol.type().kind() == Kind.GLOBAL ? index : addressGlobal(symbol), 0);
            default -> to.add(offset, type, index, 0);
        }
    }

    /** With one thread any data can be reached from {@code __tls_base}, which never changes. */
    private void checkThreadLocal(Unit unit, Symbol symbol) {
        if (options.memory().shared() && symbol.isDefined() && !symbol.isThreadLocal()) {
            diagnostics.error(
                    unit.name() + " uses " + diagnostics.display(symbol.name()) + " as thread-local, but it is not",
                    "declare it the same way everywhere, and build every file with -matomics -mbulk-memory");
        }
    }

    private int stub(Unit unit, int entry) {
        Symbol symbol = unit.symbol(entry);
        FunctionType signature =
                SymbolType.signatureOf(unit.file().symbols().get(entry).type());
        String name = (unit.miscalls(entry) ? MISMATCH : "undefined:") + symbol.name();
        String key = name + signature;
        Integer index = stubs.get(key);
        if (index == null) {
            index = placement.addFunction(name, signature, CodeBuilder.trap());
            stubs.put(key, index);
        }
        return index;
    }

    /** The entry that a dynamic linker's global offset table would have for the symbol. */
    private int addressGlobal(Symbol symbol) {
        if (loadTime != null && loadTime.covers(symbol)) {
            return loadTime.globalFor(symbol);
        }
        if (addressGlobals[symbol.id()] != Placement.ABSENT) {
            return addressGlobals[symbol.id()];
        }
        boolean isFunction = symbol.type().kind() == Kind.FUNCTION;
        CodeBuilder address = CodeBuilder.expression(options.memory().is64());
        if (isFunction && placement.of(symbol) != Placement.ABSENT) {
            address.functionAddress(placement.of(symbol));
        } else {
            address.dataAddress(placement.dataSymbol(symbol), Base.ZERO, 0);
        }
        boolean variesByThread = options.memory().shared() && symbol.isThreadLocal();
        String name = (isFunction ? "GOT.func.internal." : "GOT.data.internal.") + symbol.name();
        int global = placement.addAddressGlobal(name, variesByThread, address.finish());
        if (variesByThread) {
            threadAddresses.add(new ThreadAddress(global, placement.dataSymbol(symbol)));
        }
        addressGlobals[symbol.id()] = global;
        return global;
    }
}
