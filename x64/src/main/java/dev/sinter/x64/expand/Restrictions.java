package dev.sinter.x64.expand;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.HeapType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.StoreRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses a module whose declarations native code has no form for. Its functions are judged as they are lifted. */
public final class Restrictions {
    private final Program program;

    Restrictions(Program program) {
        this.program = program;
    }

    /** Whether native code has a form for the values of a type. */
    public static boolean allows(int type) {
        return !ValueType.isReference(type)
                || type == ValueType.FUNCREF
                || type == ValueType.EXTERNREF
                || type == ValueType.EXNREF;
    }

    public static InputException unsupported(String subject, String feature) {
        return new InputException(
                subject + " uses " + feature + ", which Sinter does not compile to x86-64",
                "build the module without it, or run it in another engine");
    }

    void check() {
        for (int index = 0; index < program.types().size(); index++) {
            checkDefinedType(index);
        }
        for (int index = 0; index < program.globals().size(); index++) {
            checkType(program.globalType(index).type(), "global", index);
            checkExpression(program.globals().get(index).initializer(), "global", index);
        }
        for (int index = 0; index < program.tables().size(); index++) {
            checkTable(index);
        }
        for (int index = 0; index < program.elementSegmentCount(); index++) {
            if (program.elementSegments().get(index).items() instanceof ElementSegment.Expressions items) {
                checkElements(index, items.expressions());
            }
        }
    }

    private void checkDefinedType(int index) {
        DefinedType type = program.types().get(index);
        if (!type.isPlain() || !(type.composite() instanceof FunctionType signature)) {
            throw unsupported("garbage collection (type " + index + " is no plain function type)");
        }
        if (Math.max(signature.parameters().length, signature.results().length) > StoreRecord.SLOT_COUNT) {
            throw tooLarge("type " + index + " has more than " + StoreRecord.SLOT_COUNT + " parameters or results");
        }
        for (int parameter : signature.parameters()) {
            checkType(parameter, "type", index);
        }
        for (int result : signature.results()) {
            checkType(result, "type", index);
        }
    }

    private void checkTable(int index) {
        Entity<TableType> table = program.tables().get(index);
        checkType(table.type().element(), "table", index);
        checkExpression(table.initializer(), "table", index);
        long minimum = table.type().limits().minimum();
        if (table.importName() == null && Long.compareUnsigned(minimum, Layout.MAX_TABLE_LENGTH) > 0) {
            throw tooLarge("table " + index + " starts with more than " + Layout.MAX_TABLE_LENGTH + " elements");
        }
    }

    private void checkElements(int segment, List<Code> expressions) {
        int type = program.elementSegmentType(segment);
        checkType(type == ValueType.reference(HeapType.FUNCTION, false) ? ValueType.FUNCREF : type, "segment", segment);
        for (Code expression : expressions) {
            checkExpression(expression, "segment", segment);
        }
    }

    private void checkType(int type, String owner, int index) {
        if (!allows(type)) {
            throw unsupported("typed references (" + ValueType.text(type) + " in " + owner + " " + index + ")");
        }
    }

    private void checkExpression(@Nullable Code expression, String owner, int index) {
        if (expression == null || !program.features().contains(Feature.GARBAGE_COLLECTION)) {
            return;
        }
        for (ConstantExpression.Step step : ConstantExpression.decode(expression)) {
            if (step.opcode().feature() == Feature.GARBAGE_COLLECTION) {
                throw unsupported("garbage collection (" + step.opcode() + " in " + owner + " " + index + ")");
            }
        }
    }

    private InputException unsupported(String feature) {
        return unsupported(subject(), feature);
    }

    InputException tooLarge(String cause) {
        return new InputException(
                subject() + " passes a limit of the x86-64 back end: " + cause, "rebuild it within that limit");
    }

    private String subject() {
        for (Function function : program.functions()) {
            if (function.origin() != null) {
                return function.origin() + ": the module";
            }
        }
        return "the module";
    }
}
