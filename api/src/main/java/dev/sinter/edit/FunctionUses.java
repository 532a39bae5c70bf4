package dev.sinter.edit;

import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.link.output.DeclaredReferences;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.module.ElementSegment;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who names each function of a fully relocated program, as it is when this is made. */
public final class FunctionUses {
    private final Program program;
    private final BitSet addressed = new BitSet();

    /** By function, those whose code names it, in order. */
    private final @Nullable IntArrayList[] users;

    public FunctionUses(Program program) {
        this.program = program;
        this.users = new IntArrayList[program.functions().size()];
        for (int function = 0; function < users.length; function++) {
            Code code = program.functions().get(function).code();
            if (code != null) {
                noteUsesBy(function, code.relocations());
                DeclaredReferences.mark(code, addressed, true);
            }
        }
        for (int function : Renumbering.members(program.addressTakenFunctions())) {
            if (program.slotContent(function) != Function.NO_FUNCTION) {
                addressed.set(program.slotContent(function));
            }
        }
        markInitializers(program.globals());
        markInitializers(program.tables());
        for (ElementSegment segment : program.elementSegments()) {
            markItems(segment.items());
        }
    }

    private void noteUsesBy(int user, Relocations relocations) {
        for (int i = 0; i < relocations.count(); i++) {
            int used = IndexSpace.of(relocations.type(i)) == IndexSpace.FUNCTION
                    ? program.slotContent(relocations.target(i))
                    : Function.NO_FUNCTION;
            if (used != Function.NO_FUNCTION) {
                IntArrayList known = users[used];
                if (known == null) {
                    users[used] = IntArrayList.of(user);
                } else if (known.topInt() != user) {
                    known.add(user);
                }
            }
        }
    }

    private void markInitializers(List<? extends Entity<?>> entities) {
        for (Entity<?> entity : entities) {
            DeclaredReferences.mark(entity.initializer(), addressed, true);
        }
    }

    private void markItems(ElementSegment.Items items) {
        if (items instanceof ElementSegment.Functions functions) {
            for (int function : functions.indices()) {
                addressed.set(function);
            }
        } else if (items instanceof ElementSegment.Expressions expressions) {
            for (Code expression : expressions.expressions()) {
                DeclaredReferences.mark(expression, addressed, true);
            }
        }
    }

    /** Whether something other than a call or an export names a function. */
    public boolean isAddressed(int function) {
        return addressed.get(function);
    }

    /** The functions whose code names a function, in order. */
    public IntList usersOf(int function) {
        IntList known = users[function];
        return known == null ? IntList.of() : known;
    }
}
