package dev.sinter.opt.objects;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Typing;
import dev.sinter.ir.text.ConstantExpression;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.CompositeType.Field;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.FunctionType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that some code puts in the fields of structures, by the types that its instructions name. */
public final class FieldWrites {
    final Int2ObjectOpenHashMap<@Nullable Known[]> allocated = new Int2ObjectOpenHashMap<>(0);
    final Int2ObjectOpenHashMap<@Nullable Known[]> assigned = new Int2ObjectOpenHashMap<>(0);

    /** Whether an object may pass to or from the host as an external reference. */
    boolean converts;

    private final Declarations declarations;

    FieldWrites(Declarations declarations) {
        this.declarations = declarations;
    }

    public static FieldWrites of(Body body, Declarations declarations) {
        FieldWrites writes = new FieldWrites(declarations);
        for (int block : body.flow().order()) {
            for (int value = body.first(block); value != Body.NONE; value = body.next(value)) {
                writes.visit(body, value);
            }
        }
        return writes;
    }

    private void visit(Body body, int instruction) {
        Opcode opcode = body.opcode(instruction);
        int type = (int) body.immediate(instruction);
        if (opcode == Opcode.STRUCT_SET) {
            note(assigned, type, (int) body.extra(instruction), known(body, body.operand(instruction, 1)));
        } else if (opcode == Opcode.STRUCT_NEW || opcode == Opcode.STRUCT_NEW_DEFAULT) {
            List<Known> values = new ArrayList<>();
            for (int i = 0; i < body.operandCount(instruction); i++) {
                values.add(known(body, body.operand(instruction, i)));
            }
            allocate(type, values);
        }
        converts |= opcode == Opcode.ANY_CONVERT_EXTERN || opcode == Opcode.EXTERN_CONVERT_ANY;
    }

    private Known known(Body body, int value) {
        return Known.of(body.opcode(value), body.immediate(value), body.extra(value), declarations);
    }

    /** Notes what a constant expression allocates, and returns its value. */
    Known evaluate(Code expression) {
        List<Known> stack = new ArrayList<>();
        for (ConstantExpression.Step step : ConstantExpression.decode(expression)) {
            Opcode opcode = step.opcode();
            FunctionType type = Typing.of(opcode, step.immediate(), step.extra(), declarations);
            List<Known> operands =
                    stack.subList(stack.size() - (type == null ? 0 : type.parameters().length), stack.size());
            Known value = opcode == Opcode.STRUCT_NEW || opcode == Opcode.STRUCT_NEW_DEFAULT
                    ? allocate((int) step.immediate(), new ArrayList<>(operands))
                    : Known.of(opcode, step.immediate(), step.extra(), declarations);
            operands.clear();
            stack.add(value);
            converts |= opcode == Opcode.ANY_CONVERT_EXTERN || opcode == Opcode.EXTERN_CONVERT_ANY;
        }
        return stack.getLast();
    }

    /** The fields past the given values have their defaults. */
    private Known allocate(int type, List<Known> values) {
        List<Field> fields = declarations.fields(type);
        for (int field = 0; field < fields.size(); field++) {
            if (field == values.size()) {
                values.add(Known.Named.zero(fields.get(field).unpacked()));
            }
            note(allocated, type, field, values.get(field));
        }
        return new Known.Made(type, values);
    }

    void note(Int2ObjectMap<@Nullable Known[]> table, int type, int field, @Nullable Known value) {
        @Nullable Known[] values = table.get(type);
        if (values == null) {
            values = new Known[declarations.fields(type).size()];
            table.put(type, values);
        }
        values[field] = Known.either(values[field], value);
    }
}
