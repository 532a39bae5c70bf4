package dev.sinter.runtime.wasi;

/** The kinds of file, in the order of WASI's numbers. */
enum FileType {
    UNKNOWN,
    BLOCK_DEVICE,
    CHARACTER_DEVICE,
    DIRECTORY,
    REGULAR_FILE,
    DATAGRAM_SOCKET,
    STREAM_SOCKET,
    SYMBOLIC_LINK;

    /** From the type in a directory entry, which is also the top four bits of a mode. */
    static FileType ofHost(int type) {
        return switch (type) {
            case 2 -> CHARACTER_DEVICE;
            case 4 -> DIRECTORY;
            case 6 -> BLOCK_DEVICE;
            case 8 -> REGULAR_FILE;
            case 10 -> SYMBOLIC_LINK;
            case 12 -> STREAM_SOCKET;
            default -> UNKNOWN;
        };
    }

    @SuppressWarnings("EnumOrdinal")
    long code() {
        return ordinal();
    }
}
