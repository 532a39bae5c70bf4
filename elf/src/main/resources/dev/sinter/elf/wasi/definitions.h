/* The numbers of WASI preview 1, and the state that its functions share. */

#define BIT(index) (UINT64_C(1) << (index))
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Functions return the host's errno, which has no name for this one. */
enum { ENOTCAPABLE = 255 };

enum {
    RIGHT_FD_DATASYNC = BIT(0),
    RIGHT_FD_READ = BIT(1),
    RIGHT_FD_SEEK = BIT(2),
    RIGHT_FD_FDSTAT_SET_FLAGS = BIT(3),
    RIGHT_FD_SYNC = BIT(4),
    RIGHT_FD_TELL = BIT(5),
    RIGHT_FD_WRITE = BIT(6),
    RIGHT_FD_ADVISE = BIT(7),
    RIGHT_FD_ALLOCATE = BIT(8),
    RIGHT_PATH_CREATE_DIRECTORY = BIT(9),
    RIGHT_PATH_CREATE_FILE = BIT(10),
    RIGHT_PATH_LINK_SOURCE = BIT(11),
    RIGHT_PATH_LINK_TARGET = BIT(12),
    RIGHT_PATH_OPEN = BIT(13),
    RIGHT_FD_READDIR = BIT(14),
    RIGHT_PATH_READLINK = BIT(15),
    RIGHT_PATH_RENAME_SOURCE = BIT(16),
    RIGHT_PATH_RENAME_TARGET = BIT(17),
    RIGHT_PATH_FILESTAT_GET = BIT(18),
    RIGHT_PATH_FILESTAT_SET_SIZE = BIT(19),
    RIGHT_PATH_FILESTAT_SET_TIMES = BIT(20),
    RIGHT_FD_FILESTAT_GET = BIT(21),
    RIGHT_FD_FILESTAT_SET_SIZE = BIT(22),
    RIGHT_FD_FILESTAT_SET_TIMES = BIT(23),
    RIGHT_PATH_SYMLINK = BIT(24),
    RIGHT_PATH_REMOVE_DIRECTORY = BIT(25),
    RIGHT_PATH_UNLINK_FILE = BIT(26),
    RIGHT_POLL_FD_READWRITE = BIT(27),
    ALL_RIGHTS = BIT(30) - 1,

    POSITION_RIGHTS = RIGHT_FD_SEEK | RIGHT_FD_TELL,
    READING_RIGHTS = RIGHT_FD_READ | RIGHT_FD_READDIR,
    WRITING_RIGHTS = RIGHT_FD_WRITE | RIGHT_FD_ALLOCATE | RIGHT_FD_FILESTAT_SET_SIZE,
    COMMON_RIGHTS = RIGHT_FD_DATASYNC | RIGHT_FD_SYNC | RIGHT_FD_FILESTAT_GET,
    /* A standard stream is shared with the host, so its flags, size and times are not the module's to set. */
    STREAM_RIGHTS = COMMON_RIGHTS | POSITION_RIGHTS | RIGHT_FD_ADVISE | RIGHT_POLL_FD_READWRITE,
    OWNER_RIGHTS = RIGHT_FD_FDSTAT_SET_FLAGS | RIGHT_FD_FILESTAT_SET_TIMES,
    FILE_RIGHTS = STREAM_RIGHTS | OWNER_RIGHTS | RIGHT_FD_READ | WRITING_RIGHTS,
    DIRECTORY_RIGHTS = COMMON_RIGHTS | OWNER_RIGHTS | RIGHT_FD_READDIR | RIGHT_PATH_CREATE_DIRECTORY
        | RIGHT_PATH_CREATE_FILE | RIGHT_PATH_LINK_SOURCE | RIGHT_PATH_LINK_TARGET | RIGHT_PATH_OPEN
        | RIGHT_PATH_READLINK | RIGHT_PATH_RENAME_SOURCE | RIGHT_PATH_RENAME_TARGET | RIGHT_PATH_FILESTAT_GET
        | RIGHT_PATH_FILESTAT_SET_SIZE | RIGHT_PATH_FILESTAT_SET_TIMES | RIGHT_PATH_SYMLINK
        | RIGHT_PATH_REMOVE_DIRECTORY | RIGHT_PATH_UNLINK_FILE,
};

enum { TYPE_UNKNOWN, TYPE_BLOCK, TYPE_CHARACTER, TYPE_DIRECTORY, TYPE_REGULAR, TYPE_SOCKET = 6, TYPE_LINK };

enum { FLAG_APPEND = 1, FLAG_DSYNC = 2, FLAG_NONBLOCK = 4, FLAG_RSYNC = 8, FLAG_SYNC = 16, ALL_FLAGS = 31 };

enum { STANDARD_STREAMS = 3, MAX_DESCRIPTORS = 1024, SLOT_BYTES = 16, NANOSECONDS_PER_SECOND = 1000000000 };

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
    struct dirent **entries;
    int entry_count;
} descriptor;

/* Strings that lie end to end, each with its terminator. */
typedef struct {
    char *bytes;
    uint32_t size;
    uint32_t count;
} string_list;

struct sinter_wasi {
    string_list arguments;
    string_list environment;
    bool has_exited;
    uint32_t exit_code;
    descriptor descriptors[MAX_DESCRIPTORS];
};

typedef struct sinter_wasi_request {
    sinter_wasi *wasi;
    uint8_t *memory;
    uint64_t length;
    const uint8_t *next_slot;
    /* What was wrong with the first bad argument, or 0. */
    int error;
} request;
