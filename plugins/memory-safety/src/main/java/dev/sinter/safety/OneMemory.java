package dev.sinter.safety;

import dev.sinter.plugin.Block;
import dev.sinter.plugin.Body;
import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Global;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Signature;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Moves the run-time half's memory into the program's, for an engine that has only one. It lies at the top, past the size
 * that the program is told, and moves up when the program grows into the room that is left below it. Checks treat all
 * beyond the program's size as poisoned.
 */
final class OneMemory {
    private static final int PAGE_BITS = 16;
    private static final int MAX_PAGES = 1 << 16;
    private static final int WORDS_PER_FUNCTION = 4096;

    private final Support support;
    private final Program program;
    private final Memory memory;
    private final Memory shadow;
    private final Global visible;

    /** Where the other memory now starts. */
    private final Global base;

    OneMemory(Support support) {
        this.support = support;
        program = support.program();
        memory = support.memory();
        shadow = support.shadow();
        visible = support.visibleBytes.orElseThrow();
        base = program.addGlobal("memory_safety.base", Type.I32, 0);
    }

    void merge() {
        Set<Function> existing = new HashSet<>(program.functions());
        Function grow = growProgram();
        program.forEachFunction(function -> function.body()
                .filter(_ -> existing.contains(function))
                .ifPresent(body -> {
                    body.instructions().forEach(instruction -> redirect(instruction, grow));
                    function.setBody(body);
                }));
        byte[] image = shadow.remove();
        List<Function> fillers = fillers(image);
        Function start = program.start().orElseThrow();
        program.setStart(support.add("make_room", Signature.of(), (at, _) -> {
            Value pages = at.onMemory("memory.grow", memory, at.constant(Type.I32, image.length >> PAGE_BITS));
            at.when(at.op("eq", pages, -1)).trap();
            at.set(visible, bytes(at, pages));
            at.set(base, at.op("shl", pages, PAGE_BITS));
            fillers.forEach(at::call);
            return at.call(start);
        }));
    }

    private void redirect(Value instruction, Function grow) {
        boolean isOwn = instruction.memories().contains(shadow);
        if (!isOwn && !instruction.memories().contains(memory)) {
            return;
        }
        Builder at = instruction.before();
        if (instruction.operation().equals("memory.size")) {
            replace(instruction, isOwn ? ownPages(at, at.onMemory("memory.size", memory)) : visiblePages(at));
        } else if (instruction.operation().equals("memory.grow") && isOwn) {
            Value old = at.onMemory("memory.grow", memory, instruction.operand(0));
            replace(instruction, at.op("select", old, ownPages(at, old), at.op("eq", old, -1)));
        } else if (instruction.operation().equals("memory.grow")) {
            replace(instruction, at.call(grow, instruction.operand(0)).getFirst());
        } else if (isOwn) {
            instruction.setOperand(0, at.op("add", instruction.operand(0), at.get(base)));
            instruction.setMemory(memory);
        }
    }

    private static void replace(Value instruction, Value replacement) {
        instruction.replaceWith(replacement);
        instruction.remove();
    }

    private Value ownPages(Builder at, Value allPages) {
        return at.op("sub", allPages, at.op("shr_u", at.get(base), PAGE_BITS));
    }

    private Value visiblePages(Builder at) {
        return Support.convert(at, at.op("shr_u", at.get(visible), PAGE_BITS), Type.I32);
    }

    private static Value bytes(Builder at, Value pages) {
        return at.op("shl", Support.convert(at, pages, Type.I64), PAGE_BITS);
    }

    /** The program's {@code memory.grow}. It takes half as much room again if it can, so that moves are rare. */
    private Function growProgram() {
        Function moveUp = moveUp();
        return support.add("grow", Signature.of(Type.I32).returning(Type.I32), (at, in) -> {
            Value old = visiblePages(at);
            Value failure = at.constant(Type.I32, -1);
            at.when(at.op("gt_u", in.getFirst(), MAX_PAGES)).returnWith(failure);
            Value wanted = at.op("add", old, in.getFirst());
            Value room = at.op("shr_u", at.get(base), PAGE_BITS);
            Builder tight = at.when(at.op("gt_u", wanted, room));
            Value lacking = tight.op("sub", wanted, room);
            Builder modest = tight.when(tight.op(
                    "eqz",
                    tight.call(moveUp, tight.op("add", lacking, tight.op("shr_u", room, 1)))
                            .getFirst()));
            modest.when(modest.op("eqz", modest.call(moveUp, lacking).getFirst()))
                    .returnWith(failure);
            at.set(visible, bytes(at, wanted));
            return List.of(old);
        });
    }

    /** Moves the other memory up by some pages and leaves zeros behind. Returns whether the engine had the pages. */
    private Function moveUp() {
        Function function = program.addFunction(
                "memory_safety.move_up", Signature.of(Type.I32).returning(Type.I32));
        Body body = function.newBody();
        Value pages = body.entry().parameters().getFirst();
        Builder at = body.entry().atEnd();
        Value old = at.onMemory("memory.grow", memory, pages);
        Builder refused = at.when(at.op("eq", old, -1));
        refused.returnWith(refused.constant(Type.I32, 0));
        Value distance = at.op("shl", pages, PAGE_BITS);
        Value start = at.get(base);
        Block loop = body.addBlock(Type.I32);
        at.jump(loop, at.op("shl", old, PAGE_BITS));

        Builder step = loop.atEnd();
        Value word = step.op("sub", loop.parameters().getFirst(), Long.BYTES);
        step.access("i64.store", memory, 0, step.op("add", word, distance), step.access("i64.load", memory, 0, word));
        step.access("i64.store", memory, 0, word, step.constant(Type.I64, 0));
        step.when(step.op("ne", word, start)).jump(loop, word);
        step.set(base, step.op("add", start, distance));
        step.returnWith(step.constant(Type.I32, 1));
        function.setBody(body);
        return function;
    }

    /** Such an engine may lack passive segments too, so code writes the first content. */
    private List<Function> fillers(byte[] image) {
        LongBuffer words = ByteBuffer.wrap(image).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        List<Integer> used = IntStream.range(0, words.capacity())
                .filter(i -> words.get(i) != 0)
                .boxed()
                .toList();
        List<Function> fillers = new ArrayList<>();
        for (List<Integer> part :
                used.stream().gather(Gatherers.windowFixed(WORDS_PER_FUNCTION)).toList()) {
            fillers.add(support.add("fill", Signature.of(), (at, _) -> {
                Value start = at.get(base);
                part.forEach(i -> at.access(
                        "i64.store", memory, (long) Long.BYTES * i, start, at.constant(Type.I64, words.get(i))));
                return List.of();
            }));
            fillers.getLast().markCold();
        }
        return fillers;
    }
}
