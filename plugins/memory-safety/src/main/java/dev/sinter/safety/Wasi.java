package dev.sinter.safety;

import dev.sinter.plugin.Builder;
import dev.sinter.plugin.Function;
import dev.sinter.plugin.Memory;
import dev.sinter.plugin.Program;
import dev.sinter.plugin.Signature;
import dev.sinter.plugin.Type;
import dev.sinter.plugin.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the plugin knows of WASI preview 1: how to print and exit, and which buffers each function touches. */
final class Wasi {
    /**
     * Bytes that a function reads or writes.
     *
     * @param pointer the parameter that has their address
     * @param count the parameter that has the number of elements; or negative, if there is one
     * @param size that of an element; or {@link #VECTOR}, if each is the address and length of a further buffer
     */
    record Buffer(boolean isWritten, int pointer, int count, int size) {
        static final int VECTOR = 0;
    }

    private static final String MODULE = "wasi_snapshot_preview1";
    private static final int STANDARD_ERROR = 2;

    /** In each entry, {@code w2*3:8} writes as many elements of 8 bytes as parameter 3 says, at parameter 2. */
    private static final String BUFFERS = """
            args_get w0:4 w1:1
            args_sizes_get w0:4 w1:4
            environ_sizes_get w0:4 w1:4
            clock_res_get w1:8
            clock_time_get w2:8
            fd_fdstat_get w1:24
            fd_filestat_get w1:64
            fd_pread w1*2:0 w4:4
            fd_prestat_get w1:8
            fd_prestat_dir_name w1*2:1
            fd_pwrite r1*2:0 w4:4
            fd_read w1*2:0 w3:4
            fd_readdir w1*2:1 w4:4
            fd_seek w3:8
            fd_tell w1:8
            fd_write r1*2:0 w3:4
            path_create_directory r1*2:1
            path_filestat_get r2*3:1 w4:64
            path_filestat_set_times r2*3:1
            path_link r2*3:1 r5*6:1
            path_open r2*3:1 w8:4
            path_readlink r1*2:1 w3*4:1 w5:4
            path_remove_directory r1*2:1
            path_rename r1*2:1 r4*5:1
            path_symlink r0*1:1 r3*4:1
            path_unlink_file r1*2:1
            poll_oneoff r0*2:48 w1*2:32 w3:4
            random_get w0*1:1
            sock_accept w2:4
            sock_recv w1*2:0 w4:4 w5:2
            sock_send r1*2:0 w4:4
            """;

    private final Map<String, List<Buffer>> buffers = new HashMap<>();
    private final Function write;
    private final Function exit;

    /** Imports what the program lacks. Its own {@code fd_write} serves even if that has 64-bit addresses. */
    Wasi(Program program) {
        BUFFERS.lines()
                .map(line -> List.of(line.split(" ")))
                .forEach(words -> buffers.put(
                        words.getFirst(),
                        words.stream().skip(1).map(Wasi::buffer).toList()));
        Signature writing = Signature.of(Type.I32, Type.I32, Type.I32, Type.I32).returning(Type.I32);
        write = program.functions().stream()
                .filter(function -> nameOf(function).equals("fd_write")
                        && !buffersOf(function).isEmpty())
                .findFirst()
                .orElseGet(() -> program.importFunction(MODULE, "fd_write", writing));
        exit = program.importFunction(MODULE, "proc_exit", Signature.of(Type.I32));
    }

    private static Buffer buffer(String text) {
        int count = text.charAt(2) == '*' ? text.charAt(3) - '0' : -1;
        int size = Integer.parseInt(text.substring(text.indexOf(':') + 1));
        return new Buffer(text.charAt(0) == 'w', text.charAt(1) - '0', count, size);
    }

    /** Empty unless the function is WASI's. */
    static String nameOf(Function function) {
        return function.importedAs()
                .filter(name -> name.module().equals(MODULE))
                .map(Function.Import::name)
                .orElse("");
    }

    /** None if the function is not WASI's, or has a signature that WASI does not give it. */
    List<Buffer> buffersOf(Function function) {
        List<Buffer> all = buffers.getOrDefault(nameOf(function), List.of());
        List<Type> types = function.signature().parameters();
        boolean fits = types.stream().allMatch(Support::isInteger)
                && all.stream().allMatch(buffer -> Math.max(buffer.pointer, buffer.count) < types.size());
        return fits ? all : List.of();
    }

    Function exit() {
        return exit;
    }

    /** Writes text to standard error. The 24 bytes before it take the list of buffers and the count of bytes written. */
    void writeError(Builder at, Memory memory, Value text, Value length) {
        Type type = write.signature().parameters().get(1);
        String store = type == Type.I64 ? "i64.store" : "i32.store";
        Value list = at.op("sub", text, 3 * Long.BYTES);
        at.access(store, memory, 0, list, Support.convert(at, text, type));
        at.access(
                store, memory, type == Type.I64 ? Long.BYTES : Integer.BYTES, list, Support.convert(at, length, type));
        Support.callWithIntegers(
                at,
                write,
                at.constant(Type.I32, STANDARD_ERROR),
                list,
                at.constant(Type.I32, 1),
                at.op("sub", text, Long.BYTES));
    }
}
