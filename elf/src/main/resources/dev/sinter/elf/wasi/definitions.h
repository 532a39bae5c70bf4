/* The numbers of WASI preview 1, and the state that its functions share. */

/* Repeats a system call that a signal interrupts, and leaves its result in a variable. */
#define SINTER_WASI_COMPLETE(result, call)                                                                             \
    while (((result) = (call)) < 0 && errno == EINTR) continue

/* Linux has these, but the C library hides them from a program that does not ask for GNU's extensions. */
enum {
    SINTER_WASI_O_PATH = 0x200000,
    SINTER_WASI_AT_EMPTY_PATH = 0x1000,
    SINTER_WASI_IOV_MAX = 1024,
    SINTER_WASI_PATH_MAX = 4096
};

/* Functions return the host's errno, which has no name for this one. */
enum { SINTER_WASI_ENOTCAPABLE = 255 };

enum {
    SINTER_RIGHT_FD_DATASYNC = 1 << 0,
    SINTER_RIGHT_FD_READ = 1 << 1,
    SINTER_RIGHT_FD_SEEK = 1 << 2,
    SINTER_RIGHT_FD_FDSTAT_SET_FLAGS = 1 << 3,
    SINTER_RIGHT_FD_SYNC = 1 << 4,
    SINTER_RIGHT_FD_TELL = 1 << 5,
    SINTER_RIGHT_FD_WRITE = 1 << 6,
    SINTER_RIGHT_FD_ADVISE = 1 << 7,
    SINTER_RIGHT_FD_ALLOCATE = 1 << 8,
    SINTER_RIGHT_PATH_CREATE_DIRECTORY = 1 << 9,
    SINTER_RIGHT_PATH_CREATE_FILE = 1 << 10,
    SINTER_RIGHT_PATH_LINK_SOURCE = 1 << 11,
    SINTER_RIGHT_PATH_LINK_TARGET = 1 << 12,
    SINTER_RIGHT_PATH_OPEN = 1 << 13,
    SINTER_RIGHT_FD_READDIR = 1 << 14,
    SINTER_RIGHT_PATH_READLINK = 1 << 15,
    SINTER_RIGHT_PATH_RENAME_SOURCE = 1 << 16,
    SINTER_RIGHT_PATH_RENAME_TARGET = 1 << 17,
    SINTER_RIGHT_PATH_FILESTAT_GET = 1 << 18,
    SINTER_RIGHT_PATH_FILESTAT_SET_SIZE = 1 << 19,
    SINTER_RIGHT_PATH_FILESTAT_SET_TIMES = 1 << 20,
    SINTER_RIGHT_FD_FILESTAT_GET = 1 << 21,
    SINTER_RIGHT_FD_FILESTAT_SET_SIZE = 1 << 22,
    SINTER_RIGHT_FD_FILESTAT_SET_TIMES = 1 << 23,
    SINTER_RIGHT_PATH_SYMLINK = 1 << 24,
    SINTER_RIGHT_PATH_REMOVE_DIRECTORY = 1 << 25,
    SINTER_RIGHT_PATH_UNLINK_FILE = 1 << 26,
    SINTER_RIGHT_POLL_FD_READWRITE = 1 << 27,
    SINTER_ALL_RIGHTS = (1 << 30) - 1,

