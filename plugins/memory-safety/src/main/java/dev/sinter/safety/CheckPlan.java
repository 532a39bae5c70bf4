package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.MemoryAccess;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Decides which accesses of a body need checks, and which of those can share one.
 *
 * <p>Bytes that the program may touch become poisoned only in a call that may release memory. An <i>epoch</i> names the
 * shadow between such calls, as SSA would name it. A check therefore covers the same bytes wherever it dominates and the
 * epoch is the same.
 */
final class CheckPlan {
    /**
     * One access.
     *
     * @param offset from its group's base
     * @param size the bytes to check, from the first
     */
    record Member(Value instruction, MemoryAccess access, long offset, int size) {}

    /** Accesses near one base that certainly all happen if the first does, unless one of them faults. */
    static final class Group {
        final List<Member> members = new ArrayList<>();
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        private final Base base;

        private Group(Base base) {
            this.base = base;
        }

        Member first() {
            return members.getFirst();
        }

        private boolean admits(Member member) {
            return Math.max(end, member.offset + member.size) - Math.min(start, member.offset) <= Checks.MAX_SPAN;
        }

        private void add(Member member) {
            members.add(member);
            start = Math.min(start, member.offset);
            end = Math.max(end, member.offset + member.size);
        }
    }

    /** One read of the shadow, before its first group, that serves groups which that one dominates. */
    static final class Window {
        final List<Group> groups = new ArrayList<>();
        long start;
        long end;

        private Window(Group first) {
            groups.add(first);
            start = first.start;
            end = first.end;
        }

        /** It grows downwards no further than the first access's own operand, which is known not to wrap around. */
        private boolean take(Group group) {
            Member first = groups.getFirst().first();
            long lowest = Math.min(start, first.offset - Math.max(first.access.offset(), 0));
            boolean fits = group.start >= lowest
                    && Math.max(end, group.end) - Math.min(start, group.start)
                            <= Math.max(end - start, Checks.NARROW_SPAN)
                    && first.instruction
                            .block()
                            .dominates(group.first().instruction.block());
            if (fits) {
                groups.add(group);
                start = Math.min(start, group.start);
                end = Math.max(end, group.end);
            }
            return fits;
        }
    }

    /** What offsets count from: a value, some data's address, or their sum. */
    private record Base(Optional<Value> value, Optional<Data> data, int epoch) {}

    private record Checked(Block block, long start, long end) {}

    /** How many of the latest checks on one base an access is compared with. */
    private static final int MEMORY = 32;

    /**
     * The C library's functions that read an aligned word, or vector, of which only some bytes need be in their string.
     * That cannot fault, and they ignore the others.
     */
    private static final Set<String> READ_AHEAD = Set.of(
            "memccpy",
            "memchr",
            "memrchr",
            "__memrchr",
            "mbsrtowcs",
            "stpcpy",
            "__stpcpy",
            "stpncpy",
            "__stpncpy",
            "strchr",
            "strchrnul",
            "__strchrnul",
            "strcpy",
            "strcspn",
            "strlcpy",
            "strlen",
            "strncpy",
            "strnlen",
            "strrchr",
            "strspn");

    private static final int VECTOR = 16;
    private static final long MAX_OFFSET = 1L << 40;

    private final Survey survey;
    private final Origins origins;
    private final boolean readsAhead;
    private final Tally tally = new Tally();
    private final List<Group> groups = new ArrayList<>();
    private final Set<Value> proven = new HashSet<>();
    private final Map<Base, List<Checked>> checked = new HashMap<>();
    private final Map<Base, Group> open = new HashMap<>();

    /** The epoch that begins after each call that may release, and at each block where different ones meet. */
    private final Map<Object, Integer> epochs = new HashMap<>();

