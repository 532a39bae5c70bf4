package dev.sinter.cli.llvm;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Appends operations of LLVM to a function, with operands for which none gives poison. */
final class RandomOperations {
    private final Random random;
    private final Listing out;

    RandomOperations(Random random, Listing out) {
        this.random = random;
        this.out = out;
    }

    private String among(String words) {
        String[] choices = words.split(" ", -1);
        return choices[random.nextInt(choices.length)];
    }

    Listing.Value next() {
        LlvmType type = out.type();
        Listing.Value a = out.any(type);
        Listing.Value b = out.any(type);
        return switch (random.nextInt(type.lanes() > 0 ? 14 : 12)) {
            case 0 ->
                out.compare(
                        among(
                                type.isFloat()
                                        ? "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"
                                        : "eq ne ugt uge ult ule sgt sge slt sle"),
                        a,
                        b.name());
            case 1 ->
                out.select(
                        out.any(
                                random.nextBoolean()
                                        ? type.asIntegers(1)
                                        : type.asIntegers(1).scalar()),
                        a,
                        b.name());
            case 2, 3 -> conversion(a);
            case 4 -> bitcast(a);
            case 5 -> throughMemory(a, b);
            case 6 -> throughBranches(a, b);
            case 12, 13 -> onLanes(a, b);
            default ->
                type.isFloat() ? onFloats(a, b) : random.nextBoolean() ? arithmetic(a, b) : integerIntrinsic(a, b);
        };
    }

    private Listing.Value arithmetic(Listing.Value a, Listing.Value b) {
        LlvmType type = a.type();
        return switch (type.bits() < 3 ? 0 : random.nextInt(type.bits() > 128 ? 4 : 6)) {
            case 0, 1 -> out.binary(among("add sub mul and or xor"), a, b.name());
            case 2 -> out.binary(among("shl lshr ashr"), a, count(b));
            case 3 -> {
                String halve = among("lshr ashr");
                Listing.Value sum = out.binary(
                        halve.equals("lshr") ? "add nuw" : among("add sub") + " nsw",
                        out.binary(halve, a, type.all(1)),
                        out.binary(halve, b, type.all(1)).name());
                yield random.nextBoolean() ? out.define(type, "freeze %s", sum) : sum;
            }
            case 4 ->
                out.binary(
                        among("udiv urem"), a, out.binary("or", b, type.all(1)).name());
            default ->
                out.binary(
                        among("sdiv srem"),
                        a,
                        out.binary("or", out.binary("and", b, type.all(-3)), type.all(1))
                                .name());
        };
    }

    /** A count that is in range: a constant, or the same in each lane, or any. */
    private String count(Listing.Value value) {
        LlvmType type = value.type();
        if (random.nextBoolean()) {
            return type.all(random.nextInt(type.bits()));
        }
        Listing.Value count = out.binary("and", value, type.all(Integer.highestOneBit(type.bits()) - 1));
        return type.lanes() > 0 && random.nextBoolean()
                ? out.untyped("shufflevector %s, %s poison, %s zeroinitializer", count, type, type.asIntegers(32))
                : count.name();
    }

    private Listing.Value integerIntrinsic(Listing.Value a, Listing.Value b) {
        LlvmType type = a.type();
        String suffix = "." + type.suffix();
        return switch (type.bits() < 3 ? 0 : random.nextInt(8)) {
            // LLVM 19's own code is wrong for the smin of -1 and an i192.
            case 0, 1 ->
                out.intrinsic(
                        type,
                        among((type.bits() > 128 ? "" : "smax smin ") + "umax umin sadd.sat uadd.sat ssub.sat usub.sat")
                                + suffix,
                        a,
                        b);
            case 2 -> out.intrinsic(type, among("abs ctlz cttz") + suffix, a, "i1 false");
            case 3 ->
                out.intrinsic(
                        type,
                        among(type.bits() % 16 == 0 ? "ctpop bitreverse bswap bswap" : "ctpop bitreverse") + suffix,
                        a);
            case 4 ->
                out.intrinsic(
                        type,
                        among("fshl fshr") + suffix,
                        a,
                        random.nextBoolean() ? a : b,
                        type.bits() > 128 ? type + " " + random.nextInt(type.bits()) : out.any(type));
            case 5 -> out.intrinsic(type, among("sshl.sat ushl.sat") + suffix, a, type + " " + count(b));
            case 6 ->
                out.intrinsic(
                        type.asIntegers(8),
                        among("scmp ucmp") + "." + type.asIntegers(8).suffix() + suffix,
                        a,
                        b);
            default -> {
                String pair = "{%s, %s}".formatted(type, type.asIntegers(1));
                String name = among(type.bits() > 64 ? "sadd uadd ssub usub umul" : "sadd uadd ssub usub smul umul");
                String result = out.untyped("call %s @llvm.%s.with.overflow%s(%s, %s)", pair, name, suffix, a, b);
                out.show(out.define(type.asIntegers(1), "extractvalue %s %s, 1", pair, result));
                yield out.define(type, "extractvalue %s %s, 0", pair, result);
            }
        };
    }