    SINTER_POSITION_RIGHTS = SINTER_RIGHT_FD_SEEK | SINTER_RIGHT_FD_TELL,
    SINTER_READING_RIGHTS = SINTER_RIGHT_FD_READ | SINTER_RIGHT_FD_READDIR,
    /* Not the right to set the size, which Go asks for even when it opens a file only to read. */
    SINTER_WRITING_RIGHTS = SINTER_RIGHT_FD_WRITE | SINTER_RIGHT_FD_ALLOCATE,
    SINTER_COMMON_RIGHTS = SINTER_RIGHT_FD_DATASYNC | SINTER_RIGHT_FD_SYNC | SINTER_RIGHT_FD_FILESTAT_GET,
    /* A standard stream is shared with the host, so its flags, size and times are not the module's to set. */
    SINTER_STREAM_RIGHTS = SINTER_COMMON_RIGHTS | SINTER_POSITION_RIGHTS | SINTER_RIGHT_FD_ADVISE
        | SINTER_RIGHT_POLL_FD_READWRITE,
    SINTER_OWNER_RIGHTS = SINTER_RIGHT_FD_FDSTAT_SET_FLAGS | SINTER_RIGHT_FD_FILESTAT_SET_TIMES,
    SINTER_FILE_RIGHTS = SINTER_STREAM_RIGHTS | SINTER_OWNER_RIGHTS | SINTER_RIGHT_FD_READ | SINTER_WRITING_RIGHTS
        | SINTER_RIGHT_FD_FILESTAT_SET_SIZE,
    SINTER_DIRECTORY_RIGHTS = SINTER_COMMON_RIGHTS | SINTER_OWNER_RIGHTS | SINTER_RIGHT_FD_READDIR
        | SINTER_RIGHT_PATH_CREATE_DIRECTORY | SINTER_RIGHT_PATH_CREATE_FILE | SINTER_RIGHT_PATH_LINK_SOURCE
        | SINTER_RIGHT_PATH_LINK_TARGET | SINTER_RIGHT_PATH_OPEN | SINTER_RIGHT_PATH_READLINK
        | SINTER_RIGHT_PATH_RENAME_SOURCE | SINTER_RIGHT_PATH_RENAME_TARGET | SINTER_RIGHT_PATH_FILESTAT_GET
        | SINTER_RIGHT_PATH_FILESTAT_SET_SIZE | SINTER_RIGHT_PATH_FILESTAT_SET_TIMES | SINTER_RIGHT_PATH_SYMLINK
        | SINTER_RIGHT_PATH_REMOVE_DIRECTORY | SINTER_RIGHT_PATH_UNLINK_FILE,
};

enum {
    SINTER_WASI_TYPE_UNKNOWN,
    SINTER_WASI_TYPE_BLOCK,
    SINTER_WASI_TYPE_CHARACTER,
    SINTER_WASI_TYPE_DIRECTORY,
    SINTER_WASI_TYPE_REGULAR,
    SINTER_WASI_TYPE_SOCKET = 6,
    SINTER_WASI_TYPE_LINK
};

enum {
    SINTER_WASI_FLAG_APPEND = 1,
    SINTER_WASI_FLAG_DSYNC = 2,
    SINTER_WASI_FLAG_NONBLOCK = 4,
    SINTER_WASI_FLAG_RSYNC = 8,
    SINTER_WASI_FLAG_SYNC = 16,
    SINTER_WASI_ALL_FLAGS = 31
};

enum {
    SINTER_WASI_STANDARD_STREAMS = 3,
    SINTER_WASI_MAX_DESCRIPTORS = 1024,
    SINTER_WASI_SLOT_BYTES = 16,
    SINTER_WASI_NANOSECONDS_PER_SECOND = 1000000000
};

typedef struct {
    uint64_t inode;
    uint8_t type;
    char *name;
} sinter_wasi_directory_entry;

typedef struct {
    bool is_open;
    /* False for a standard stream, which stays open in the host. */
    bool is_owned;
    uint8_t type;
    uint16_t flags;
    int host;
    uint64_t rights;
    uint64_t inheritable_rights;
    /* The module's name for a folder that it was given, or else NULL. */
    char *folder_name;
    /* A directory's entries when it was last read from the start, or NULL. */
    sinter_wasi_directory_entry *entries;
    size_t entry_count;
} sinter_wasi_descriptor;

/* Strings that lie end to end, each with its terminator. */
typedef struct {
    char *bytes;
    uint32_t size;
    uint32_t count;
} sinter_wasi_string_list;

struct sinter_wasi {
    sinter_wasi_string_list arguments;
    sinter_wasi_string_list environment;
    bool has_exited;
    uint32_t exit_code;
    sinter_wasi_descriptor descriptors[SINTER_WASI_MAX_DESCRIPTORS];
};

struct sinter_wasi_request {
    sinter_wasi *wasi;
    uint8_t *memory;
    uint64_t length;
    const uint8_t *next_slot;
    /* What was wrong with the first bad argument, or 0. */
    int error;
};
