package dev.sinter.x64.bounds;

import dev.sinter.wasm.type.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Writes a function of two pointers and a word of flags, whose accesses lie close together in branches and loops. */
final class RandomAccesses {
    private static final List<String> LOADS = List.of("i64.load", "i64.load32_u", "i64.load16_s", "i64.load8_u");
    private static final List<String> STORES = List.of("i64.store", "i64.store32", "i64.store16", "i64.store8");

    private final SplittableRandom random;
    private final String type;
    private final StringBuilder text = new StringBuilder();
    private final List<String> pointers = new ArrayList<>(List.of("%p", "%q"));
    private String loaded = "%ones";
    private int names;

    RandomAccesses(SplittableRandom random) {
        this.random = random;
        type = random.nextInt(4) == 0 ? "i64" : "i32";
    }

    String write() {
        line("memory @m: %smin=1%s", type.equals("i64") ? "i64 " : "", random.nextBoolean() ? " max=3" : "");
        line("global @g: mut i64 = (i64.const 0)");
        line("data @d in @m at (%s.const 65500) = \"abcdefghijklmnopqrstuvwxyz0123456789\"", type);
        line("func @f(%%p: %s, %%q: %s, %%flags: i32) -> i64 {", type, type);
        line("%%ones = i64.const 0x0102030405060708");
        sequence(2);
        line("return %s\n}", loaded);
        return text.toString();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String format, Object... arguments) {
        text.append(format.formatted(arguments)).append('\n');
    }

    private String define(String operation) {
        String name = "%v" + names++;
        line("%s = %s", name, operation);
        return name;
    }

    private String constant(String ofType, int value) {
        return define(ofType + ".const " + value);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String offset() {
        return " offset=" + (random.nextBoolean() ? 0 : random.nextInt(20));
    }

    private void sequence(int depth) {
        for (int count = random.nextInt(1, 9); count > 0; count--) {
            switch (random.nextInt(depth > 0 ? 16 : 13)) {
                case 0, 1, 2, 3, 4 -> loaded = define(pick(LOADS) + " " + pick(pointers) + offset());
                case 5, 6 -> line("%s %s, %%ones%s", pick(STORES), pick(pointers), offset());
                case 7, 8, 9, 10 -> pointers.add(derivedPointer());
                case 11 -> effect();
                case 12 -> shortRange();
                case 13 -> conditional(depth - 1);
                default -> loop(depth - 1);
            }
        }
    }

    private String derivedPointer() {
        String base = pick(pointers);
        return switch (random.nextInt(8)) {
            case 0 -> constant(type, MemoryType.PAGE_SIZE - random.nextInt(40));
            case 1 -> define(type + ".and " + base + ", " + constant(type, random.nextBoolean() ? 0xffff : -4));
            case 2 -> define(type + ".or " + base + ", " + constant(type, random.nextInt(8)));
            case 3 -> define(type + ".sub " + base + ", " + constant(type, random.nextInt(-4, 12)));
            case 4 -> define(type + ".add " + define(type + ".and %q, " + constant(type, 7)) + ", " + base);
            default -> define(type + ".add " + base + ", " + constant(type, random.nextInt(-4, 12)));
        };
    }

    private void effect() {
        switch (random.nextInt(3)) {
            case 0 -> line("global.set @g, %s", define("i64.const " + names));
            case 1 -> define("i32.div_u %flags, " + flag());
            default -> define("memory.grow @m, " + constant(type, 1));
        }
    }

    private String flag() {
        return define("i32.and %flags, " + constant("i32", 1 << random.nextInt(6)));
    }

    private void shortRange() {
        String length = constant(type, random.nextInt(1, random.nextBoolean() ? 9 : 50));
        if (random.nextBoolean()) {
            line("memory.copy @m, @m, %s, %s, %s", pick(pointers), pick(pointers), length);
        } else {
            line(
                    "memory.fill @m, %s, %s, %s",
                    pick(pointers), random.nextBoolean() ? "%flags" : constant("i32", 0x1a5), length);
        }
    }

    private void conditional(int depth) {
        int label = names++;
        String bound = constant(type, MemoryType.PAGE_SIZE - random.nextInt(30));
        String condition = random.nextBoolean() ? flag() : define(type + ".lt_u " + pick(pointers) + ", " + bound);
        line("branch %s, then%d, join%d\nthen%d:", condition, label, label, label);
        nested(depth);
        line("jump join%d\njoin%d:", label, label);
    }

    private void loop(int depth) {
        int label = names++;
        String entry = "loop%d(%s, %s)".formatted(label, constant("i32", 3), pick(pointers));
        line(random.nextBoolean() ? "jump " + entry.replace("%", "%%") : "branch %s, %s, done%d", flag(), entry, label);
        line("loop%d(%%left%d: i32, %%at%d: %s):", label, label, label, type);
        pointers.add("%at" + label);
        nested(depth);
        pointers.removeLast();
        String left = define("i32.sub %left" + label + ", " + constant("i32", 1));
        String next = define(type + ".add %at" + label + ", " + constant(type, random.nextInt(-4, 9)));
        line("branch %s, loop%d(%s, %s), done%d\ndone%d:", left, label, left, next, label, label);
    }

    /** Nothing that it defines is in scope afterwards. */
    private void nested(int depth) {
        int known = pointers.size();
        String before = loaded;
        sequence(depth);
        pointers.subList(known, pointers.size()).clear();
        loaded = before;
    }
}
