package dev.sinter.x64;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.PassFailure;
import dev.sinter.ir.program.Program;
import dev.sinter.opt.Level;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.expand.Programs;
import dev.sinter.x64.instrument.Instrumenter;
import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.prepare.FrontEnd;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A fault of the back end's own names its phase and its function. */
class BlameTest {
    private final Settings settings = Programs.settings(Level.O1, Bounds.GUARD, false);
    private final Program program = Programs.parse("""
            func @count(%x: i32) -> i32 {
              %bits = i32.popcnt %x
              return %bits
            }
            """).program();

    static Stream<Error> errors() {
        return Stream.of(new AssertionError("planted"), new StackOverflowError());
    }

    private void compileWith(Instrumenter pass) {
        NativeCompiler.compile(program, settings.with(List.of(pass)));
    }

    @Test
    void codeThatCannotBeEncodedNamesItsFunction() {
        Instrumenter losesARegister =
                added -> added.functions().getFirst().code().setOperand(0, MachineFunction.FIRST, MachineFunction.NONE);
        assertThatThrownBy(() -> compileWith(losesARegister))
                .isInstanceOf(PassFailure.class)
                .hasMessageStartingWith("in pass emit on function count: ")
                .hasMessageContaining("an operand has no register");
    }

    @ParameterizedTest
    @MethodSource("errors")
    void anErrorOnAFunctionNamesIt(Error error) {
        FrontEnd front = FrontEnd.optimise(program, settings, new HashMap<>());
        FunctionCompiler compiler = new FunctionCompiler(program, settings, front, new ModulePlan(program, settings));
        assertThatThrownBy(() -> compiler.take(0, (worker, _) -> {
                    worker.allocate();
                    throw error;
                }))
                .isInstanceOf(PassFailure.class)
                .hasMessageStartingWith("in pass allocate on function count: ")
                .hasCause(error);
    }

    @Test
    void aFaultOnTheWholeProgramNamesItsPhase() {
        program.exports().add(new Export("missing", ExternalType.Kind.FUNCTION, 1));
        assertThatThrownBy(() -> NativeCompiler.compile(program, settings))
                .isInstanceOf(PassFailure.class)
                .hasMessageStartingWith("in pass prepare on the whole program: ");
    }

    @Test
    void whatAMachinePassThrowsIsNotBlamedOnAPhase() {
        RuntimeException refusal = new IllegalStateException("refused");
        assertThatThrownBy(() -> compileWith(_ -> {
                    throw refusal;
                }))
                .isSameAs(refusal);
    }
}