    CheckPlan(Body body, Function function, Memory memory, Origins origins, Survey survey) {
        this.survey = survey;
        this.origins = origins;
        readsAhead = READ_AHEAD.contains(function.name());
        List<Block> blocks = body.blocks();
        Map<Block, Integer> firstEpochs = firstEpochs(blocks);
        for (Block block : blocks) {
            int epoch = requireNonNull(firstEpochs.get(block));
            open.clear();
            for (Value instruction : block.instructions()) {
                Optional<MemoryAccess> access = instruction.access();
                if (access.isPresent() && access.get().memory().equals(memory)) {
                    plan(instruction, access.get(), epoch);
                } else if (!instruction.isPure() && instruction.global().isEmpty()) {
                    open.clear();
                    epoch = endsEpoch(instruction) ? epochFrom(instruction) : epoch;
                }
            }
        }
    }

    Tally tally() {
        return tally;
    }

    /** In the order of their first members. */
    List<Group> groups() {
        return groups;
    }

    /** Each group is in one of these. */
    List<Window> windows() {
        List<Window> all = new ArrayList<>();
        Map<Base, List<Window>> byBase = new HashMap<>();
        for (Group group : groups) {
            List<Window> earlier = byBase.computeIfAbsent(group.base, _ -> new ArrayList<>());
            if (earlier.reversed().stream().limit(MEMORY).noneMatch(window -> window.take(group))) {
                all.add(new Window(group));
                earlier.add(all.getLast());
            }
        }
        return all;
    }

    /** The accesses that cannot be out of bounds. */
    Set<Value> proven() {
        return proven;
    }

    private boolean endsEpoch(Value instruction) {
        return instruction.isCall() && survey.mayRelease(instruction);
    }

    private int epochFrom(Object start) {
        return epochs.computeIfAbsent(start, _ -> epochs.size());
    }

    /** Assumes at first that a loop keeps its epoch. A block that once needs its own keeps that, so this ends. */
    private Map<Block, Integer> firstEpochs(List<Block> blocks) {
        Map<Block, Integer> firsts = new HashMap<>();
        Map<Block, Integer> lasts = new HashMap<>();
        for (Block block : blocks) {
            block.instructions().reversed().stream()
                    .filter(this::endsEpoch)
                    .findFirst()
                    .ifPresent(call -> lasts.put(block, epochFrom(call)));
        }
        for (boolean isChanged = true; isChanged; ) {
            isChanged = false;
            for (Block block : blocks) {
                List<Integer> arriving = block.incoming().stream()
                        .map(edge -> lasts.getOrDefault(edge.source(), firsts.get(edge.source())))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
                Integer epoch =
                        arriving.size() == 1 && !epochs.containsKey(block) ? arriving.getFirst() : epochFrom(block);
                isChanged |= !epoch.equals(firsts.put(block, epoch));
            }
        }
        return firsts;
    }

    private void plan(Value instruction, MemoryAccess access, int epoch) {
        boolean isLenient = readsAhead && !access.writes();
        if (isLenient && access.size() == VECTOR) {
            return;
        }
        tally.accesses++;
        if (origins.proves(instruction, access)) {
            proven.add(instruction);
            tally.proven++;
            return;
        }
        Origins.Pointer pointer = origins.resolve(instruction.operand(0));
        OptionalLong constant = pointer.base().integer();
        boolean isFar = access.offset() < -MAX_OFFSET || access.offset() > MAX_OFFSET;
        Base base = new Base(
                isFar
                        ? Optional.of(instruction)
                        : constant.orElse(1) == 0 ? Optional.empty() : Optional.of(pointer.base()),
                access.data(),
                epoch);
        long offset = isFar ? 0 : pointer.offset() + access.offset();
        add(base, new Member(instruction, access, offset, isLenient ? 1 : access.size()));
    }

    private void add(Base base, Member member) {
        Block block = member.instruction.block();
        List<Checked> earlier = checked.computeIfAbsent(base, _ -> new ArrayList<>());
        for (Checked check : earlier.subList(Math.max(earlier.size() - MEMORY, 0), earlier.size())) {
            if (check.start <= member.offset
                    && member.offset + member.size <= check.end
                    && check.block.dominates(block)) {
                tally.repeated++;
                return;
            }
        }
        earlier.add(new Checked(block, member.offset, member.offset + member.size));
        Group group = open.get(base);
        if (group != null && group.admits(member)) {
            tally.merged++;
        } else {
            group = new Group(base);
            open.put(base, group);
            groups.add(group);
        }
        group.add(member);
    }
}
