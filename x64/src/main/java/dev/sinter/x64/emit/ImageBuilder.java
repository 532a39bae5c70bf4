package dev.sinter.x64.emit;

import dev.sinter.ir.program.Blame;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.image.CatalogueRow;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Origins;
import dev.sinter.x64.image.Partition;
import dev.sinter.x64.image.Symbol;
import dev.sinter.x64.instrument.Instrumentation;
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
import org.jspecify.annotations.Nullable;

/**
 * Joins functions and routines into an image. In order, it holds the routines, the functions, and then what is only
 * read: the catalogue, the constants and the jump tables. Each further partition repeats that, less the routines and
 * the catalogue.
 */
public final class ImageBuilder {
    private static final int CONSTANT_BYTES = 16;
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

    /** A partition in the making. */
    private static final class Part {
        final List<Piece> pieces = new ArrayList<>();
        final List<Partition.Crossing> crossings = new ArrayList<>();

        /** The offset of each constant, by its two halves. */
        final Map<LongList, Integer> constants = new LinkedHashMap<>();

        int start;
        int end;
    }

    private final List<Part> parts = new ArrayList<>(List.of(new Part()));
    private final List<Symbol> symbols = new ArrayList<>();
    private final List<CatalogueRow> catalogue;
    private final SpanTable spans;
    private final List<Instruments.Sled> sleds = new ArrayList<>();
    private final @Nullable Instrumentation added;

    /** By symbol, from the least: its offset, and its partition. */
    private final int[] offsets;

    private final int[] homes;

    private int size;

    ImageBuilder(int functionCount, List<CatalogueRow> catalogue, Origins origins, @Nullable Instrumentation added) {
        this.catalogue = catalogue;
        this.added = added;
        offsets = new int[Routines.COUNT + functionCount];
        homes = new int[offsets.length];
        spans = new SpanTable(origins);
        for (Routines.Named routine : Routines.ALL) {
            if (routine.symbol() != Routine.PROBE.symbol() || added != null) {
                add(routine.symbol(), routine.name(), routine.code());
            }
        }
    }

    /** The functions are in the order of their symbols, which each partition keeps. */
    public static Image build(
            List<FunctionCode> functions,
            ModulePlan plan,
            Origins origins,
            int partitions,
            @Nullable Instrumentation added) {
        ImageBuilder builder = new ImageBuilder(functions.size(), plan.catalogue(), origins, added);
        int[] sizes = new int[functions.size()];
        Arrays.setAll(sizes, symbol -> functions.get(symbol).size());
        int reserved = builder.size + CatalogueRow.BYTES * plan.catalogue().size();
        int[] homes = Partitioner.assign(sizes, partitions, reserved, plan.initialiser());
        for (int partition = 0; partition < partitions; partition++) {
            if (partition > 0) {
                builder.startPartition();
            }
            for (int symbol = 0; symbol < homes.length; symbol++) {
                if (homes[symbol] == partition) {
                    builder.add(symbol, plan.name(symbol), functions.get(symbol));
                }
            }
        }
        return builder.finish(plan.initialiser(), plan.data(), plan.linkage());
    }

    void add(int symbol, String name, FunctionCode code) {
        int offset = reserve(code.bytes.length, code.alignment);
        offsets[Routines.COUNT + symbol] = offset;
        homes[Routines.COUNT + symbol] = parts.size() - 1;
        parts.getLast().pieces.add(new Piece(code, offset));
        symbols.add(new Symbol(name, offset, code.bytes.length, code.savedRegisters));
        try {
            spans.add(symbol, offset, code);
        } catch (RuntimeException | AssertionError | StackOverflowError fault) {
            throw Blame.on("image", "function " + name, fault);
        }
        for (Instruments.Sled sled : code.sleds) {
            sleds.add(new Instruments.Sled(offset + sled.offset(), offset + sled.detour(), sled.function()));
        }
    }

    private void startPartition() {
        endPartition();
        parts.add(new Part());
        parts.getLast().start = reserve(0, Partition.ALIGNMENT);
    }

