package dev.sinter.opt.share;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes instructions so that equal ones are the same object. The placeholders at relocations do not count. */
final class Vocabulary {
    /** An instruction with no relocation and at most this many bytes is looked up by a number. */
    private static final int SHORT = 6;

    private static final FunctionType CONDITION = new FunctionType(new int[] {ValueType.I32}, new int[0]);

    private final Program program;
    private final Prices prices;
    private final Long2ObjectOpenHashMap<Instruction> byNumber = new Long2ObjectOpenHashMap<>();
    private final Map<String, Instruction> byText = new HashMap<>();
    private final StringBuilder text = new StringBuilder();

    Vocabulary(Program program, Prices prices) {
        this.program = program;
        this.prices = prices;
    }

    /** The functions in a range, less those that have no code, or use exceptions or garbage collection. */
    List<Decoded> decode(int start, int end) {
        List<Decoded> functions = new ArrayList<>();
        CodeWalk.Visitor decoder = (function, code) -> {
            Decoded decoded = decode(function, code);
            if (decoded != null) {
                functions.add(decoded);
            }
        };
        for (int function = start; function < end; function++) {
            CodeWalk.visit(program, function, decoder);
        }
        return functions;
    }

    private @Nullable Decoded decode(int function, Code code) {
        Relocations relocations = code.relocations();
        int origin = code.bytes().start();
        ByteReader bytes = code.bytes().reader();
        InstructionReader in = new InstructionReader(bytes, relocations);
        int[] locals = in.readLocals(program.functionType(function).parameters());
        int size = bytes.position() - origin;
        List<Instruction> instructions = new ArrayList<>(code.bytes().length() / 2);
        for (int relocation = 0; in.hasMore(); ) {
            Opcode opcode = in.next();
            if (opcode.feature() == Feature.EXCEPTIONS || opcode.feature() == Feature.GARBAGE_COLLECTION) {
                return null;
            }
            int localType = opcode.immediate() == Immediate.LOCAL ? locals[in.index()] : ValueType.VOID;
            boolean isRelocated =
                    relocation < relocations.count() && origin + relocations.offset(relocation) < bytes.position();
            Instruction instruction = isRelocated ? null : findShort(code, in.offset(), bytes.position(), localType);
            if (instruction == null) {
                Code own = code.part(in.offset() - origin, bytes.position() - origin, relocation);
                relocation += own.relocations().count();
                instruction = intern(opcode, in, own, localType);
            }
            instructions.add(instruction);
            size += instruction.size();
        }
        return new Decoded(function, locals, instructions, size);
    }

    private @Nullable Instruction findShort(Code code, int start, int end, int localType) {
        return end - start > SHORT
                ? null
                : byNumber.get(number(code.bytes().source().bytes(), start, end, localType));
    }

    /** No instruction's bytes start another's, so their count need not be part of the number. */
    private static long number(byte[] bytes, int start, int end, int localType) {
        long number = ValueType.isReference(localType) ? 0 : localType;
        for (int at = start; at < start + SHORT; at++) {
            number = number << Byte.SIZE | (at < end ? bytes[at] & 0xff : 0);
        }
        return number;
    }

    private Instruction intern(Opcode opcode, InstructionReader in, Code code, int localType) {
        Slice slice = code.bytes();
        boolean isShort = slice.length() <= SHORT && code.relocations().count() == 0;
        String key = isShort ? "" : text(code);
        Instruction instruction = byText.get(key);
        if (instruction == null) {
            FunctionType effect = effect(opcode, in, localType);
            int size = opcode == Opcode.CALL ? prices.ofCall(in.index()) : prices.of(code);
            int id = byNumber.size() + byText.size();
            instruction = new Instruction(id, opcode, in.index(), isNumeric(effect) ? effect : null, code, size);
            if (isShort) {
                byNumber.put(number(slice.source().bytes(), slice.start(), slice.end(), localType), instruction);
            } else {
                byText.put(key, instruction);
            }
        }
        return instruction;
    }

    private String text(Code code) {
        byte[] bytes = code.bytes().source().bytes();
        Relocations relocations = code.relocations();
        text.setLength(0);
        for (int offset = 0, next = 0; offset < code.bytes().length(); ) {
            if (next < relocations.count() && offset == relocations.offset(next)) {
                text.append('(').append(relocations.type(next).ordinal()).append(' ');
                text.append(relocations.target(next)).append(' ');
                text.append(relocations.addend(next)).append(')');
                offset = code.endOfSite(next++);
            } else {
                text.append(bytes[code.bytes().start() + offset++]).append(',');
            }
        }
        return text.toString();
    }

    private @Nullable FunctionType effect(Opcode opcode, InstructionReader in, int localType) {
        return switch (opcode) {
            case LOCAL_GET -> gives(localType);
            case LOCAL_SET -> takes(localType);
            case LOCAL_TEE -> new FunctionType(new int[] {localType}, new int[] {localType});
            case GLOBAL_GET -> gives(program.globalType(in.index()).type());
            case GLOBAL_SET -> takes(program.globalType(in.index()).type());
            case UNREACHABLE, ELSE, END, BR, DROP -> FunctionType.NOTHING;
            case BR_IF, BR_TABLE, SELECT -> CONDITION;
            case BLOCK, LOOP -> in.blockType(program);
            case IF -> in.blockType(program).withParameter(ValueType.I32);
            case CALL -> program.functionType(in.index());
            case CALL_INDIRECT ->
                program.signature(in.index())
                        .withParameter(
                                program.tableType(in.secondIndex()).limits().addressType());
            case MEMORY_COPY -> {
                int address = addressType(in.index());
                yield address == addressType(in.secondIndex()) ? takes(address, address, address) : null;
            }
            case MEMORY_INIT -> takes(addressType(in.secondIndex()), ValueType.I32, ValueType.I32);
            default -> {
                FunctionType row = opcode.signature();
                yield row == null
                        ? null
                        : new FunctionType(inMemory(row.parameters(), in), inMemory(row.results(), in));
            }
        };
    }

    private int[] inMemory(int[] types, InstructionReader in) {
        int[] resolved = types.clone();
        for (int i = 0; i < types.length; i++) {
            resolved[i] = types[i] == ValueType.ADDRESS ? addressType(in.index()) : types[i];
        }
        return resolved;
    }

    private int addressType(int memory) {
        return program.memoryType(memory).limits().addressType();
    }

    private static FunctionType gives(int type) {
        return new FunctionType(new int[0], new int[] {type});
    }

    private static FunctionType takes(int... types) {
        return new FunctionType(types, new int[0]);
    }

    private static boolean isNumeric(@Nullable FunctionType effect) {
        return effect != null && !hasReference(effect.parameters()) && !hasReference(effect.results());
    }

    private static boolean hasReference(int[] types) {
        for (int type : types) {
            if (ValueType.isReference(type)) {
                return true;
            }
        }
        return false;
    }
}
