package dev.sinter.runtime.wasi;

import static dev.sinter.runtime.wasi.ErrnoException.require;

import java.lang.foreign.MemorySegment;

/** The functions on the table of descriptors, and on their rights and flags. */
final class Descriptors {
    private Descriptors() {}

    static void close(Request call) {
        int number = call.nextInt();
        OpenFile file = call.session.descriptors.get(number);
        call.session.descriptors.set(number, null);
        ErrnoException.check(file.close(call.kernel));
    }

    static void renumber(Request call) {
        DescriptorTable table = call.session.descriptors;
        int from = call.nextInt();
        int to = call.nextInt();
        OpenFile file = table.get(from);
        if (from != to) {
            table.get(to).close(call.kernel);
            table.set(to, file);
            table.set(from, null);
        }
    }

    static void getState(Request call) {
        OpenFile file = call.nextFile(Rights.NONE);
        Request.put(call.nextRegion(24), file.type.code() | file.flags << 16, file.rights, file.inheritableRights);
    }

    static void setFlags(Request call) {
        call.nextFile(Rights.FD_FDSTAT_SET_FLAGS).changeFlags(call.kernel, call.nextAtMost(OpenFile.ALL_FLAGS));
    }

    static void setRights(Request call) {
        OpenFile file = call.nextFile(Rights.NONE);
        long rights = call.nextLong();
        long inheritableRights = call.nextLong();
        file.require(rights);
        file.requireInheritable(inheritableRights);
        file.rights = rights;
        file.inheritableRights = inheritableRights;
    }

    static void getFolder(Request call) {
        long length = nextFolderName(call).length;
        Request.put(call.nextRegion(Long.BYTES), length << 32);
    }

    static void getFolderName(Request call) {
        byte[] name = nextFolderName(call);
        MemorySegment buffer = call.nextBuffer();
        require(name.length <= buffer.byteSize(), Errno.ENAMETOOLONG);
        buffer.copyFrom(MemorySegment.ofArray(name));
    }

    private static byte[] nextFolderName(Request call) {
        byte[] name = call.nextFile(Rights.NONE).folderName;
        if (name == null) {
            throw new ErrnoException(Errno.EBADF);
        }
        return name;
    }

    /**
     * No descriptor of the module's is a socket: preview 1 has no way to make one, and a standard stream that is one
     * appears as a pipe does.
     */
    static void refuseSocket(Request call) {
        call.nextFile(Rights.NONE);
        throw new ErrnoException(Errno.ENOTSOCK);
    }
}
