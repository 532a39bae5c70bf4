package dev.sinter.opt.arrange;

import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.MemoryImage;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.opt.prune.Offsets;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.MemoryType;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a finished module's data segments in fewer bytes. The active data of a memory that the module defines becomes a
 * {@link MemoryImage}: nothing can see that memory until all of it is applied, provided that no segment traps. An
 * imported memory may hold anything, so its segments stay, zeros and all.
 */
public final class SegmentPacker {
    /** A memory's size is counted no further, so that it fits a long. */
    private static final long MAX_PAGES = 1L << 46;

    private SegmentPacker() {}

    public static void run(Program program) {
        long[] addresses = addressesIfNoneTraps(program);
        if (addresses != null && addresses.length > 0) {
            packData(program, addresses);
        }
    }

    private static long @Nullable [] addressesIfNoneTraps(Program program) {
        long[] addresses = new long[program.dataSegmentCount()];
        for (int index = 0; index < addresses.length; index++) {
            DataSegment segment = program.dataSegments().get(index);
            if (segment.mode() instanceof SegmentMode.Active active) {
                long pages =
                        Math.min(program.memoryType(active.target()).limits().minimum(), MAX_PAGES);
                addresses[index] = Offsets.ifInBounds(active, segment.bytes().length(), pages * MemoryType.PAGE_SIZE);
                if (addresses[index] == Offsets.UNKNOWN) {
                    return null;
                }
            }
        }
        return addresses;
    }

    private static void packData(Program program, long[] addresses) {
        BitSet packed = packableMemories(program);
        MemoryImage[] images = new MemoryImage[program.memories().size()];
        Arrays.setAll(images, _ -> new MemoryImage());
        BitSet staying = new BitSet();
        for (int index = 0; index < addresses.length; index++) {
            DataSegment segment = program.dataSegments().get(index);
            if (segment.mode() instanceof SegmentMode.Active active && packed.get(active.target())) {
                String name = program.names(NameSection.Space.DATA_SEGMENT).get(index);
                images[active.target()].write(addresses[index], segment.bytes(), name);
            } else {
                staying.set(index);
            }
        }
        for (int memory = 0; memory < images.length; memory++) {
            images[memory].addSegments(program, memory);
        }
        staying.set(addresses.length, program.dataSegmentCount());
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(IndexSpace.DATA, Renumbering.members(staying));
        renumbering.apply();
    }

    /** Those that the module defines, unless an instruction names one of their active segments. */
    private static BitSet packableMemories(Program program) {
        BitSet memories = new BitSet();
        for (int memory = 0; memory < program.memories().size(); memory++) {
            memories.set(memory, program.memories().get(memory).importName() == null);
        }
        for (Relocations relocations : program.relocations()) {
            for (int i = 0; i < relocations.count(); i++) {
                if (relocations.type(i) == RelocationType.DATA_SEGMENT_LEB
                        && program.dataSegments().get(relocations.target(i)).mode()
                                instanceof SegmentMode.Active active) {
                    memories.clear(active.target());
                }
            }
        }
        return memories;
    }
}