    private void endPartition() {
        if (parts.size() == 1) {
            offsets[Routines.COUNT + Routine.CATALOGUE.symbol()] =
                    reserve(CatalogueRow.BYTES * catalogue.size(), Gaps.CACHE_LINE);
        }
        Part part = parts.getLast();
        placeConstants(part);
        for (Piece piece : part.pieces) {
            for (int table = 0; table < piece.tables.length; table++) {
                piece.tables[table] = reserve(Integer.BYTES * piece.code.tables[table].length, Integer.BYTES);
            }
        }
        part.end = size;
    }

    Image finish(int initialiser, byte[] data, Linkage linkage) {
        endPartition();
        int[] routines = new int[Routine.values().length];
        for (Routine routine : Routine.values()) {
            routines[routine.ordinal()] = offsetOf(routine.symbol());
        }
        byte[] code = write();
        List<Partition> partitions = new ArrayList<>();
        for (Part part : parts) {
            partitions.add(new Partition(part.start, part.end, part.crossings));
        }
        return new Image(
                code,
                data,
                routines,
                offsetOf(initialiser),
                symbols,
                spans.finish(),
                linkage,
                partitions,
                added == null ? null : added.finish(sleds));
    }

    private int reserve(int bytes, int alignment) {
        int offset = Math.addExact(size, -size & alignment - 1);
        size = Math.addExact(offset, bytes);
        return offset;
    }

    private int offsetOf(int symbol) {
        return offsets[Routines.COUNT + symbol];
    }

    /** As {@link #offsetOf}, for a field that is to hold the distance to the symbol. */
    private int refer(Part from, int field, int symbol) {
        int home = homes[Routines.COUNT + symbol];
        if (!from.equals(parts.get(home))) {
            from.crossings.add(new Partition.Crossing(field, home));
        }
        return offsetOf(symbol);
    }

    private void placeConstants(Part part) {
        for (Piece piece : part.pieces) {
            int[] references = piece.code.references;
            for (int row = 0; row < references.length; row += Encoder.REFERENCE_ROW) {
                if (references[row + 1] == MachineFunction.POOL) {
                    LongList constant = constant(piece, references[row + 2]);
                    if (!part.constants.containsKey(constant)) {
                        part.constants.put(constant, reserve(CONSTANT_BYTES, CONSTANT_BYTES));
                    }
                }
            }
        }
    }

    private static LongList constant(Piece piece, int number) {
        return LongList.of(piece.code.constants[2 * number], piece.code.constants[2 * number + 1]);
    }

    private byte[] write() {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, BREAKPOINT);
        ByteBuffer image = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (Part part : parts) {
            for (Piece piece : part.pieces) {
                write(image, part, piece);
            }
            for (Map.Entry<LongList, Integer> constant : part.constants.entrySet()) {
                image.position(constant.getValue());
                image.putLong(constant.getKey().getLong(0))
                        .putLong(constant.getKey().getLong(1));
            }
        }
        int start = offsetOf(Routine.CATALOGUE.symbol());
        image.position(start);
        for (CatalogueRow row : catalogue) {
            image.putInt(refer(parts.getFirst(), image.position(), row.code()) - start);
            image.putInt(refer(parts.getFirst(), image.position(), row.entry()) - start);
            image.putLong(row.type());
        }
        return bytes;
    }

    private void write(ByteBuffer image, Part part, Piece piece) {
        image.put(piece.offset, piece.code.bytes);
        int[] references = piece.code.references;
        for (int row = 0; row < references.length; row += Encoder.REFERENCE_ROW) {
            int field = piece.offset + references[row];
            int number = references[row + 2];
            int target = switch (references[row + 1]) {
                case MachineFunction.POOL -> Objects.requireNonNull(part.constants.get(constant(piece, number)));
                case Operand.TABLE -> piece.tables[number];
                case MachineFunction.RECORD -> {
                    part.crossings.add(new Partition.Crossing(field, Partition.RECORD));
                    yield Image.recordOffset(size) + number;
                }
                default -> refer(part, field, number);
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
