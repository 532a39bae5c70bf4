package dev.sinter.plugin;

import dev.sinter.ir.program.Entity;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.GlobalType;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/** One of WebAssembly's globals. A global variable of C is {@link Data}. */
public final class Global extends Member {
    Global(Members members, int index) {
        super(members, index);
    }

    private Entity<GlobalType> entity() {
        return members.bench.program().globals().get(index());
    }

    @Override
    public String name() {
        return Objects.requireNonNullElse(entity().name(), "global[" + index() + "]");
    }

    /** That of its value. */
    public Type type() {
        return Type.of(entity().type().type());
    }

    /** Whether code may {@linkplain Builder#set set} it. */
    public boolean isMutable() {
        return entity().type().mutable();
    }

    /** Its first value, if that is a constant integer. One of 32 bits is sign-extended. */
    public OptionalLong firstValue() {
        Code code = entity().initializer();
        if (code == null || code.relocations().count() > 0) {
            return OptionalLong.empty();
        }
        InstructionReader in = new InstructionReader(code);
        Opcode opcode = in.next();
        long bits = in.bits();
        return (opcode == Opcode.I32_CONST || opcode == Opcode.I64_CONST) && in.next() == Opcode.END
                ? OptionalLong.of(bits)
                : OptionalLong.empty();
    }

    /** Whether it is imported or exported. */
    @Override
    public boolean isReachableFromOutside() {
        return entity().importName() != null || members.isExported(ExternalType.Kind.GLOBAL, index());
    }

    @Override
    public Set<Member> references() {
        members.bench.prepare();
        return members.targets(entity().initializer());
    }
}
