package dev.sinter.plugin;

import static java.util.Objects.requireNonNull;

import dev.sinter.edit.LibraryMerger;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.StackSlots;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.opt.Optimizer;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole program: a link, whose addresses are still symbolic, or a finished module. Only {@link #forEachFunction} may
 * bring several threads to it.
 */
public final class Program {
    private final Workbench bench;
    private final Context context;
    private Members members;

    Program(Workbench bench, Context context) {
        this.bench = bench;
        this.context = context;
        this.members = new Members(bench);
    }

    Workbench bench() {
        members.check();
        return bench;
    }

    void close() {
        members.expire();
    }

    // What it has.

    /** Whether it is a link. Only then does it have {@link Data}, {@link Landmark}s and {@link Assumption}s. */
    public boolean isLink() {
        return !bench().program().isLaidOut();
    }

    /** The source languages of its inputs, in lower case: {@code c}, {@code c++}, {@code rust}, and so on. */
    public Set<String> languages() {
        return Collections.unmodifiableSet(
                new TreeSet<>(bench().program().history().languages()));
    }

    /** Whether it may throw or catch, and so leave functions without returning from them. */
    public boolean usesExceptions() {
        return !bench().program().tags().isEmpty()
                || (!isLink() && bench.program().features().contains(Feature.EXCEPTIONS));
    }

    /** Those that it defines or imports. */
    public List<Function> functions() {
        List<Function> functions = new ArrayList<>(members.functions());
        functions.removeIf(Function::isStandIn);
        return Collections.unmodifiableList(functions);
    }

    /** The first function of this {@link Member#name}; or the one that it stands for, if {@code Sinter-Symbols} lists it. */
    public Optional<Function> function(String name) {
        String lent = memberLentAs(name);
        String wanted = lent == null ? name : lent;
        BitSet kept = bench.program().kept(IndexSpace.FUNCTION);
        for (Function function : members.functions()) {
            if (!function.isStandIn()
                    && function.name().equals(wanted)
                    && (lent == null || kept.get(function.index()))) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    private @Nullable String memberLentAs(String symbol) {
        for (History.Loan loan : bench().program().history().loans()) {
            if (loan.symbol().equals(symbol)) {
                return loan.member();
            }
        }
        return null;
    }

    /** Those that it defines or imports, in the order of their indices. */
    public List<Global> globals() {
        return List.copyOf(members.globals());
    }

    /** In the order of their indices. A link's {@link Data} is in the first. */
    public List<Memory> memories() {
        return List.copyOf(members.memories());
    }

    /** A link's variables, constants and strings. A finished module has none. */
    public List<Data> data() {
        return List.copyOf(members.data());
    }

    /** The functions, globals and memories that the host sees, by name. */
    public Map<String, Member> exports() {
        return membersOf(bench().program().exports());
    }

    private Map<String, Member> membersOf(List<Export> exports) {
        Map<String, Member> byName = new LinkedHashMap<>();
        for (Export export : exports) {
            Member member = members.of(export);
            if (member != null) {
                byName.put(export.name(), member);
            }
        }
        return Collections.unmodifiableMap(byName);
    }

    /** The function that runs at instantiation. */
    public Optional<Function> start() {
        OptionalInt start = bench().program().start();
        return start.isPresent() ? Optional.of(members.functions().get(start.getAsInt())) : Optional.empty();
    }

    /** The global below which functions keep their frames. A finished module does not say which it is. */
    public Optional<Global> stackPointer() {
        OptionalInt global = bench().program().stackPointer();
        return global.isPresent() ? Optional.of(members.globals().get(global.getAsInt())) : Optional.empty();
    }

    /** The bytes of a link's stack. */
    public long stackSize() {
        return link().memory().stackSize();
    }

    /** Whether a link has been told its memory's first or greatest size, so that more data or stack may not fit. */
    public boolean hasMemoryLimit() {
        return link().memory().initialSize() != 0 || link().memory().maximumSize() != 0;
    }

    /** Whether the optimiser may rely on it: the inputs promise it, and no plugin has withdrawn it. */
    public boolean assumes(Assumption assumption) {
        return bench().program().conventions().contains(Convention.valueOf(assumption.name()));
    }

    private MergedProgram link() {
        if (!isLink()) {
            throw new IllegalStateException("a finished module has been laid out already");
        }
        return requireNonNull(bench.link());
    }

    // Changes.

    /** Adds a function, which must be given a body before the plugin returns. */
    public Function addFunction(String name, Signature signature) {
        return added(bench().addFunction(requireNonNull(name), signature.type(), null));
    }

    /** The import of these names and this signature, which is added if the program lacks it. */
    public Function importFunction(String module, String name, Signature signature) {
        Optional<Function.Import> wanted =
                Optional.of(new Function.Import(requireNonNull(module), requireNonNull(name)));
        return functions().stream()
                .filter(function -> function.importedAs().equals(wanted)
                        && function.signature().equals(signature))
                .findFirst()
                .orElseGet(() -> added(bench.addFunction(name, signature.type(), new ImportName(module, name))));
    }

    private Function added(int function) {
        members.refresh();
        return members.functions().get(function);
    }

    /** Adds a mutable global of the type {@link Type#I32} or {@link Type#I64}. */
    public Global addGlobal(String name, Type type, long firstValue) {
        if (type != Type.I32 && type != Type.I64) {
            throw new IllegalArgumentException("a new global holds an integer, not " + type);
        }
        CodeBuilder value = CodeBuilder.expression(type == Type.I64);
        value.address(firstValue);
        bench().edit()
                .globals()
                .add(new Entity<>(requireNonNull(name), new GlobalType(type.code(), true), null, value.finish()));
        members.refresh();
        return members.globals().getLast();
    }

    /** Adds a variable with this first value to a link. It is aligned to 16 bytes. */
    public Data addData(String name, byte[] bytes) {
        link();
        DataObject zeros =
                new DataObject(requireNonNull(name), ".bss", 4, DataObject.ZEROED, Slice.EMPTY, Relocations.NONE, null);
        bench.edit().dataObjects().add(zeros.withContent(Slice.of(bytes.clone()), Relocations.NONE));
        members.refresh();
        return members.data().getLast();
    }

    /**
     * Merges a finished module into the program, and returns its exports. It keeps its own memory and globals, which the
     * program cannot reach. It may import only functions, use no table, and have no tags, passive segments or start function.
     *
     * @param imports a function of the program for each of its imports, by the import's second name
     */
    public Map<String, Member> addLibrary(String name, byte[] module, Map<String, Function> imports) {
        LibraryMerger merger = new LibraryMerger(bench(), new Source(name, module.clone()), wanted -> {
            Function supplied = imports.get(wanted.field());
            if (supplied == null) {
                throw new IllegalArgumentException(name + " imports " + wanted.field() + ", which is not supplied");
            }
            return supplied.indexIn(members);
        });
        members.refresh();
        return membersOf(merger.exports());
    }

    /** Lets the host see a function, global or memory under a name, in place of anything that had the name. */
    public void export(String name, Member member) {
        ExternalType.Kind kind = switch (member) {
            case Function _ -> ExternalType.Kind.FUNCTION;
            case Global _ -> ExternalType.Kind.GLOBAL;
            case Memory _ -> ExternalType.Kind.MEMORY;
            case Data _ -> throw new IllegalArgumentException("export a function that gives the address of " + member);
        };
        Export export = new Export(requireNonNull(name), kind, member.indexIn(members));
        List<Export> exports = bench.edit().exports();
        exports.replaceAll(old -> old.name().equals(name) ? export : old);
        if (!exports.contains(export)) {
            exports.add(export);
        }
        members.forgetReferences();
    }

    /** Takes a name from the host's sight, if it is exported. */
    public void removeExport(String name) {
        bench().edit().exports().removeIf(export -> export.name().equals(name));
        members.forgetReferences();
    }

    /** Replaces the start function. The new one should call the old one, if there is one. */
    public void setStart(Function function) {
        if (!function.signature().equals(Signature.of())) {
            throw new IllegalArgumentException("a start function takes and gives nothing, unlike " + function);
        }
        bench.edit().setStart(function.indexIn(members));
    }

    /** Sets the bytes of a link's stack, which must be a positive multiple of 16. */
    public void setStackSize(long bytes) {
        if (bytes <= 0 || bytes % StackSlots.STACK_ALIGNMENT != 0) {
            throw new IllegalArgumentException("a stack cannot have " + bytes + " bytes");
        }
        bench.setLink(link().with(bench.edit(), link().memory().withStackSize(bytes)));
    }

    /** Keeps the optimiser from relying on something that the plugin's changes make untrue. */
    public void withdraw(Assumption assumption) {
        bench().edit().conventions().remove(Convention.valueOf(assumption.name()));
    }

    // Work.

    /**
     * Calls a task with each function that is not imported, on the link's threads. A task may look at anything, and change
     * nothing but the body of its function. New bodies take effect when all tasks are done, so the result does not depend
     * on the threads.
     */
    public void forEachFunction(Consumer<Function> task) {
        if (isLink()) {
            members.symbols().complete();
        }
        int[] defined = functions().stream()
                .filter(function -> function.importedAs().isEmpty())
                .sorted(Comparator.comparingInt(Function::size).reversed())
                .mapToInt(Function::index)
                .toArray();
        bench.inParallel(defined, function -> task.accept(members.functions().get(function)));
        members.forgetReferences();
    }

    /** Runs standard passes, by the names that {@code sinter opt --passes} takes. All {@link Member}s expire. */
    public void runPasses(String... names) {
        for (String name : names) {
            if (!Optimizer.choosableNames().contains(name)) {
                throw new IllegalArgumentException("there is no standard pass " + name);
            }
        }
        bench().run(List.of(names), context.level());
        renew();
    }

    /** Prepares to run a link's functions before the program does. */
    public Evaluation newEvaluation() {
        link();
        return new Evaluation(members);
    }

    /** An independent program with the same content. All {@link Member}s expire. */
    public Program copy() {
        Program copy = context.wrap(bench().copy());
        renew();
        return copy;
    }

    /** The module that it would be if nothing more were done to it. All {@link Member}s expire. */
    public byte[] toModule() {
        byte[] module = bench().toModule();
        renew();
        return module;
    }

    private void renew() {
        members.expire();
        members = new Members(bench);
    }
}
