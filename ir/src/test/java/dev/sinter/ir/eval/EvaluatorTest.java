package dev.sinter.ir.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.wasm.code.Opcode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
    @ParameterizedTest
    @CsvSource({
        "I32_ADD, 0x7fffffff, 1, -0x80000000",
        "I32_SHR_U, -1, 32, -1",
        "I32_SHR_U, -1, 33, 0x7fffffff",
        "I32_REM_S, -0x80000000, -1, 0",
        "I32_LT_U, 1, -1, 1",
        "I64_EXTEND_I32_U, -1, 0, 0xffffffff",
        "F32_NEG, 0x7fa00001, 0, -0x5fffff",
        "F32_ADD, 0x7fa00001, 0, 0x7fc00000",
        "F32_MIN, 0, -0x80000000, -0x80000000",
        "F32_CONVERT_I64_U, -0x7fffff7fffffffff, 0, 0x5f000001",
        "I32_TRUNC_F32_U, -0x41000000, 0, 0",
        "I64_TRUNC_SAT_F32_U, 0x7f800000, 0, -1",
    })
    void computesScalarsAtTheEdges(Opcode opcode, long a, long b, long result) {
        assertThat(Evaluator.scalar(opcode, a, b)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource({
        "I32_DIV_S, -0x80000000, -1, integer overflow",
        "I64_REM_U, 1, 0, integer divide by zero",
        "I32_TRUNC_F32_S, 0x4f000000, 0, integer overflow",
        "I64_TRUNC_F32_U, 0x7fc00000, 0, invalid conversion to integer",
    })
    void trapsWithTheSpecificationsMessage(Opcode opcode, long a, long b, String message) {
        assertThatThrownBy(() -> Evaluator.scalar(opcode, a, b))
                .isInstanceOf(Trap.class)
                .hasMessage(message);
    }

    @Test
    void onlyArithmeticNansMayVary() {
        Vector nanInLastLane = Vector.ZERO.withLane(32, 3, 0x7fc00000);
        assertThat(Evaluator.mayVary(Opcode.F32X4_ADD, nanInLastLane)).isTrue();
        assertThat(Evaluator.mayVary(Opcode.F32X4_NEG, nanInLastLane)).isFalse();
        assertThat(Evaluator.mayVary(Opcode.F32X4_PMIN, nanInLastLane)).isFalse();
        assertThat(Evaluator.mayVary(Opcode.F64X2_ADD, nanInLastLane)).isFalse();
        assertThat(Evaluator.mayVary(Opcode.F32_SQRT, 0x7fc00000)).isTrue();
        assertThat(Evaluator.mayVary(Opcode.F32_SQRT, 0x7f800000)).isFalse();
    }

    @Test
    void evaluatesEveryOperationThatItDefines() {
        Vector one = Vector.scalar(1);
        int defined = 0;
        for (Opcode opcode : Opcode.values()) {
            if (Evaluator.defines(opcode)) {
                assertThat(Evaluator.evaluate(opcode, 0, 0, one, one, one)).isNotNull();
                defined++;
            }
        }
        // Select, 140 scalar operations, two high products and two byte swaps, and the 236 of SIMD less its 22 memory
        // accesses.
        assertThat(defined).isEqualTo(1 + 140 + 4 + 236 - 22);
    }
}
