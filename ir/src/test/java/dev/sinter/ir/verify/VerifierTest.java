package dev.sinter.ir.verify;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.ir.text.Parser;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
    private static final String DECLARATIONS = """
            type @unary = (i32) -> i32
            memory @narrow: min=1
            memory @wide: i64 min=1
            table @things: externref min=1
            global @fixed: i32 = (i32.const 1)
            func @pair() -> (i32, i64) import "host" "pair"
            func @f(%i: i32, %l: i64, %v: v128) -> i32 {
            """;

    /** Values 3 to 8: a call, its two results, a constant, a switch and a sum. */
    private static final String SOUND =
            "%a, %b = call @pair() / %c = i32.const 1 / switch %a, 0 => next, default => next"
                    + " / next: / %d = i32.add %a, %c / return %d";

    private static ParsedProgram parse(String lines) {
        return Parser.parse("test.ssa", DECLARATIONS + lines.replace('/', '\n') + "\n}");
    }

    private static void assertRejected(ParsedProgram parsed, String message) {
        assertThatExceptionOfType(InvalidBodyException.class)
                .isThrownBy(() -> Verifier.verify(parsed.body(1), parsed.program()))
                .withMessageContaining(message);
    }

    private static void assertRejectedAfter(Consumer<Body> damage, String message) {
        ParsedProgram parsed = parse(SOUND);
        Verifier.verify(parsed.body(1), parsed.program());
        damage.accept(parsed.body(1));
        assertRejected(parsed, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            %x = i32.const 1                                     # block 0: has no terminator
            jump empty / empty:                                  # block 1: has no terminator
            return %i / return %i                                # block 0, value 4 (return): follows a terminator
            return %l                                            # operand 0 has type i64, not i32
            return                                               # has 0 operands, not 1
            %x = i32.add %i, %l / return %x                      # value 3 (i32.add): operand 1 has type i64, not i32
            %x = i32.add %i, %x / return %x                      # uses value 3 before its definition
            %x = i32.eqz %y / %y = i32.eqz %i / return %x        # uses value 4 before its definition
            branch %i, a, b / a: / %x = i32.eqz %i / jump b / b: / return %x # of block 1, which does not dominate it
            branch %i, a(%i), b / a(%x: i32): / return %x / b: / jump a(%x)  # of block 1, which does not dominate it
            return %x / dead: / %x = i32.const 1 / return %x     # in no reachable block
            jump a / a(%x: i32): / return %x                     # passes 0 arguments to block 1, which takes 1
            jump a(%l) / a(%x: i32): / return %x                 # argument 0 for block 1 has type i64, not i32
            branch %l, a, a / a: / return %i                     # (branch): operand 0 has type i64
            %x: i32 = select %i, %l, %i / return %x              # operand 1 has type i64
            %x = ref.is_null %i / return %x                      # needs a reference
            %x: f32 = func.address @f / return %i                # has type f32, not i32
            nop / return %i                                      # is not an instruction of the SSA form
            br_table %i                                          # is not an instruction of the SSA form
            return_call @pair()                                  # gives other results than the function
            %x = call_indirect @things[%i](%i) type=@unary / return %x # needs a table of functions
            global.set @fixed, %i / return %i                    # sets an immutable global
            %x = i32.load %i memory=@wide / return %x            # operand 0 has type i32, not i64
            memory.copy @wide, @narrow, %l, %i, %l / return %i   # operand 2 has type i64, not i32
            %x = i32.load %i align=8 / return %x                 # has a wrong alignment
            %x = i32.atomic.load %i align=2 / return %x          # has a wrong alignment
            %x = i32.load %i offset=0x100000000 / return %x      # its offset is too large
            %x = i32x4.extract_lane %v lane=4 / return %x        # lane 4 is out of range
            v128.store64_lane %i, %v lane=2 / return %i          # lane 2 is out of range
            """)
    void rejects(String lines, String message) {
        assertRejected(parse(lines), message);
    }

    @Test
    void ignoresUnreachableBlocks() {
        ParsedProgram parsed =
                parse("jump a(%i) / a(%x: i32): / return %x / dead: / %y = i32.eqz %l / jump a / empty:");
        assertThatCode(() -> Verifier.verify(parsed.body(1), parsed.program())).doesNotThrowAnyException();
    }

    @Test
    void rejectsWrongEdges() {
        assertRejectedAfter(body -> body.addEdge(1, 1), "(return): has 1 edges, not 0");
        assertRejectedAfter(body -> body.addEdge(0, 1), "no case picks edge 2");
        assertRejectedAfter(body -> body.detachEdges(0), "case 0 picks edge 0, which is missing");
        assertRejectedAfter(body -> body.redirect(1, Body.ENTRY), "edge 1 may not lead to block 0");
        assertRejectedAfter(body -> body.redirect(1, 9), "edge 1 may not lead to block 9");
        assertRejectedAfter(body -> body.attachEdge(body.addBlock(), 0), "edge 0 is attached elsewhere too");
    }

    @Test
    void rejectsBrokenLists() {
        assertRejectedAfter(body -> body.remove(6), "uses value 6, which is in no reachable block");
        assertRejectedAfter(
                body -> body.insertBefore(8, 6), "value 6 (i32.const): is listed here but belongs to block 1");
        assertRejectedAfter(body -> body.insertBefore(4, 6), "value 6 (i32.const): is listed twice");
        assertRejectedAfter(body -> body.addParameter(Body.ENTRY, ValueType.I32), "its parameters are not those of");
    }

    @Test
    void rejectsResultsOutOfPlace() {
        assertRejectedAfter(
                body -> move(body, 4, 6), "value 4 (result): must follow its call directly, in rising order");
        assertRejectedAfter(body -> move(body, 6, 5), "value 5 (result): must follow its call directly");
    }

    private static void move(Body body, int instruction, int before) {
        body.remove(instruction);
        body.insertBefore(before, instruction);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            GLOBAL_GET   # 1          # 0 # global 1 is out of range
            MEMORY_SIZE  # 2          # 0 # memory 2 is out of range
            CALL         # -1         # 0 # func -1 is out of range
            DATA_ADDRESS # 0          # 0 # symbol -1 is out of range
            I32_CONST    # 4294967295 # 0 # its bits are not sign-extended
            I32_CONST    # 0          # 1 # an unused word is not zero
            I64_CONST    # 0          # 0 # has type i32, not i64
            PARAMETER    # 0          # 0 # is not an instruction of the SSA form
            """)
    void rejectsWrongImmediates(Opcode opcode, long immediate, long extra, String message) {
        assertRejectedAfter(
                body -> body.insertBefore(8, body.create(opcode, ValueType.I32, 0, immediate, extra)), message);
    }
}
