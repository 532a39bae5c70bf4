package dev.sinter.api;

import dev.sinter.elf.NativeObject;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** ELF objects that link into one program, and the C header through which a host uses them. Immutable. */
public final class CompiledObjects {
    private final NativeObject compiled;

    CompiledObjects(NativeObject compiled) {
        this.compiled = compiled;
    }

    /** A copy of each partition's object file. A host links them all, in any order. */
    public List<byte[]> objects() {
        return compiled.objects().stream().map(byte[]::clone).toList();
    }

    /** The header's text, which is the same for any number of partitions. */
    public String header() {
        return new String(compiled.header(), StandardCharsets.UTF_8);
    }
}
