package dev.sinter.x64.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.eval.Evaluator;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.opt.Level;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.expand.Expander;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.expand.Programs;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No operation on numbers, vectors or memory leaves expansion in a form that cannot be selected. */
class CoverageTest {
    static Stream<Opcode> operations() {
        return Stream.of(Opcode.values())
                .filter(opcode -> opcode.signature() != null && !opcode.has(Traits.CONSTANT))
                .filter(opcode -> Evaluator.defines(opcode) || isAccess(opcode));
    }

    private static boolean isAccess(Opcode opcode) {
        return opcode.immediate() == Immediate.ACCESS || opcode.immediate() == Immediate.LANE_ACCESS;
    }

    @ParameterizedTest
    @MethodSource("operations")
    void isSelectedAtEveryLane(Opcode opcode) {
        List<String> immediates = switch (opcode.immediate()) {
            case LANE, LANE_ACCESS ->
                IntStream.range(0, Vector.BITS / Byte.SIZE / opcode.width())
                        .mapToObj(lane -> "lane=" + lane)
                        .toList();
            case V128_BITS -> List.of("lanes=[0, 17, 3, 2, 9, 31, 5, 5, 8, 20, 1, 1, 7, 30, 4, 16]");
            default -> List.of("");
        };
        for (String immediate : immediates) {
            assertSelected(
                    opcode + " %s " + immediate,
                    opcode.signature().parameters(),
                    opcode.signature().results());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {ValueType.I32, ValueType.I64, ValueType.F32, ValueType.F64, ValueType.V128})
    void aChoiceIsSelectedAtEveryType(int type) {
        assertSelected("select %s", new int[] {type, type, ValueType.I32}, new int[] {type});
    }

    private static void assertSelected(String operation, int[] parameters, int[] results) {
        StringJoiner declared = new StringJoiner(", ");
        StringJoiner operands = new StringJoiner(", ");
        for (int i = 0; i < parameters.length; i++) {
            declared.add("%p" + i + ": "
                    + ValueType.text(parameters[i] == ValueType.ADDRESS ? ValueType.I32 : parameters[i]));
            operands.add("%p" + i);
        }
        String function = results.length == 0
                ? "func @f(%s) {\n%s\nreturn\n}".formatted(declared, operation.formatted(operands))
                : "func @f(%s) -> %s {\n%%r: %<s = %s\nreturn %%r\n}"
                        .formatted(declared, ValueType.text(results[0]), operation.formatted(operands));
        ParsedProgram parsed = Parser.parse("coverage.ssa", "memory @heap: min=1\n" + function);
        Body body = parsed.bodies().get(0);
        new Expander(new ModulePlan(parsed.program(), Programs.settings(Level.O0, Bounds.GUARD, false))).expand(body);

        MachineFunction code = new Selector(Level.O0).select(body);

        assertThat(IntStream.range(0, code.count()).mapToObj(code::instruction))
                .as(function)
                .contains(Instruction.RETURN);
    }
}
