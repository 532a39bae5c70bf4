package dev.sinter.constructors;

import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Data;
import dev.sinter.plugin.Evaluation;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
        List<Function> allocators = new ArrayList<>();
        List<Function> releasers = new ArrayList<>();
        List<Function> frees = new ArrayList<>();
        for (Function function : program.functions()) {
            String name = function.name();
            if (NEW.contains(name)) {
                allocators.add(function);
            } else if (DELETE.contains(name)) {
                releasers.add(function);
            } else if (name.equals("free")) {
                frees.add(function);
            } else if (!name.equals("malloc")) {
                continue;
            }
            if (!isStandard(function)) {
                return Optional.empty();
            }
        }
        if (allocators.isEmpty()
                || program.hasMemoryLimit()
                || program.function("__wrap_malloc").isPresent()
                || !(releasers.isEmpty()
                        || (frees.size() == 1 && frees.getFirst().body().isPresent()))) {
            return Optional.empty();
        }
        Data blocks = program.addData("constructed.heap", new byte[0]);
        evaluation.allocateFrom(blocks, LIMIT, allocators, releasers);
        return Optional.of(new Heap(blocks, frees.isEmpty() ? Optional.empty() : Optional.of(frees.getFirst())));
    }

    private static boolean isStandard(Function function) {
        String origin = "/" + function.origin().orElse("");
        return origin.contains("/libc.a(") || origin.contains("/libc++.a(") || origin.contains("/libc++abi.a(");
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
