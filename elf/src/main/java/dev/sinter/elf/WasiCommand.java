package dev.sinter.elf;

import dev.sinter.elf.header.WasiFunctions;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.x64.abi.EventImport;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What a module must be like to run by itself: it exports {@code _start}, and imports only WASI. */
public final class WasiCommand {
    private static final String REMEDY = "use --emit=obj, and ";

    private WasiCommand() {}

    /** {@code file} is the module's, for messages. */
    public static void check(Program program, String file) {
        for (int index = 0; index < program.importedFunctionCount(); index++) {
            ImportName name =
                    Objects.requireNonNull(program.functions().get(index).importName());
            FunctionType type = program.functionType(index);
            FunctionType served =
                    name.module().equals(WasiFunctions.MODULE) ? WasiFunctions.typeOf(name.field()) : null;
            boolean isEvent =
                    name.module().equals(EventImport.MODULE) && name.field().equals(EventImport.NAME);
            if (isEvent && !EventImport.matches(program, index)) {
                throw unserved(file, "function", name, " as " + type + ", but it takes an address and a length");
            }
            if (!isEvent && !type.equals(served)) {
                throw unserved(
                        file,
                        "function",
                        name,
                        served == null
                                ? ", which WASI preview 1 lacks"
                                : " as " + type + ", but in WASI it is " + served);
            }
        }
        for (List<? extends Entity<?>> entities :
                List.of(program.memories(), program.tables(), program.globals(), program.tags())) {
            for (Entity<?> entity : entities) {
                if (entity.importName() != null) {
                    String kind = entity.type().kind().name().toLowerCase(Locale.ROOT);
                    throw unserved(file, kind, entity.importName(), ", which WASI preview 1 lacks");
                }
            }
        }
        checkStart(program, file);
    }

    /** Whether the module has a memory and imports WASI, but does not export the one to the other. */
    public static boolean hidesMemory(Program program) {
        boolean importsWasi = program.functions().stream()
                .map(function -> function.importName())
                .anyMatch(name -> name != null && name.module().equals(WasiFunctions.MODULE));
        boolean exportsMemory = program.exports().stream()
                .anyMatch(export ->
                        export.name().equals(WasiFunctions.MEMORY) && export.kind() == ExternalType.Kind.MEMORY);
        return importsWasi && !program.memories().isEmpty() && !exportsMemory;
    }

    private static void checkStart(Program program, String file) {
        String fault = "it exports no function _start";
        for (Export export : program.exports()) {
            if (export.name().equals(WasiFunctions.START) && export.kind() == ExternalType.Kind.FUNCTION) {
                FunctionType type = program.functionType(export.index());
                if (type.equals(FunctionType.NOTHING)) {
                    return;
                }
                fault = "its _start is " + type + ", not " + FunctionType.NOTHING;
            }
        }
        throw new InputException(file + " cannot be an executable: " + fault, REMEDY + "call its exports from C");
    }

    private static InputException unserved(String file, String kind, ImportName name, String fault) {
        return new InputException(
                file + " cannot be an executable: it imports the " + kind + " " + name.module() + "." + name.field()
                        + fault,
                REMEDY + "supply the import from C");
    }
}
