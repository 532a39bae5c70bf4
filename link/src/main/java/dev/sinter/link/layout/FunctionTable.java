package dev.sinter.link.layout;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.BitSet;
import java.util.OptionalLong;

/** Fills the indirect function table, and declares the functions that code refers to with {@code ref.func}. */
final class FunctionTable {
    private static final int FUNCTION_REFERENCE = ValueType.reference(HeapType.FUNCTION, false);

    private FunctionTable() {}

    /** Gives a slot to each function whose address is taken, and returns the slots by function. */
    static int[] fill(Program program, LinkOptions.Table options) {
        int[] slots = new int[program.functions().size()];
        if (program.indirectFunctionTable().isEmpty()) {
            return slots;
        }
        int[] functions = members(program.addressTakenFunctions());
        for (int i = 0; i < functions.length; i++) {
            slots[functions[i]] = options.base() + i;
        }
        int index = program.indirectFunctionTable().getAsInt();
        Entity<TableType> table = program.tables().get(index);
        boolean is64 = table.type().limits().is64();
        int size = options.base() + functions.length;
        OptionalLong maximum = options.imported() || options.growable() ? OptionalLong.empty() : OptionalLong.of(size);
        TableType sized = new TableType(table.type().element(), new Limits(size, maximum, is64, false));
        program.tables().set(index, new Entity<>(table.name(), sized, table.importName(), null));

        CodeBuilder offset = CodeBuilder.expression(is64);
        offset.address(options.base());
        addSegment(program, new SegmentMode.Active(index, offset.finish()), functions);
        return slots;
    }

    /** A function index follows its opcode directly, so no instruction need be decoded. */
    static void declareReferences(Program program) {
        BitSet referenced = new BitSet();
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code != null) {
                markReferences(code, referenced);
            }
        }
        addSegment(program, SegmentMode.Inactive.DECLARED, members(referenced));
    }

    private static void markReferences(Code code, BitSet referenced) {
        byte[] bytes = code.bytes().source().bytes();
        int before = code.bytes().start() - 1;
        byte opcode = (byte) Opcode.REF_FUNC.code();
        Relocations relocations = code.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            if (bytes[before + relocations.offset(i)] == opcode
                    && relocations.type(i) == RelocationType.FUNCTION_INDEX_LEB) {
                referenced.set(relocations.target(i));
            }
        }
    }

    private static void addSegment(Program program, SegmentMode mode, int[] functions) {
        if (functions.length > 0) {
            program.elementSegments()
                    .add(new ElementSegment(mode, FUNCTION_REFERENCE, new ElementSegment.Functions(functions)));
        }
    }

    private static int[] members(BitSet set) {
        int[] members = new int[set.cardinality()];
        for (int i = 0, member = -1; i < members.length; i++) {
            member = set.nextSetBit(member + 1);
            members[i] = member;
        }
        return members;
    }
}
