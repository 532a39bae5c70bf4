package dev.sinter.link.output;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Patch;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Base;
import dev.sinter.wasm.code.RelocationType.Encoding;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;

/** Writes the little code that the linker makes itself, with padded relocation sites as an object file has them. */
public final class CodeBuilder {
    private final ByteWriter out = new ByteWriter();
    private final Relocations relocations = new Relocations(0);
    private final boolean is64;

    private CodeBuilder(boolean is64) {
        this.is64 = is64;
    }

    /** Starts a constant expression, for a memory whose addresses have 64 bits or 32. */
    public static CodeBuilder expression(boolean is64) {
        return new CodeBuilder(is64);
    }

    /** Starts the body of a function without locals. */
    public static CodeBuilder body(boolean is64) {
        CodeBuilder builder = new CodeBuilder(is64);
        builder.out.u32(0);
        return builder;
    }

    /** The body of a function that stands for one which cannot be called. */
    public static Code trap() {
        CodeBuilder code = body(false);
        code.add(Opcode.UNREACHABLE);
        return code.finish();
    }

    /** The same code, with room for any value at each site. */
    public static Code padded(Code code) {
        Patch patch = new Patch(code);
        Relocations sites = code.relocations();
        int origin = code.bytes().start();
        for (int i = 0; i < sites.count(); i++) {
            CodeBuilder site = new CodeBuilder(false);
            site.site(sites.type(i), sites.target(i), sites.addend(i));
            patch.cut(origin + sites.offset(i), origin + code.endOfSite(i));
            patch.write(new Code(site.out.toSlice(), site.relocations));
        }
        return patch.finish();
    }

    /** An instruction whose immediates are all unsigned numbers. */
    public void add(Opcode opcode, int... immediates) {
        opcode.write(out);
        for (int immediate : immediates) {
            out.u32(immediate);
        }
    }

    public void i32(int value) {
        add(Opcode.I32_CONST);
        out.signed(value);
    }

    public void i64(long value) {
        add(Opcode.I64_CONST);
        out.signed(value);
    }

    /** A constant as wide as an address. */
    public void address(long value) {
        if (is64) {
            i64(value);
        } else {
            i32((int) value);
        }
    }

    public void addAddresses() {
        add(is64 ? Opcode.I64_ADD : Opcode.I32_ADD);
    }

    public void dataAddress(int symbol, Base base, long addend) {
        relocatedAddress(Value.DATA_ADDRESS, base, symbol, addend);
    }

    public void functionAddress(int function) {
        relocatedAddress(Value.FUNCTION_ADDRESS, Base.ZERO, function, 0);
    }

    public void call(int function) {
        add(Opcode.CALL);
        site(RelocationType.FUNCTION_INDEX_LEB, function, 0);
    }

    public void getGlobal(int global) {
        add(Opcode.GLOBAL_GET);
        site(RelocationType.GLOBAL_INDEX_LEB, global, 0);
    }

    public void setGlobal(int global) {
        add(Opcode.GLOBAL_SET);
        site(RelocationType.GLOBAL_INDEX_LEB, global, 0);
    }

    /** Adds the final {@code end}. */
    public Code finish() {
        add(Opcode.END);
        return new Code(out.toSlice(), relocations);
    }

    private void relocatedAddress(Value value, Base base, int target, long addend) {
        add(is64 ? Opcode.I64_CONST : Opcode.I32_CONST);
        site(RelocationType.of(value, is64 ? Encoding.SLEB64 : Encoding.SLEB32, base), target, addend);
    }

    private void site(RelocationType type, int target, long addend) {
        relocations.add(out.size(), type, target, addend);
        byte[] placeholder = new byte[type.encoding().paddedSize()];
        Relocator.writePadded(placeholder, 0, type.encoding(), 0);
        out.bytes(placeholder, 0, placeholder.length);
    }
}
