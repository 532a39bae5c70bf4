package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Emitter;
import dev.sinter.bitcode.emit.Term;
import dev.sinter.bitcode.emit.Word;
import dev.sinter.bitcode.llvm.Comparison;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lowers a switch. Its cases are sorted and joined into ranges; a run of ranges becomes a few tests, a test of one bit
 * in a mask, or a table, and a run too sparse for those is split by a comparison.
 */
final class Switches {
    /** The values from {@code low} to {@code high}, taken with their signs, go to one of LLVM's blocks. */
    private record Range(long low, long high, int target) {}

    private static final int MAX_TESTS = 3;

    /** A test takes about this many bytes, and an entry of a table one. */
    private static final int ENTRIES_PER_RANGE = 10;

    /** V8 takes 65,520. */
    private static final int MAX_ENTRIES = 65_000;

    private final Emitter emit;
    private final Edges edges;
    private final int selector;
    private final int fallback;

    private Switches(Emitter emit, Edges edges, int selector, int fallback) {
        this.emit = emit;
        this.edges = edges;
        this.selector = selector;
        this.fallback = fallback;
    }

    /** Each value goes to the target at its index, and all others to the fallback. */
    static void lower(
            Operations operations, Edges edges, Term selector, List<BigInteger> values, int[] targets, int fallback) {
        Emitter emit = operations.emitter();
        if (selector.bits() > Long.SIZE) {
            for (int i = 0; i < targets.length; i++) {
                Term matches = operations.compare(
                        Comparison.EQ, selector, operations.constant(selector.type(), values.get(i)));
                emit.exitIf(matches.value(), edges.to(targets[i]));
            }
            emit.jump(edges.to(fallback));
            return;
        }
        List<Range> cases = new ArrayList<>();
        for (int i = 0; i < targets.length; i++) {
            long value = selector.bits() == Integer.SIZE
                    ? values.get(i).intValue()
                    : values.get(i).longValue();
            if (targets[i] != fallback) {
                cases.add(new Range(value, value, targets[i]));
            }
        }
        new Switches(emit, edges, operations.extended(selector, false).value(), fallback).lower(join(cases));
    }

    private static List<Range> join(List<Range> cases) {
        cases.sort((one, other) -> Long.compare(one.low, other.low));
        List<Range> ranges = new ArrayList<>();
        for (Range next : cases) {
            Range last = ranges.isEmpty() ? null : ranges.getLast();
            if (last != null && last.high == next.low) {
                throw Refusal.malformed("a switch has two cases for one value");
            } else if (last != null && last.high + 1 == next.low && last.target == next.target) {
                ranges.set(ranges.size() - 1, new Range(last.low, next.high, last.target));
            } else {
                ranges.add(next);
            }
        }
        return ranges;
    }

    private void lower(List<Range> ranges) {
        long span = ranges.isEmpty() ? 0 : ranges.getLast().high - ranges.getFirst().low;
        if (ranges.size() >= MAX_TESTS && span >= 0 && span < Long.SIZE && haveOneTarget(ranges)) {
            testBit(ranges, span);
        } else if (ranges.size() >= MAX_TESTS
                && span >= 0
                && span < Math.min((long) ENTRIES_PER_RANGE * ranges.size(), MAX_ENTRIES)) {
            jumpThroughTable(ranges, span);
        } else if (ranges.size() <= MAX_TESTS) {
            testEach(ranges);
        } else {
            int split = widestGap(ranges);
            int upper = emit.body().addBlock();
            emit.exitIf(emit.withConstant(Word.GE_S, selector, ranges.get(split).low), new Emitter.Exit(upper));
            lower(ranges.subList(0, split));
            emit.moveTo(upper);
            lower(ranges.subList(split, ranges.size()));
        }
    }

    private static boolean haveOneTarget(List<Range> ranges) {
        for (Range range : ranges) {
            if (range.target != ranges.getFirst().target) {
                return false;
            }
        }
        return true;
    }

    /** Keeps dense runs together. Looking only at the middle keeps the tree shallow. */
    private static int widestGap(List<Range> ranges) {
        int margin = Math.max(1, ranges.size() / 16);
        int best = ranges.size() / 2;
        for (int i = margin; i <= ranges.size() - margin; i++) {
            best = Long.compareUnsigned(gapBefore(ranges, i) / 2, gapBefore(ranges, best)) > 0 ? i : best;
        }
        return best;
    }

    private static long gapBefore(List<Range> ranges, int index) {
        return ranges.get(index).low - ranges.get(index - 1).high;
    }

    private void testEach(List<Range> ranges) {
        if (ranges.isEmpty()) {
            emit.jump(edges.to(fallback));
        }
        for (int i = 0; i < ranges.size(); i++) {
            Range range = ranges.get(i);
            int matches = range.low == range.high
                    ? emit.withConstant(Word.EQ, selector, range.low)
                    : emit.withConstant(Word.LE_U, distanceFrom(range.low), range.high - range.low);
            if (i + 1 < ranges.size()) {
                emit.exitIf(matches, edges.to(range.target));
            } else {
                emit.branch(matches, edges.to(range.target), edges.to(fallback));
            }
        }
    }

    private int distanceFrom(long low) {
        return emit.withConstant(Word.ADD, selector, -low);
    }

    private void testBit(List<Range> ranges, long span) {
        long last = ranges.getLast().high;
        int width = span < Integer.SIZE ? Integer.SIZE : Long.SIZE;
        long first = ranges.getFirst().low >= 0 && last < width ? 0 : ranges.getFirst().low;
        long mask = 0;
        for (Range range : ranges) {
            mask |= -1L >>> (Long.SIZE - 1 - (range.high - range.low)) << (range.low - first);
        }
        int distance = distanceFrom(first);
        emit.exitIf(emit.withConstant(Word.GT_U, distance, last - first), edges.to(fallback));
        boolean isWide = emit.type(distance) == ValueType.I64;
        int count = isWide || width == Integer.SIZE ? distance : emit.op(Opcode.I64_EXTEND_I32_U, distance);
        int shifted = emit.op(Word.SHR_U, emit.constant(emit.type(count), mask), count);
        int low = emit.type(shifted) == ValueType.I64 ? emit.op(Opcode.I32_WRAP_I64, shifted) : shifted;
        emit.branch(emit.withConstant(Word.AND, low, 1), edges.to(ranges.getFirst().target), edges.to(fallback));
    }

    private void jumpThroughTable(List<Range> ranges, long span) {
        // Up to three more entries are no longer than the subtraction.
        long low = ranges.getFirst().low;
        long first = low > 0 && low <= 3 ? 0 : low;
        int size = (int) (span + low - first) + 1;
        int index = distanceFrom(first);
        if (emit.type(index) == ValueType.I64) {
            emit.exitIf(emit.withConstant(Word.GE_U, index, size), edges.to(fallback));
            index = emit.op(Opcode.I32_WRAP_I64, index);
        }
        int[] cases = new int[size + 1];
        List<Emitter.Exit> exits = new ArrayList<>(List.of(edges.to(fallback)));
        Int2IntOpenHashMap positions = new Int2IntOpenHashMap();
        for (Range range : ranges) {
            if (!positions.containsKey(range.target)) {
                positions.put(range.target, exits.size());
                exits.add(edges.to(range.target));
            }
            Arrays.fill(cases, (int) (range.low - first), (int) (range.high - first) + 1, positions.get(range.target));
        }
        emit.switchOn(index, cases, exits);
    }
}
