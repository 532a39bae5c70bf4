package dev.sinter.ir.text;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Prints a program in the text form that {@link Parser} reads. A printer takes the program's names as they are when it
 * is made, and may then be used from several threads.
 */
public final class Printer {
    private final Program program;
    private final Names names;
    private final OperationPrinter operations;
    private final Map<CompositeType, Integer> firstTypeIndices = new HashMap<>();

    public Printer(Program program) {
        this.program = program;
        names = new Names(program);
        operations = new OperationPrinter(names, null);
        for (int index = 0; index < program.types().size(); index++) {
            firstTypeIndices.putIfAbsent(program.types().get(index).composite(), index);
        }
    }

    /** A header for functions that are printed one by one: what their code can name, but no segment's contents. */
    public String declarations() {
        StringBuilder out = entities();
        for (int index = 0; index < program.functions().size(); index++) {
            if (program.functions().get(index).importName() != null) {
                out.append(function(index, null));
            }
        }
        return out.toString();
    }

    /** The program with its segments, and with the body that {@code bodies} gives, if any, for each function. */
    public String program(IntFunction<@Nullable Body> bodies) {
        StringBuilder out = entities();
        for (int index = 0; index < program.elementSegmentCount(); index++) {
            ElementSegment segment = program.elementSegments().get(index);
            line(out, IndexSpace.ELEMENT, index, mode(segment.mode(), IndexSpace.TABLE) + elements(segment));
        }
        for (int index = 0; index < program.dataSegmentCount(); index++) {
            DataSegment segment = program.dataSegments().get(index);
            String bytes = Literals.quote(segment.bytes().toArray());
            line(out, IndexSpace.DATA, index, mode(segment.mode(), IndexSpace.MEMORY) + " = " + bytes);
        }
        for (int index = 0; index < program.functions().size(); index++) {
            Body body = bodies.apply(index);
            out.append(body == null || out.isEmpty() ? "" : "\n").append(function(index, body));
        }
        return out.toString();
    }

    /** One function; without a body, the line that declares it. */
    public String function(int index, @Nullable Body body) {
        return function(index, body, _ -> "");
    }

    /** The same, with a comment on each value for which {@code notes} gives one that is not empty. */
    public String function(int index, @Nullable Body body, IntFunction<String> notes) {
        Function function = program.functions().get(index);
        StringBuilder out = new StringBuilder("func ").append(names.of(IndexSpace.FUNCTION, index));
        FunctionType signature = program.functionType(index);
        boolean isImplied = firstTypeIndices.getOrDefault(signature, Body.NONE) == function.typeIndex();
        String type =
                results(signature) + (isImplied ? "" : " type=" + names.of(IndexSpace.TYPE, function.typeIndex()));
        String promises = PromiseText.print(function.promises());
        if (body == null) {
            out.append(types(signature.parameters()))
                    .append(type)
                    .append(importing(function.importName()))
                    .append(promises);
            return out.append('\n').toString();
        }
        return definition(out, new BodyPrinter(body, program, operations), type + promises, notes);
    }

    /** A body that belongs to no function. */
    public String body(Body body) {
        BodyPrinter printer = new BodyPrinter(body, program, operations);
        return definition(new StringBuilder("func "), printer, results(body.signature()), _ -> "");
    }

    /** The body of a symbol after expansion for a processor. It need not be a function of the program. */
    public String expanded(int symbol, Body body, IntFunction<String> symbolNames) {
        StringBuilder out = new StringBuilder("func ").append(Names.label(symbolNames.apply(symbol)));
        BodyPrinter printer = new BodyPrinter(body, program, new OperationPrinter(names, symbolNames));
        return definition(out, printer, results(body.signature()), _ -> "");
    }

    private static String definition(StringBuilder out, BodyPrinter printer, String type, IntFunction<String> notes) {
        out.append(printer.parameters(Body.ENTRY)).append(type).append(" {\n");
        printer.printBlocks(out, notes);
        return out.append("}\n").toString();
    }

