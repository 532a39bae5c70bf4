package dev.sinter.cli.ssa;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.code.Immediate;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Writes a program that keeps to the conventions of linked objects and does little but load, store and call: through
 * pointers that may be equal or out of bounds, in data objects and globals, and in stack slots and frames nested as
 * inlining leaves them.
 */
final class RandomAccesses {
    private static final int FUNCTIONS = 4;
    private static final int MAX_DEPTH = 3;

    /** The size of each data object and frame, and what is used behind each pointer. */
    private static final int SIZE = 16;

    private static final List<Opcode> ACCESSES = Arrays.stream(Opcode.values())
            .filter(opcode -> opcode.immediate() == Immediate.ACCESS && opcode.feature() == Feature.MVP)
            .toList();

    /** {@code @open} is passed around, {@code @fixed} is never written, and {@code @observe} skips {@code @unread}. */
    private static final String DECLARATIONS = """
            convention read_only_data
            convention distinct_objects
            convention private_stack_frame
            convention unused_low_memory
            memory @m: min=1
            global @sp: mut i32 = (i32.const 32768) stack_pointer
            global @g0: mut i32 = (i32.const 5)
            global @g1: mut i32 = (i32.const 6)
            symbol @open section=".data" size=16 = "open"
            symbol @first section=".data" size=16 = "first"
            symbol @second section=".bss" size=16
            symbol @unread section=".bss" size=16
            symbol @fixed section=".data" size=16 = "\\80\\ffixed \\90\\91\\92\\93data"
            """;

    private static final List<String> OBJECTS = List.of("@open", "@first", "@second", "@unread", "@fixed");

    private final SplittableRandom random;
    private final StringBuilder out = new StringBuilder(DECLARATIONS);
    private final List<String> frames = new ArrayList<>();
    private final List<String> deadSlots = new ArrayList<>();
    private int names;
    private int function;

    /** A hash of all that the function has read so far. */
    private String hash = "";

    /** The value last read or written in this block, which is often stored again. */
    private String recent = "";

