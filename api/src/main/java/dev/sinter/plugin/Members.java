package dev.sinter.plugin;

import dev.sinter.edit.DataSymbols;
import dev.sinter.edit.FunctionUses;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The handles of a program's members, for as long as their indices hold. */
final class Members {
    final Workbench bench;
    private final List<Function> functions = new ArrayList<>();
    private final List<Global> globals = new ArrayList<>();
    private final List<Memory> memories = new ArrayList<>();
    private final List<Data> data = new ArrayList<>();
    private @Nullable DataSymbols symbols;
    private @Nullable FunctionUses uses;
    private @Nullable Set<Member> exportedData;
    private boolean isStale;

    Members(Workbench bench) {
        this.bench = bench;
        refresh();
    }

    /** Makes handles for the members that have been added, and forgets what was known of references. */
    void refresh() {
        while (functions.size() < bench.program().functions().size()) {
            functions.add(new Function(this, functions.size()));
        }
        while (globals.size() < bench.program().globals().size()) {
            globals.add(new Global(this, globals.size()));
        }
        while (memories.size() < bench.program().memories().size()) {
            memories.add(new Memory(this, memories.size()));
        }
        memories.subList(bench.program().memories().size(), memories.size()).clear();
        while (data.size() < bench.program().dataObjects().size()) {
            data.add(new Data(this, data.size()));
        }
        forgetReferences();
    }

    synchronized void forgetReferences() {
        if (!bench.isInParallel()) {
            uses = null;
            exportedData = null;
        }
    }

    /** Data is exported as a global that holds its address. */
    synchronized Set<Member> exportedData() {
        if (exportedData == null) {
            exportedData = new HashSet<>();
            for (Export export : bench.program().exports()) {
                if (of(export) instanceof Global global) {
                    exportedData.addAll(global.references());
                }
            }
        }
        return exportedData;
    }

    void expire() {
        isStale = true;
    }

    void check() {
        if (isStale) {
            throw new IllegalStateException(
                    "a part of the program is used after its plugin has returned, or after runPasses, copy or toModule");
        }
    }

    List<Function> functions() {
        return functions;
    }

    List<Global> globals() {
        return globals;
    }

    List<Memory> memories() {
        return memories;
    }

    List<Data> data() {
        return data;
    }

    DataSymbols symbols() {
        if (symbols == null) {
            symbols = new DataSymbols(bench.program());
        }
        return symbols;
    }

    synchronized FunctionUses uses() {
        if (uses == null) {
            bench.prepare();
            uses = new FunctionUses(bench.program());
        }
        return uses;
    }

    boolean isExported(ExternalType.Kind kind, int index) {
        for (Export export : bench.program().exports()) {
            if (export.kind() == kind && export.index() == index) {
                return true;
            }
        }
        return false;
    }

    /** Null for a table or a tag. */
    @Nullable
    Member of(Export export) {
        return switch (export.kind()) {
            case FUNCTION -> functions.get(export.index());
            case GLOBAL -> globals.get(export.index());
            case MEMORY -> memories.get(export.index());
            case TABLE, TAG -> null;
        };
    }

    Set<Member> targets(@Nullable Code code) {
        return targets(code == null ? Relocations.NONE : code.relocations());
    }

    Set<Member> targets(Relocations relocations) {
        Set<Member> targets = new LinkedHashSet<>();
        for (int i = 0; i < relocations.count(); i++) {
            int target = relocations.target(i);
            switch (IndexSpace.of(relocations.type(i))) {
                case FUNCTION -> addFunction(target, targets);
                case GLOBAL -> targets.add(globals.get(target));
                case SYMBOL -> addData(bench.program().dataSymbols().get(target), targets);
                default -> {}
            }
        }
        return targets;
    }

    private void addFunction(int function, Set<Member> targets) {
        int content = bench.program().slotContent(function);
        if (content >= 0) {
            targets.add(functions.get(content));
        }
    }

    /** The bounds of a section lead to all that is in it. */
    private void addData(DataSymbol symbol, Set<Member> targets) {
        if (symbol instanceof DataSymbol.InObject place) {
            targets.add(data.get(place.object()));
        } else if (symbol instanceof DataSymbol.Boundary boundary) {
            data.stream()
                    .filter(member -> member.object().section().equals(boundary.section()))
                    .forEach(targets::add);
        }
    }
}
