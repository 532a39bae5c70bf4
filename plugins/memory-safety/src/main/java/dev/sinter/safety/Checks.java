package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the checks of one function. The shadow has a bit for each byte, so a check is one load, a shift by the address's
 * low bits, and a test against the bytes that the accesses touch.
 */
final class Checks {
    /** What a load of 64 bits covers after a shift by up to 7. */
    static final int MAX_SPAN = Long.SIZE - 7;

    /** The same for 32 bits, against which a test needs no register for its mask. */
    static final int NARROW_SPAN = Integer.SIZE - 7;

    /** Up to here, an offset moves into that of the shadow's load. */
    private static final long MAX_FOLDED_OFFSET = 1 << 24;

    private final Support support;
    private final Places places;
    private int ordinal;

    Checks(Support support, Places places) {
        this.support = support;
        this.places = places;
    }

    /** Reads each window, and then tests for each group. Splitting blocks is cheapest from their ends. */
    void insert(CheckPlan plan) {
        Map<CheckPlan.Group, Shifted> sources = new HashMap<>();
        for (CheckPlan.Window window : plan.windows()) {
            Shifted shifted = read(window);
            window.groups.forEach(group -> sources.put(group, shifted));
        }
        plan.groups().reversed().forEach(group -> test(group, requireNonNull(sources.get(group))));
    }

    /** A word of the shadow, whose lowest bit is that of the byte at an offset from its groups' base. */
    private record Shifted(Value bits, long offset) {}

    /** An address, as a value and a constant to add to it. */
    private record Address(Value base, long offset) {}

    /** The address at an offset from a group's base, made from the operand of its first access. */
    private static Address addressAt(Builder at, CheckPlan.Group group, long offset) {
        CheckPlan.Member first = group.first();
        Value base = first.instruction().operand(0);
        long distance = first.access().offset() + offset - first.offset();
        return first.access()
                .data()
                .map(data -> new Address(at.op("add", base, at.addressOf(data, distance)), 0))
                .orElse(new Address(base, distance));
    }

    private static Value sum(Builder at, Address address) {
        return address.offset == 0 ? address.base : at.op("add", address.base, address.offset);
    }

    private Shifted read(CheckPlan.Window window) {
        CheckPlan.Group first = window.groups.getFirst();
        Builder at = first.first().instruction().before();
        long span = window.end - window.start;
        Address start = addressAt(at, first, window.start);
        if (window.groups.size() == 1
                && first.members.size() == 1
                && first.first().access().alignment() >= span) {
            return new Shifted(readAligned(at, start), window.start);
        }
        if (start.offset < 0 || start.offset > MAX_FOLDED_OFFSET || start.offset % Byte.SIZE + span > MAX_SPAN) {
            start = new Address(sum(at, start), 0);
        }
        long bits = start.offset % Byte.SIZE + span + Byte.SIZE - 1;
        String load = bits <= Byte.SIZE
                ? "i32.load8_u"
                : bits <= Short.SIZE ? "i32.load16_u" : bits <= Integer.SIZE ? "i32.load" : "i64.load";
        long place = support.shadowStart() + start.offset / Byte.SIZE;
        Value word = at.access(load, support.shadow(), place, support.shadowIndex(at, start.base));
        Value shift = Support.convert(at, at.op("and", start.base, Byte.SIZE - 1), word.type());
        return new Shifted(at.op("shr_u", word, shift), window.start - start.offset % Byte.SIZE);
    }

    /** An aligned access lies within one aligned word of the shadow, and a shift ignores the bits that pick the word. */
    private Value readAligned(Builder at, Address start) {
        boolean folds = start.offset % Integer.SIZE == 0 && start.offset >= 0 && start.offset <= MAX_FOLDED_OFFSET;
        Value address = folds ? start.base : sum(at, start);
        Value index = at.op("shl", Support.convert(at, at.op("shr_u", address, 5), Type.I32), 2);
        long place = support.shadowStart() + (folds ? start.offset / Byte.SIZE : 0);
        return at.op(
                "shr_u", at.access("i32.load", support.shadow(), place, index), Support.convert(at, address, Type.I32));
    }

    private void test(CheckPlan.Group group, Shifted shadow) {
        Builder at = group.first().instruction().before();
        long mask = 0;
        for (CheckPlan.Member member : group.members) {
            mask |= ((1L << member.size()) - 1) << (member.offset() - shadow.offset);
        }
        Value isWrong = at.op("ne", at.op("and", shadow.bits, mask), 0);
        if (support.visibleBytes.isPresent()) {
            Value last = Support.convert(at, sum(at, addressAt(at, group, group.end - 1)), Type.I64);
            isWrong = at.op("or", isWrong, at.op("ge_u", last, at.get(support.visibleBytes.get())));
        }
        Builder wrong = at.when(isWrong);
        for (CheckPlan.Member member : group.members) {
            long site = support.site(
                    places.entryFor(member.instruction()),
                    ++ordinal,
                    member.size(),
                    member.access().writes());
            Value address = sum(wrong, addressAt(wrong, group, member.offset()));
            support.call(wrong, "check_access", address, wrong.constant(Type.I64, site));
        }
        if (!support.settings().checksReturn()) {
            wrong.trap();
        }
    }

    /** If an instruction works on a whole range of the memory, checks that before it. */
    void checkBulk(Value instruction) {
        List<Memory> memories = instruction.memories();
        if (memories.isEmpty()
                || instruction.access().isPresent()
                || instruction.operands().size() != 3) {
            return;
        }
        for (int operand = memories.size() - 1; operand >= 0; operand--) {
            if (memories.get(operand).equals(support.memory())) {
                Builder at = instruction.before();
                Value site =
                        at.constant(Type.I64, support.site(places.entryFor(instruction), ++ordinal, 0, operand == 0));
                support.call(at, "check_range", instruction.operand(operand), instruction.operand(2), site);
            }
        }
    }
}
