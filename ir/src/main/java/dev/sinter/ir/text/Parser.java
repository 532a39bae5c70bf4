package dev.sinter.ir.text;

import dev.sinter.ir.program.Convention;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.Token.Kind;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a program in the text form. It settles names, but leaves operand types and dominance to the verifier.
 *
 * <p>Anything may be named before it is declared, so the text is read in rounds: the labels, then the declarations of
 * each index space with types first, then the bodies.
 */
public final class Parser {
    private static final int MAX_SYMBOL_SIZE = 1 << 26;

    private final Cursor in;
    private final Program program = new Program();
    private final Map<FunctionType, Integer> firstTypeIndices = new HashMap<>();
    private final Map<Integer, Body> bodies = new TreeMap<>();
    private final Set<IndexSpace> definedSpaces = EnumSet.noneOf(IndexSpace.class);
    private final List<Runnable> unreadBodies = new ArrayList<>();

    private record Declaration(IndexSpace space, int position) {}

    private Parser(Cursor in) {
        this.in = in;
    }

    /** Throws an {@link InputException} with the file, line and column of the first fault that it finds. */
    public static ParsedProgram parse(String file, String text) {
        Parser parser = new Parser(new Cursor(file, text));
        List<Declaration> declarations = parser.findDeclarations();
        if (parser.in.mentions("ref") || parser.in.mentions("struct") || parser.in.mentions("array")) {
            parser.program.features().add(Feature.GARBAGE_COLLECTION);
        }
        declarations.sort(Comparator.comparing(Declaration::space));
        declarations.forEach(parser::read);
        parser.unreadBodies.forEach(Runnable::run);
        return new ParsedProgram(parser.program, parser.bodies);
    }

    private List<Declaration> findDeclarations() {
        List<Declaration> declarations = new ArrayList<>();
        while (!in.at(Kind.FILE_END)) {
            if (in.take("convention")) {
                convention();
                continue;
            }
            IndexSpace space = keyword();
            declarations.add(new Declaration(space, in.position()));
            in.declare(space);
            in.skipLine();
            if (in.peek(-2).is("{")) {
                skipBody();
            }
        }
        return declarations;
    }

    private void convention() {
        program.conventions().add(in.oneOf(Convention.values(), "a convention"));
        in.endLine();
    }

    private IndexSpace keyword() {
        for (IndexSpace space : IndexSpace.IN_SSA) {
            if (in.take(space.keyword())) {
                return space;
            }
        }
        throw in.expected("a declaration, such as 'func', 'memory' or 'global'");
    }

    private void skipBody() {
        while (!in.take("}")) {
            if (in.at(Kind.FILE_END)) {
                throw in.expected("'}'");
            }
            in.skipLine();
        }
        in.endLine();
    }

    private void read(Declaration declaration) {
        in.moveTo(declaration.position());
        String name = in.label(declaration.space()).name();
        switch (declaration.space()) {
            case TAG -> {
                in.expectAttribute("type");
                program.tags().add(entity(IndexSpace.TAG, name, new ExternalType.Tag(signatureIndex())));
            }
            case OBJECT ->
                throw new IllegalStateException(
                        "the text form declares no " + declaration.space().keyword());
            case TYPE -> {
                in.expect("=");
                definedType();
            }
            case FUNCTION -> function(name);
            case MEMORY -> {
                in.expect(":");
                program.memories().add(entity(IndexSpace.MEMORY, name, new MemoryType(limits())));
            }
            case TABLE -> {
                in.expect(":");
                program.tables().add(entity(IndexSpace.TABLE, name, new TableType(in.valueType(), limits())));
            }
            case GLOBAL -> global(name);
            case SYMBOL -> program.dataSymbols().add(symbol(Objects.requireNonNullElse(name, "")));
            case ELEMENT -> elementSegment();
            case DATA -> program.dataSegments().add(new DataSegment(mode(IndexSpace.MEMORY), Slice.of(in.bytes())));
        }
        in.endLine();
    }

