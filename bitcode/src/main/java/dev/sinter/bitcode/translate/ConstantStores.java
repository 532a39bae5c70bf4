package dev.sinter.bitcode.translate;

import dev.sinter.bitcode.compute.Operations;
import dev.sinter.bitcode.emit.Address;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.memory.Accesses;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Provenance;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds back stores of constants through one pointer, and writes neighbours with one instruction. The optimiser may not,
 * since in WebAssembly the first could succeed where the second faults; in LLVM that is undefined.
 */
final class ConstantStores {
    private record Store(long offset, int size, long bits, int alignment, long location) {
        long end() {
            return offset + size;
        }
    }

    private static final int MAX_WAITING = 32;

    private final Operations operations;
    private final Accesses accesses;
    private final List<Store> waiting = new ArrayList<>();
    private Address start = Address.of(Body.NONE);

    ConstantStores(Operations operations, Accesses accesses) {
        this.operations = operations;
        this.accesses = accesses;
    }

    /** Must precede each load and store. It writes what waits, unless the access is known to touch other bytes. */
    void makeWayFor(Instruction access, Address address) {
        Type type = access.op == Op.STORE ? access.operands[1].type() : access.type;
        boolean isApart = !access.has(Instruction.VOLATILE | Instruction.ATOMIC)
                && address.base() == start.base()
                && address.symbol() == start.symbol()
                && waiting.size() < MAX_WAITING;
        for (int i = 0; isApart && i < waiting.size(); i++) {
            isApart =
                    waiting.get(i).end() <= address.offset() || address.offset() + type.size() <= waiting.get(i).offset;
        }
        if (!isApart) {
            flush();
        }
    }

    /** Returns whether the store now waits. */
    boolean hold(Instruction store, Address address) {
        if (store.has(Instruction.VOLATILE | Instruction.ATOMIC)
                || !(store.operands[1] instanceof Constant.Bits value && Accesses.isExtensible(value.type()))) {
            return false;
        }
        start = address.plus(-address.offset());
        waiting.add(new Store(
                address.offset(),
                value.type().storedBytes(),
                value.unsigned(),
                store.alignment,
                operations.emitter().location()));
        return true;
    }

    /** Must precede anything else that may touch memory or leave the block. */
    void flush() {
        long current = operations.emitter().location();
        if (waiting.size() > 1) {
            waiting.sort((one, other) -> Long.compare(one.offset, other.offset));
        }
        for (int first = 0; first < waiting.size(); ) {
            Store joined = waiting.get(first);
            Store longest = joined;
            int next = ++first;
            while (next < waiting.size()
                    && waiting.get(next).offset == joined.end()
                    && joined.size + waiting.get(next).size <= Long.BYTES) {
                Store more = waiting.get(next++);
                joined = new Store(
                        joined.offset,
                        joined.size + more.size,
                        joined.bits | more.bits << (joined.size * Byte.SIZE),
                        joined.alignment,
                        Provenance.common(joined.location, more.location));
                if (Integer.bitCount(joined.size) == 1) {
                    longest = joined;
                    first = next;
                }
            }
            operations.emitter().locate(longest.location);
            accesses.store(
                    operations.constant(Type.integer(longest.size * Byte.SIZE), longest.bits),
                    start.plus(longest.offset),
                    longest.alignment);
        }
        waiting.clear();
        operations.emitter().locate(current);
    }
}
