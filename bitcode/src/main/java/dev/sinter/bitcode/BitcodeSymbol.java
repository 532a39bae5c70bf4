package dev.sinter.bitcode;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Location;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.translate.Attribution;
import dev.sinter.ir.program.Promises;
import dev.sinter.wasm.type.FunctionType;
import org.jspecify.annotations.Nullable;

/** A function, variable or alias of a bitcode file, described as its object file would describe it. */
public final class BitcodeSymbol {
    private static final String PRIVATE_PREFIX = ".L";

    /** A name that starts with this is taken as it is. */
    private static final String VERBATIM = "\u0001";

    final Global global;
    private final Target target;
    private final Location place;
    private final boolean isKept;

    /** @param place the function or variable that it is, or lies in */
    BitcodeSymbol(Global global, Location place, boolean isKept, Target target) {
        this.global = global;
        this.place = place;
        this.isKept = isKept;
        this.target = target;
    }

    public String name() {
        if (global.name.startsWith(VERBATIM)) {
            return global.name.substring(VERBATIM.length());
        }
        String name = global.name.isEmpty() ? "__unnamed_" + global.symbol : global.name;
        return global.linkage == Global.Linkage.PRIVATE ? PRIVATE_PREFIX + name : name;
    }

    /** Null for data. A function that lacks a prototype has no parameters until it is called. */
    public @Nullable FunctionType signature() {
        Type type = requireNonNull(place.base()).content;
        return !global.isFunction()
                ? null
                : target.signature(global.lacksPrototype() ? Type.function(false, type.result()) : type);
    }

    public Promises promises() {
        return global.isFunction() ? Attribution.promises(global, target) : Promises.NONE;
    }

    public boolean isDefined() {
        return global.isDefined();
    }

    public boolean isLocal() {
        return global.isLocal();
    }

    public boolean isWeak() {
        return global.linkage == Global.Linkage.WEAK;
    }

    public boolean isHidden() {
        return global.isHidden;
    }

    /** Whether it is marked {@code used}. */
    public boolean isKept() {
        return isKept;
    }

    /** The symbol whose content this one names: itself, unless it is an alias. */
    public int owner() {
        return requireNonNull(place.base()).symbol;
    }

    /** Where in its owner it starts. */
    public long offset() {
        return place.offset();
    }

    public long size() {
        return global.content.size();
    }

    public @Nullable String comdat() {
        return global.comdat;
    }

    public @Nullable String importModule() {
        return global.attributes.function().texts.get("wasm-import-module");
    }

    public @Nullable String importField() {
        return global.attributes.function().texts.get("wasm-import-name");
    }

    public @Nullable String exportName() {
        return global.attributes.function().texts.get("wasm-export-name");
    }

    public boolean isThreadLocal() {
        return global.isThreadLocal;
    }

    /** The binary logarithm of a variable's alignment. As in LLVM, a large one gets more than its type needs. */
    public int alignment() {
        int preferred = Math.max(global.content.alignment(), size() > 16 && global.section.isEmpty() ? 16 : 1);
        return Long.numberOfTrailingZeros(global.alignment != 0 ? global.alignment : preferred);
    }

    /** The name of a variable's data segment. */
    public String segment() {
        if (!global.section.isEmpty()) {
            return global.section;
        }
        boolean isZero = isZero(requireNonNull(global.initialiser));
        String family = global.isThreadLocal
                ? isZero ? ".tbss." : ".tdata."
                : global.isConstant ? ".rodata." : isZero ? ".bss." : ".data.";
        return family + name();
    }

    private static boolean isZero(Value value) {
        if (value instanceof Constant.Aggregate aggregate) {
            for (Value member : aggregate.members()) {
                if (member.type().size() > 0 && !isZero(member)) {
                    return false;
                }
            }
            return true;
        }
        return value instanceof Constant.Bits bits
                ? bits.bits().signum() == 0
                : value instanceof Constant.Zeros || value instanceof Constant.Undefined;
    }

    /** Whether a variable is a C string whose address means nothing, so that it may share bytes with others. */
    public boolean isString() {
        if (!(global.isConstant && global.isAnonymous && global.section.isEmpty() && !global.isThreadLocal)) {
            return false;
        }
        if (!(global.initialiser instanceof Constant.Data data)
                || !data.type().member(0).matches(Type.I8)) {
            return global.content.size() == 1 && isZero(requireNonNull(global.initialiser));
        }
        int length = 0;
        while (length < data.bytes().length && data.bytes()[length] != 0) {
            length++;
        }
        return length == data.bytes().length - 1;
    }
}