    /** The text has no data objects, so each symbol with a size receives one of its own, padded with zeros. */
    private DataSymbol symbol(String name) {
        if (in.take("=")) {
            return new DataSymbol.Absolute(name, in.literal(ValueType.I64));
        }
        if (in.takeAttribute("landmark")) {
            return new DataSymbol.ByLayout(name, in.oneOf(DataSymbol.Landmark.values(), "a landmark"));
        }
        if (in.takeAttribute("thread_offset")) {
            int offset = in.numberBelow(MAX_SYMBOL_SIZE);
            Slice zeros = Slice.of(new byte[offset]);
            program.dataObjects()
                    .add(new DataObject(name, ".tdata", 0, DataObject.THREAD_LOCAL, zeros, Relocations.NONE, null));
            return new DataSymbol.ThreadOffset(name, program.dataObjects().size() - 1, offset);
        }
        in.expectAttribute("section");
        String section = in.string();
        if (in.take("start") || in.take("end")) {
            return new DataSymbol.Boundary(name, section, in.peek(-1).is("end"));
        }
        in.expectAttribute("size");
        int size = in.numberBelow(MAX_SYMBOL_SIZE);
        Slice bytes = Slice.of(Arrays.copyOf(in.take("=") ? in.bytes() : new byte[0], size));
        int traits = section.equals(".rodata") ? DataObject.READ_ONLY : 0;
        program.dataObjects().add(new DataObject(name, section, 0, traits, bytes, Relocations.NONE, null));
        return new DataSymbol.InObject(name, program.dataObjects().size() - 1, 0, size);
    }

    private int addType(FunctionType type) {
        int index = program.types().size();
        program.types().add(DefinedType.plain(type, index));
        firstTypeIndices.putIfAbsent(type, index);
        return index;
    }

    private void definedType() {
        CompositeType composite = in.take("struct")
                ? new CompositeType.Struct(in.list("(", this::field, ")"))
                : in.take("array") ? new CompositeType.Array(field()) : new FunctionType(types(), results());
        int index = program.types().size();
        boolean isFinal = !in.take("open");
        Token place = in.peek();
        int supertype = in.takeAttribute("super") ? in.index(IndexSpace.TYPE) : DefinedType.NO_SUPERTYPE;
        if (supertype >= index) {
            throw in.error(place, "a supertype must be declared first");
        }
        DefinedType last = index == 0 ? null : program.types().getLast();
        boolean continuesGroup = last != null && last.groupStart() + last.groupSize() > index;
        int groupSize = !continuesGroup && in.takeAttribute("group")
                ? Math.max(1, in.numberBelow(in.count(IndexSpace.TYPE) - index + 1))
                : 1;
        program.types()
                .add(
                        last != null && continuesGroup
                                ? new DefinedType(composite, isFinal, supertype, last.groupStart(), last.groupSize())
                                : new DefinedType(composite, isFinal, supertype, index, groupSize));
        if (composite instanceof FunctionType signature) {
            firstTypeIndices.putIfAbsent(signature, index);
        }
    }

    private CompositeType.Field field() {
        boolean isMutable = in.take("mut");
        return new CompositeType.Field(
                in.take("i8") ? ValueType.I8 : in.take("i16") ? ValueType.I16 : in.valueType(), isMutable);
    }

    private int signatureIndex() {
        Token label = in.peek();
        int index = in.index(IndexSpace.TYPE);
        if (!(program.types().get(index).composite() instanceof FunctionType)) {
            throw in.error(label, "type " + label + " is no signature");
        }
        return index;
    }

    private int[] types() {
        return unboxed(in.list("(", in::valueType, ")"));
    }

    private int[] results() {
        if (!in.take("->")) {
            return new int[0];
        }
        return in.peek().is("(") && !in.atReferenceType() ? types() : new int[] {in.valueType()};
    }

    private void function(@Nullable String name) {
        Token start = in.peek();
        List<Token> parameters = new ArrayList<>();
        FunctionType signature = new FunctionType(unboxed(in.list("(", () -> parameter(parameters), ")")), results());
        int index = program.functions().size();
        int typeIndex = typeIndex(signature);
        ImportName importName = importName(IndexSpace.FUNCTION);
        program.functions().add(new Function(name, typeIndex, importName));
        program.functions().getLast().setPromises(PromiseText.parse(in));
        if (importName == null && in.take("{")) {
            if (parameters.size() != signature.parameters().length) {
                throw in.error(start, "a function with a body must name its parameters, as in '%x: i32'");
            }
            int firstLine = in.position() + 1;
            unreadBodies.add(() -> {
                in.moveTo(firstLine);
                bodies.put(index, new BodyParser(in, program, signature).parse(parameters));
            });
        }
    }

