package dev.sinter.opt.memory;

import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;

/**
 * Sets of a program's state, each a {@code long} with one bit for each region. Two operations whose sets do not meet
 * touch different state. Many globals or data objects may share a bit, which costs precision and nothing else.
 */
final class Regions {
    static final long NONE = 0;

    /** Tables, segments, and the sizes of memories. */
    static final long STORE = 1;

    static final long STACK_POINTER = 1 << 1;

    /** The host may supply one global for several imports. */
    static final long IMPORTED_GLOBALS = 1 << 2;

    /** The memories that the program defines beside memory 0. Imported ones may all be memory 0. */
    static final long OTHER_MEMORIES = 1 << 3;

    /** The current function's frames, stack slots and distinct parameters whose addresses it keeps to itself. */
    static final long PRIVATE_FRAMES = 1 << 4;

    private static final int FIRST_GLOBAL = 5;
    private static final int FIRST_PRIVATE_OBJECT = 12;
    private static final int FIRST_OPEN_OBJECT = 46;

    /** The current function's frames whose addresses it hands out. */
    static final long OPEN_FRAMES = 1L << 63;

    /** All that a pointer of unknown origin can reach. */
    static final long OPEN = -1L << FIRST_OPEN_OBJECT;

    /** All that a call can reach. */
    static final long ALL = ~PRIVATE_FRAMES;

    private Regions() {}

    static long ofGlobal(Program program, int global) {
        if (global == Origins.stackPointer(program)) {
            return STACK_POINTER;
        }
        boolean isImported = program.globals().get(global).importName() != null;
        return isImported ? IMPORTED_GLOBALS : share(global, FIRST_GLOBAL, FIRST_PRIVATE_OBJECT);
    }

    static long ofObject(int object, boolean isPrivate) {
        return isPrivate
                ? share(object, FIRST_PRIVATE_OBJECT, FIRST_OPEN_OBJECT)
                : share(object, FIRST_OPEN_OBJECT, Long.SIZE - 1);
    }

    /** What a pointer of unknown origin can reach in this memory. */
    static long ofMemory(Program program, int memory) {
        return memory == 0 || program.memories().get(memory).importName() != null ? OPEN : OTHER_MEMORIES;
    }

    /** What an operation other than a call or a plain access may read or write, given those of its {@link Traits}. */
    static long ofTraits(Opcode opcode, int traits) {
        if (opcode == Opcode.MEMORY_SIZE || opcode == Opcode.MEMORY_GROW) {
            return STORE;
        }
        return (opcode.has(traits & (Traits.READS_MEMORY | Traits.WRITES_MEMORY)) ? OPEN | OTHER_MEMORIES : NONE)
                | (opcode.has(traits & (Traits.READS_STORE | Traits.WRITES_STORE)) ? STORE : NONE);
    }

    private static long share(int index, int firstBit, int endBit) {
        return 1L << (firstBit + index % (endBit - firstBit));
    }
}
