package dev.sinter.bitcode.emit;

import dev.sinter.bitcode.abi.Reference;
import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What one function or variable refers to. All kinds of index count in this one list until the linker maps them. */
public final class References implements Declarations {
    public static final String CPP_TAG = "__cpp_exception";
    public static final String LONGJMP_TAG = "__c_longjmp";
    public static final String LONGJMP = "__wasm_longjmp";

    private final Target target;
    private final List<Reference> list = new ArrayList<>();
    private final Map<List<?>, Integer> indices = new HashMap<>();

    /** By reference, the signature of those that have one. */
    private final List<DefinedType> signatures = new ArrayList<>();

    public References(Target target) {
        this.target = target;
    }

    public List<Reference> list() {
        return list;
    }

    public int address(Global global) {
        return throwsLongJump(global)
                ? libraryFunction(LONGJMP, target.signature(global.content))
                : add(new Reference.Declared(symbolOf(global), null), FunctionType.NOTHING);
    }

    public int callee(Global function, FunctionType signature) {
        return throwsLongJump(function)
                ? libraryFunction(LONGJMP, signature)
                : add(new Reference.Declared(symbolOf(function), signature), signature);
    }

    private boolean throwsLongJump(Global function) {
        return target.settings().lowersLongJumps() && function.isLibrary("longjmp");
    }

    int libraryFunction(String name, FunctionType signature) {
        return add(new Reference.Library(name, signature), signature);
    }

    public int libraryVariable(String name) {
        return add(new Reference.Library(name, null), FunctionType.NOTHING);
    }

    public int global(String name, boolean isMutable) {
        return add(
                new Reference.LinkerGlobal(name, new GlobalType(target.addressType(), isMutable)),
                FunctionType.NOTHING);
    }

    /** Both tags carry a pointer. */
    public int tag(String name) {
        FunctionType type = new FunctionType(new int[] {target.addressType()}, new int[0]);
        return add(new Reference.Tag(name, type), type);
    }

    public int exceptionTable(Translation content) {
        return add(new Reference.ExceptionTable(content), FunctionType.NOTHING);
    }

    public int type(FunctionType signature) {
        return add(new Reference.Signature(signature), signature);
    }

    public int table() {
        return add(Reference.FUNCTION_TABLE, FunctionType.NOTHING);
    }

    private static int symbolOf(Global global) {
        if (global.symbol == Global.NO_SYMBOL) {
            throw global.objection != null ? global.objection : Refusal.unsupported("a reference to " + global.name);
        }
        return global.symbol;
    }

    private int add(Reference reference, FunctionType signature) {
        Integer known = indices.putIfAbsent(reference.key(), list.size());
        if (known != null) {
            return known;
        }
        signatures.add(DefinedType.plain(signature, list.size()));
        list.add(reference);
        return list.size() - 1;
    }

    @Override
    public List<DefinedType> types() {
        return signatures;
    }

    /** Any type can be had, such as that of a handler's block. */
    @Override
    public int findType(FunctionType signature) {
        return type(signature);
    }

    @Override
    public int count(ExternalType.Kind kind) {
        return kind == ExternalType.Kind.MEMORY ? 1 : list.size();
    }

    @Override
    public int functionTypeIndex(int function) {
        return function;
    }

    @Override
    public TableType tableType(int table) {
        return new TableType(ValueType.FUNCREF, unsized());
    }

    @Override
    public MemoryType memoryType(int memory) {
        return new MemoryType(unsized());
    }

    private Limits unsized() {
        return new Limits(0, OptionalLong.empty(), target.is64(), false);
    }

    @Override
    public GlobalType globalType(int global) {
        // Any other stands for the global that holds its address.
        return list.get(global) instanceof Reference.LinkerGlobal named
                ? named.type()
                : new GlobalType(target.addressType(), false);
    }

    @Override
    public int tagTypeIndex(int tag) {
        return tag;
    }

    @Override
    public int elementSegmentCount() {
        return 0;
    }

    @Override
    public int elementSegmentType(int segment) {
        throw new IndexOutOfBoundsException(segment);
    }

    @Override
    public int dataSegmentCount() {
        return 0;
    }
}
