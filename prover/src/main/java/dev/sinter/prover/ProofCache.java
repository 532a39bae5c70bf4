package dev.sinter.prover;

import dev.sinter.prover.smt.Solver;
import dev.sinter.wasm.io.BaseFolders;
import dev.sinter.wasm.io.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the solver has found, as a file with a line for each finding: the SHA-256 digest of its formula and the solver's
 * version. Lines are only ever appended, so runs can share the file. A line that is damaged is no finding's digest, so
 * damage costs time and cannot make a proof.
 */
public final class ProofCache {
    private final @Nullable Path file;
    private final String solver;
    private final Set<String> digests = new HashSet<>();

    private ProofCache(@Nullable Path file, String solver) {
        this.file = file;
        this.solver = solver;
    }

    /** A cache that remembers nothing. */
    public static ProofCache none() {
        return new ProofCache(null, "");
    }

    /** The user's own file. */
    public static Path defaultFile() {
        return BaseFolders.cache().resolve("proofs");
    }

    /** Reads a file, which is made if there is none. */
    public static ProofCache open(Path file) {
        return open(file, Solver.version());
    }

    static ProofCache open(Path file, String solver) {
        ProofCache cache = new ProofCache(file, solver);
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            append(file, "");
            cache.digests.addAll(Files.readAllLines(file, StandardCharsets.ISO_8859_1));
        } catch (IOException cause) {
            throw unusable(file, cause);
        }
        return cache;
    }

    boolean contains(String statement) {
        return digests.contains(digest(statement));
    }

    void add(String statement) {
        if (file != null) {
            try {
                // The line break comes first, to end whatever an interrupted run has left.
                append(file, "\n" + digest(statement));
            } catch (IOException cause) {
                throw unusable(file, cause);
            }
        }
    }

    private static void append(Path file, String text) throws IOException {
        Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private String digest(String statement) {
        try {
            byte[] text = (solver + "\n" + statement).getBytes(StandardCharsets.UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private static InputException unusable(Path file, IOException cause) {
        return new InputException(
                "cannot keep proofs in " + file + ": " + cause, "name another file with --cache, or give --no-cache");
    }
}
