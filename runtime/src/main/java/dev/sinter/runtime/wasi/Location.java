package dev.sinter.runtime.wasi;

/**
 * A path from a directory, and what keeps it beneath that directory.
 *
 * <p>Only {@link #open} resolves a path, and there the kernel refuses any step that leaves the directory. A function
 * then acts on the descriptor that it got, so no later change to the tree can redirect it. One that makes, removes or
 * renames an entry opens the parent in this way, and passes the last name to a system call that never follows it.
 *
 * @param follows whether a symbolic link at the end of the path stands for its target
 */
record Location(OpenFile directory, boolean follows, String path) {
    /**
     * An entry of a directory, as the arguments of a system call.
     *
     * @param name the address of its name, with any trailing slashes
     */
    record Entry(int parent, long name) {}

    private static final int RESOLVE_NO_MAGICLINKS = 2;
    private static final int RESOLVE_BENEATH = 8;
    private static final int OPEN_HOW_BYTES = 24;
    private static final int READ_AND_WRITE_FOR_ALL = 0b110_110_110;

    /** The kernel gives up on a path with {@code ..} if anything on the system is renamed meanwhile. */
    private static final int RESOLUTION_ATTEMPTS = 1024;

    /** Reads a directory and a path. */
    static Location next(Request call, long rights) {
        return new Location(call.nextDirectory(rights), false, call.nextPath());
    }

    /** Reads a directory, whether to follow, and a path. */
    static Location nextLookup(Request call, long rights) {
        return new Location(call.nextDirectory(rights), call.nextAtMost(1) == 1, call.nextPath());
    }

    int open(Kernel kernel, int flags) {
        long name = kernel.string(path);
        long how = kernel.structure(
                flags | Kernel.O_CLOEXEC | (follows ? 0 : Kernel.O_NOFOLLOW),
                (flags & Kernel.O_CREAT) != 0 ? READ_AND_WRITE_FOR_ALL : 0,
                RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS);
        long host;
        int attempts = 0;
        do {
            host = kernel.complete(SystemCall.OPENAT2, directory.host, name, how, OPEN_HOW_BYTES);
        } while (host == -Errno.EAGAIN && ++attempts < RESOLUTION_ATTEMPTS);
        ErrnoException.require(host != -Errno.EXDEV, Errno.ENOTCAPABLE);
        return (int) ErrnoException.check(host);
    }

    /** A descriptor that only names the object, until the end of the call. */
    int object(Kernel kernel) {
        return kernel.closeLater(open(kernel, Kernel.O_PATH));
    }

    Entry entry(Kernel kernel) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        int start = path.lastIndexOf('/', end - 1) + 1;
        // The root and .. may lie outside, so they are resolved too.
        if (end == 0 || path.substring(start, end).equals("..")) {
            return entry(kernel, path, ".");
        }
        return entry(kernel, start == 0 ? "." : path.substring(0, start), path.substring(start));
    }

    private Entry entry(Kernel kernel, String parent, String name) {
        int opened = new Location(directory, true, parent).open(kernel, Kernel.O_PATH | Kernel.O_DIRECTORY);
        return new Entry(kernel.closeLater(opened), kernel.string(name));
    }
}
