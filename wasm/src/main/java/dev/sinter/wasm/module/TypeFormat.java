package dev.sinter.wasm.module;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.InputLimits;
import dev.sinter.wasm.type.CompositeType;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.MemoryType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The binary form of the type section, and of the types of functions, tables, memories, globals and tags. */
public final class TypeFormat {
    private static final int RECURSION_GROUP = 0x4e;
    private static final int FINAL_SUBTYPE = 0x4f;
    private static final int OPEN_SUBTYPE = 0x50;
    private static final int ARRAY = 0x5e;
    private static final int STRUCT = 0x5f;
    private static final int FUNCTION = 0x60;

    private static final int HAS_MAXIMUM = 1;
    private static final int SHARED = 2;
    private static final int ADDRESS_64 = 4;

    private static final int EXCEPTION_ATTRIBUTE = 0;

    private static final ExternalType.Kind[] KINDS = ExternalType.Kind.values();

    private TypeFormat() {}

    public static void readTypeSection(ByteReader in, List<DefinedType> types) {
        for (int groups = in.count(); groups > 0; groups--) {
            int groupSize = 1;
            if (in.peek() == RECURSION_GROUP) {
                in.u8();
                groupSize = in.count();
            }
            int groupStart = types.size();
            InputLimits.check(in.source(), in.position(), "types", (long) groupStart + groupSize, InputLimits.TYPES);
            for (int i = 0; i < groupSize; i++) {
                types.add(readDefinedType(in, groupStart, groupSize));
            }
        }
    }

    private static DefinedType readDefinedType(ByteReader in, int groupStart, int groupSize) {
        int form = in.peek();
        int supertype = DefinedType.NO_SUPERTYPE;
        if (form == OPEN_SUBTYPE || form == FINAL_SUBTYPE) {
            in.u8();
            supertype = readSupertype(in);
        }
        return new DefinedType(readComposite(in), form != OPEN_SUBTYPE, supertype, groupStart, groupSize);
    }

    private static int readSupertype(ByteReader in) {
        int start = in.position();
        int count = in.count();
        if (count == 0) {
            return DefinedType.NO_SUPERTYPE;
        }
        if (count > 1) {
            throw in.source().error(start, "a type has more than one supertype");
        }
        int supertype = in.u32();
        if (supertype < 0) {
            throw in.source().error(start, "unknown type " + Integer.toUnsignedString(supertype));
        }
        return supertype;
    }

    private static CompositeType readComposite(ByteReader in) {
        int form = in.u8();
        return switch (form) {
            case FUNCTION ->
                new FunctionType(
                        readValueTypes(in, in.count("parameters", InputLimits.PARAMETERS)),
                        readValueTypes(in, in.count("results", InputLimits.RESULTS)));
            case ARRAY -> new CompositeType.Array(readField(in));
            case STRUCT -> {
                List<CompositeType.Field> fields = new ArrayList<>();
                for (int count = in.count("fields", InputLimits.FIELDS); count > 0; count--) {
                    fields.add(readField(in));
                }
                yield new CompositeType.Struct(fields);
            }
            default -> throw malformedByte(in, "type form", form);
        };
    }

    private static int[] readValueTypes(ByteReader in, int count) {
        int[] types = new int[count];
        for (int i = 0; i < types.length; i++) {
            types[i] = ValueType.read(in);
        }
        return types;
    }

    private static CompositeType.Field readField(ByteReader in) {
        boolean packed = in.peek() == ValueType.I8 || in.peek() == ValueType.I16;
        return new CompositeType.Field(packed ? in.u8() : ValueType.read(in), readMutability(in));
    }

    private static boolean readMutability(ByteReader in) {
        int flag = in.u8();
        if (flag > 1) {
            throw malformedByte(in, "mutability", flag);
        }
        return flag == 1;
    }

    public static ExternalType.Kind readKind(ByteReader in) {
        int code = in.u8();
        if (code >= KINDS.length) {
            throw malformedByte(in, "import or export kind", code);
        }
        return KINDS[code];
    }

    public static ExternalType readExternal(ByteReader in, ExternalType.Kind kind) {
        return switch (kind) {
            case FUNCTION -> new ExternalType.Function(in.u32());
            case TABLE -> readTable(in);
            case MEMORY -> readMemory(in);
            case GLOBAL -> readGlobal(in);
            case TAG -> readTag(in);
        };
    }

    static TableType readTable(ByteReader in) {
        return new TableType(readReference(in), readLimits(in, HAS_MAXIMUM | ADDRESS_64));
    }

