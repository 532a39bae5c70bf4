package dev.sinter.runtime.compile;

import dev.sinter.opt.Options;
import dev.sinter.runtime.os.Foreign;
import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.instrument.ProbeChoice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The file that caches one module's image: a header, the image, and a checksum of both. The header has the format's
 * version and the key, which is also the file's name. The image is not parsed unless all of that is right.
 */
final class CacheEntry {
    private static final byte[] MAGIC = "sinter image 1\n".getBytes(StandardCharsets.US_ASCII);
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    private final Path folder;
    private final Path file;
    private final byte[] header;

    CacheEntry(Path folder, byte[] module, Settings settings) {
        byte[] key = key(module, settings);
        this.folder = folder;
        this.file = folder.resolve(HexFormat.of().formatHex(key) + ".image");
        this.header = ByteBuffer.allocate(MAGIC.length + key.length)
                .put(MAGIC)
                .put(key)
                .array();
    }

    private static byte[] key(byte[] module, Settings settings) {
        Options options = settings.options();
        String recipe = options.level() + " " + new TreeSet<>(options.skipped()) + " " + options.verify() + " "
                + settings.bounds() + " " + settings.isInterruptible() + " " + describe(settings.probes()) + "\n";
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(Build.fingerprint());
            digest.update(recipe.getBytes(StandardCharsets.UTF_8));
            return digest.digest(module);
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("every JVM has SHA-256", e);
        }
    }

    /** Each pattern has its length, so that no two lists read alike. */
    private static String describe(@Nullable ProbeChoice probes) {
        if (probes == null) {
            return "";
        }
        StringBuilder text = new StringBuilder().append(probes.threshold());
        probes.only()
                .forEach(pattern ->
                        text.append(" +").append(pattern.length()).append(':').append(pattern));
        probes.except()
                .forEach(pattern ->
                        text.append(" -").append(pattern.length()).append(':').append(pattern));
        return text.toString();
    }

    /** Returns null if there is no sound entry. */
    @Nullable
    Image read() {
        byte[] bytes;
        try {
            if (!isOurs()) {
                return null;
            }
            bytes = Files.readAllBytes(file);
        } catch (IOException absentOrUnreadable) {
            return null;
        }
        int end = bytes.length - Integer.BYTES;
        if (end < header.length
                || !Arrays.equals(bytes, 0, header.length, header, 0, header.length)
                || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
            return null;
        }
        return ImageFormat.read(new ByteReader(new Slice(new Source(file.toString(), bytes), header.length, end)));
    }

    private boolean isOurs() throws IOException {
        Map<String, Object> status = Files.readAttributes(file, "unix:uid,mode,isRegularFile");
        int user = (int) Foreign.call(Foreign.find("geteuid"), 0, 0, 0);
        return Objects.equals(status.get("isRegularFile"), true)
                && Objects.equals(status.get("uid"), user)
                && status.get("mode") instanceof Integer mode
                && (mode & WRITABLE_BY_OTHERS) == 0;
    }

    /** A reader finds the old entry or the new one, and never a part. */
    void write(Image image) {
        ByteWriter out = new ByteWriter();
        out.bytes(Slice.of(header));
        ImageFormat.write(out, image);
        byte[] body = out.toArray();
        byte[] bytes = ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt(checksum(body, body.length))
                .array();
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Path draft = Files.createTempFile(folder, null, null);
            try {
                Files.write(draft, bytes);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to the cache in " + folder + ": " + e, e);
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, 0, length);
        return (int) sum.getValue();
    }
}
