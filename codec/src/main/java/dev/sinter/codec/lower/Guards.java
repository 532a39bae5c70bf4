package dev.sinter.codec.lower;

import static java.util.Objects.requireNonNull;

import dev.sinter.codec.lower.Outline.Bare;
import dev.sinter.codec.lower.Outline.Close;
import dev.sinter.codec.lower.Outline.Divide;
import dev.sinter.codec.lower.Outline.Item;
import dev.sinter.codec.lower.Outline.Label;
import dev.sinter.codec.lower.Outline.Open;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Handlers;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a construct around each statement whose exceptions would otherwise go the wrong way: a {@code try_table} with
 * its handlers, or in the legacy form a {@code try} that delegates to the first of them.
 *
 * <p>Neighbours with the same destination share one construct, which grows to whole statements of the innermost arm
 * that holds them both, provided that nothing else in there can throw.
 */
final class Guards {
    private static final int NONE = Body.NONE;

    /** The destination of what needs no construct. Others are handlers, or NONE for the caller. */
    private static final int AS_IT_IS = -2;

    /** How many constructs are crossed to join two statements. */
    private static final int MAX_CLIMB = 24;

    /** The positions before and after a construct at which the stack is empty, once they are known. */
    private static final class Statement {
        int start;
        int end = NONE;
    }

    /** The function's code, or that of one part of a construct. */
    private static final class Arm {
        final @Nullable Arm outer;
        final int depth;
        final boolean hasResults;
        final Statement statement;

        /** The legacy handler that would get an exception from here. */
        final int handler;

        int height;
        int lastBoundary = NONE;
        final List<Statement> unfinished = new ArrayList<>(0);

        Arm(@Nullable Arm outer, boolean hasResults, Statement statement, int handler) {
            this.outer = outer;
            this.depth = outer == null ? 0 : outer.depth + 1;
            this.hasResults = hasResults;
            this.statement = statement;
            this.handler = handler;
        }
    }

    private record Thrower(int position, Arm arm, int destination) {}

    /** Steps to enclose, which leave a value of this type. */
    private record Region(Arm arm, int start, int end, int type) {}

    private final Body body;
    private final Unwinding unwinding;
    private final Listing listing;
    private final int[] steps;
    private final List<Thrower> throwers = new ArrayList<>();

    /** The positions before which the stack of the innermost arm is empty. */
    private final BitSet isBoundary = new BitSet();

    /** The labels that open and close before each position. */
    private final Int2ObjectOpenHashMap<Label> openings = new Int2ObjectOpenHashMap<>();

    private final Int2ObjectOpenHashMap<Label> closings = new Int2ObjectOpenHashMap<>();
    private final BitSet needsUnreachable = new BitSet();
    private final IdentityHashMap<Label, Label> wrappers = new IdentityHashMap<>();
    private Arm arm;

    private Guards(Body body, Unwinding unwinding, Listing listing) {
        this.body = body;
        this.unwinding = unwinding;
        this.listing = listing;
        steps = listing.steps();
        arm = new Arm(null, body.signature().results().length > 0, new Statement(), NONE);
    }

    static void insert(Body body, Unwinding unwinding, Listing listing) {
        if (!unwinding.hasHandlers()) {
            return;
        }
        Guards guards = new Guards(body, unwinding, listing);
        guards.survey();
        List<Thrower> all = guards.throwers;
        for (int start = 0, end = 0; start < all.size(); start = end) {
            while (end < all.size() && all.get(end).destination == all.get(start).destination) {
                end++;
            }
            if (all.get(start).destination != AS_IT_IS) {
                int floor = start == 0 ? NONE : all.get(start - 1).position;
                guards.enclose(
                        all.subList(start, end), floor, end == all.size() ? listing.size() : all.get(end).position);
            }
        }
        guards.rebuild();
    }

    private void survey() {
        for (int position = 0; position <= listing.size(); position++) {
            if (arm.height == 0 && (position == 0 || !listing.terminates(steps[position - 1]))) {
                isBoundary.set(position);
                arm.lastBoundary = position;
                for (Statement statement : arm.unfinished) {
                    statement.end = position;
                }
                arm.unfinished.clear();
            }
            if (position < listing.size()) {
                visit(position, steps[position]);
            }
        }
    }

