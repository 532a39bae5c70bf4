package dev.sinter.ir.program;

import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.Declarations;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A whole program, from linked objects or from a finished module. Everything is known by its position in one of these
 * lists, and code refers to it by that index, directly or through a relocation.
 *
 * <p>The lists are the program's own and may be edited, though not while functions are being optimised in parallel.
 */
public final class Program implements Declarations {
    private final List<DefinedType> types = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();
    private final List<Entity<TableType>> tables = new ArrayList<>();
    private final List<Entity<MemoryType>> memories = new ArrayList<>();
    private final List<Entity<GlobalType>> globals = new ArrayList<>();
    private final List<Entity<ExternalType.Tag>> tags = new ArrayList<>();
    private final List<ElementSegment> elementSegments = new ArrayList<>();
    private final List<DataSegment> dataSegments = new ArrayList<>();
    private final List<Export> exports = new ArrayList<>();
    private final List<CustomSection> customSections = new ArrayList<>();
    private final Set<Feature> features = EnumSet.of(Feature.MVP);

    @Override
    public List<DefinedType> types() {
        return types;
    }

    public List<Function> functions() {
        return functions;
    }

    public List<Entity<TableType>> tables() {
        return tables;
    }

    public List<Entity<MemoryType>> memories() {
        return memories;
    }

    public List<Entity<GlobalType>> globals() {
        return globals;
    }

    public List<Entity<ExternalType.Tag>> tags() {
        return tags;
    }

    public List<ElementSegment> elementSegments() {
        return elementSegments;
    }

    public List<DataSegment> dataSegments() {
        return dataSegments;
    }

    public List<Export> exports() {
        return exports;
    }

    public List<CustomSection> customSections() {
        return customSections;
    }

    /** The features that the input uses, and so the only ones that the output may use. */
    public Set<Feature> features() {
        return features;
    }

    @Override
    public int count(ExternalType.Kind kind) {
        return switch (kind) {
            case FUNCTION -> functions.size();
            case TABLE -> tables.size();
            case MEMORY -> memories.size();
            case GLOBAL -> globals.size();
            case TAG -> tags.size();
        };
    }

    @Override
    public int functionTypeIndex(int function) {
        return functions.get(function).typeIndex();
    }

    @Override
    public TableType tableType(int table) {
        return tables.get(table).type();
    }

    @Override
    public MemoryType memoryType(int memory) {
        return memories.get(memory).type();
    }

    @Override
    public GlobalType globalType(int global) {
        return globals.get(global).type();
    }

    @Override
    public int tagTypeIndex(int tag) {
        return tags.get(tag).type().typeIndex();
    }

    @Override
    public int elementSegmentCount() {
        return elementSegments.size();
    }

    @Override
    public int elementSegmentType(int segment) {
        return elementSegments.get(segment).type();
    }

    @Override
    public int dataSegmentCount() {
        return dataSegments.size();
    }
}