    private StringBuilder entities() {
        StringBuilder out = new StringBuilder();
        for (Convention convention : program.conventions()) {
            out.append("convention ").append(Literals.word(convention)).append('\n');
        }
        for (int index = 0; index < program.types().size(); index++) {
            line(out, IndexSpace.TYPE, index, " = " + definedType(index));
        }
        for (int index = 0; index < program.memories().size(); index++) {
            Entity<MemoryType> memory = program.memories().get(index);
            line(out, IndexSpace.MEMORY, index, ": " + limits(memory.type().limits()) + origin(memory));
        }
        for (int index = 0; index < program.tables().size(); index++) {
            Entity<TableType> table = program.tables().get(index);
            String type = ValueType.text(table.type().element()) + " "
                    + limits(table.type().limits());
            line(out, IndexSpace.TABLE, index, ": " + type + origin(table));
        }
        for (int index = 0; index < program.globals().size(); index++) {
            Entity<GlobalType> global = program.globals().get(index);
            String type = (global.type().mutable() ? "mut " : "")
                    + ValueType.text(global.type().type());
            String role = program.stackPointer().equals(OptionalInt.of(index)) ? " stack_pointer" : "";
            line(out, IndexSpace.GLOBAL, index, ": " + type + origin(global) + role);
        }
        for (int index = 0; index < program.tags().size(); index++) {
            line(
                    out,
                    IndexSpace.TAG,
                    index,
                    " type=" + names.of(IndexSpace.TYPE, program.tagTypeIndex(index))
                            + origin(program.tags().get(index)));
        }
        for (int index = 0; index < program.dataSymbols().size(); index++) {
            line(out, IndexSpace.SYMBOL, index, symbol(program.dataSymbols().get(index)));
        }
        return out;
    }

    private void line(StringBuilder out, IndexSpace space, int index, String rest) {
        out.append(space.keyword()).append(' ').append(names.of(space, index));
        out.append(rest).append('\n');
    }

    private String symbol(DataSymbol symbol) {
        return switch (symbol) {
            case DataSymbol.Absolute absolute -> " = " + absolute.address();
            case DataSymbol.ThreadOffset place -> " thread_offset=" + place.offset();
            case DataSymbol.ByLayout byLayout -> " landmark=" + Literals.word(byLayout.landmark());
            case DataSymbol.Boundary boundary ->
                " section=" + Literals.quote(boundary.section()) + (boundary.isEnd() ? " end" : " start");
            case DataSymbol.InObject part ->
                " section="
                        + Literals.quote(
                                program.dataObjects().get(part.object()).section()) + " size=" + part.size();
        };
    }

    /** The first type of a recursion group says how many it has. */
    private String definedType(int index) {
        DefinedType type = program.types().get(index);
        String composite = switch (type.composite()) {
            case FunctionType signature -> types(signature.parameters()) + results(signature);
            case CompositeType.Struct struct ->
                "struct "
                        + OperationPrinter.parenthesized(
                                struct.fields().stream().map(Printer::field).toList());
            case CompositeType.Array array -> "array " + field(array.element());
        };
        return composite
                + (type.isFinal() ? "" : " open")
                + (type.supertype() == DefinedType.NO_SUPERTYPE
                        ? ""
                        : " super=" + names.of(IndexSpace.TYPE, type.supertype()))
                + (type.groupStart() == index && type.groupSize() > 1 ? " group=" + type.groupSize() : "");
    }

    private static String field(CompositeType.Field field) {
        return (field.mutable() ? "mut " : "") + ValueType.text(field.type());
    }

    private static String types(int[] types) {
        return OperationPrinter.parenthesized(
                Arrays.stream(types).mapToObj(ValueType::text).toList());
    }

    private static String results(FunctionType signature) {
        int[] results = signature.results();
        return results.length == 0 ? "" : " -> " + (results.length == 1 ? ValueType.text(results[0]) : types(results));
    }

    private static String limits(Limits limits) {
        String maximum = limits.maximum().isPresent()
                ? " max=" + Long.toUnsignedString(limits.maximum().getAsLong())
                : "";
        return (limits.is64() ? "i64 " : "") + "min=" + Long.toUnsignedString(limits.minimum()) + maximum
                + (limits.shared() ? " shared" : "");
    }

    private String origin(Entity<?> entity) {
        Code initializer = entity.initializer();
        return initializer == null ? importing(entity.importName()) : " = " + expression(initializer);
    }

    private static String importing(@Nullable ImportName name) {
        return name == null ? "" : " import " + Literals.quote(name.module()) + " " + Literals.quote(name.field());
    }

    private String mode(SegmentMode mode, IndexSpace targets) {
        if (mode instanceof SegmentMode.Active(int target, Code offset)) {
            return " in " + names.of(targets, target) + " at " + expression(offset);
        }
        return mode == SegmentMode.Inactive.DECLARED ? " declared" : "";
    }

    private String elements(ElementSegment segment) {
        StringJoiner items = new StringJoiner(", ", "[", "]");
        if (segment.items() instanceof ElementSegment.Expressions(List<Code> expressions)) {
            expressions.forEach(item -> items.add(expression(item)));
            return " = " + ValueType.text(segment.type()) + " " + items;
        }
        for (int function : ((ElementSegment.Functions) segment.items()).indices()) {
            items.add(names.of(IndexSpace.FUNCTION, function));
        }
        return " = " + items;
    }

    private String expression(Code code) {
        StringJoiner text = new StringJoiner(" ");
        for (ConstantExpression.Step step : ConstantExpression.decode(code)) {
            text.add("(" + operations.print(step.opcode(), step.immediate(), step.extra(), List.of()) + ")");
        }
        return text.toString();
    }
}
