package dev.sinter.ir.interpret;

import static java.util.Objects.requireNonNull;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A program with its state. {@link Interpreter#instantiate} makes one. */
public final class Instance {
    private final Interpreter interpreter;
    private final Program program;
    private final IntFunction<Body> source;
    private final Host host;
    private final @Nullable Body[] bodies;
    private final List<Callee> functions = new ArrayList<>();
    private final List<Memory> memories = new ArrayList<>();
    private final List<Global> globals = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final List<Tag> tags = new ArrayList<>();
    private final Heap heap;
    private final List<long[]> elementSegments = new ArrayList<>();
    private final List<Slice> dataSegments = new ArrayList<>();

    Instance(Interpreter interpreter, Program program, IntFunction<Body> source, Host host) {
        this.interpreter = interpreter;
        this.program = program;
        this.source = source;
        this.host = host;
        heap = new Heap(this, interpreter);
        bodies = new Body[program.functions().size()];
    }

    /** Every import is checked before any segment is applied, so a program that cannot link changes nothing. */
    void initialize() {
        for (int index = 0; index < bodies.length; index++) {
            ImportName name = program.functions().get(index).importName();
            FunctionType wanted = program.functionType(index);
            functions.add(
                    name == null
                            ? new Callee.Defined(this, index)
                            : imported(
                                    name,
                                    Callee.class,
                                    found -> found.signature().equals(wanted)));
        }
        program.memories().forEach(this::addMemory);
        program.tags().forEach(this::addTag);
        program.globals().forEach(this::addGlobal);
        program.tables().forEach(this::addTable);
        program.elementSegments().forEach(this::addElements);
        program.dataSegments().forEach(segment -> dataSegments.add(segment.bytes()));
        applyElementSegments();
        applyDataSegments();
    }

    private <T extends External> T imported(ImportName name, Class<T> kind, Predicate<T> fits) {
        External found = host.resolve(name);
        if (!kind.isInstance(found) || !fits.test(kind.cast(found))) {
            String cause = found == null ? "unknown import " : "incompatible import type for ";
            throw new InputException(cause + name.module() + "." + name.field());
        }
        return kind.cast(found);
    }

    private void addMemory(Entity<MemoryType> memory) {
        ImportName name = memory.importName();
        Predicate<Memory> fits = found -> Sizes.satisfies(
                found.pageCount(), found.type().limits(), memory.type().limits());
        memories.add(name == null ? new Memory(memory.type()) : imported(name, Memory.class, fits));
    }

    private void addTag(Entity<ExternalType.Tag> tag) {
        ImportName name = tag.importName();
        FunctionType type = program.signature(tag.type().typeIndex());
        tags.add(
                name == null
                        ? new Tag(type)
                        : imported(name, Tag.class, found -> found.type().equals(type)));
    }

    private void addGlobal(Entity<GlobalType> global) {
        ImportName name = global.importName();
        globals.add(
                name == null
                        ? new Global(global.type(), firstValue(global))
                        : imported(name, Global.class, found -> found.type().equals(global.type())));
    }

    private void addTable(Entity<TableType> table) {
        ImportName name = table.importName();
        TableType type = table.type();
        if (name == null) {
            tables.add(new Table(type));
            tables.getLast().fill(0, firstValue(table).low(), type.limits().minimum());
            return;
        }
        Predicate<Table> fits = found -> found.type().element() == type.element()
                && Sizes.satisfies(found.size(), found.type().limits(), type.limits());
        tables.add(imported(name, Table.class, fits));
    }

    private Vector firstValue(Entity<?> entity) {
        Code initializer = entity.initializer();
        return initializer == null ? Vector.ZERO : evaluate(initializer);
    }

    private void addElements(ElementSegment segment) {
        elementSegments.add(
                switch (segment.items()) {
                    case ElementSegment.Functions(int[] indices) ->
                        Arrays.stream(indices).mapToLong(this::reference).toArray();
                    case ElementSegment.Expressions(List<Code> items) ->
                        items.stream().mapToLong(item -> evaluate(item).low()).toArray();
                });
    }

    private void applyElementSegments() {
        for (int index = 0; index < elementSegments.size(); index++) {
            SegmentMode mode = program.elementSegments().get(index).mode();
            if (mode instanceof SegmentMode.Active(int target, Code offset)) {
                long start = offset(offset, table(target).type().limits());
                table(target).initialize(start, elements(index), 0, elements(index).length);
            }
            if (mode != SegmentMode.Inactive.PASSIVE) {
                dropElements(index);
            }
        }
    }

    private void applyDataSegments() {
        for (int index = 0; index < dataSegments.size(); index++) {
            if (program.dataSegments().get(index).mode() instanceof SegmentMode.Active(int target, Code offset)) {
                long start = offset(offset, memory(target).type().limits());
                memory(target).initialize(start, data(index), 0, data(index).length());
                dropData(index);
            }
        }
    }

    private long offset(Code expression, Limits limits) {
        return Frame.unsigned(limits.addressType(), evaluate(expression));
    }

    private Vector evaluate(Code expression) {
        Deque<Vector> stack = new ArrayDeque<>();
        for (ConstantExpression.Step step : ConstantExpression.decode(expression)) {
            if (step.opcode() == Opcode.GLOBAL_GET) {
                stack.push(global((int) step.immediate()).value());
            } else if (step.opcode().has(Traits.CONSTANT)) {
                stack.push(constant(step.opcode(), step.immediate(), step.extra()));
            } else if (step.opcode().feature() == Feature.GARBAGE_COLLECTION) {
                Vector[] operands = new Vector
                        [requireNonNull(Typing.of(step.opcode(), step.immediate(), step.extra(), program))
                                .parameters()
                                .length];
                for (int i = operands.length - 1; i >= 0; i--) {
                    operands[i] = stack.pop();
                }
                stack.push(
                        requireNonNull(heap.run(step.opcode(), (int) step.immediate(), (int) step.extra(), operands)));
            } else {
                long second = stack.pop().low();
                stack.push(Vector.scalar(
                        Evaluator.scalar(step.opcode(), stack.pop().low(), second)));
            }
        }
        return stack.pop();
    }

    Vector constant(Opcode opcode, long immediate, long extra) {
        return switch (opcode) {
            case REF_NULL -> Vector.scalar(Interpreter.NULL);
            case REF_FUNC -> Vector.scalar(reference((int) immediate));
            case DATA_ADDRESS -> Vector.scalar(address(IndexSpace.SYMBOL, extra) + immediate);
            case FUNC_ADDRESS -> Vector.scalar(address(IndexSpace.FUNCTION, extra) + immediate);
            default -> Evaluator.evaluate(opcode, immediate, extra);
        };
    }

    long address(IndexSpace space, long extra) {
        return host.address(space, Immediates.symbol(extra), Immediates.base(extra));
    }

    private long reference(int function) {
        return interpreter.reference(function(function));
    }

    public Program program() {
        return program;
    }

    /** What the program exports under this name, or null. */
    public @Nullable External export(String name) {
        for (Export export : program.exports()) {
            if (export.name().equals(name)) {
                return switch (export.kind()) {
                    case FUNCTION -> function(export.index());
                    case TABLE -> table(export.index());
                    case MEMORY -> memory(export.index());
                    case GLOBAL -> global(export.index());
                    case TAG -> tag(export.index());
                };
            }
        }
        return null;
    }

    public Callee function(int index) {
        return functions.get(index);
    }

    public Memory memory(int index) {
        return memories.get(index);
    }

    public Global global(int index) {
        return globals.get(index);
    }

    public Table table(int index) {
        return tables.get(index);
    }

    Tag tag(int index) {
        return tags.get(index);
    }

    Heap heap() {
        return heap;
    }

    Body body(int function) {
        Body body = bodies[function];
        if (body == null) {
            body = source.apply(function);
            bodies[function] = body;
        }
        return body;
    }

    long[] elements(int segment) {
        return elementSegments.get(segment);
    }

    void dropElements(int segment) {
        elementSegments.set(segment, new long[0]);
    }

    Slice data(int segment) {
        return dataSegments.get(segment);
    }

    void dropData(int segment) {
        dataSegments.set(segment, Slice.EMPTY);
    }
}
