package dev.sinter.runtime.wasi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;

/** Reading and writing. The kernel moves the bytes straight between a file and the module's memory. */
final class Transfers {
    private static final int IOV_MAX = 1024;
    private static final long AT_POSITION = -1;

    /** A Java stream's bytes pass through the heap, this many at a time. */
    private static final int CHUNK_BYTES = 64 << 10;

    /** A pipe that polls as ready takes this many bytes without blocking. */
    private static final int PIPE_BUF = 4096;

    /** The count must fit the result. Linux, too, moves less than 2 GiB in one call. */
    private static final int MAX_COUNT = Integer.MAX_VALUE;

    private Transfers() {}

    static void read(Request call) {
        transfer(call, Rights.FD_READ);
    }

    static void readAt(Request call) {
        transfer(call, Rights.FD_READ | Rights.FD_SEEK);
    }

    static void write(Request call) {
        transfer(call, Rights.FD_WRITE);
    }

    static void writeAt(Request call) {
        transfer(call, Rights.FD_WRITE | Rights.FD_SEEK);
    }

    private static void transfer(Request call, long rights) {
        OpenFile file = call.nextFile(rights);
        MemorySegment[] buffers = nextBuffers(call);
        long offset = AT_POSITION;
        if ((rights & Rights.FD_SEEK) != 0) {
            offset = call.nextLong();
            ErrnoException.require(offset >= 0, Errno.EINVAL);
        }
        MemorySegment result = call.nextRegion(Integer.BYTES);
        try {
            if (file.input != null) {
                Request.putSize(result, readStream(file.input, buffers));
            } else if (file.output != null) {
                Request.putSize(result, writeStream(file.output, buffers));
            } else {
                Request.putSize(result, move(call, file, (rights & Rights.FD_READ) != 0, buffers, offset));
            }
        } catch (IOException _) {
            throw new ErrnoException(Errno.EIO);
        }
    }

    private static MemorySegment[] nextBuffers(Request call) {
        int address = call.nextInt();
        MemorySegment[] buffers = new MemorySegment[call.nextAtMost(IOV_MAX)];
        MemorySegment pairs = call.region(address, 8L * buffers.length);
        for (int i = 0; i < buffers.length; i++) {
            long bytes = Integer.toUnsignedLong(pairs.get(JAVA_INT_UNALIGNED, 8L * i + 4));
            buffers[i] = call.region(pairs.get(JAVA_INT_UNALIGNED, 8L * i), bytes);
        }
        return buffers;
    }

    private static long move(Request call, OpenFile file, boolean reads, MemorySegment[] buffers, long offset) {
        long bytes = totalBytes(buffers);
        if (bytes > 0 && offset == AT_POSITION && Poll.mayOverrun(call, file)) {
            if (!reads && bytes > PIPE_BUF) {
                return writeInPieces(call, file, buffers);
            }
            Poll.awaitReady(call, file, reads);
        }
        long[] vectors = new long[2 * buffers.length];
        for (int i = 0; i < buffers.length; i++) {
            vectors[2 * i] = buffers[i].address();
            vectors[2 * i + 1] = buffers[i].byteSize();
        }
        SystemCall move = reads ? SystemCall.PREADV2 : SystemCall.PWRITEV2;
        return call.kernel.run(move, file.host, call.kernel.structure(vectors), buffers.length, offset);
    }

    /** As with a single write, an error shows only if no byte came before it. */
    private static long writeInPieces(Request call, OpenFile file, MemorySegment[] buffers) {
        long count = 0;
        for (MemorySegment buffer : buffers) {
            long length = Math.min(buffer.byteSize(), MAX_COUNT - count);
            for (long done = 0; done < length; ) {
                Poll.awaitReady(call, file, false);
                long written = call.kernel.complete(
                        SystemCall.WRITE, file.host, buffer.address() + done, Math.min(length - done, PIPE_BUF));
                if (written <= 0) {
                    return count > 0 ? count : ErrnoException.check(written);
                }
                done += written;
                count += written;
            }
        }
        return count;
    }

    private static long totalBytes(MemorySegment[] buffers) {
        long bytes = 0;
        for (MemorySegment buffer : buffers) {
            bytes += buffer.byteSize();
        }
        return bytes;
    }

    /** Reads once, since a second read might block when there is already something to return. */
    private static long readStream(InputStream input, MemorySegment[] buffers) throws IOException {
        byte[] chunk = new byte[(int) Math.min(totalBytes(buffers), CHUNK_BYTES)];
        int count = Math.max(0, input.read(chunk));
        MemorySegment rest = MemorySegment.ofArray(chunk).asSlice(0, count);
        for (MemorySegment buffer : buffers) {
            rest = rest.asSlice(Request.append(buffer, 0, rest));
        }
        return count;
    }

    private static long writeStream(OutputStream output, MemorySegment[] buffers) throws IOException {
        long count = 0;
        for (MemorySegment buffer : buffers) {
            long length = Math.min(buffer.byteSize(), MAX_COUNT - count);
            for (long done = 0; done < length; done += CHUNK_BYTES) {
                output.write(buffer.asSlice(done, Math.min(length - done, CHUNK_BYTES))
                        .toArray(JAVA_BYTE));
            }
            count += length;
        }
        output.flush();
        return count;
    }
}
