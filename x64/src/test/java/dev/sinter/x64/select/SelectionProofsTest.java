package dev.sinter.x64.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.prover.Findings;
import dev.sinter.prover.ProofCache;
import dev.sinter.prover.Prover;
import dev.sinter.prover.SelectionClaims;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Proves the rules that select integer instructions, and refutes wrong ones. */
class SelectionProofsTest {
    @Test
    void everyStandardRuleIsProven() {
        Findings findings = decide(SelectionRules.read(), ProofCache.open(ProofCache.defaultFile()));

        assertThat(findings.size()).isPositive();
        assertThat(findings.areAllProofs()).as(findings::report).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a 32-bit sum in an address      | address   | i32 (add x y) => (at x y 0 0)
            a 32-bit shift in an address    | address   | i32 (shl x 2) => (at _ x 2 0)
            a negative 32-bit displacement  | address   | i32 #c => (at _ _ 0 #c)
            a scale that has no encoding    | address   | i64 (shl x 4) => (at _ x 4 0)
            a dropped sign extension        | emit      | i64 (extend_i32_s x) => x
            a dropped truncation            | emit      | i32 (wrap_i64 x) => x
            one bit too many demanded       | emit      | i32 (wrap_i64 x) if (i64.le_u demanded 0x1ffffffff) => x
            a fact that is too weak         | emit      | i32 (and x 0xff) if (le_u (umax x) 0x100) => x
            a carry into the upper half     | emit      | i32 (add x y) => (ADD :64 x y)
            an immediate that does not fit  | emit      | i64 (add x #c) => (ADD_IMMEDIATE x #c)
            a count that BZHI does not wrap | emit      | i32 (and x (sub (shl 1 n) 1)) => (BZHI x n)
            a narrow result read whole      | emit      | i32 (atomic.rmw8.xchg_u p x) => (XCHG :8 x p)
            exchanged arms                  | emit      | i32 (select x y c) => (CMOV c x y)
            a load that reads too far       | emit      | i32 (load8_u p) => (MOVZX_BYTE (MOV p))
            a load that is dropped          | emit      | i32 (and (load p) 0) => 0
            a store of the wrong value      | emit      | i32 (store p (sub x (load p))) => (SUB_TO p x)
            an unsigned test of signs       | condition | i32 (lt_s x y) => (B (CMP x y))
            a sign that ignores overflow    | condition | i32 (lt_s x y) => (S (CMP x y))
            a comparison of half the bits   | condition | i64 (eq x y) => (E (CMP :32 x y))
            a flag that is undefined        | condition | i32 (eqz (mul x y)) => (E (IMUL x y))
            """)
    void refutes(String fault, String kind, String rule) {
        String report = decide(read("(" + kind + " planted " + rule + ")"), ProofCache.none())
                .report();

        assertThat(report).as(fault).startsWith("wrong: planted").contains("the pattern", "the code");
    }

    @Test
    void aCounterexampleShowsTheOperandsAndBothSides() {
        List<SelectionRule> rules = read("(address planted i32 (add x 1) => (at x _ 0 1))");

        assertThat(decide(rules, ProofCache.none()).report()).startsWith("""
                wrong: planted at i32: (i32.add x 1) => (at x _ 0 1)
                  x = -1 (0xffffffff)
                  the pattern = 0 (0x0000000000000000)
                  the code = 4294967296 (0x0000000100000000)
                """);
    }

    @Test
    void aRuleThatTheModelCannotRunIsRefused() {
        List<SelectionRule> rules = read("(emit planted i32 (wrap_i64 x) => (VMOVD_OUT (VMOVD_IN x)))");

        assertThatThrownBy(() -> SelectionClaims.of(rules))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("lacks VMOVD_IN");
    }

    private static List<SelectionRule> read(String rule) {
        byte[] text = ("(version 1)" + rule).getBytes(StandardCharsets.UTF_8);
        return SelectionRules.read(List.of(new Source("my.rules", text)));
    }

    private static Findings decide(List<SelectionRule> rules, ProofCache cache) {
        return new Findings(SelectionClaims.of(rules).parallelStream()
                .map(claim -> Prover.decide(claim, cache))
                .toList());
    }
}
