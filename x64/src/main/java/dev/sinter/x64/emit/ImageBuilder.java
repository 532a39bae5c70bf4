package dev.sinter.x64.emit;

import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.image.CatalogueRow;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Origins;
import dev.sinter.x64.image.Symbol;
import dev.sinter.x64.machine.MachineFunction;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Joins functions and routines into an image. In order, it holds the routines, the functions, and then what is only
 * read: the catalogue, the constants and the jump tables.
 */
public final class ImageBuilder {
    private static final int CONSTANT_BYTES = 16;
    private static final int CATALOGUE_ROW_BYTES = 16;
    private static final byte BREAKPOINT = (byte) 0xcc;

    /** Code, and where it and its jump tables go. */
    private static final class Piece {
        final FunctionCode code;
        final int offset;
        final int[] tables;

        Piece(FunctionCode code, int offset) {
            this.code = code;
            this.offset = offset;
            this.tables = new int[code.tables.length];
        }
    }

    private final List<Piece> pieces = new ArrayList<>();
    private final List<Symbol> symbols = new ArrayList<>();
    private final SpanTable spans;

    /** By symbol, from the least. */
    private final int[] offsets;

    /** The offset of each constant, by its two halves. */
    private final Map<LongList, Integer> constants = new LinkedHashMap<>();

    private int size;

    ImageBuilder(int functionCount, Origins origins) {
        offsets = new int[Routines.COUNT + functionCount];
        spans = new SpanTable(origins);
        for (Routines.Named routine : Routines.ALL) {
            add(routine.symbol(), routine.name(), routine.code());
        }
    }

    /** The functions are in the order of their symbols. */
    public static Image build(List<FunctionCode> functions, ModulePlan plan, Origins origins) {
        ImageBuilder builder = new ImageBuilder(functions.size(), origins);
        for (int symbol = 0; symbol < functions.size(); symbol++) {
            builder.add(symbol, plan.name(symbol), functions.get(symbol));
        }
        return builder.finish(plan.catalogue(), plan.initialiser(), plan.data(), plan.linkage());
    }

    void add(int symbol, String name, FunctionCode code) {
        int offset = reserve(code.bytes.length, code.alignment);
        offsets[Routines.COUNT + symbol] = offset;
        pieces.add(new Piece(code, offset));
        symbols.add(new Symbol(name, offset, code.bytes.length, code.savedRegisters));
        spans.add(symbol, offset, code.spans);
    }

    Image finish(List<CatalogueRow> catalogue, int initialiser, byte[] data, Linkage linkage) {
        offsets[Routines.COUNT + Routine.CATALOGUE.symbol()] =
                reserve(CATALOGUE_ROW_BYTES * catalogue.size(), Gaps.CACHE_LINE);
        placeConstants();
        for (Piece piece : pieces) {
            for (int table = 0; table < piece.tables.length; table++) {
                piece.tables[table] = reserve(Integer.BYTES * piece.code.tables[table].length, Integer.BYTES);
            }
        }
        int[] routines = new int[Routine.values().length];
        for (Routine routine : Routine.values()) {
            routines[routine.ordinal()] = offsetOf(routine.symbol());
        }
        return new Image(write(catalogue), data, routines, offsetOf(initialiser), symbols, spans.finish(), linkage);
    }

    private int reserve(int bytes, int alignment) {
        int offset = Math.addExact(size, -size & alignment - 1);
        size = Math.addExact(offset, bytes);
        return offset;
    }

    private int offsetOf(int symbol) {
        return offsets[Routines.COUNT + symbol];
    }

    private void placeConstants() {
        for (Piece piece : pieces) {
            int[] references = piece.code.references;
            for (int row = 0; row < references.length; row += Encoder.REFERENCE_ROW) {
                if (references[row + 1] == MachineFunction.POOL) {
                    LongList constant = constant(piece, references[row + 2]);
                    if (!constants.containsKey(constant)) {
                        constants.put(constant, reserve(CONSTANT_BYTES, CONSTANT_BYTES));
                    }
                }
            }
        }
    }

    private static LongList constant(Piece piece, int number) {
        return LongList.of(piece.code.constants[2 * number], piece.code.constants[2 * number + 1]);
    }

    private byte[] write(List<CatalogueRow> catalogue) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, BREAKPOINT);
        ByteBuffer image = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (Piece piece : pieces) {
            write(image, piece);
        }
        int start = offsetOf(Routine.CATALOGUE.symbol());
        image.position(start);
        for (CatalogueRow row : catalogue) {
            image.putInt(offsetOf(row.code()) - start)
                    .putInt(offsetOf(row.entry()) - start)
                    .putLong(row.type());
        }
        for (LongList constant : constants.keySet()) {
            image.putLong(constant.getLong(0)).putLong(constant.getLong(1));
        }
        return bytes;
    }

    private void write(ByteBuffer image, Piece piece) {
        image.put(piece.offset, piece.code.bytes);
        int[] references = piece.code.references;
        for (int row = 0; row < references.length; row += Encoder.REFERENCE_ROW) {
            int field = piece.offset + references[row];
            int number = references[row + 2];
            int target = switch (references[row + 1]) {
                case MachineFunction.POOL -> Objects.requireNonNull(constants.get(constant(piece, number)));
                case Operand.TABLE -> piece.tables[number];
                default -> offsetOf(number);
            };
            image.putInt(field, image.getInt(field) + target - (field + Integer.BYTES));
        }
        for (int table = 0; table < piece.tables.length; table++) {
            image.position(piece.tables[table]);
            for (int target : piece.code.tables[table]) {
                image.putInt(piece.offset + target - piece.tables[table]);
            }
        }
    }
}
