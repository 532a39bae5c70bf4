package dev.sinter.constructors;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Serves {@code new} during the link from a variable of its own. Blocks there are never reused: {@code delete} learns to
 * leave them alone.
 */
final class Heap {
    private static final Set<String> NEW = Set.of("_Znwm", "_Znam");
    private static final Set<String> DELETE = Set.of("_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm");

    /** Zeros cost the output nothing, but a block that is released is lost to the program. */
    private static final int LIMIT = 1 << 12;

    private final Data blocks;
    private final Optional<Function> free;

    private Heap(Data blocks, Optional<Function> free) {
        this.blocks = blocks;
        this.free = free;
    }

    /** Only the library's own operators are known to do nothing but call {@code malloc} and {@code free}. */
    static Optional<Heap> offer(Program program, Evaluation evaluation) {
        List<Function> allocators = named(program, NEW);
        List<Function> releasers = named(program, DELETE);
        List<Function> free = named(program, Set.of("free"));
        boolean areStandard = Stream.of(allocators, releasers, free, named(program, Set.of("malloc")))
                .flatMap(List::stream)
                .allMatch(function -> function.origin().orElse("").matches("(.*/)?libc(\\+\\+(abi)?)?\\.a\\(.*\\)"));
        boolean freesByName = releasers.isEmpty()
                || (free.size() == 1 && free.getFirst().body().isPresent());
        if (allocators.isEmpty()
                || !areStandard
                || !freesByName
                || program.hasMemoryLimit()
                || program.function("__wrap_malloc").isPresent()) {
            return Optional.empty();
        }
        Data blocks = program.addData("constructed.heap", new byte[0]);
        evaluation.allocateFrom(blocks, LIMIT, allocators, releasers);
        return Optional.of(new Heap(blocks, free.stream().findFirst()));
    }

    private static List<Function> named(Program program, Set<String> names) {
        return program.functions().stream()
                .filter(function -> names.contains(function.name()))
                .toList();
    }

    void keepFromAllocator() {
        if (blocks.size() > 0 && free.isPresent()) {
            Body body = free.get().body().orElseThrow();
            Builder at = body.entry().atStart();
            Value offset = at.op("sub", body.entry().parameters().getFirst(), at.addressOf(blocks, 0));
            at.when(at.op("lt_u", offset, blocks.size())).returnWith();
            free.get().setBody(body);
        }
    }
}
