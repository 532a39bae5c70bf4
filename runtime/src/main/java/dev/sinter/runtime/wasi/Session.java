package dev.sinter.runtime.wasi;

import dev.sinter.runtime.os.Foreign;
import dev.sinter.runtime.os.Raw;
import dev.sinter.runtime.store.NativeStore;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** What one instance sees of the system. It serves one thread at a time. */
public final class Session {
    /** How the JVM encodes file names. */
    private static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private static final int MAX_MESSAGE_BYTES = 1024;

    final StringList arguments;
    final StringList environment;
    final DescriptorTable descriptors = new DescriptorTable();
    private final NativeStore store;
    private final Supplier<MemorySegment> memory;

    /** @throws IOException if a folder cannot be opened */
    public Session(Setup setup, NativeStore store, Supplier<MemorySegment> memory) throws IOException {
        this.store = store;
        this.memory = memory;
        arguments = new StringList(setup.arguments());
        environment = new StringList(setup.environment());
        try (Kernel kernel = new Kernel()) {
            descriptors.set(
                    0, setup.input() == null ? OpenFile.standardStream(kernel, 0) : OpenFile.reading(setup.input()));
            descriptors.set(
                    1, setup.output() == null ? OpenFile.standardStream(kernel, 1) : OpenFile.writing(setup.output()));
            descriptors.set(
                    2, setup.errors() == null ? OpenFile.standardStream(kernel, 2) : OpenFile.writing(setup.errors()));
            for (Setup.Folder folder : setup.folders()) {
                addFolder(kernel, folder);
            }
        }
    }

    private void addFolder(Kernel kernel, Setup.Folder folder) throws IOException {
        try {
            int number = descriptors.freeNumber(DescriptorTable.STANDARD_STREAMS);
            long path = kernel.string(new String(folder.host().getBytes(FILE_NAMES), StandardCharsets.ISO_8859_1));
            int flags = Kernel.O_RDONLY | Kernel.O_DIRECTORY | Kernel.O_CLOEXEC;
            int host = (int) kernel.run(SystemCall.OPENAT, Kernel.AT_FDCWD, path, flags);
            OpenFile opened = OpenFile.own(kernel, host, Rights.DIRECTORY, Rights.ALL);
            opened.folderName = folder.guest().getBytes(StandardCharsets.UTF_8);
            descriptors.set(number, opened);
        } catch (ErrnoException failure) {
            descriptors.closeAll(kernel);
            long message = Foreign.call(Foreign.find("strerror"), failure.errno, 0, 0);
            throw new IOException("cannot open the folder " + folder.host() + ": "
                    + Raw.view(message, MAX_MESSAGE_BYTES, Arena.global()).getString(0));
        }
    }

    /**
     * Calls a function, whose arguments are in the store's slots and whose result replaces the first.
     *
     * @throws Exit if the function ends the program
     */
    public void call(WasiFunction function) {
        int errno = 0;
        try (Kernel kernel = new Kernel()) {
            function.serve(new Request(this, kernel, memory.get(), store.slot(0)));
        } catch (ErrnoException failure) {
            errno = failure.errno;
        }
        Raw.putInt(store.slot(0), Errno.toWasi(errno));
    }

    /** What is left of the time cap, or {@link Long#MAX_VALUE} if there is none. */
    long nanosecondsLeft() {
        return store.nanosecondsLeft();
    }

    /** Closes the folders, and whatever the module left open. */
    public void close() {
        try (Kernel kernel = new Kernel()) {
            descriptors.closeAll(kernel);
        }
    }
}
