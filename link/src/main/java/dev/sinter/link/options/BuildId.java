package dev.sinter.link.options;

import dev.sinter.link.options.CommandLine.Argument;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.SectionId;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What {@code --build-id} asks for: one of {@link #STYLES}, or the id itself in hexadecimal after {@code 0x}. */
public record BuildId(String style) {
    public static final String SECTION = "build_id";

    private static final List<String> STYLES = List.of("", "fast", "sha1", "tree", "uuid");

    static @Nullable BuildId of(@Nullable Argument argument) {
        if (argument == null || argument.value().equals("none")) {
            return null;
        }
        if (!STYLES.contains(argument.value()) && !argument.value().matches("0x(\\p{XDigit}{2})++")) {
            throw argument.invalid("fast, sha1, uuid, none, or 0x and pairs of hexadecimal digits");
        }
        return new BuildId(argument.value());
    }

    /** The module with its id in a last section. */
    public byte[] addTo(byte[] module) {
        ByteWriter payload = new ByteWriter();
        payload.sized(Slice.of(
                switch (style) {
                    case "", "fast" -> bytesOf(UUID.nameUUIDFromBytes(module));
                    case "sha1", "tree" -> sha1(module);
                    case "uuid" -> bytesOf(UUID.randomUUID());
                    default -> HexFormat.of().parseHex(style.substring("0x".length()));
                }));
        return ModuleWriter.append(module, List.of(new CustomSection(SECTION, payload.toSlice(), SectionId.DATA)));
    }

    private static byte[] bytesOf(UUID id) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }

    private static byte[] sha1(byte[] module) {
        try {
            return MessageDigest.getInstance("SHA-1").digest(module);
        } catch (NoSuchAlgorithmException cause) {
            throw new IllegalStateException("every JVM must have SHA-1", cause);
        }
    }
}
