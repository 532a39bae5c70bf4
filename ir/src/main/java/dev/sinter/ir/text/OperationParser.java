package dev.sinter.ir.text;

import dev.sinter.ir.eval.Trap;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.ir.ssa.Immediates;
import dev.sinter.ir.text.Token.Kind;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** Reads an operation with its immediates and operands, as {@link OperationPrinter} spells it. */
final class OperationParser {
    private static final int VECTOR_BYTES = 16;

    private final Cursor in;
    private List<Token> operands = List.of();
    private long immediate;
    private long extra;

    OperationParser(Cursor in) {
        this.in = in;
    }

    /** Leaves a terminator's edges unread. */
    Operation parse() {
        Token word = in.expect(Kind.WORD, "an operation");
        Opcode opcode = Opcode.named(word.text());
        if (opcode == null) {
            throw in.error(word, "unknown operation " + word);
        }
        operands = new ArrayList<>();
        immediate = 0;
        extra = 0;
        switch (opcode) {
            case CALL, RETURN_CALL, TRY_CALL -> {
                immediate = in.index(IndexSpace.FUNCTION);
                operands = in.list("(", in::value, ")");
            }
            case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT -> {
                extra = in.index(IndexSpace.TABLE);
                indirectCall();
            }
            case CALL_REF, RETURN_CALL_REF, TRY_CALL_REF -> indirectCall();
            case CATCH, CATCH_ALL -> {
                indicesAndOperands(IndexSpace.of(opcode.immediate()));
                extra = in.take("legacy") ? Handlers.LEGACY : 0;
            }
            case DATA_ADDRESS -> address(IndexSpace.SYMBOL);
            case FUNC_ADDRESS -> address(IndexSpace.FUNCTION);
            case STACK_SLOT -> slot();
            case V128_CONST -> vector();
            case I32_CONST, I64_CONST, F32_CONST, F64_CONST ->
                immediate =
                        in.literal(Objects.requireNonNull(opcode.signature()).results()[0]);
            case REF_NULL -> immediate = in.heapType();
            case CODE_ADDRESS -> immediate = in.index(IndexSpace.FUNCTION);
            case TRAP_IF, UNREACHABLE -> {
                indicesAndOperands(List.of());
                immediate = in.takeAttribute("kind") ? trapKind() : 0;
            }
            default -> {
                indicesAndOperands(IndexSpace.of(opcode.immediate()));
                attributes(opcode);
            }
        }
        return new Operation(opcode, immediate, extra, operands);
    }

    private void indirectCall() {
        in.expect("[");
        Token slot = in.value();
        in.expect("]");
        operands = in.list("(", in::value, ")");
        operands.add(slot);
        in.expectAttribute("type");
        immediate = in.index(IndexSpace.TYPE);
    }

    private void address(IndexSpace space) {
        int symbol = in.index(space);
        if (in.at(Kind.WORD) && "+-".indexOf(in.peek().text().charAt(0)) >= 0) {
            immediate = in.literal(ValueType.I64);
        }
        extra = Immediates.symbol(symbol, in.takeAttribute("base") ? in.oneOf(Base.values(), "a base") : Base.ZERO);
    }

    private void slot() {
        in.expectAttribute("size");
        immediate = in.numberBelow(Integer.MAX_VALUE);
        in.expectAttribute("align");
        extra = Integer.numberOfTrailingZeros(alignment(Integer.MAX_VALUE));
    }

    private void vector() {
        if (!in.peek().text().matches("0x\\p{XDigit}{32}")) {
            throw in.expected("0x and 32 hexadecimal digits");
        }
        String digits = in.expect(Kind.WORD, "a vector").text().substring(2);
        extra = HexFormat.fromHexDigitsToLong(digits, 0, VECTOR_BYTES);
        immediate = HexFormat.fromHexDigitsToLong(digits, VECTOR_BYTES, 2 * VECTOR_BYTES);
    }

    private int trapKind() {
        return in.oneOf(Trap.Kind.values(), "a kind of trap").ordinal();
    }

    private void indicesAndOperands(List<IndexSpace> spaces) {
        if (!spaces.isEmpty()) {
            immediate = in.index(spaces.getFirst());
        } else if (in.at(Kind.VALUE)) {
            operands.add(in.value());
        }
        if (spaces.size() == 2) {
            in.expect(",");
            extra = in.index(spaces.getLast());
        }
        while (in.peek(1).kind() == Kind.VALUE && in.take(",")) {
            operands.add(in.value());
        }
    }

    private void attributes(Opcode opcode) {
        switch (opcode.immediate()) {
            case ACCESS, LANE_ACCESS -> access(opcode);
            case LANE -> immediate = lane();
            case HEAP_TYPE -> {
                in.expectAttribute("to");
                immediate = in.heapType();
            }
            case TYPE_AND_FIELD, TYPE_AND_COUNT -> {
                in.expectAttribute(opcode.immediate() == Immediate.TYPE_AND_FIELD ? "field" : "count");
                extra = in.numberBelow(Short.MAX_VALUE);
            }
            case V128_BITS -> shuffleLanes();
            default -> {}
        }
    }

    private void access(Opcode opcode) {
        if (in.takeAttribute("offset")) {
            if (in.at(Kind.LABEL)) {
                address(IndexSpace.SYMBOL);
            } else {
                immediate = in.literal(ValueType.I64);
            }
        }
        int alignment = in.takeAttribute("align") ? alignment(VECTOR_BYTES + 1) : opcode.width();
        int memory = in.takeAttribute("memory") ? in.index(IndexSpace.MEMORY) : 0;
        int lane = opcode.immediate() == Immediate.LANE_ACCESS ? lane() : 0;
        extra |= Immediates.access(memory, Integer.numberOfTrailingZeros(alignment), lane);
    }

    private int alignment(int bound) {
        Token token = in.peek();
        int alignment = in.numberBelow(bound);
        if (Integer.bitCount(alignment) != 1) {
            throw in.error(token, "an alignment must be a power of two");
        }
        return alignment;
    }

    private int lane() {
        in.expectAttribute("lane");
        return in.numberBelow(VECTOR_BYTES);
    }

    private void shuffleLanes() {
        in.expectAttribute("lanes");
        Token start = in.peek();
        List<Integer> lanes = in.list("[", () -> in.numberBelow(2 * VECTOR_BYTES), "]");
        if (lanes.size() != VECTOR_BYTES) {
            throw in.error(start, "a shuffle needs 16 lanes, not " + lanes.size());
        }
        for (int lane = Long.BYTES - 1; lane >= 0; lane--) {
            immediate = immediate << Byte.SIZE | lanes.get(lane);
            extra = extra << Byte.SIZE | lanes.get(Long.BYTES + lane);
        }
    }
}
