package dev.sinter.runtime.wasi;

import static dev.sinter.runtime.wasi.ErrnoException.require;

import java.lang.foreign.MemorySegment;

/** The functions that take paths, each of which is a {@link Location}. */
final class PathFunctions {
    private static final int CREATE = 1;
    private static final int DIRECTORY = 2;
    private static final int EXCLUSIVE = 4;
    private static final int TRUNCATE = 8;
    private static final int ALL_OPEN_FLAGS = 15;

    private static final int EVERYTHING_FOR_ALL = 0b111_111_111;

    private PathFunctions() {}

    static void open(Request call) {
        Location place = Location.nextLookup(call, Rights.PATH_OPEN);
        int how = call.nextAtMost(ALL_OPEN_FLAGS);
        long rights = call.nextLong() & Rights.ALL;
        long inheritableRights = call.nextLong() & Rights.ALL;
        int flags = call.nextAtMost(OpenFile.ALL_FLAGS);
        MemorySegment result = call.nextRegion(Integer.BYTES);
        place.directory().require((how & CREATE) != 0 ? Rights.PATH_CREATE_FILE : Rights.NONE);
        place.directory().require((how & TRUNCATE) != 0 ? Rights.PATH_FILESTAT_SET_SIZE : Rights.NONE);
        place.directory().requireInheritable(rights | inheritableRights);
        require((how & CREATE) == 0 || (how & DIRECTORY) == 0, Errno.EINVAL);
        int number = call.session.descriptors.freeNumber(0);
        int host = place.open(call.kernel, accessMode(rights) | hostOpenFlags(how) | OpenFile.hostFlags(flags));
        OpenFile file = OpenFile.own(call.kernel, host, rights, inheritableRights);
        file.flags = flags;
        call.session.descriptors.set(number, file);
        Request.putSize(result, number);
    }

    private static int accessMode(long rights) {
        if ((rights & Rights.WRITING) == 0) {
            return Kernel.O_RDONLY;
        }
        return (rights & Rights.READING) == 0 ? Kernel.O_WRONLY : Kernel.O_RDWR;
    }

    private static int hostOpenFlags(int how) {
        return Kernel.O_NOCTTY
                | ((how & CREATE) != 0 ? Kernel.O_CREAT : 0)
                | ((how & DIRECTORY) != 0 ? Kernel.O_DIRECTORY : 0)
                | ((how & EXCLUSIVE) != 0 ? Kernel.O_EXCL : 0)
                | ((how & TRUNCATE) != 0 ? Kernel.O_TRUNC : 0);
    }

    static void getStatus(Request call) {
        Location place = Location.nextLookup(call, Rights.PATH_FILESTAT_GET);
        MemorySegment result = call.nextRegion(FileStatus.BYTES);
        FileStatus status = FileStatus.of(call.kernel, place.object(call.kernel));
        status.write(result, status.type());
    }

    static void setTimes(Request call) {
        Kernel kernel = call.kernel;
        Location place = Location.nextLookup(call, Rights.PATH_FILESTAT_SET_TIMES);
        long times = Clocks.nextTimes(call);
        kernel.run(SystemCall.UTIMENSAT, place.object(kernel), kernel.string(""), times, Kernel.AT_EMPTY_PATH);
    }

    static void readLink(Request call) {
        Kernel kernel = call.kernel;
        Location place = Location.next(call, Rights.PATH_READLINK);
        MemorySegment buffer = call.nextBuffer();
        MemorySegment result = call.nextRegion(Integer.BYTES);
        MemorySegment target = kernel.allocate(Kernel.PATH_MAX);
        long length = kernel.complete(
                SystemCall.READLINKAT, place.object(kernel), kernel.string(""), target.address(), Kernel.PATH_MAX);
        // With an empty path, this is how Linux says that the object is no link.
        require(length != -Errno.ENOENT, Errno.EINVAL);
        Request.putSize(result, Request.append(buffer, 0, target.asSlice(0, ErrnoException.check(length))));
    }

    static void createDirectory(Request call) {
        changeEntry(call, Rights.PATH_CREATE_DIRECTORY, SystemCall.MKDIRAT, EVERYTHING_FOR_ALL);
    }

    static void removeDirectory(Request call) {
        changeEntry(call, Rights.PATH_REMOVE_DIRECTORY, SystemCall.UNLINKAT, Kernel.AT_REMOVEDIR);
    }

    static void unlinkFile(Request call) {
        changeEntry(call, Rights.PATH_UNLINK_FILE, SystemCall.UNLINKAT, 0);
    }

    private static void changeEntry(Request call, long rights, SystemCall change, int option) {
        Location.Entry entry = Location.next(call, rights).entry(call.kernel);
        call.kernel.run(change, entry.parent(), entry.name(), option);
    }

    static void rename(Request call) {
        Location from = Location.next(call, Rights.PATH_RENAME_SOURCE);
        Location to = Location.next(call, Rights.PATH_RENAME_TARGET);
        Location.Entry source = from.entry(call.kernel);
        Location.Entry target = to.entry(call.kernel);
        call.kernel.run(SystemCall.RENAMEAT, source.parent(), source.name(), target.parent(), target.name());
    }

    /** Linking a descriptor itself takes a privilege, which its name in /proc does not. */
    static void link(Request call) {
        Kernel kernel = call.kernel;
        Location from = Location.nextLookup(call, Rights.PATH_LINK_SOURCE);
        Location to = Location.next(call, Rights.PATH_LINK_TARGET);
        long source = kernel.string("/proc/thread-self/fd/" + from.object(kernel));
        Location.Entry target = to.entry(kernel);
        kernel.run(
                SystemCall.LINKAT, Kernel.AT_FDCWD, source, target.parent(), target.name(), Kernel.AT_SYMLINK_FOLLOW);
    }

    /** The module could never follow an absolute link, but other programs would. */
    static void symbolicLink(Request call) {
        String target = call.nextPath();
        Location place = Location.next(call, Rights.PATH_SYMLINK);
        require(!target.startsWith("/"), Errno.ENOTCAPABLE);
        Location.Entry entry = place.entry(call.kernel);
        call.kernel.run(SystemCall.SYMLINKAT, call.kernel.string(target), entry.parent(), entry.name());
    }
}
