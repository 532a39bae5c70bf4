package dev.sinter.runtime.wasi;

import dev.sinter.runtime.ExternType;
import dev.sinter.runtime.WasmType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The functions of preview 1, each with a letter for each parameter: i for an i32, I for an i64. */
public enum WasiFunction {
    ARGS_GET("ii"),
    ARGS_SIZES_GET("ii"),
    CLOCK_RES_GET("ii"),
    CLOCK_TIME_GET("iIi"),
    ENVIRON_GET("ii"),
    ENVIRON_SIZES_GET("ii"),
    FD_ADVISE("iIIi"),
    FD_ALLOCATE("iII"),
    FD_CLOSE("i"),
    FD_DATASYNC("i"),
    FD_FDSTAT_GET("ii"),
    FD_FDSTAT_SET_FLAGS("ii"),
    FD_FDSTAT_SET_RIGHTS("iII"),
    FD_FILESTAT_GET("ii"),
    FD_FILESTAT_SET_SIZE("iI"),
    FD_FILESTAT_SET_TIMES("iIIi"),
    FD_PREAD("iiiIi"),
    FD_PRESTAT_DIR_NAME("iii"),
    FD_PRESTAT_GET("ii"),
    FD_PWRITE("iiiIi"),
    FD_READ("iiii"),
    FD_READDIR("iiiIi"),
    FD_RENUMBER("ii"),
    FD_SEEK("iIii"),
    FD_SYNC("i"),
    FD_TELL("ii"),
    FD_WRITE("iiii"),
    PATH_CREATE_DIRECTORY("iii"),
    PATH_FILESTAT_GET("iiiii"),
    PATH_FILESTAT_SET_TIMES("iiiiIIi"),
    PATH_LINK("iiiiiii"),
    PATH_OPEN("iiiiiIIii"),
    PATH_READLINK("iiiiii"),
    PATH_REMOVE_DIRECTORY("iii"),
    PATH_RENAME("iiiiii"),
    PATH_SYMLINK("iiiii"),
    PATH_UNLINK_FILE("iii"),
    POLL_ONEOFF("iiii"),
    PROC_EXIT("i"),
    PROC_RAISE("i"),
    RANDOM_GET("ii"),
    SCHED_YIELD(""),
    SOCK_ACCEPT("iii"),
    SOCK_RECV("iiiiii"),
    SOCK_SEND("iiiii"),
    SOCK_SHUTDOWN("ii");

    public static final String MODULE = "wasi_snapshot_preview1";

    private final String parameters;

    WasiFunction(String parameters) {
        this.parameters = parameters;
    }

    public String importName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public ExternType.Function type() {
        List<WasmType> types = new ArrayList<>();
        for (int i = 0; i < parameters.length(); i++) {
            types.add(parameters.charAt(i) == 'I' ? WasmType.I64 : WasmType.I32);
        }
        return new ExternType.Function(types, this == PROC_EXIT ? List.of() : List.of(WasmType.I32));
    }

    /** A switch, since a method reference for each would be linked at start-up. */
    void serve(Request call) {
        switch (this) {
            case ARGS_GET -> call.session.arguments.get(call);
            case ARGS_SIZES_GET -> call.session.arguments.getSizes(call);
            case CLOCK_RES_GET -> Clocks.getResolution(call);
            case CLOCK_TIME_GET -> Clocks.getTime(call);
            case ENVIRON_GET -> call.session.environment.get(call);
            case ENVIRON_SIZES_GET -> call.session.environment.getSizes(call);
            case FD_ADVISE -> FileFunctions.advise(call);
            case FD_ALLOCATE -> FileFunctions.allocate(call);
            case FD_CLOSE -> Descriptors.close(call);
            case FD_DATASYNC -> FileFunctions.synchroniseData(call);
            case FD_FDSTAT_GET -> Descriptors.getState(call);
            case FD_FDSTAT_SET_FLAGS -> Descriptors.setFlags(call);
            case FD_FDSTAT_SET_RIGHTS -> Descriptors.setRights(call);
            case FD_FILESTAT_GET -> FileFunctions.getStatus(call);
            case FD_FILESTAT_SET_SIZE -> FileFunctions.setSize(call);
            case FD_FILESTAT_SET_TIMES -> FileFunctions.setTimes(call);
            case FD_PREAD -> Transfers.readAt(call);
            case FD_PRESTAT_DIR_NAME -> Descriptors.getFolderName(call);
            case FD_PRESTAT_GET -> Descriptors.getFolder(call);
            case FD_PWRITE -> Transfers.writeAt(call);
            case FD_READ -> Transfers.read(call);
            case FD_READDIR -> Directories.read(call);
            case FD_RENUMBER -> Descriptors.renumber(call);
            case FD_SEEK -> FileFunctions.seek(call);
            case FD_SYNC -> FileFunctions.synchronise(call);
            case FD_TELL -> FileFunctions.tell(call);
            case FD_WRITE -> Transfers.write(call);
            case PATH_CREATE_DIRECTORY -> PathFunctions.createDirectory(call);
            case PATH_FILESTAT_GET -> PathFunctions.getStatus(call);
            case PATH_FILESTAT_SET_TIMES -> PathFunctions.setTimes(call);
            case PATH_LINK -> PathFunctions.link(call);
            case PATH_OPEN -> PathFunctions.open(call);
            case PATH_READLINK -> PathFunctions.readLink(call);
            case PATH_REMOVE_DIRECTORY -> PathFunctions.removeDirectory(call);
            case PATH_RENAME -> PathFunctions.rename(call);
            case PATH_SYMLINK -> PathFunctions.symbolicLink(call);
            case PATH_UNLINK_FILE -> PathFunctions.unlinkFile(call);
            case POLL_ONEOFF -> Poll.once(call);
            case PROC_EXIT -> ProcessFunctions.exit(call);
            case PROC_RAISE -> ProcessFunctions.raise(call);
            case RANDOM_GET -> ProcessFunctions.getRandom(call);
            case SCHED_YIELD -> ProcessFunctions.giveWay(call);
            case SOCK_ACCEPT, SOCK_RECV, SOCK_SEND, SOCK_SHUTDOWN -> Descriptors.refuseSocket(call);
        }
    }
}
