package dev.sinter.opt.share;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.Traits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which repeats of a listing become functions, and writes those functions and their callers.
 *
 * <p>The choice is greedy, by the share of its stretches' bytes that a function saves. That puts a long repeat before
 * the shorter ones within it, which the next round can still find in its body. Taking stretches makes the repeats that
 * overlap them worth less, so each is priced again when its turn comes, and waits if it is no longer the best.
 */
final class Selection {
    /** A call takes time, so it must save this many bytes; in {@linkplain Listing#isHot hot} code, that many. */
    static final int LEAST_SAVING = 8;

    private static final int LEAST_HOT_SAVING = 40;

    /** More values than this would hardly pay, and engines limit the parameters. */
    private static final int MAX_VALUES = 64;

    /** Stands for the input file of the new functions, which have no names. */
    private static final String ORIGIN = "<outlined>";

    /** Stretches that are free and apart, and the bytes that one function would save of all that they take. */
    private record Bid(Boundary boundary, Outline outline, IntArrayList starts, int gain, int bytes) {
        double merit() {
            return (double) gain / bytes;
        }
    }

    private record Turn(Repeat repeat, double merit, int number) implements Comparable<Turn> {
        @Override
        public int compareTo(Turn other) {
            return merit != other.merit ? Double.compare(other.merit, merit) : Integer.compare(number, other.number);
        }
    }

    private record Callee(Outline outline, int length, int function, int[] globals) {}

    private final Program program;
    private final Prices prices;
    private final Carriers carriers;
    private final LocalFlow flow;
    private final Listing listing;
    private final boolean[] taken;

    /** By the start of a stretch that is taken. */
    private final @Nullable Callee[] callees;

    Selection(Program program, Prices prices, Carriers carriers, LocalFlow flow) {
        this.program = program;
        this.prices = prices;
        this.carriers = carriers;
        this.flow = flow;
        listing = flow.listing;
        taken = new boolean[listing.at.length];
        callees = new Callee[listing.at.length];
    }

    void outline(List<Repeat> repeats) {
        PriorityQueue<Turn> turns = new PriorityQueue<>();
        for (Repeat repeat : repeats) {
            Bid bid = bid(repeat);
            if (bid != null) {
                turns.add(new Turn(repeat, bid.merit(), turns.size()));
            }
        }
        while (!turns.isEmpty()) {
            Turn turn = turns.remove();
            Bid bid = bid(turn.repeat());
            if (bid != null && bid.merit() >= turn.merit()) {
                accept(bid);
            } else if (bid != null) {
                turns.add(new Turn(turn.repeat(), bid.merit(), turn.number()));
            }
        }
        for (int member = 0; member < listing.functions.size(); member++) {
            Decoded function = listing.functions.get(member);
            int start = listing.start(member);
            int end = listing.start(member + 1);
            if (!isFree(start, end)) {
                CodeWalk.visit(program, function.function(), (_, old) -> rewrite(function, old, start, end));
            }
        }
    }

    /** Null if there is nothing to gain. */
    private @Nullable Bid bid(Repeat repeat) {
        IntArrayList free = new IntArrayList();
        int end = 0;
        for (int start : repeat.starts()) {
            if (start >= end && isFree(start, start + repeat.length())) {
                end = start + repeat.length();
                if (!repeat.hasExit() || flow.exitsAgree(start, repeat.length(), repeat.exit())) {
                    free.add(start);
                }
            }
        }
        return free.size() < 2 ? null : bid(repeat, free);
    }

    private @Nullable Bid bid(Repeat repeat, IntArrayList candidates) {
        Boundary boundary = new Boundary(repeat, candidates, flow);
        Outline outline = new Outline(boundary, listing);
        int callSize = prices.ofCalls(candidates.size()) / candidates.size();
        IntArrayList starts = new IntArrayList(candidates.size());
        int gain = 0;
        int allBytes = 0;
        for (int i = 0; i < candidates.size(); i++) {
            int start = candidates.getInt(i);
            int bytes = listing.bytes(start, start + repeat.length());
            int saving = bytes - outline.sizeAroundCall(start);
            if (saving - callSize >= (listing.isHot(start) ? LEAST_HOT_SAVING : LEAST_SAVING)) {
                starts.add(start);
                gain += saving;
                allBytes += bytes;
            }
        }
        if (starts.size() < 2 || boundary.arguments.size() + boundary.carried.size() > MAX_VALUES) {
            return null;
        }
        gain -= prices.ofCalls(starts.size()) + prices.ofFunction(boundary.signature(), outline.bodySize());
        gain -= carriers.price(boundary.typesOf(boundary.carried));
        return gain > 0 ? new Bid(boundary, outline, starts, gain, allBytes) : null;
    }

    private boolean isFree(int start, int end) {
        for (int position = start; position < end; position++) {
            if (taken[position]) {
                return false;
            }
        }
        return true;
    }

    private void accept(Bid bid) {
        Boundary boundary = bid.boundary();
        int[] globals = carriers.take(boundary.typesOf(boundary.carried));
        Callee callee = new Callee(
                bid.outline(), boundary.repeat.length(), program.functions().size(), globals);
        Function function = new Function(null, program.typeIndexFor(boundary.signature()), null);
        function.setCode(bid.outline().body(globals));
        function.setOrigin(ORIGIN);
        program.functions().add(function);
        prices.add(boundary.signature(), bid.starts().size());
        for (int start : bid.starts().toIntArray()) {
            Arrays.fill(taken, start, start + boundary.repeat.length(), true);
            callees[start] = callee;
        }
    }

    private void rewrite(Decoded function, Code old, int start, int end) {
        Splicer out = Splicer.withLocals(
                function.locals(), program.functionType(function.function()).parameters().length);

        long[] locations = locations(old, end - start);
        Provenance.Builder stretches = new Provenance.Builder();
        for (int position = start; position < end; position++) {
            Callee callee = callees[position];
            if (callee != null) {
                stretches.add(out.offset(), locationOfCall(position, callee.length(), locations, position - start));
                callee.outline().writeCall(position, callee.function(), callee.globals(), out);
            } else if (!taken[position]) {
                stretches.add(out.offset(), locations[position - start]);
                out.copy(listing.at[position]);
            }
        }
        Code code = out.finish().with(stretches.build(old.provenance().calls()));
        program.functions().get(function.function()).setCode(code);
    }

    /** That of each instruction. */
    private static long[] locations(Code code, int count) {
        long[] locations = new long[count];
        if (code.provenance().offsets().length == 0) {
            Arrays.fill(locations, code.provenance().at(0));
            return locations;
        }
        InstructionReader in = new InstructionReader(code);
        in.readLocals(IntArrays.EMPTY_ARRAY);
        for (int i = 0; i < count; i++) {
            in.next();
            locations[i] = code.provenance().at(in.offset() - code.bytes().start());
        }
        return locations;
    }

    /** A stack shows the call for whichever instruction of its stretch has trapped or called, so it must suit them all. */
    private long locationOfCall(int start, int length, long[] locations, int first) {
        long location = locations[first];
        boolean isSeen = false;
        for (int i = 0; i < length; i++) {
            if (listing.at[start + i].opcode().has(Traits.MAY_TRAP)) {
                location = isSeen ? Provenance.common(location, locations[first + i]) : locations[first + i];
                isSeen = true;
            }
        }
        return location;
    }
}
