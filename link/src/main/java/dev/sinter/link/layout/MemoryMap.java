package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.DataSymbol.Landmark;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Where everything lies in memory 0: the stack and the data in either order, then the heap. */
public final class MemoryMap {
    private static final int STACK_ALIGNMENT = 16;
    private static final int HEAP_ALIGNMENT = 16;

    /** Where data starts if no stack lies below it, so that a small offset from a null pointer reaches nothing. */
    private static final long DEFAULT_GLOBAL_BASE = 1024;

    /** The sections that became passive segments, by segment index. */
    final List<OutputSection> passive = new ArrayList<>();

    private final Program program;
    private final List<DataObject> objects;
    private final LinkOptions.Memory options;
    private final Map<String, OutputSection> sectionsByName = new LinkedHashMap<>();
    private final List<OutputSection> sections;

    /** The objects that are in no section until it is known where the data starts. */
    private final IntArrayList movable = new IntArrayList();

    private final long[] addresses;
    private final long[] landmarks = new long[Landmark.values().length];

    /** For each object, the one whose last bytes it shares; or itself. */
    private final int[] hosts;

    private long next;

    MemoryMap(Program program, LinkOptions.Memory options, boolean mergesStrings) {
        this.program = program;
        this.objects = program.dataObjects();
        this.options = options;
        this.addresses = new long[objects.size()];
        this.hosts = new int[objects.size()];
        this.sections = gatherSections();
        if (mergesStrings) {
            StringMerger.merge(objects, movable, hosts);
            for (OutputSection section : sections) {
                StringMerger.merge(objects, section.objects, hosts);
            }
        }
        placeAll();
    }

    /** The program whose data this places. */
    public Program program() {
        return program;
    }

    /** The sections by rising address. */
    public List<OutputSection> sections() {
        return sections;
    }

    public long addressOf(int object) {
        return addresses[object];
    }

    public long addressOf(DataSymbol symbol) {
        if (symbol instanceof DataSymbol.InObject place) {
            return addresses[place.object()] + place.offset();
        }
        if (symbol instanceof DataSymbol.ThreadOffset place) {
            return addresses[place.object()] + place.offset() - get(Landmark.THREAD_DATA_START);
        }
        if (symbol instanceof DataSymbol.ByLayout fact) {
            return get(fact.landmark());
        }
        if (symbol instanceof DataSymbol.Boundary boundary) {
            OutputSection section = sectionsByName.get(boundary.section());
            return section == null ? 0 : boundary.isEnd() ? section.end : section.start;
        }
        return ((DataSymbol.Absolute) symbol).address();
    }

    /** The content of the segments that layout made, or of their copies in the output, by where it goes in memory. */
    public NavigableMap<Long, Slice> byAddress(List<DataSegment> segments) {
        NavigableMap<Long, Slice> byAddress = new TreeMap<>();
        for (int index = 0; index < segments.size(); index++) {
            DataSegment segment = segments.get(index);
            if (segment.mode() instanceof SegmentMode.Active active) {
                if (active.target() != 0) {
                    continue;
                }
                InstructionReader offset = new InstructionReader(active.offset());
                long address = switch (offset.next()) {
                    case I32_CONST -> Integer.toUnsignedLong((int) offset.bits());
                    case I64_CONST -> offset.bits();
                    // All the data of a module that a loader places, which counts from there.
                    default -> 0;
                };
                byAddress.put(address, segment.bytes());
            } else {
                byAddress.put(passive.get(index).start, segment.bytes());
            }
        }
        return byAddress;
    }

    long get(Landmark landmark) {
        return landmarks[landmark.ordinal()];
    }

    /** The size of the memory, in pages. */
    Limits limits() {
        long initial = get(Landmark.HEAP_END);
        OptionalLong maximum = OptionalLong.empty();
        if (options.maximumSize() != 0) {
            maximum = OptionalLong.of(checkSize("--max-memory", options.maximumSize(), initial) / MemoryType.PAGE_SIZE);
        } else if (!options.growable() || options.shared()) {
            maximum = OptionalLong.of(initial / MemoryType.PAGE_SIZE);
        }
        return new Limits(initial / MemoryType.PAGE_SIZE, maximum, options.is64(), options.shared());
    }