    private int parameter(List<Token> names) {
        if (in.at(Kind.VALUE)) {
            names.add(in.value());
            in.expect(":");
        }
        return in.valueType();
    }

    private int typeIndex(FunctionType signature) {
        if (!in.takeAttribute("type")) {
            Integer first = firstTypeIndices.get(signature);
            return first == null ? addType(signature) : first;
        }
        Token label = in.peek();
        int index = signatureIndex();
        if (!program.signature(index).equals(signature)) {
            throw in.error(label, "type " + label + " is " + program.signature(index) + ", not " + signature);
        }
        return index;
    }

    private Limits limits() {
        boolean is64 = in.take("i64");
        in.expectAttribute("min");
        long minimum = in.literal(ValueType.I64);
        OptionalLong maximum =
                in.takeAttribute("max") ? OptionalLong.of(in.literal(ValueType.I64)) : OptionalLong.empty();
        return new Limits(minimum, maximum, is64, in.take("shared"));
    }

    private void global(@Nullable String name) {
        in.expect(":");
        boolean mutable = in.take("mut");
        Entity<GlobalType> global = entity(IndexSpace.GLOBAL, name, new GlobalType(in.valueType(), mutable));
        if (global.importName() == null && global.initializer() == null) {
            throw in.expected("'=' and a first value, or 'import'");
        }
        if (in.take("stack_pointer")) {
            program.setStackPointer(OptionalInt.of(program.globals().size()));
        }
        program.globals().add(global);
    }

    private <T extends ExternalType> Entity<T> entity(IndexSpace space, @Nullable String name, T type) {
        ImportName importName = importName(space);
        boolean isInitialized = importName == null && space != IndexSpace.MEMORY && in.take("=");
        return new Entity<>(name, type, importName, isInitialized ? expression() : null);
    }

    private @Nullable ImportName importName(IndexSpace space) {
        Token start = in.peek();
        if (!in.take("import")) {
            definedSpaces.add(space);
            return null;
        }
        if (definedSpaces.contains(space)) {
            throw in.error(start, "an imported " + space.keyword() + " must stand before the defined ones");
        }
        return new ImportName(in.string(), in.string());
    }

    /** Reads up to the segment's contents. */
    private SegmentMode mode(IndexSpace targets) {
        SegmentMode mode = SegmentMode.Inactive.PASSIVE;
        if (in.take("in")) {
            int target = in.index(targets);
            in.expect("at");
            mode = new SegmentMode.Active(target, expression());
        } else if (targets == IndexSpace.TABLE && in.take("declared")) {
            mode = SegmentMode.Inactive.DECLARED;
        }
        in.expect("=");
        return mode;
    }

    private void elementSegment() {
        SegmentMode mode = mode(IndexSpace.TABLE);
        boolean holdsIndices = in.peek().is("[");
        int type = holdsIndices ? ValueType.reference(HeapType.FUNCTION, false) : in.valueType();
        ElementSegment.Items items = holdsIndices
                ? new ElementSegment.Functions(unboxed(in.list("[", () -> in.index(IndexSpace.FUNCTION), "]")))
                : new ElementSegment.Expressions(in.list("[", this::expression, "]"));
        program.elementSegments().add(new ElementSegment(mode, type, items));
    }

    private Code expression() {
        List<ConstantExpression.Step> steps = new ArrayList<>();
        do {
            in.expect("(");
            Token start = in.peek();
            Operation operation = new OperationParser(in).parse();
            if (!ConstantExpression.allows(operation.opcode())
                    || !operation.operands().isEmpty()) {
                throw in.error(start, "this operation cannot stand in a constant expression");
            }
            steps.add(new ConstantExpression.Step(operation.opcode(), operation.immediate(), operation.extra()));
            in.expect(")");
        } while (in.peek().is("("));
        return ConstantExpression.encode(steps);
    }

    private static int[] unboxed(List<Integer> numbers) {
        return numbers.stream().mapToInt(Integer::intValue).toArray();
    }
}
