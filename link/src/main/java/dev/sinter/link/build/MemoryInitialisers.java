package dev.sinter.link.build;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.DataSymbol.Landmark;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.LayoutTask;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.resolve.Builtin;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the functions that set memory up where active segments cannot: {@code __wasm_init_memory}, the start function,
 * and {@code __wasm_init_tls}. The copying itself depends on layout, so it goes in functions that layout writes.
 */
final class MemoryInitialisers {
    private static final String INITIALISE_MEMORY = "__wasm_init_memory";

    /** The states of the flag that guards a shared memory. They are also the depths of the blocks that handle them. */
    private static final int UNTOUCHED = 0;

    private static final int IN_PROGRESS = 1;
    private static final int DONE = 2;

    private static final int WORD_ALIGNMENT = 2;
    private static final int EVERY_WAITER = -1;
    private static final int NO_TIMEOUT = -1;

    private final Program program;
    private final Placement placement;
    private final LinkOptions.Memory memory;

    /** Null in a static link. */
    private final @Nullable LoadTimeAddresses loadTime;

    MemoryInitialisers(
            Program program, Placement placement, LinkOptions.Memory memory, @Nullable LoadTimeAddresses loadTime) {
        this.program = program;
        this.placement = placement;
        this.loadTime = loadTime;
        this.memory = memory;
    }

    void write(List<References.ThreadAddress> threadAddresses) {
        if (memory.shared()) {
            if (!program.dataObjects().isEmpty()) {
                program.setStart(placement.addFunction(INITIALISE_MEMORY, FunctionType.NOTHING, initialiseOnce()));
            }
            int function = placement.ofBuiltin(Builtin.INITIALISE_THREAD);
            if (function != Placement.ABSENT) {
                Code code = initialiseThread(program.functionType(function), threadAddresses);
                program.functions().get(function).setCode(code);
            }
        } else if (!isMovable()
                && memory.importName() != null
                && program.features().contains(Feature.BULK_MEMORY)
                && hasData(DataObject.ZEROED)) {
            program.setStart(leaveToLayout(INITIALISE_MEMORY, FunctionType.NOTHING, LayoutTask.COPY_DATA));
        }
    }

    /** Every thread runs the start function. The first to claim the flag copies the data, and the others wait for it. */
    private Code initialiseOnce() {
        int flag = landmark("__wasm_init_memory_flag", Landmark.INITIALISATION_FLAG);
        CodeBuilder code = CodeBuilder.body(memory.is64());
        program.start().ifPresent(code::call);
        for (int state = DONE; state >= UNTOUCHED; state--) {
            code.add(Opcode.BLOCK, ValueType.VOID);
        }
        pushAddress(code, flag);
        code.i32(UNTOUCHED);
        code.i32(IN_PROGRESS);
        code.add(Opcode.I32_ATOMIC_RMW_CMPXCHG, WORD_ALIGNMENT, 0);
        code.add(Opcode.BR_TABLE, DONE, UNTOUCHED, IN_PROGRESS, DONE);
        code.add(Opcode.END);

        copyAndNotify(code, flag);
        code.add(Opcode.BR, 1);
        code.add(Opcode.END);

        pushAddress(code, flag);
        code.i32(IN_PROGRESS);
        code.i64(NO_TIMEOUT);
        code.add(Opcode.MEMORY_ATOMIC_WAIT32, WORD_ALIGNMENT, 0);
        code.add(Opcode.DROP);
        code.add(Opcode.END);

        code.call(leaveToLayout("__wasm_drop_data", FunctionType.NOTHING, LayoutTask.DROP_DATA));
        return code.finish();
    }

