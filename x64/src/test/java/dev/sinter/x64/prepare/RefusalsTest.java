package dev.sinter.x64.prepare;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.Programs;
import java.util.HashMap;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A function with no SSA form is refused under the name and index that it has in the input. */
class RefusalsTest {
    @ParameterizedTest
    @CsvSource({
        "O1, 00 4100 fb1c 1a 0b, garbage collection or typed references (ref.i31)",
        "O0, 01016e 0b, 'a reference type other than funcref, externref and exnref'"
    })
    void theMessageNamesTheFileTheFunctionAndTheFeature(Level level, String code, String feature) {
        Program program = new Program();
        program.features().add(Feature.GARBAGE_COLLECTION);
        addFunction(program, "00 0b");
        addFunction(program, code);
        program.setStart(1);

        FrontEnd front = FrontEnd.optimise(program, Programs.settings(level, Bounds.GUARD, false), new HashMap<>());

        assertThatThrownBy(() -> front.newPreparer().prepare(program.start().orElseThrow(), new StringBuilder()))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("app.wasm: function func[1] uses " + feature + ",")
                .hasMessageContaining("hint:");
    }

    private static void addFunction(Program program, String code) {
        Function function = new Function(null, program.typeIndexFor(FunctionType.NOTHING), null);
        function.setCode(Code.of(new Source("app.wasm", HexFormat.of().parseHex(code.replace(" ", ""))).whole()));
        program.functions().add(function);
    }
}