    private List<OutputSection> gatherSections() {
        for (int index = 0; index < objects.size(); index++) {
            DataObject object = objects.get(index);
            hosts[index] = index;
            if (program.allowsReorderingData() && DataOrder.isMovable(object) && options.mergesSegments()) {
                movable.add(index);
                continue;
            }
            OutputSection section = sectionsByName.get(object.section());
            if (section == null) {
                section = new OutputSection(object.section());
                sectionsByName.put(object.section(), section);
            }
            section.add(index, object);
        }
        List<OutputSection> sorted = new ArrayList<>(sectionsByName.values());
        Collections.sort(sorted);
        return sorted;
    }

    private void placeAll() {
        if (options.stackFirst()) {
            placeStack();
        }
        if (options.globalBase() != 0) {
            if (options.globalBase() < next) {
                throw new InputException(
                        "--global-base=" + options.globalBase() + " lies within the stack, which ends at " + next,
                        "raise it, or pass --no-stack-first");
            }
            reserve(options.globalBase() - next);
        } else if (!options.stackFirst()) {
            reserve(DEFAULT_GLOBAL_BASE);
        }
        placeData();
        if (!options.stackFirst()) {
            placeStack();
        }
        align(HEAP_ALIGNMENT);
        mark(Landmark.HEAP_START);
        reserve(options.initialHeap());
        if (options.initialSize() != 0) {
            next = checkSize("--initial-memory", options.initialSize(), next);
        }
        align(MemoryType.PAGE_SIZE);
        mark(Landmark.HEAP_END);
    }

    private void placeStack() {
        align(STACK_ALIGNMENT);
        mark(Landmark.STACK_LOW);
        reserve(options.stackSize());
        mark(Landmark.STACK_HIGH);
    }

    private void placeData() {
        mark(Landmark.DATA_START);
        landmarks[Landmark.THREAD_DATA_ALIGNMENT.ordinal()] = 1;
        if (!movable.isEmpty()) {
            addArrangedSections();
        }
        for (OutputSection section : sections) {
            place(section);
            if (section.isThreadLocal) {
                landmarks[Landmark.THREAD_DATA_START.ordinal()] = section.start;
                landmarks[Landmark.THREAD_DATA_SIZE.ordinal()] = section.size();
                landmarks[Landmark.THREAD_DATA_ALIGNMENT.ordinal()] = 1L << section.alignment;
            }
        }
        if (options.shared()) {
            align(Integer.BYTES);
            mark(Landmark.INITIALISATION_FLAG);
            reserve(Integer.BYTES);
        }
        mark(Landmark.DATA_END);
    }

    /** They go before the others, but a last one of zeros may be huge, and would leave the initial memory sparse. */
    private void addArrangedSections() {
        List<OutputSection> arranged = DataOrder.arrange(program, movable, hosts, next);
        if (arranged.getLast().isZeroed) {
            sections.add(arranged.removeLast());
        }
        sections.addAll(0, arranged);
    }

    private void place(OutputSection section) {
        align(1L << section.alignment);
        section.start = next;
        int[] members = section.objects();
        for (int object : members) {
            if (hosts[object] == object) {
                align(1L << objects.get(object).alignment());
                addresses[object] = next;
                reserve(sizeOf(object));
            }
        }
        for (int object : members) {
            addresses[object] = addresses[hosts[object]] + sizeOf(hosts[object]) - sizeOf(object);
        }
        section.end = next;
    }

    private int sizeOf(int object) {
        return objects.get(object).bytes().length();
    }

    private void mark(Landmark landmark) {
        landmarks[landmark.ordinal()] = next;
    }

    private void align(long alignment) {
        reserve(-next & (alignment - 1));
    }

    private void reserve(long size) {
        if (size > options.largestSize() - next) {
            throw new InputException(
                    "the stack, data and heap need more than the " + options.largestSize()
                            + " bytes that a memory can have",
                    "lower -z stack-size, --global-base or --initial-heap");
        }
        next += size;
    }

    private long checkSize(String flag, long size, long needed) {
        if (size < needed) {
            long enough = Math.ceilDiv(needed, MemoryType.PAGE_SIZE) * MemoryType.PAGE_SIZE;
            throw new InputException(
                    flag + "=" + size + " is too small: " + needed + " bytes are needed", "raise it to " + enough);
        }
        if (size > options.largestSize()) {
            throw new InputException(flag + "=" + size + " is too large", "the limit is " + options.largestSize());
        }
        return size;
    }
}
