package dev.sinter.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.rules.typed.Rule;
import dev.sinter.rules.typed.Term;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanguageTest {
    @Test
    void aFileReadsTheSameHoweverItWasSaved() {
        String text = "(version 1)\n\n; d\u00e9j\u00e0 (vu\n(rule zero Int\n\t(add x 0) => x) ; end";
        List<Rule> clean = RuleTexts.file(text);
        assertThat(clean).extracting(Rule::type).containsExactly("i32", "i64");
        assertThat(RuleTexts.file("\ufeff" + text.replace("\n", "\r\n"))).isEqualTo(clean);
        assertThat(RuleTexts.file(text.replace('\n', '\r'))).isEqualTo(clean);
        assertThatThrownBy(() -> RuleTexts.file("\ufeff(version 1)\r\n\r\n )"))
                .hasMessageStartingWith("my.rules:3:2: ");
    }

    @Test
    void familiesAndDefinitionsExpand() {
        List<Rule> rules = RuleTexts.rules("""
                (define Units ((add 0) (mul 1)))
                (define (twice f a b) (f (f a b) b))
                (rule first i32 (add x least) => (xor x 0x80000000))
                (for (op unit) Units (for type Int (rule second type (twice op x unit) => x)))
                """);
        assertThat(rules)
                .extracting(rule -> rule.number() + " " + rule.pattern().opcode())
                .containsExactly("0 i32.add", "1 i32.add", "1 i64.add", "1 i32.mul", "1 i64.mul");
        assertThat(rules.getFirst().pattern().operands().getLast())
                .isEqualTo(new Term.Literal(Integer.MIN_VALUE, ValueType.I32));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (rule r i32 (add x 0) => x                          | 1  | is never closed
            (rule r i32 (add x 0) => x))                        | 28 | closes nothing
            (rule r i32 (add x 0) \u21d2 x)                          | 23 | unexpected character U+21D2
            (rul r i32 (add x 0) => x)                          | 1  | expected a rule
            (rule r i32 (add x 0) x)                            | 1  | malformed rule
            (rule r () (add x 0) => x)                          | 9  | has no type
            (rule r i33 (add x 0) => x)                         | 9  | expected a type
            (define x)                                          | 1  | malformed definition
            (define least 0)                                    | 9  | least is already defined
            (for op Nothing (rule r i32 (op x 0) => x))         | 9  | expected a list
            (for (a b) ((1 2) (3)) (rule r i32 (add x a) => x)) | 19 | a row of 2 values
            (rule r i32 (add x #c) if (pow2? #c 1) => x)        | 27 | write (pow2? n)
            (rule r i32 (ad x 0) => x)                          | 13 | unknown operation 'ad'
            (rule r Float (and x x) => x)                       | 15 | in rule r at f32: unknown operation
            (rule r i32 (add x) => x)                           | 13 | add takes 2 arguments, not 1
            (rule r i32 (add x 0) => y)                         | 26 | does not bind y
            (rule r i32 (add x #c) => c)                        | 27 | does not bind c
            (rule r Int (eqz (eq x y)) => x)                    | 18 | at i64: expected i64 but found i32
            (rule r i64 (eqz x) => x)                           | 24 | expected i32 but found i64
            (rule r i32 (add x 0x100000000) => x)               | 20 | no literal of type i32
            (rule r f32 (add x 1) => x)                         | 20 | no literal of type f32
            (rule r f32 (add x least) => x)                     | 20 | unknown operation 'shl'
            (rule r v128 (and x #c) => x)                       | 21 | cannot be bound as a constant
            (rule r i32 x => x)                                 | 13 | must be an operation
            (rule r i32 (add 1 2) => 3)                         | 13 | must be an operation
            (rule r i32 (add x (clz #c)) => x)                  | 20 | never matches
            (rule r i32 (load x) => x)                          | 13 | rules cannot use i32.load
            (rule r i32 (trunc_f32_s x) => 0)                   | 13 | can trap
            (rule r i32 (div_s x -1) => x)                      | 13 | can trap
            (rule r i32 (rem_u x 0) => x)                       | 13 | can trap
            (rule r i32 (trunc_f32_s #c) => 0)                  | 13 | can trap
            (rule r i32 (mul (div_u x 3) 0) => 0)               | 18 | can trap
            (rule r i32 (shr_u x 1) => (div_u x 2))             | 28 | can trap
            (rule r i32 (add x y) if (eqz y) => x)              | 26 | only constants
            (rule r i32 (add x y) => (umax (sub x y)))          | 26 | only a matched value has facts
            (rule r f32 (neg x) => (umax x))                    | 24 | no fact 'umax' about f32
            (rule r i32 (add x (umax x)) => x)                  | 20 | no fact can be read here
            (rule r i32 (clz x) => demanded)                    | 24 | does not bind demanded
            (relax r i32 (clz x) => (umax x))                   | 25 | no fact can be read here
            (transfer t i32 (add x 1) => (umin 1))              | 17 | one operation on distinct variables
            (transfer t i32 (add x y) => (most 1))              | 30 | no fact 'most'
            (transfer t i32 (add x y) => (umin x))              | 36 | only constants and facts
            (transfer t i32 (add x y) => umin)                  | 30 | a name and a term
            (assume t i32 (add x y) => (umin 1))                | 15 | only a comparison
            (demand t i32 (add x #c) => (#c 1))                 | 29 | no constant
            (demand t i32 (div_u x y) => (x 1))                 | 15 | can trap
            (analysis a sideways (c))                           | 1  | malformed analysis
            (analysis a forward (c (top 0)))                    | 21 | a clause is missing
            (analysis a backward (c (both 0)))                  | 25 | unexpected clause
            (rule r i32 (add x #c) if (and #c 3) => x)          | 32 | expected a condition
            (rule r i32x4 (extract_lane 4 x) => 0)              | 29 | no such lane
            (rule r i32x4 (extract_lane i x) => 0)              | 29 | expected an immediate
            (rule r i32x4 (shl x #c) => (replace_lane #c x 0))  | 43 | no such lane
            (rule r i32 (eqz (data.address #s #a)) => #s)       | 43 | expected i32 but found symbol
            (rule r i32 (eqz x) => x) (rule r i32 (clz x) => x) | 33 | my.rules:2:7 is also named r
            """)
    void anErrorGivesItsPlaceAndCause(String text, int column, String cause) {
        assertThatThrownBy(() -> RuleTexts.rules(text))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("my.rules:2:" + column + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void aDivisorThatIsNoConstantMustBeKnownNotToTrap() {
        Rule rule = RuleTexts.rules("(rule r i32 (div_s 0 y) => 0)").getFirst();
        assertThat(rule.guards().stream().flatMap(Term::subterms))
                .filteredOn(Term.Fact.class::isInstance)
                .extracting(fact -> ((Term.Fact) fact).component().name())
                .containsExactly("umin", "umax");
    }

    @Test
    void aFileStatesItsVersion() {
        assertThatThrownBy(() -> RuleTexts.file("")).hasMessageContaining("does not state its version");
        assertThatThrownBy(() -> RuleTexts.file("(version 2)")).hasMessageContaining("only version 1");
    }

    @Test
    void sizesHaveLimits() {
        assertThatThrownBy(() -> RuleTexts.rules("(".repeat(100_000))).hasMessageContaining("nest more than");
        String doubled = "(rule r i32 (eqz x) => " + "(two ".repeat(30) + "x" + ")".repeat(31);
        assertThatThrownBy(() -> RuleTexts.rules("(define (two a) (add a a))" + doubled))
                .hasMessageContaining("expands to more than");
        assertThatThrownBy(() -> RuleTexts.rules("(rule r i32 " + "(clz ".repeat(20) + "x" + ")".repeat(20) + " => x)"))
                .hasMessageContaining("more than 20 terms");
    }
}
