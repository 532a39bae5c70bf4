package dev.sinter.link.input;

import dev.sinter.bitcode.BitcodeFile;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Preamble;
import dev.sinter.wasm.module.Sections;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A file that may join the link: one named on the command line, or one in an archive. It is read on first use. */
public abstract class Member {

    private @Nullable Source source;
    private @Nullable ObjectFile object;

    static Member of(Source source) {
        return new Member() {
            @Override
            Source load() {
                return source;
            }
        };
    }

    abstract Source load();

    public final String name() {
        return source().name();
    }

    /** Whether it is meant for this linker. Archives hold other things too, such as rustc's metadata. */
    public final boolean isObject() {
        return isBitcode()
                || (Integer.reverseBytes(magic()) == Preamble.MAGIC
                        && Sections.split(source()).findCustom(ObjectReader.LINKING) != null);
    }

    public final ObjectFile object() {
        if (object == null) {
            object = isBitcode() ? Bitcode.read(source()) : ObjectFile.read(source());
        }
        return object;
    }

    private boolean isBitcode() {
        return BitcodeFile.hasMagic(magic());
    }

    private int magic() {
        byte[] bytes = source().bytes();
        return bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
    }

    private Source source() {
        if (source == null) {
            source = load();
        }
        return source;
    }
}
