package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.AttributeList;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Metadata;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.stream.Block;
import dev.sinter.bitcode.stream.BlockReader;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.io.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads all of a bitcode file but the bodies of its functions, which are read when they are asked for. */
public final class LlvmReader {
    static final int CONSTANTS_BLOCK = 11;
    static final int METADATA_BLOCK = 15;

    private static final int ATTRIBUTES_BLOCK = 9;
    private static final int ATTRIBUTE_GROUPS_BLOCK = 10;
    private static final int FUNCTION_BLOCK = 12;

    private static final int TYPES_BLOCK = 17;
    private static final int BUNDLE_TAGS_BLOCK = 21;

    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASSEMBLY = 4;

    private final Container container;
    private final List<Block> blocks = new ArrayList<>();
    private final List<Fields> declarations = new ArrayList<>();
    private String triple = "";
    private String dataLayout = "";

    private LlvmReader(Container container) {
        this.container = container;
    }

    public static LlvmModule read(Source source) {
        LlvmReader reader = new LlvmReader(Container.read(source));
        reader.survey();
        return reader.read();
    }

    /** The types come before the layout that gives them their sizes, so the file cannot be read in its own order. */
    private void survey() {
        BlockReader in = container.module().open();
        for (BlockReader.Entry entry = in.next(); entry != BlockReader.Entry.END; entry = in.next()) {
            if (entry == BlockReader.Entry.BLOCK) {
                blocks.add(in.block());
                continue;
            }
            switch (in.record().code()) {
                case TRIPLE -> triple = in.record().text();
                case DATA_LAYOUT -> dataLayout = in.record().text();
                case ASSEMBLY -> {
                    if (!in.record().text().isBlank()) {
                        throw Refusal.unsupported("assembly outside functions");
                    }
                }
                default -> declarations.add(in.record().keep());
            }
        }
    }

    private LlvmModule read() {
        Tables tables = new Tables(
                pointer(), funcletTag(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Block block : blocks(TYPES_BLOCK)) {
            tables.types().addAll(new TypeReader(tables.pointer(), dataLayout).read(block));
        }
        readAttributes(tables);
        GlobalReader globals = new GlobalReader(tables, container.names());
        for (Fields record : declarations) {
            globals.read(record);
        }
        for (Block block : blocks(CONSTANTS_BLOCK)) {
            tables.values()
                    .addAll(ConstantReader.read(
                            block, tables, tables.values()::get, tables.values().size()));
        }
        Map<String, List<Metadata>> metadata = new HashMap<>();
        for (Block block : blocks(METADATA_BLOCK)) {
            metadata.putAll(new MetadataReader(tables.values(), tables.metadata()).read(block));
        }
        attachBodies(globals.withBodies(), tables);
        return new LlvmModule(container.version(), tables.pointer(), globals.finish(), metadata);
    }

    private Type pointer() {
        if (!triple.startsWith("wasm32") && !triple.startsWith("wasm64")) {
            throw Refusal.unsupported(
                    "the target '" + triple + "'", "rebuild it for WebAssembly, as with --target=wasm32-wasi");
        }
        return triple.startsWith("wasm64") ? Type.I64 : Type.I32;
    }

    /** The number of the operand bundle that names a call's pad, which differs between versions; or -1. */
    private int funcletTag() {
        List<String> tags = new ArrayList<>();
        for (Block block : blocks(BUNDLE_TAGS_BLOCK)) {
            for (BlockReader in = block.open(); in.nextRecord(); ) {
                tags.add(in.record().text());
            }
        }
        return tags.indexOf("funclet");
    }

    private void readAttributes(Tables tables) {
        AttributeReader reader = new AttributeReader(tables.types());
        for (Block block : blocks(ATTRIBUTE_GROUPS_BLOCK)) {
            reader.readGroups(block);
        }
        tables.attributes().add(AttributeList.NONE);
        for (Block block : blocks(ATTRIBUTES_BLOCK)) {
            reader.readLists(block, tables.attributes());
        }
    }

    private void attachBodies(List<Global> functions, Tables tables) {
        List<Block> bodies = blocks(FUNCTION_BLOCK);
        if (bodies.size() != functions.size()) {
            throw Refusal.malformed(functions.size() + " functions are defined, but " + bodies.size() + " have bodies");
        }
        for (int i = 0; i < bodies.size(); i++) {
            Global function = functions.get(i);
            Block body = bodies.get(i);
            function.offset = body.content().start();
            function.length = body.content().length();
            function.body = () -> FunctionReader.read(body, function.content, tables);
        }
    }

    private List<Block> blocks(int id) {
        List<Block> found = new ArrayList<>();
        for (Block block : blocks) {
            if (block.id() == id) {
                found.add(block);
            }
        }
        return found;
    }
}