    private void visit(int position, int step) {
        Item item = Step.kind(step) == Step.CONTROL ? listing.item(step) : null;
        int instruction = listing.instruction(step);
        if (instruction != NONE && unwinding.mayThrow(instruction)) {
            int block = body.block(instruction);
            int wanted = instruction == body.last(block) ? Handlers.innermost(body, block) : NONE;
            throwers.add(new Thrower(position, arm, wanted == arm.handler ? AS_IT_IS : wanted));
        }
        arm.height -= listing.operandCount(step);
        if (item instanceof Open(Label label)) {
            open(position, label);
        } else if (item instanceof Divide(Label label)) {
            Arm outer = requireNonNull(arm.outer);
            arm = new Arm(
                    outer,
                    arm.hasResults,
                    arm.statement,
                    wrappers.containsKey(label) ? unwinding.fallback(label.handler) : outer.handler);
        } else if (item instanceof Close(Label label)) {
            requireNonNull(arm.outer).unfinished.add(arm.statement);
            arm = requireNonNull(arm.outer);
            if (wrappers.containsKey(label)) {
                closings.put(position + 1, wrappers.get(label));
            }
        }
        arm.height += listing.resultCount(step);
    }

    /** What a legacy {@code catch} lets through must get to the next handler too. */
    private void open(int position, Label label) {
        boolean isTry = label.construct == Opcode.TRY;
        if (isTry) {
            throwers.add(new Thrower(position, arm, AS_IT_IS));
            int next = unwinding.fallback(label.handler);
            if (next != arm.handler && body.opcode(body.first(label.handler)) == Opcode.CATCH) {
                wrappers.put(label, guardFor(next, label.type));
                openings.put(position, wrappers.get(label));
            }
        }
        Statement statement = new Statement();
        statement.start = arm.lastBoundary;
        arm = new Arm(arm, label.resultCount() > 0, statement, isTry ? label.handler : arm.handler);
    }

    /** Encloses throwers with one destination, which stand between two positions that must stay outside. */
    private void enclose(List<Thrower> run, int floor, int ceiling) {
        List<Region> regions = new ArrayList<>();
        for (Thrower thrower : run) {
            if (!regions.isEmpty() && thrower.position < regions.getLast().end) {
                continue;
            }
            Listing.Site site = listing.site(thrower.position);
            Region own = new Region(thrower.arm, site.start(), site.end(), site.type());
            Region joined = regions.isEmpty() ? null : join(regions.getLast(), own);
            Region region = joined != null && joined.start > floor && joined.end <= ceiling ? joined : own;
            while (!regions.isEmpty() && regions.getLast().start >= region.start) {
                regions.removeLast();
            }
            regions.add(region);
        }
        for (Region region : regions) {
            Label guard = guardFor(run.getFirst().destination, region.type);
            openings.put(region.start, guard);
            closings.put(region.end, guard);
            needsUnreachable.set(region.end, region.arm.hasResults && listing.terminates(steps[region.end - 1]));
        }
    }

    private @Nullable Region join(Region earlier, Region later) {
        Arm left = earlier.arm;
        Arm right = later.arm;
        int start = isBoundary.get(earlier.start) ? earlier.start : NONE;
        int end = isBoundary.get(later.start) ? later.end : NONE;
        for (int climbed = 0; !left.equals(right) && climbed < MAX_CLIMB; climbed++) {
            if (left.depth >= right.depth) {
                start = left.statement.start;
                left = requireNonNull(left.outer);
            } else {
                end = right.statement.end;
                right = requireNonNull(right.outer);
            }
        }
        int type = right.equals(later.arm) ? later.type : ValueType.VOID;
        return left.equals(right) && start != NONE && end != NONE ? new Region(left, start, end, type) : null;
    }

    private Label guardFor(int destination, int type) {
        Label guard = new Label(unwinding.isLegacy() ? Opcode.TRY : Opcode.TRY_TABLE, type);
        guard.receivers = new ArrayList<>();
        for (int handler = destination;
                handler != NONE;
                handler = unwinding.isLegacy() ? NONE : unwinding.fallback(handler)) {
            guard.receivers.add(unwinding.label(handler));
        }
        return guard;
    }

    private void rebuild() {
        IntArrayList rebuilt = new IntArrayList(listing.size() + 2 * openings.size());
        for (int position = 0; position <= listing.size(); position++) {
            if (closings.containsKey(position)) {
                rebuilt.add(listing.control(new Close(closings.get(position))));
            }
            if (needsUnreachable.get(position)) {
                rebuilt.add(listing.control(new Bare(Opcode.UNREACHABLE)));
            }
            if (openings.containsKey(position)) {
                rebuilt.add(listing.control(new Open(openings.get(position))));
            }
            if (position < listing.size()) {
                rebuilt.add(steps[position]);
            }
        }
        listing.replace(rebuilt.elements(), rebuilt.size());
    }
}
