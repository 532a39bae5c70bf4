package dev.sinter.link.layout;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.LayoutTask;
import dev.sinter.ir.program.MemoryImage;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.output.Addresses;
import dev.sinter.link.output.CodeBuilder;
import dev.sinter.link.output.Relocator;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import java.util.ArrayList;
import java.util.List;

/** Turns the laid-out sections into data segments, and writes the functions that copy the passive ones. */
final class DataSegments {
    /** What engines accept in a whole module. */
    private static final int MAX_SECTION_SIZE = 1 << 30;

    private final Program program;
    private final MemoryMap map;
    private final Relocator relocator;
    private final LinkOptions.Memory memory;

    private final List<OutputSection> toClear = new ArrayList<>();

    DataSegments(Program program, MemoryMap map, Addresses addresses, LinkOptions.Memory memory) {
        this.program = program;
        this.map = map;
        this.relocator = new Relocator(addresses);
        this.memory = memory;
    }

    /** Adds the segments to the program. Only a memory that the module defines is all zeros. */
    void add(boolean compact, boolean writesZeros) {
        MemoryImage image = new MemoryImage();
        boolean isFresh = memory.importName() == null;
        // Those of the memories that plugins have added go last, so that the passive ones count from 0.
        List<DataSegment> others = List.copyOf(program.dataSegments());
        program.dataSegments().clear();
        for (OutputSection section : map.sections()) {
            boolean isImplied = section.isZeroed && !writesZeros;
            if (section.size() == 0 || (isImplied && isFresh)) {
                continue;
            }
            if (isImplied && copiesData()) {
                toClear.add(section);
            } else if (memory.shared()) {
                map.passive.add(section);
                program.setDeclaresDataCount(true);
                add(section, SegmentMode.Inactive.PASSIVE, content(section));
            } else if (compact && isFresh) {
                image.write(section.start, content(section), section.name());
            } else {
                add(section, SegmentMode.Active.at(0, section.start, memory.is64()), content(section));
            }
        }
        image.addSegments(program, 0);
        program.dataSegments().addAll(others);
        for (Function function : program.functions()) {
            if (function.layoutTask() != null) {
                boolean takesBase = program.signature(function.typeIndex()).parameters().length > 0;
                function.setCode(write(function.layoutTask(), takesBase));
            }
        }
    }

    private boolean copiesData() {
        for (Function function : program.functions()) {
            if (function.layoutTask() == LayoutTask.COPY_DATA) {
                return true;
            }
        }
        return false;
    }

    private Slice content(OutputSection section) {
        if (section.size() > MAX_SECTION_SIZE) {
            throw new InputException(
                    "the data in " + section.name() + " is too large: the limit is 1 GiB",
                    "load it at run time instead");
        }
        byte[] content = new byte[(int) section.size()];
        for (int index : section.objects()) {
            DataObject object = program.dataObjects().get(index);
            Slice bytes = object.bytes();
            int offset = (int) (map.addressOf(index) - section.start);
            System.arraycopy(bytes.source().bytes(), bytes.start(), content, offset, bytes.length());
            relocator.patch(content, offset, object.relocations(), map.addressOf(index));
        }
        return Slice.of(content);
    }

    private void add(OutputSection section, SegmentMode mode, Slice bytes) {
        program.names(NameSection.Space.DATA_SEGMENT).put(program.dataSegmentCount(), section.name());
        program.dataSegments().add(new DataSegment(mode, bytes));
    }

    /** In a module that a dynamic loader places, the function that copies the data is told where. */
    private Code write(LayoutTask task, boolean takesBase) {
        CodeBuilder code = CodeBuilder.body(memory.is64());
        for (int segment = 0; segment < map.passive.size(); segment++) {
            OutputSection section = map.passive.get(segment);
            if (task == LayoutTask.COPY_DATA) {
                code.address(section.start);
                if (takesBase) {
                    code.add(Opcode.LOCAL_GET, 0);
                    code.addAddresses();
                }
                copy(code, segment);
            } else if (task == LayoutTask.COPY_THREAD_DATA && section.isThreadLocal) {
                code.add(Opcode.LOCAL_GET, 0);
                copy(code, segment);
            } else if (task == LayoutTask.DROP_DATA && !section.isThreadLocal) {
                code.add(Opcode.DATA_DROP, segment);
            }
        }
        if (task == LayoutTask.COPY_DATA) {
            for (OutputSection section : toClear) {
                code.address(section.start);
                code.i32(0);
                code.address(section.size());
                code.add(Opcode.MEMORY_FILL, 0);
            }
        }
        return code.finish();
    }

    /** Copies a whole segment to the address on the operand stack. */
    private void copy(CodeBuilder code, int segment) {
        code.i32(0);
        code.i32((int) map.passive.get(segment).size());
        code.add(Opcode.MEMORY_INIT, segment, 0);
    }
}
