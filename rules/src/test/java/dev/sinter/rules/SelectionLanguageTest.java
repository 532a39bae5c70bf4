package dev.sinter.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.rules.typed.Code;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.rules.typed.Target;
import dev.sinter.rules.typed.Target.Property;
import dev.sinter.rules.typed.Target.Signature;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionLanguageTest {
    private static final List<Integer> SIZES = List.of(4, 8);
    private static final List<Signature> INSTRUCTIONS = List.of(
            new Signature("ADD", 0, SIZES, 2, 1, Set.of(Property.GIVES_INTEGER, Property.WRITES_FLAGS)),
            new Signature("CMP", 1, SIZES, 2, 1, Set.of(Property.WRITES_FLAGS)),
            new Signature(
                    "SET", 2, List.of(), 0, Signature.NONE, Set.of(Property.GIVES_INTEGER, Property.TAKES_CONDITION)),
            new Signature("ROT", 3, SIZES, 1, 0, Set.of(Property.GIVES_INTEGER, Property.TAKES_IMMEDIATE)),
            new Signature("PUT", 4, SIZES, 1, Signature.RESULT, Set.of(Property.GIVES_INTEGER, Property.NEEDS_ADDRESS)),
            new Signature("ROOT", 5, List.of(), 1, 0, Set.of(Property.GIVES_VECTOR)));

    private static final Target TARGET = new Target() {
        @Override
        public @Nullable Signature instruction(String name) {
            return INSTRUCTIONS.stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public List<String> conditions() {
            return List.of("E", "L");
        }
    };

    private static List<SelectionRule> read(String text) {
        byte[] bytes = ("(version 1)\n" + text).getBytes(StandardCharsets.UTF_8);
        return SelectionRule.readAll(List.of(new Source("my.rules", bytes)), TARGET);
    }

    @Test
    void rulesKeepTheirOrderButGeneralOnesComeLast() {
        assertThat(read("""
                (emit general i32 (add x y) => (ADD x y))
                (emit twice   i32 (add x x) => (ROT x 1))
                (emit zero    i32 (add x 0) => x)
                """)).extracting(SelectionRule::name).containsExactly("twice", "zero", "general");
    }

    @Test
    void letOnlyNamesATerm() {
        Code named = read("(emit r i64 (mul x 4) => (let ((a (ADD x x)) (b (ADD a a))) b))")
                .getFirst()
                .result();
        Code written = read("(emit r i64 (mul x 4) => (ADD :64 (ADD x x) (ADD x x)))")
                .getFirst()
                .result();
        assertThat(named).isEqualTo(written);
    }

    @Test
    void factsInAResultArePremisesToo() {
        assertThat(read("(emit r i32 (rotr x n) if (exact? n) => (ROT x (ones n)))")
                        .getFirst()
                        .premises())
                .hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (emit r i32 (add x y) => (SUM x y))                   | 26 | unknown instruction 'SUM'
            (emit r i32 (add x y) => (ADD x))                     | 26 | write (ADD REGISTER REGISTER
            (emit r i32 (add x y) => (ADD :8 x y))                | 26 | one of :32 :64
            (emit r f32 (sqrt x) => (ROOT :32 x))                 | 25 | leave the size out
            (emit r i32 (add x y) => (ADD x (clz y)))             | 33 | neither a constant nor a part of the pattern
            (emit r i32 (add x y) => (ADD x (CMP x y)))           | 33 | expected a register
            (emit r i32 (load p) => (ADD p p))                    | 30 | expected a register
            (emit r i32 (load #p) => (ROT #p 0))                  | 19 | an address cannot be bound
            (emit r i32 (load (add x 4)) => (ROT x 0))            | 19 | expected address but found i32
            (emit r i32 (store p x) => (PUT x))                   | 28 | write (PUT ADDRESS REGISTER)
            (emit r i32 (store p x) => x)                         | 28 | has no effect
            (emit r i32 (rotr x n) => (ROT x n))                  | 34 | expected an immediate
            (emit r i32 (clz x) => (ROOT x))                      | 24 | gives no register for i32
            (emit r i32 (eq x y) => (SET (CMP x y)))              | 30 | expected a condition
            (emit r i32 (eq x y) => (SET (E (ROT x 1))))          | 33 | sets no flags
            (emit r i32 (add x y) => (ROT (at x y) 0))            | 31 | malformed address
            (emit r i32 (add x y) => (let (a x) a))               | 32 | a name and a term
            (emit r i32 (add x (shared (load p))) => x)           | 20 | only pure operations can be shared
            (emit r i32 (add x (div_u y 3)) => x)                 | 20 | can trap
            (emit r i32 (memory.grow x) => x)                     | 13 | selection rules cannot use memory.grow
            (emit r i32 x => x)                                   | 13 | must be an operation
            (condition r i64 (add x y) => (E (CMP x y)))          | 18 | cannot stand for a condition
            (address r i64 (load p) => (at _ _ 0 0))              | 16 | cannot stand for an address
            (address r i64 (add x y) => (at (ADD x y) _ 0 0))     | 29 | a sum of matched values
            (rule r i32 (add x 0) => x)                           | 7  | selects no instruction
            """)
    void anErrorGivesItsPlaceAndCause(String text, int column, String cause) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("my.rules:2:" + column + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void theOptimiserTakesNoSelectionRule() {
        assertThatThrownBy(() -> RuleTexts.rules("(emit r i32 (add x 0) => x)"))
                .hasMessageContaining("selects instructions");
    }
}