    private void copyAndNotify(CodeBuilder code, int flag) {
        if (hasData(DataObject.THREAD_LOCAL)) {
            pushAddress(code, landmark(".tdata", Landmark.THREAD_DATA_START));
            code.setGlobal(placement.ofBuiltin(Builtin.THREAD_BASE));
        }
        FunctionType signature = FunctionType.NOTHING;
        if (isMovable()) {
            signature =
                    new FunctionType(new int[] {program.memoryType(0).limits().addressType()}, new int[0]);
            code.getGlobal(placement.ofBuiltin(Builtin.MEMORY_BASE));
        }
        code.call(leaveToLayout("__wasm_copy_data", signature, LayoutTask.COPY_DATA));
        pushAddress(code, flag);
        code.i32(DONE);
        code.add(Opcode.I32_ATOMIC_STORE, WORD_ALIGNMENT, 0);
        pushAddress(code, flag);
        code.i32(EVERY_WAITER);
        code.add(Opcode.MEMORY_ATOMIC_NOTIFY, WORD_ALIGNMENT, 0);
        code.add(Opcode.DROP);
    }

    /** Makes the block at the address in its parameter the calling thread's own data. */
    private Code initialiseThread(FunctionType signature, List<References.ThreadAddress> threadAddresses) {
        CodeBuilder code = CodeBuilder.body(memory.is64());
        if (!hasData(DataObject.THREAD_LOCAL)) {
            return code.finish();
        }
        code.add(Opcode.LOCAL_GET, 0);
        code.setGlobal(placement.ofBuiltin(Builtin.THREAD_BASE));
        code.add(Opcode.LOCAL_GET, 0);
        code.call(leaveToLayout("__wasm_copy_tls", signature, LayoutTask.COPY_THREAD_DATA));
        if (loadTime != null) {
            loadTime.relocateThread(code);
        }
        for (int object = 0; object < program.dataObjects().size(); object++) {
            if (program.dataObjects().get(object).has(DataObject.THREAD_LOCAL)) {
                redirectPointers(code, object);
            }
        }
        for (References.ThreadAddress address : threadAddresses) {
            addressInThread(code, address.dataSymbol(), 0);
            code.setGlobal(address.global());
        }
        return code.finish();
    }

    /** A pointer from thread-local data to thread-local data must stay within the thread's copy. */
    private void redirectPointers(CodeBuilder code, int object) {
        DataObject holder = program.dataObjects().get(object);
        Relocations relocations = holder.relocations();
        for (int i = 0; i < relocations.count(); i++) {
            RelocationType type = relocations.type(i);
            if ((type == RelocationType.MEMORY_ADDR_I32 || type == RelocationType.MEMORY_ADDR_I64)
                    && program.dataSymbols().get(relocations.target(i)) instanceof DataSymbol.InObject target
                    && program.dataObjects().get(target.object()).has(DataObject.THREAD_LOCAL)) {
                int size = type.encoding().paddedSize();
                DataSymbol site = new DataSymbol.InObject(holder.name(), object, relocations.offset(i), size);
                addressInThread(code, placement.addDataSymbol(site), 0);
                addressInThread(code, relocations.target(i), relocations.addend(i));
                code.add(memory.is64() ? Opcode.I64_STORE : Opcode.I32_STORE, WORD_ALIGNMENT, 0);
            }
        }
    }

    private static void addressInThread(CodeBuilder code, int dataSymbol, long addend) {
        code.add(Opcode.LOCAL_GET, 0);
        code.dataAddress(dataSymbol, Base.THREAD, addend);
        code.addAddresses();
    }

    private int leaveToLayout(String name, FunctionType signature, LayoutTask task) {
        return Placement.append(
                program.functions(), Function.writtenByLayout(name, placement.typeIndex(signature), task));
    }

    private int landmark(String name, Landmark landmark) {
        return placement.addDataSymbol(new DataSymbol.ByLayout(name, landmark));
    }

    private void pushAddress(CodeBuilder code, int dataSymbol) {
        if (loadTime == null) {
            code.dataAddress(dataSymbol, Base.ZERO, 0);
        } else {
            loadTime.pushOwnAddress(code, dataSymbol, Base.MODULE);
        }
    }

    private boolean isMovable() {
        return loadTime != null && loadTime.isMovable();
    }

    private boolean hasData(int trait) {
        for (DataObject object : program.dataObjects()) {
            if (object.has(trait)) {
                return true;
            }
        }
        return false;
    }
}