    private Listing.Value onFloats(Listing.Value a, Listing.Value b) {
        LlvmType type = a.type();
        String suffix = "." + type.suffix();
        return switch (random.nextInt(7)) {
            case 0, 1 -> out.binary(among("fadd fsub fmul fdiv frem"), a, b.name());
            case 2 -> out.define(type, "fneg %s", a);
            case 3 -> out.intrinsic(type, among("sqrt fabs ceil floor trunc rint nearbyint round") + suffix, a);
            case 4 ->
                out.intrinsic(type, among(type.bits() > 64 ? "copysign" : "copysign minimum maximum") + suffix, a, b);
            // These may give either zero.
            case 5 -> out.binary("fadd", out.intrinsic(type, among("minnum maxnum") + suffix, a, b), type.real(0));
            default -> out.intrinsic(type.asIntegers(1), "is.fpclass" + suffix, a, "i32 " + random.nextInt(1024));
        };
    }

    private Listing.Value conversion(Listing.Value a) {
        LlvmType from = a.type();
        LlvmType to = random.nextInt(3) == 0
                ? LlvmType.floats(random, from.lanes())
                : LlvmType.integers(random, from.lanes());
        if (from.isFloat() == to.isFloat()) {
            boolean grows = to.bits() > from.bits();
            return to.equals(from)
                    ? a
                    : out.convert(
                            to.isFloat() ? grows ? "fpext" : "fptrunc" : grows ? among("zext sext") : "trunc", a, to);
        }
        if (Math.max(from.bits(), to.bits()) > 128 || Math.min(from.bits(), to.bits()) == 1) {
            return a;
        }
        if (to.isFloat()) {
            return out.convert(among("sitofp uitofp"), a, to);
        }
        String operation = among("fptosi fptoui");
        if (random.nextBoolean()) {
            return out.intrinsic(to, operation + ".sat." + to.suffix() + "." + from.suffix(), a);
        }
        Listing.Value magnitude = out.intrinsic(from, "fabs." + from.suffix(), a);
        Listing.Value fits = out.compare("olt", magnitude, from.real(Math.scalb(1.0, to.bits() - 1)));
        return out.select(fits, out.convert(operation, operation.equals("fptosi") ? a : magnitude, to), to.all(0));
    }

    private Listing.Value bitcast(Listing.Value a) {
        int total = a.type().totalBits();
        int bits = List.of(1, 8, 16, 32, 64, total).get(random.nextInt(6));
        if (total % bits != 0 || total / bits > 32 || bits > 256) {
            return a;
        }
        boolean isFloat = (bits == 32 || bits == 64) && random.nextInt(3) == 0;
        return out.convert("bitcast", a, new LlvmType(isFloat, bits, bits == total ? 0 : total / bits));
    }

