package dev.sinter.edit;

import dev.sinter.codec.WasmCodec;
import dev.sinter.ir.program.Blame;
import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Locator;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.ir.program.Workers;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Budget;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.verify.Verifier;
import dev.sinter.link.Linker;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.output.Assembler;
import dev.sinter.link.output.ModuleImporter;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.link.saved.ProgramFile;
import dev.sinter.opt.Optimizer;
import dev.sinter.opt.prune.Exposure;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.validate.CodeValidator;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A program, from a link or a finished module, while passes and plugins work on it. New members go to the ends of their
 * lists, even imports, so indices hold until {@link #settle}.
 */
public final class Workbench {
    private final Program program;
    private final Passes passes;
    private @Nullable MergedProgram link;
    private boolean isValidated;
    private boolean isEdited;
    private Effort effort = Effort.THOROUGH;
    private @Nullable Exposure exposure;
    private final BitSet unverified = new BitSet();

    /** While functions are worked on in parallel, their new code waits here, so that no worker sees another's. */
    private @Nullable Code @Nullable [] waiting;

    /** For each function, the worker that is at it. */
    private @Nullable Thread[] owners = new Thread[0];

    /** A finished module, which was validated as it was read. */
    public Workbench(Program module, Passes passes) {
        this.program = module;
        this.passes = passes;
        this.isValidated = true;
    }

    public Workbench(MergedProgram link, Passes passes) {
        this.program = link.program();
        this.passes = passes;
        this.link = link;
    }

    public Program program() {
        return program;
    }

    public Passes passes() {
        return passes;
    }

    /** The link that it belongs to, if any. */
    public @Nullable MergedProgram link() {
        return link;
    }

    public void setLink(MergedProgram link) {
        this.link = link;
    }

    public Supplier<BodyCodec> codecs() {
        return () -> new WasmCodec(program, isValidated);
    }

    /** Code that the standard passes will lower again deserves little effort. */
    public void setEffort(Effort effort) {
        this.effort = effort;
    }

    /** Whether anything has changed since this was last asked. */
    public boolean takeEdited() {
        boolean was = isEdited;
        isEdited = false;
        return was;
    }

    /** Comes before every change but that of a function's code. */
    public Program edit() {
        requireOneThread();
        prepare();
        isEdited = true;
        exposure = null;
        return program;
    }

    private void requireOneThread() {
        if (isInParallel()) {
            throw new IllegalStateException("within forEachFunction, nothing may change but the bodies of functions");
        }
    }

    /** Comes before anything reads code or follows references. */
    public void prepare() {
        if (!isValidated || !program.isFullyRelocated()) {
            Optimizer.prepare(program, codecs(), passes.options('2'));
            isValidated = true;
        }
    }

    public synchronized Exposure exposure() {
        prepare();
        if (exposure == null) {
            exposure = Exposure.of(program);
        }
        return exposure;
    }

    /** Null if the function has no code, or none that SSA can hold in reasonable time. */
    public @Nullable Body lift(int function) {
        prepare();
        Code code = program.functions().get(function).code();
        try {
            return code == null ? null : codecs().get().lift(program.functionType(function), code);
        } catch (Budget.Exhausted tooLarge) {
            return null;
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw Blame.on("lift", CodeWalk.describe(program, function), fault);
        }
    }

    /**
     * Verifies a body and makes it a function's. What a compiler promised of the old one's effects no longer holds.
     *
     * @throws InvalidBodyException if it breaks a rule
     * @throws Budget.Exhausted if it is too large for an engine
     */
    public void setBody(int function, Body body) {
        Verifier.verify(body, program);
        Code code = codecs().get().lower(body, effort);
        if (waiting == null) {
            setCode(function, code);
        } else if (Thread.currentThread().equals(owners[function])) {
            waiting[function] = code;
        } else {
            throw new IllegalStateException("within forEachFunction, a task may set no body but its own function's");
        }
    }

    private void setCode(int index, Code code) {
        Function function = edit().functions().get(index);
        function.setCode(code);
        function.setPromises(function.promises().hintsAlone());
        unverified.set(index);
    }

    public boolean isInParallel() {
        return waiting != null;
    }

    public void inParallel(int[] functions, IntConsumer task) {
        prepare();
        if (waiting != null) {
            throw new IllegalStateException("forEachFunction cannot be nested");
        }
        @Nullable Code[] codes = new Code[program.functions().size()];
        waiting = codes;
        owners = new Thread[codes.length];
        try {
            Workers.forEach(functions.length, passes.threads(), position -> {
                owners[functions[position]] = Thread.currentThread();
                task.accept(functions[position]);
                owners[functions[position]] = null;
            });
        } finally {
            waiting = null;
        }
        for (int function = 0; function < codes.length; function++) {
            Code code = codes[function];
            if (code != null) {
                setCode(function, code);
            }
        }
    }

    public int addFunction(@Nullable String name, FunctionType signature, @Nullable ImportName importName) {
        int type = edit().typeIndexFor(signature);
        program.functions().add(new Function(name, type, importName));
        return program.functions().size() - 1;
    }

    /** Its segments go with it. All code is verified again, since any may have used it. */
    public void removeLastMemory() {
        int last = edit().memories().size() - 1;
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(
                IndexSpace.DATA,
                IntStream.range(0, program.dataSegmentCount())
                        .filter(index -> !(program.dataSegments().get(index).mode() instanceof SegmentMode.Active active
                                && active.target() == last))
                        .toArray());
        renumbering.apply();
        program.memories().removeLast();
        unverified.set(0, program.functions().size());
    }

    /**
     * Makes the program fit for passes again: checks what has changed, and puts imports first and stand-ins last.
     *
     * @throws IllegalStateException if a function has no body, or an invalid one
     */
    public void settle() {
        requireOneThread();
        if (!isEdited) {
            return;
        }
        IntArrayList imports = new IntArrayList();
        IntArrayList others = new IntArrayList();
        for (int index = 0; index < program.functions().size(); index++) {
            Function function = program.functions().get(index);
            (function.importName() != null ? imports : others).add(index);
            if (function.importName() == null
                    && function.code() == null
                    && function.layoutTask() == null
                    && !function.isStandIn()) {
                throw new IllegalStateException("the function " + function.name() + " was given no body");
            }
        }
        int[] changed = Renumbering.members(unverified);
        Workers.forEach(changed.length, passes.threads(), position -> verify(changed[position]));
        unverified.clear();
        imports.addAll(others);
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(IndexSpace.FUNCTION, Renumbering.standInsLast(program, imports.toIntArray()));
        renumbering.apply();
        exposure = null;
    }

    private void verify(int index) {
        Function function = program.functions().get(index);
        Code code = function.code();
        try {
            if (code != null) {
                new CodeValidator(program).validate(program.functionType(index), code);
            }
        } catch (InputException fault) {
            throw new IllegalStateException("the function " + function.name() + " is invalid: " + fault.getMessage());
        }
    }

    /** Runs just these passes, in this order. */
    public void run(List<String> names, char level) {
        edit();
        settle();
        Optimizer.runOnly(names, program, codecs(), passes.options(Passes.levelForChosen(level)));
    }

    /** An independent copy. */
    public Workbench copy() {
        settle();
        Workbench copy = link != null && !program.isLaidOut()
                ? new Workbench(ProgramFile.read(Source.generated(ProgramFile.write(link))), passes)
                : read(Source.generated(toModule()));
        copy.program.history().inherit(program.history());
        return copy;
    }

    /** A finished module that could take this program's place. */
    public Workbench read(Source module) {
        Workbench other = new Workbench(ModuleImporter.load(module, passes.threads(), () -> {}), passes);
        other.link = link == null ? null : link.with(other.program, link.memory());
        other.program.history().inherit(program.history());
        Locator.locate(other.program, _ -> {});
        return other;
    }

    /** The module that the program would be if nothing more were done to it. */
    public byte[] toModule() {
        settle();
        if (link == null || program.isLaidOut()) {
            return ModuleWriter.write(Assembler.assemble(program, Stripping.NONE, _ -> {}));
        }
        Workbench copy = copy();
        Optimizer.run(copy.program, copy.codecs(), passes.options('0'));
        MergedProgram finished = Objects.requireNonNull(copy.link).compacted("", _ -> {});
        return Linker.finish(finished, LinkOptions.Output.DEFAULT_PATH.toString(), _ -> {});
    }
}
