package dev.sinter.runtime.wasi;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one of the module's descriptors refers to: a descriptor of the host's, or a Java stream. */
final class OpenFile {
    static final int APPEND = 1;
    private static final int DSYNC = 2;
    static final int NONBLOCK = 4;
    private static final int RSYNC = 8;
    private static final int SYNC = 16;
    static final int ALL_FLAGS = 31;

    private static final int NO_HOST = -1;
    private static final int F_GETFL = 3;
    private static final int F_SETFL = 4;
    private static final int TCGETS = 0x5401;
    private static final int TERMIOS_BYTES = 64;

    final int host;
    final FileType type;
    long rights;
    long inheritableRights;
    int flags;

    /** The module's name for a folder that it was given. */
    byte @Nullable [] folderName;

    /** A directory's entries when it was last read from the start. */
    @Nullable
    List<Directories.Entry> entries;

    @Nullable
    InputStream input;

    @Nullable
    OutputStream output;

    /** False for a standard stream, which stays open in the host. */
    private boolean isOwned;

    private OpenFile(int host, FileType type, long rights) {
        this.host = host;
        this.type = type;
        this.rights = rights;
    }

    /** Takes over a descriptor of the host's, with those of the rights that apply to its type. */
    static OpenFile own(Kernel kernel, int host, long rights, long inheritableRights) {
        OpenFile file = describe(kernel, host, rights);
        file.inheritableRights = file.type == FileType.DIRECTORY ? inheritableRights : Rights.NONE;
        file.isOwned = true;
        return file;
    }

    /** One of the process's own streams, or null if it is closed. */
    static @Nullable OpenFile standardStream(Kernel kernel, int host) {
        long flags = kernel.attempt(SystemCall.FCNTL, host, F_GETFL);
        if (flags < 0) {
            return null;
        }
        OpenFile stream = describe(kernel, host, Rights.STREAM | (host == 0 ? Rights.FD_READ : Rights.FD_WRITE));
        stream.flags =
                ((flags & Kernel.O_APPEND) != 0 ? APPEND : 0) | ((flags & Kernel.O_NONBLOCK) != 0 ? NONBLOCK : 0);
        return stream;
    }

    static OpenFile reading(InputStream input) {
        OpenFile stream = new OpenFile(NO_HOST, FileType.UNKNOWN, Rights.JAVA_STREAM | Rights.FD_READ);
        stream.input = input;
        return stream;
    }

    static OpenFile writing(OutputStream output) {
        OpenFile stream = new OpenFile(NO_HOST, FileType.UNKNOWN, Rights.JAVA_STREAM | Rights.FD_WRITE);
        stream.output = output;
        return stream;
    }

    private static OpenFile describe(Kernel kernel, int host, long rights) {
        FileType type;
        try {
            type = FileStatus.of(kernel, host).type();
        } catch (ErrnoException _) {
            type = FileType.UNKNOWN;
        }
        long applicable = type == FileType.DIRECTORY ? Rights.DIRECTORY : Rights.FILE;
        // This is how the module's own isatty knows a terminal.
        if (type == FileType.CHARACTER_DEVICE
                && kernel.attempt(
                                SystemCall.IOCTL,
                                host,
                                TCGETS,
                                kernel.allocate(TERMIOS_BYTES).address())
                        == 0) {
            applicable &= ~Rights.POSITION;
        }
        return new OpenFile(host, type == FileType.STREAM_SOCKET ? FileType.UNKNOWN : type, rights & applicable);
    }

    static int hostFlags(int flags) {
        return ((flags & APPEND) != 0 ? Kernel.O_APPEND : 0)
                | ((flags & NONBLOCK) != 0 ? Kernel.O_NONBLOCK : 0)
                | ((flags & DSYNC) != 0 ? Kernel.O_DSYNC : 0)
                | ((flags & (RSYNC | SYNC)) != 0 ? Kernel.O_SYNC : 0);
    }

    boolean isJavaStream() {
        return host == NO_HOST;
    }

    boolean allows(long wanted) {
        long implied = (rights & Rights.FD_SEEK) != 0 ? Rights.FD_TELL : Rights.NONE;
        return (wanted & ~(rights | implied)) == 0;
    }

    void require(long wanted) {
        ErrnoException.require(allows(wanted), Errno.ENOTCAPABLE);
    }

    void requireInheritable(long wanted) {
        ErrnoException.require((wanted & ~inheritableRights) == 0, Errno.ENOTCAPABLE);
    }

    /** Linux fixes the flags for synchronous writing when it opens a file, and ignores them here. */
    void changeFlags(Kernel kernel, int wanted) {
        int changeable = APPEND | NONBLOCK;
        kernel.run(SystemCall.FCNTL, host, F_SETFL, hostFlags(wanted & changeable));
        flags = (flags & ~changeable) | (wanted & changeable);
    }

    /** Returns 0 or the negated error number. The host's descriptor is gone either way. */
    long close(Kernel kernel) {
        return isOwned ? kernel.attempt(SystemCall.CLOSE, host) : 0;
    }
}