    private Listing.Value throughMemory(Listing.Value a, Listing.Value b) {
        LlvmType type = a.type();
        if (type.lanes() > 0 || !List.of(8, 16, 32, 64).contains(type.bits()) || random.nextBoolean()) {
            String pair = "{i8, [2 x %s]}".formatted(type);
            String first = out.untyped("insertvalue %s zeroinitializer, %s, 1, 0", pair, a);
            out.line("store volatile %s %s, ptr %%buffer, align 1"
                    .formatted(pair, out.untyped("insertvalue %s %s, %s, 1, 1", pair, first, b)));
            String address = out.untyped(
                    "getelementptr inbounds %s, ptr %%buffer, i32 0, i32 1, i32 %s",
                    pair,
                    out.convert("zext", out.any(new LlvmType(false, 1, 0)), new LlvmType(false, 32, 0))
                            .name());
            return out.define(type, "load volatile %s, ptr %s, align 1", type, address);
        }
        out.line("store atomic " + a + ", ptr %buffer seq_cst, align 8");
        if (!type.isFloat() && random.nextInt(4) == 0) {
            String result = out.untyped(
                    "cmpxchg ptr %%buffer, %s, %s seq_cst seq_cst", random.nextBoolean() ? a : b, out.any(type));
            out.untyped("zext i1 %s to i8", out.untyped("extractvalue {%s, i1} %s, 1", type, result));
        } else {
            String update = among(
                    type.isFloat()
                            ? "xchg fadd fsub"
                            : "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap");
            out.untyped("atomicrmw %s ptr %%buffer, %s seq_cst", update, b);
        }
        return out.define(type, "load atomic %s, ptr %%buffer seq_cst, align 8", type);
    }

    /** A switch, whose cases crowd around a few values, joins two values again. */
    private Listing.Value throughBranches(Listing.Value a, Listing.Value b) {
        LlvmType type = LlvmType.integers(random, 0);
        int spare = Math.max(Long.SIZE - type.bits(), 0);
        long start = List.of(0L, 2L, -9L, 100L, Long.MAX_VALUE >> spare).get(random.nextInt(5)) << spare >> spare;
        Listing.Value selector =
                out.binary("add", out.binary("and", out.any(type), "" + (31L << spare >> spare)), "" + start);
        String label = out.fresh();
        int targets = 1 + random.nextInt(2);
        StringBuilder cases = new StringBuilder();
        random.longs(random.nextInt(24), 0, 32)
                .map(step -> (start + (random.nextInt(6) == 0 ? step * step * step : step)) << spare >> spare)
                .distinct()
                .forEach(value ->
                        cases.append(" %s %d, label %%%s.%d".formatted(type, value, label, random.nextInt(targets))));
        Listing.Value c = out.any(a.type());
        out.line("switch %s, label %%%s.2 [%s ]".formatted(selector, label, cases));
        for (int i = 0; i < 3; i++) {
            out.line("%s.%d: br label %%%1$s".formatted(label, i));
        }
        out.line(label + ":");
        return out.define(
                a.type(),
                "phi %s [%s, %%%5$s.0], [%s, %%%5$s.1], [%s, %%%5$s.2]",
                a.type(),
                a.name(),
                b.name(),
                c.name(),
                label);
    }

    private Listing.Value onLanes(Listing.Value a, Listing.Value b) {
        LlvmType type = a.type();
        LlvmType word = new LlvmType(false, 32, 0);
        String lane = random.nextBoolean()
                ? "" + random.nextInt(type.lanes())
                : out.binary("urem", out.any(word), "" + type.lanes()).name();
        return switch (random.nextInt(4)) {
            case 0 -> out.define(type.scalar(), "extractelement %s, i32 %s", a, lane);
            case 1 -> out.define(type, "insertelement %s, %s, i32 %s", a, out.any(type.scalar()), lane);
            case 2 -> {
                int lanes = List.of(type.lanes(), type.lanes(), 2, 3, 4, 8, 16).get(random.nextInt(7));
                int first = random.nextInt(2 * type.lanes());
                boolean isRun = random.nextBoolean();
                List<String> mask = IntStream.range(0, lanes)
                        .mapToObj(i -> "i32 " + (isRun ? first + i : random.nextInt(64)) % (2 * type.lanes()))
                        .toList();
                yield out.define(
                        type.withLanes(lanes),
                        "shufflevector %s, %s, %s <%s>",
                        a,
                        b,
                        word.withLanes(lanes),
                        Listing.list(mask));
            }
            default ->
                type.isFloat()
                        ? out.intrinsic(
                                type.scalar(),
                                "vector.reduce." + among("fadd fmul") + "." + type.suffix(),
                                out.any(type.scalar()),
                                a)
                        : out.intrinsic(
                                type.scalar(),
                                "vector.reduce." + among("add mul and or xor smax smin umax umin") + "."
                                        + type.suffix(),
                                a);
        };
    }
}
