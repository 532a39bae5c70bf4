package dev.sinter.bitcode.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.io.Slice;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records that declare a module's functions, variables and aliases. */
final class GlobalReader {
    private static final int SECTION_NAME = 5;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int COMDAT = 12;
    private static final int ALIAS = 14;
    private static final int INDIRECT_FUNCTION = 18;

    private static final int NO_DEDUPLICATION = 4;
    private static final int HIDDEN = 1;

    /** A global and its comdat share a name. If any number of records could, a small file could fill any memory. */
    private static final int MAX_USES_OF_NAMES = 4;

    private final Tables tables;
    private final Slice names;
    private final List<Global> globals = new ArrayList<>();
    private final List<Global> withBodies = new ArrayList<>();

    /** For each global, one more than the number of its initialiser, which comes later in the file. */
    private final LongArrayList initialisers = new LongArrayList();

    // Records count these from 1.
    private final List<String> sections = new ArrayList<>(List.of(""));
    private final List<@Nullable String> comdats = new ArrayList<>();

    private long bytesOfNames;

    GlobalReader(Tables tables, Slice names) {
        this.tables = tables;
        this.names = names;
        comdats.add(null);
    }

    /** The functions whose bodies follow, in their order. */
    List<Global> withBodies() {
        return withBodies;
    }

    void read(Fields record) {
        switch (record.code()) {
            case SECTION_NAME -> sections.add(record.text());
            case COMDAT -> {
                String name = name(record);
                comdats.add(record.next() == NO_DEDUPLICATION ? null : name);
            }
            case VARIABLE -> readVariable(record);
            case FUNCTION -> readFunction(record);
            case ALIAS -> readAlias(record);
            case INDIRECT_FUNCTION -> throw Refusal.unsupported("the ifunc " + name(record));
            default -> {}
        }
    }

    /** Gives the globals their initialisers, once the constants have been read. */
    List<Global> finish() {
        for (int i = 0; i < globals.size(); i++) {
            long id = initialisers.getLong(i);
            if (id < 0 || id > tables.values().size()) {
                throw Refusal.malformed("the value of " + globals.get(i).name + " is unknown");
            } else if (id != 0) {
                Global global = globals.get(i);
                Value value = tables.values().get((int) id - 1);
                Shapes.requireSame(
                        "an initialiser", global.kind == Global.Kind.ALIAS ? global.pointer : global.content, value);
                global.initialiser = value;
            }
        }
        return globals;
    }

    private void readVariable(Fields record) {
        String name = name(record);
        Type content = tables.type(record);
        Shapes.require(content.kind() != Type.Kind.FUNCTION, "a variable", content);
        long flags = record.next();
        if (flags >>> 2 != 0) {
            throw Refusal.unsupported("the WebAssembly global or table " + name);
        }
        Global variable = add(Global.Kind.VARIABLE, name, content, record.next());
        variable.isConstant = (flags & 1) != 0;
        variable.linkage = linkage(record.next());
        variable.alignment = Tables.alignment(record.next());
        variable.section = record.among(sections, "section");
        variable.isHidden = record.optional() == HIDDEN;
        variable.isThreadLocal = record.optional() != 0;
        variable.isAnonymous = record.optional() == 1;
        if (record.hasMore()) {
            boolean isInitialisedOutside = record.next() != 0;
            variable.isConstant &= !isInitialisedOutside;
            record.skip(1);
            variable.comdat = comdats.get(record.index(comdats.size(), "comdat"));
        }
    }

    private void readFunction(Fields record) {
        Global function = add(Global.Kind.FUNCTION, name(record), tables.functionType(record), 0);
        record.skip(1);
        if (record.next() == 0) {
            withBodies.add(function);
        }
        function.linkage = linkage(record.next());
        function.attributes = tables.attributes(record);
        record.skip(2);
        function.isHidden = record.next() == HIDDEN;
        record.skip(4);
        function.comdat = comdats.get(record.index(comdats.size(), "comdat"));
        function.intrinsic = function.isReserved() ? intrinsic(function.name) : "";
    }

    private void readAlias(Fields record) {
        String name = name(record);
        Type content = tables.type(record);
        record.skip(1);
        Global alias = add(Global.Kind.ALIAS, name, content, record.index(Integer.MAX_VALUE, "value") + 1L);
        alias.linkage = linkage(record.next());
        alias.isHidden = record.optional() == HIDDEN;
        record.optional();
        alias.isThreadLocal = record.optional() != 0;
    }

    private Global add(Global.Kind kind, String name, Type content, long initialiser) {
        Global global = new Global(kind, name, tables.pointer(), content);
        globals.add(global);
        initialisers.add(initialiser);
        tables.values().add(global);
        return global;
    }

    private String name(Fields record) {
        int start = record.index(names.length() + 1L, "name at the offset");
        int length = record.index(names.length() - start + 1L, "name of the length");
        bytesOfNames += length;
        if (bytesOfNames > (long) MAX_USES_OF_NAMES * names.length()) {
            throw record.malformed("the names of the symbols overlap");
        }
        return new String(names.source().bytes(), names.start() + start, length, UTF_8);
    }

    /** A common symbol, which WebAssembly's objects cannot express, is as good as a weak one. */
    private static Global.Linkage linkage(long code) {
        return switch ((int) code) {
            case 3 -> Global.Linkage.INTERNAL;
            case 9 -> Global.Linkage.PRIVATE;
            case 12 -> Global.Linkage.AVAILABLE_EXTERNALLY;
            case 7, 8, 16, 17, 18, 19 -> Global.Linkage.WEAK;
            default -> Global.Linkage.EXTERNAL;
        };
    }

    /** A name ends in the types that it is overloaded on, which unlike its other words each hold a digit. */
    private static String intrinsic(String name) {
        int start = Global.RESERVED_PREFIX.length();
        int end = name.length();
        for (int dot = name.lastIndexOf('.');
                dot >= start && isType(name, dot + 1, end);
                dot = name.lastIndexOf('.', dot - 1)) {
            end = dot;
        }
        return name.substring(start, end);
    }

    private static boolean isType(String name, int start, int end) {
        return end - start > 1 && "ifpvb".indexOf(name.charAt(start)) >= 0 && Character.isDigit(name.charAt(start + 1));
    }
}