    private RandomAccesses(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The last function is {@code @observe()}, and the one before it takes two pointers and a number. */
    static String generate(long seed) {
        RandomAccesses program = new RandomAccesses(seed);
        for (; program.function < FUNCTIONS; program.function++) {
            program.line("func @f%d(%%p: i32, %%q: i32, %%x: i32) -> i32 {", program.function);
            program.hash = "%x";
            program.recent = "%x";
            program.declareSlots();
            program.statements(0);
            program.frames.clear();
            program.line("return %s\n}", program.hash);
        }
        program.observer();
        return program.out.toString();
    }

    /** It also puts the stack pointer back, as a host must after a trap. */
    private void observer() {
        line("func @observe() -> i32 {");
        line("global.set @sp, %s", constant(32768));
        hash = value("global.get @g0");
        for (String object : OBJECTS.subList(0, 3)) {
            for (int offset = 0; offset < SIZE; offset += Integer.BYTES) {
                mix(value("i32.load %s offset=%s+%d", constant(0), object, offset));
            }
        }
        for (int start : new int[] {RandomAccessesTest.HEAP, MemoryType.PAGE_SIZE - 2 * SIZE}) {
            for (int offset = 0; offset < 2 * SIZE; offset += Integer.BYTES) {
                mix(value("i32.load %s", constant(start + offset)));
            }
        }
        line("return %s\n}", hash);
    }

    private void statements(int depth) {
        for (int count = random.nextInt(1, 9); count > 0; count--) {
            switch (random.nextInt(depth < MAX_DEPTH ? 19 : 12)) {
                case 0 -> line("global.set @g%d, %s", random.nextInt(2), stored());
                case 1 -> mix(value("global.get @g%d", random.nextInt(2)));
                case 2 -> call();
                case 3 -> move();
                case 12 -> branch(depth + 1);
                case 13 -> loop(depth + 1);
                case 14, 15 -> frame(depth + 1);
                case 16, 17, 18 -> lifetime(depth + 1);
                default -> access(ACCESSES.get(random.nextInt(ACCESSES.size())));
            }
        }
    }

    private void call() {
        if (function > 0) {
            String result = value("call @f%d(%s, %s, %s)", random.nextInt(function), pointer(), pointer(), hash);
            if (random.nextBoolean()) {
                mix(result);
            }
        }
    }

    private void move() {
        String length = constant(random.nextInt(1, SIZE + 1));
        if (random.nextBoolean()) {
            line("memory.copy @m, @m, %s, %s, %s", pointer(), pointer(), length);
        } else {
            line("memory.fill @m, %s, %s, %s", pointer(), stored(), length);
        }
    }

    private String pointer() {
        return switch (random.nextInt(frames.isEmpty() ? 3 : 4)) {
            case 0 -> "%p";
            case 1 -> "%q";
            case 2 -> address("@open");
            default -> frames.get(random.nextInt(frames.size()));
        };
    }

    private void access(Opcode opcode) {
        boolean isStore = opcode.has(Traits.WRITES);
        String base = switch (random.nextInt(frames.isEmpty() ? 2 : 4)) {
            case 0 -> pointer();
            case 1 -> address(OBJECTS.get(isStore ? random.nextInt(4) : (4 + random.nextInt(4)) % OBJECTS.size()));
            default -> frames.get(random.nextInt(frames.size()));
        };
        int offset = random.nextInt(3) == 0 ? random.nextInt(SIZE / 2) : 4 * random.nextInt(2);
        int added = random.nextInt(3) == 0 ? random.nextInt(offset + 1) : 0;
        String step = random.nextInt(25) == 0 ? value("i32.and %s, %s", hash, constant(1)) : constant(0);
        String address = value("i32.add %s, %s", base, added == 0 ? step : constant(added));
        if (opcode.width() < Long.BYTES && random.nextInt(4) == 0) {
            address = indexed(address);
        }
        String type = opcode.text().substring(0, 3);
        if (isStore) {
            line("%s %s, %s offset=%d", opcode, address, fromInteger(stored(), type), offset - added);
            return;
        }
        String loaded = value("%s %s offset=%d", opcode, address, offset - added);
        if (random.nextInt(5) > 0) {
            mix(toInteger(loaded, type));
        }
    }

    /** Adds up to 4, in ways that differ by constants. An {@code or} may or may not be a sum. */
    private String indexed(String address) {
        String index = value("i32.and %%x, %s", constant(1));
        String scaled = value("i32.shl %s, %s", index, constant(1));
        String distance = switch (random.nextInt(4)) {
            case 0 -> scaled;
            case 1 -> value("i32.or %s, %s", scaled, constant(random.nextInt(4)));
            case 2 -> value("i32.mul %s, %s", value("i32.add %s, %s", index, constant(1)), constant(2));
            default -> value("i32.sub %s, %s", constant(random.nextInt(2, 5)), scaled);
        };
        return value("i32.add %s, %s", address, distance);
    }

    private String stored() {
        recent = switch (random.nextInt(3)) {
            case 0 -> recent;
            case 1 -> hash;
            default -> constant(random.nextInt());
        };
        return recent;
    }

    private String fromInteger(String value, String type) {
        return switch (type) {
            case "i32" -> value;
            case "f32" -> value("f32.reinterpret_i32 %s", value);
            case "i64" -> value("i64.mul %s, %s", value("i64.extend_i32_s %s", value), value("i64.const 0x1234567890"));
            default -> value("f64.reinterpret_i64 %s", fromInteger(value, "i64"));
        };
    }

    private String toInteger(String value, String type) {
        return switch (type) {
            case "i32" -> value;
            case "f32" -> value("i32.reinterpret_f32 %s", value);
            case "i64" -> value("i32.wrap_i64 %s", value("i64.rem_u %s, %s", value, value("i64.const 2147483647")));
            default -> toInteger(value("i64.reinterpret_f64 %s", value), "i64");
        };
    }

    private void branch(int depth) {
        int id = names++;
        String before = hash;
        line("branch %s, left%d, right%d", value("i32.and %s, %s", hash, constant(4)), id, id);
        for (String arm : List.of("left", "right")) {
            line("%s%d:", arm, id);
            hash = before;
            recent = before;
            statements(depth);
            line("jump join%d(%s)", id, hash);
        }
        line("join%d(%%h%d: i32):", id, id);
        hash = "%h" + id;
        recent = before;
    }

    private void loop(int depth) {
        int id = names++;
        line("jump loop%d(%s, %s, %s)", id, constant(2), hash, pointer());
        line("loop%d(%%n%d: i32, %%h%d: i32, %%at%d: i32):", id, id, id, id);
        hash = "%h" + id;
        boolean usesPointer = random.nextInt(3) == 0;
        if (usesPointer) {
            frames.add("%at" + id);
        }
        statements(depth);
        frames.remove("%at" + id);
        String next = random.nextBoolean() ? "%at" + id : pointer();
        String left = value("i32.sub %%n%d, %s", id, constant(1));
        line("branch %s, loop%d(%s, %s, %s), done%d", left, id, left, hash, next, id);
        line("done%d:", id);
    }

    /** Half the functions have slots. One of those may have no markers, and so live throughout. */
    private void declareSlots() {
        deadSlots.clear();
        for (int count = random.nextInt(2) * random.nextInt(1, 6); count > 0; count--) {
            deadSlots.add(value("stack.slot size=%d align=%d", SIZE + 4 * random.nextInt(3), 4 << random.nextInt(4)));
        }
        if (!deadSlots.isEmpty() && random.nextInt(3) == 0) {
            frames.add(deadSlots.removeLast());
            initialise(frames.getLast());
        }
    }

    /** Markers are sometimes left out or repeated. */
    private void lifetime(int depth) {
        if (deadSlots.isEmpty()) {
            return;
        }
        String slot = deadSlots.remove(random.nextInt(deadSlots.size()));
        line("stack.begin %s", slot);
        initialise(slot);
        frames.add(slot);
        statements(depth);
        frames.removeLast();
        for (int count = random.nextInt(1, 6) / 2; count > 0; count--) {
            line("stack.end %s", slot);
        }
        deadSlots.add(slot);
    }

    /** Every byte is written first, since the first content of a frame or slot is undefined. */
    private void initialise(String address) {
        for (int offset = 0; offset < SIZE; offset += Integer.BYTES) {
            line("i32.store %s, %s offset=%d", address, stored(), offset);
        }
    }

    private void frame(int depth) {
        String root = value("global.get @sp");
        String frame = value("i32.sub %s, %s", root, constant(SIZE));
        line("global.set @sp, %s", frame);
        initialise(frame);
        frames.add(frame);
        statements(depth);
        frames.removeLast();
        line("global.set @sp, %s", value("i32.add %s, %s", frame, constant(SIZE)));
    }

    private void mix(String value) {
        recent = value;
        hash = value("i32.add %s, %s", value("i32.mul %s, %s", hash, constant(31)), value);
    }

    private String address(String object) {
        String name = "%v" + names++;
        line("%s: i32 = data.address %s", name, object);
        return name;
    }

    private String constant(int number) {
        return value("i32.const %d", number);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private String value(String format, Object... arguments) {
        String name = "%v" + names++;
        out.append(name).append(" = ");
        line(format, arguments);
        return name;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String format, Object... arguments) {
        out.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