    static MemoryType readMemory(ByteReader in) {
        return new MemoryType(readLimits(in, HAS_MAXIMUM | SHARED | ADDRESS_64));
    }

    static GlobalType readGlobal(ByteReader in) {
        return new GlobalType(ValueType.read(in), readMutability(in));
    }

    static ExternalType.Tag readTag(ByteReader in) {
        int attribute = in.u8();
        if (attribute != EXCEPTION_ATTRIBUTE) {
            throw malformedByte(in, "tag attribute", attribute);
        }
        return new ExternalType.Tag(in.u32());
    }

    static int readReference(ByteReader in) {
        int type = ValueType.read(in);
        if (!ValueType.isReference(type)) {
            throw malformedByte(in, "reference type", type);
        }
        return type;
    }

    private static Limits readLimits(ByteReader in, int allowedFlags) {
        int flags = in.u8();
        if ((flags & ~allowedFlags) != 0) {
            throw malformedByte(in, "limits flags", flags);
        }
        long minimum = in.u64();
        OptionalLong maximum = (flags & HAS_MAXIMUM) != 0 ? OptionalLong.of(in.u64()) : OptionalLong.empty();
        return new Limits(minimum, maximum, (flags & ADDRESS_64) != 0, (flags & SHARED) != 0);
    }

    /** The error for the byte that was read last. */
    static InputException malformedByte(ByteReader in, String role, int value) {
        return in.source().error(in.position() - 1, "malformed " + role + " 0x" + Integer.toHexString(value));
    }

    public static void writeTypeSection(ByteWriter out, List<DefinedType> types) {
        int groups = 0;
        for (int index = 0; index < types.size(); index += types.get(index).groupSize()) {
            groups++;
        }
        out.u32(groups);
        for (int index = 0; index < types.size(); index++) {
            DefinedType type = types.get(index);
            if (type.groupSize() > 1 && type.groupStart() == index) {
                out.u8(RECURSION_GROUP);
                out.u32(type.groupSize());
            }
            writeDefinedType(out, type);
        }
    }

    private static void writeDefinedType(ByteWriter out, DefinedType type) {
        boolean hasSupertype = type.supertype() != DefinedType.NO_SUPERTYPE;
        if (hasSupertype || !type.isFinal()) {
            out.u8(type.isFinal() ? FINAL_SUBTYPE : OPEN_SUBTYPE);
            out.u32(hasSupertype ? 1 : 0);
        }
        if (hasSupertype) {
            out.u32(type.supertype());
        }
        if (type.composite() instanceof FunctionType function) {
            out.u8(FUNCTION);
            writeValueTypes(out, function.parameters());
            writeValueTypes(out, function.results());
        } else if (type.composite() instanceof CompositeType.Struct struct) {
            out.u8(STRUCT);
            out.u32(struct.fields().size());
            for (CompositeType.Field field : struct.fields()) {
                writeStorage(out, field.type(), field.mutable());
            }
        } else if (type.composite() instanceof CompositeType.Array array) {
            out.u8(ARRAY);
            writeStorage(out, array.element().type(), array.element().mutable());
        }
    }

    private static void writeValueTypes(ByteWriter out, int[] types) {
        out.u32(types.length);
        for (int type : types) {
            ValueType.write(out, type);
        }
    }

    private static void writeStorage(ByteWriter out, int type, boolean mutable) {
        ValueType.write(out, type);
        out.u8(mutable ? 1 : 0);
    }

    /** Writes the type without its kind. A switch on the class would cost a bootstrap at every start. */
    public static void writeExternal(ByteWriter out, ExternalType type) {
        switch (type.kind()) {
            case FUNCTION -> out.u32(((ExternalType.Function) type).typeIndex());
            case TABLE -> {
                TableType table = (TableType) type;
                ValueType.write(out, table.element());
                writeLimits(out, table.limits());
            }
            case MEMORY -> writeLimits(out, ((MemoryType) type).limits());
            case GLOBAL -> {
                GlobalType global = (GlobalType) type;
                writeStorage(out, global.type(), global.mutable());
            }
            case TAG -> {
                out.u8(EXCEPTION_ATTRIBUTE);
                out.u32(((ExternalType.Tag) type).typeIndex());
            }
        }
    }

    private static void writeLimits(ByteWriter out, Limits limits) {
        out.u8((limits.maximum().isPresent() ? HAS_MAXIMUM : 0)
                | (limits.shared() ? SHARED : 0)
                | (limits.is64() ? ADDRESS_64 : 0));
        out.u64(limits.minimum());
        if (limits.maximum().isPresent()) {
            out.u64(limits.maximum().getAsLong());
        }
    }
}
