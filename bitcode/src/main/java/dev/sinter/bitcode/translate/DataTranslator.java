package dev.sinter.bitcode.translate;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.bitcode.emit.References;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Location;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import java.math.BigInteger;

/** Writes a variable's first value as bytes, with a relocation for each address in it. */
public final class DataTranslator {
    private final Global variable;
    private final References references;
    private final byte[] bytes;
    private final Relocations relocations = new Relocations(0);

    private DataTranslator(Global variable, Target target) {
        this.variable = variable;
        this.references = new References(target);
        this.bytes = new byte[Math.toIntExact(variable.content.size())];
    }

    public static Translation translate(Global variable, Target target) {
        DataTranslator translator = new DataTranslator(variable, target);
        translator.write(requireNonNull(variable.initialiser), 0);
        return new Translation(
                new Code(Slice.of(translator.bytes), translator.relocations), translator.references.list());
    }

    private void write(Value value, int offset) {
        Type type = value.type();
        if (type.kind() == Type.Kind.OTHER) {
            throw Refusal.unsupported("the type " + type);
        } else if (value instanceof Constant.Bits bits) {
            writeBits(bits.bits(), offset, type.storedBytes());
        } else if (value instanceof Constant.Data data) {
            System.arraycopy(data.bytes(), 0, bytes, offset, data.bytes().length);
        } else if (value instanceof Constant.Aggregate aggregate) {
            writeMembers(aggregate, offset);
        } else if (!(value instanceof Constant)) {
            writeLocation(Location.of(value), type, offset);
        }
    }

    private void writeBits(BigInteger bits, int offset, int size) {
        for (int done = 0; done < size; done += Long.BYTES) {
            long word = bits.shiftRight(done * Byte.SIZE).longValue();
            for (int i = 0; i < Math.min(Long.BYTES, size - done); i++) {
                bytes[offset + done + i] = (byte) (word >>> (i * Byte.SIZE));
            }
        }
    }

    /** The lanes of a vector have no padding between them, even if they are not whole bytes. */
    private void writeMembers(Constant.Aggregate aggregate, int offset) {
        Type type = aggregate.type();
        Value[] members = aggregate.members();
        if (!type.isSqueezed()) {
            for (int i = 0; i < members.length && type.size() > 0; i++) {
                write(members[i], offset + (int) type.offset(i));
            }
            return;
        }
        BigInteger all = BigInteger.ZERO;
        for (int i = 0; i < members.length; i++) {
            all = members[i] instanceof Constant.Bits lane
                    ? all.or(lane.bits().shiftLeft(i * type.scalar().bits()))
                    : all;
        }
        writeBits(all, offset, type.storedBytes());
    }

    private void writeLocation(Location location, Type type, int offset) {
        Global base = location.base();
        if (base == null) {
            writeBits(Constant.Bits.of(type, location.offset()).bits(), offset, type.storedBytes());
            return;
        }
        boolean isWide = type.bits() == Long.SIZE;
        boolean isRelative = location.origin() != null;
        boolean fits = (isWide || type.bits() == Integer.SIZE)
                && (!isRelative || (variable.equals(location.origin()) && !isWide && !base.isFunction()))
                && (!base.isFunction() || location.offset() == 0);
        if (!fits) {
            throw Refusal.unsupported("this use of the address of " + base.name + " in data");
        }
        RelocationType relocation = RelocationType.of(
                base.isFunction() ? RelocationType.Value.FUNCTION_ADDRESS : RelocationType.Value.DATA_ADDRESS,
                isWide ? RelocationType.Encoding.FIXED64 : RelocationType.Encoding.FIXED32,
                isRelative ? RelocationType.Base.SITE : RelocationType.Base.ZERO);
        relocations.add(offset, relocation, references.address(base), location.offset() + (isRelative ? offset : 0));
    }
}
